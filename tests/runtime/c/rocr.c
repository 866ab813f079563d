/* rocr CODE_OBJECT COPY
 *
 * Has ROCr load a bare code object on the first GPU, without HIP. Writes to COPY the bytes as they then lie
 * in memory, and prints the address at which the object's address 0 lies. On a refusal it exits with 1.
 */
#include "hip.h"
#include <unistd.h>

/* From hsa.h and hsa_ven_amd_loader.h, where each handle is a struct of one 64-bit number. */
typedef uint64_t handle;
enum { AGENT_INFO_DEVICE = 17, DEVICE_TYPE_GPU = 1, PROFILE_FULL = 1, EXTENSION_AMD_LOADER = 0x201 };
enum { INFO_LOAD_DELTA = 8, INFO_LOAD_BASE = 9, INFO_LOAD_SIZE = 10 };

struct loader_extension {
  int (*query_host_address)(const void *device_address, const void **host_address);
  void *query_segment_descriptors, *query_executable;
  int (*iterate_loaded_code_objects)(handle executable, int (*visit)(handle, handle, void *), void *data);
  int (*loaded_code_object_get_info)(handle code_object, int attribute, void *value);
};

int hsa_init(void);
int hsa_iterate_agents(int (*visit)(handle, void *), void *data);
int hsa_agent_get_info(handle agent, int attribute, void *value);
int hsa_system_get_major_extension_table(uint16_t extension, uint16_t version, size_t size, void *table);
int hsa_code_object_reader_create_from_memory(const void *bytes, size_t size, handle *reader);
int hsa_executable_create_alt(int profile, int rounding, const char *options, handle *executable);
int hsa_executable_load_agent_code_object(handle executable, handle agent, handle reader, const char *options,
                                          handle *loaded);
int hsa_executable_freeze(handle executable, const char *options);

static void must(int status, const char *what) {
  if (status == 0) return;
  fprintf(stderr, "%s: status %#x\n", what, status);
  _exit(1);
}

static int find_first_gpu(handle agent, void *result) {
  handle *first = result;
  int type = 0;
  hsa_agent_get_info(agent, AGENT_INFO_DEVICE, &type);
  if (type == DEVICE_TYPE_GPU && !*first) *first = agent;
  return 0;
}

int main(int argc, char **argv) {
  struct file file = read_file(argv[1]);
  handle gpu = 0, reader, executable, loaded;
  must(hsa_init(), "starting");
  hsa_iterate_agents(find_first_gpu, &gpu);
  must(hsa_executable_create_alt(PROFILE_FULL, 0, NULL, &executable), "creating the executable");
  must(hsa_code_object_reader_create_from_memory(file.bytes, file.size, &reader), "reading");
  must(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, &loaded), "loading");
  must(hsa_executable_freeze(executable, NULL), "freezing");

  struct loader_extension loader;
  uint64_t delta, base, size;
  const void *copy;
  must(hsa_system_get_major_extension_table(EXTENSION_AMD_LOADER, 1, sizeof loader, &loader), "the extension");
  must(loader.loaded_code_object_get_info(loaded, INFO_LOAD_DELTA, &delta), "the delta");
  must(loader.loaded_code_object_get_info(loaded, INFO_LOAD_BASE, &base), "the base");
  must(loader.loaded_code_object_get_info(loaded, INFO_LOAD_SIZE, &size), "the size");
  must(loader.query_host_address((void *)base, &copy), "the host's copy");

  /* ROCr loads from the first segment on. What lies below that stays zero in the file. */
  FILE *output = fopen(argv[2], "wb");
  fseek(output, base - delta, SEEK_SET);
  fwrite(copy, 1, size, output);
  fclose(output);
  printf("%lu\n", delta);
  fflush(stdout);
  _exit(0);
}
