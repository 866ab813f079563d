/* Has HIP load files and look their kernels up.
 *
 * Each line of standard input is one request: WAY, PATH and any number of kernel names, with tabs between.
 *
 *   file        hipModuleLoad
 *   data        hipModuleLoadData
 *   registered  __hipRegisterFatBinary, as a compiled program calls it
 *   library     dlopen, which runs the library's host code; the names are those that it registers
 *
 * The arguments are pairs of a block size and a size of dynamic LDS, to ask the occupancy of.
 * hip.py reads the lines that start with @. They go to standard error, in order with the runtime's messages.
 */
#define _GNU_SOURCE
#include "hip.h"
#include <dlfcn.h>
#include <stdbool.h>
#include <unistd.h>

#define SECONDS_FOR_A_REQUEST 120
#define say(...) fprintf(stderr, "\n@" __VA_ARGS__)

static char **launches;

static void describe_kernel(const char *name, int error, void *function) {
  /* In the order of hipFunction_attribute. */
  static const char *attributes[] = {"max_threads", "lds", "constants", "scratch", "registers"};
  say("symbol %s %s\n", hipGetErrorName(error), name);
  if (error) return;
  for (int i = 0, value; i < 5; i++) {
    if (hipFuncGetAttribute(&value, i, function) == 0) say("figure %s %d\n", attributes[i], value);
  }
  for (char **launch = launches; *launch; launch += 2) {
    int threads = atoi(launch[0]), lds = atoi(launch[1]), blocks;
    if (hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, lds) == 0)
      say("blocks %d %d %d\n", threads, lds, blocks);
  }
}

/* ---- Modules. */

static void look_up_in_module(int error, void *module, char *names) {
  say("load %s\n", hipGetErrorName(error));
  if (error) return;
  for (char *name; (name = strsep(&names, "\t"));) {
    void *function = NULL;
    error = hipModuleGetFunction(&function, module, name);
    describe_kernel(name, error, function);
  }
  hipModuleUnload(module);
}

static void load_file(const char *path, char *names) {
  void *module = NULL;
  int error = hipModuleLoad(&module, path);
  look_up_in_module(error, module, names);
}

static void load_data(const char *path, char *names) {
  void *module = NULL;
  /* The bytes are never freed: HIP remembers code by its address. */
  int error = hipModuleLoadData(&module, read_file(path).bytes);
  look_up_in_module(error, module, names);
}

/* ---- Registered code. Registrations pass through this program on their way to HIP. */

struct registration {
  const void *host_address;
  const char *name;
  bool is_variable;
};
static struct registration *registrations;
static size_t registration_count;

static void remember(struct registration registration) {
  registrations = reallocarray(registrations, registration_count + 1, sizeof registration);
  registrations[registration_count++] = registration;
}

void __hipRegisterFunction(void *module, const void *stub, const char *function, const char *name,
                           int thread_limit, void *thread, void *block, void *block_size, void *grid_size,
                           void *wave_size) {
  __typeof__(__hipRegisterFunction) *real = dlsym(RTLD_NEXT, "__hipRegisterFunction");
  remember((struct registration){.host_address = stub, .name = name});
  real(module, stub, function, name, thread_limit, thread, block, block_size, grid_size, wave_size);
}

void __hipRegisterVar(void *module, void *variable, const char *host_name, const char *name, int is_extern,
                      size_t size, int is_constant, int is_global) {
  __typeof__(__hipRegisterVar) *real = dlsym(RTLD_NEXT, "__hipRegisterVar");
  remember((struct registration){.host_address = variable, .name = name, .is_variable = true});
  real(module, variable, host_name, name, is_extern, size, is_constant, is_global);
}

/* The fixtures are linked without libc, and libc.so does not export this. */
int atexit(void (*function)(void)) { return 0; }

/* HIP loads registered code at the first look-up. */
static void look_up_registered(void) {
  say("load hipSuccess\n");
  for (size_t i = 0; i < registration_count; i++) {
    struct registration *each = &registrations[i];
    if (each->is_variable) {
      size_t size;
      say("symbol %s %s\n", hipGetErrorName(hipGetSymbolSize(&size, each->host_address)), each->name);
    } else {
      void *function = NULL;
      int error = hipGetFuncBySymbol(&function, each->host_address);
      describe_kernel(each->name, error, function);
    }
  }
  registration_count = 0;
}

static void load_registered(const char *path, char *names) {
  void *module = register_bundle(path);
  for (char *name; (name = strsep(&names, "\t"));) register_kernel(module, name);
  look_up_registered();
}

static void load_library(const char *path) {
  if (dlopen(path, RTLD_NOW))
    look_up_registered();
  else
    say("load %s\n", dlerror());
}

int main(int argc, char **argv) {
  launches = argv + 1;
  int error = hipInit(0);
  if (error) {
    fprintf(stderr, "hipInit: %s\n", hipGetErrorName(error));
    return 2;
  }
  char *line = NULL;
  size_t room = 0;
  while (getline(&line, &room, stdin) > 0) {
    line[strcspn(line, "\n")] = '\0';
    char *names = line, *way = strsep(&names, "\t"), *path = strsep(&names, "\t");
    alarm(SECONDS_FOR_A_REQUEST);
    say("request\n");
    if (strcmp(way, "file") == 0) load_file(path, names);
    if (strcmp(way, "data") == 0) load_data(path, names);
    if (strcmp(way, "registered") == 0) load_registered(path, names);
    if (strcmp(way, "library") == 0) load_library(path);
    say("done\n");
  }
  _exit(0);
}
