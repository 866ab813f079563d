/* What the programs here call in HIP. The runtime's packages have no headers. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  uint32_t x, y, z;
} dim3;

/* What the compiler puts in .hipFatBinSegment. */
struct fat_wrapper {
  uint32_t magic, version;
  void *bundle, *unused;
};

const char *hipGetErrorName(int error);
int hipInit(unsigned flags);
int hipGetDeviceCount(int *count);
int hipSetDevice(int device);
int hipDeviceGetPCIBusId(char *text, int size, int device);
int hipGetDeviceProperties(void *properties, int device);
int hipMalloc(void **memory, size_t size);
int hipModuleLoad(void **module, const char *path);
int hipModuleLoadData(void **module, const void *image);
int hipModuleUnload(void *module);
int hipModuleGetFunction(void **function, void *module, const char *name);
int hipGetFuncBySymbol(void **function, const void *stub);
int hipGetSymbolSize(size_t *size, const void *variable);
int hipFuncGetAttribute(int *value, int attribute, void *function);
int hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *function, int threads, size_t lds);
int hipLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments, size_t lds, void *stream);
void *__hipRegisterFatBinary(const struct fat_wrapper *wrapper);
void __hipRegisterFunction(void *module, const void *stub, const char *function, const char *name,
                           int thread_limit, void *thread, void *block, void *block_size, void *grid_size,
                           void *wave_size);
void __hipRegisterVar(void *module, void *variable, const char *host_name, const char *name, int is_extern,
                      size_t size, int is_constant, int is_global);

struct file {
  char *bytes;
  size_t size;
};

/* Zeros follow the bytes, because HIP reads 4,096 of a bundle whatever its size. */
static inline struct file read_file(const char *path) {
  enum { PAGE_BYTES = 4096 };
  FILE *stream = fopen(path, "rb");
  if (!stream) {
    perror(path);
    exit(2);
  }
  fseek(stream, 0, SEEK_END);
  size_t size = ftell(stream), room = (size / PAGE_BYTES + 3) * PAGE_BYTES;
  char *bytes = memset(aligned_alloc(PAGE_BYTES, room), 0, room);
  rewind(stream);
  size = fread(bytes, 1, size, stream);
  fclose(stream);
  return (struct file){.bytes = bytes, .size = size};
}

/* Registers a file as the code that the compiler adds to a program registers its bundle. */
static inline void *register_bundle(const char *path) {
  struct fat_wrapper *wrapper = malloc(sizeof *wrapper);
  *wrapper = (struct fat_wrapper){.magic = 0x48495046, .version = 1, .bundle = read_file(path).bytes};
  return __hipRegisterFatBinary(wrapper);
}

/* Returns what stands for the kernel's launch stub: HIP only needs an address of its own for each. */
static inline void *register_kernel(void *module, const char *name) {
  char *stub = strdup(name);
  __hipRegisterFunction(module, stub, stub, stub, -1, NULL, NULL, NULL, NULL, NULL);
  return stub;
}
