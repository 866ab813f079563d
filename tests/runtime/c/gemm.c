/* gemm rocblas|rocblas-initialize|hipblaslt LIBRARY SIZE [INDEX]
 *
 * Has a BLAS library multiply two square matrices of 32-bit floats. Nothing is computed.
 * With INDEX, hipBLASLt takes that algorithm, as a program with tuned solutions asks it to.
 * Prints each step before it starts, each module that the library loads and each kernel that it finds.
 */
#define _GNU_SOURCE
#include "hip.h"
#include <dlfcn.h>
#include <unistd.h>

static void *library;
static long size;
static void *a, *b, *c;
static float one = 1, zero = 0;

static void fail(void) { _exit(1); }

/* Calls a function of the library, all of whose arguments are integers or pointers. */
#define STEP(function, ...)                                                                                  \
  do {                                                                                                       \
    puts("@step " #function);                                                                                \
    int (*call)() = dlsym(library, #function);                                                               \
    if (call(__VA_ARGS__) != 0) fail();                                                                      \
  } while (0)

/* ---- The library's calls pass through this program on their way to HIP. */

int hipModuleLoad(void **module, const char *path) {
  __typeof__(hipModuleLoad) *real = dlsym(RTLD_NEXT, "hipModuleLoad");
  int error = real(module, path);
  printf("@%s %s\n", error ? "refused" : "loaded", path);
  return error;
}

int hipModuleGetFunction(void **function, void *module, const char *name) {
  __typeof__(hipModuleGetFunction) *real = dlsym(RTLD_NEXT, "hipModuleGetFunction");
  int error = real(function, module, name);
  if (!error) printf("@kernel %s\n", name);
  return error;
}

/* ---- rocBLAS. */

static void initialize_rocblas(void) {
  void (*initialize)(void) = dlsym(library, "rocblas_initialize");
  puts("@step rocblas_initialize");
  initialize();
}

static void multiply_with_rocblas(void) {
  enum { NOT_TRANSPOSED = 111 };
  void *handle;
  STEP(rocblas_create_handle, &handle);
  STEP(rocblas_sgemm, handle, NOT_TRANSPOSED, NOT_TRANSPOSED, size, size, size, &one, a, size, b, size, &zero,
       c, size);
}

/* ---- hipBLASLt. */

/* hipblasLtMatmulHeuristicResult_t starts with the algorithm. There is room for what follows it. */
struct heuristic_result {
  uint64_t algorithm[3], rest[61];
};

/* libstdc++'s std::vector. */
struct vector {
  void *begin, *end, *end_of_storage;
};

static void choose_by_index(void *handle, int index, struct heuristic_result *result) {
  int (*get_algorithms)(void *, struct vector *, struct vector *) =
      dlsym(library, "_ZN13hipblaslt_ext17getAlgosFromIndexEPvRSt6vectorIiSaIiEE"
                     "RS1_I33_hipblasLtMatmulHeuristicResult_tSaIS5_EE");
  struct vector indexes = {&index, &index + 1, &index + 1}, found = {0};
  puts("@step getAlgosFromIndex");
  if (get_algorithms(handle, &indexes, &found) != 0 || found.begin == found.end) fail();
  memcpy(result->algorithm, found.begin, sizeof result->algorithm);
}

static void multiply_with_hipblaslt(const char *index) {
  enum { FLOAT32 = 0, COMPUTE_FLOAT32 = 2, MAX_WORKSPACE_BYTES = 1 };
  void *handle, *layout, *operation, *preference, *workspace;
  size_t workspace_size = 32 << 20;
  struct heuristic_result result = {0};
  hipMalloc(&workspace, workspace_size);
  STEP(hipblasLtCreate, &handle);
  STEP(hipblasLtMatrixLayoutCreate, &layout, FLOAT32, size, size, size);
  STEP(hipblasLtMatmulDescCreate, &operation, COMPUTE_FLOAT32, FLOAT32);
  STEP(hipblasLtMatmulPreferenceCreate, &preference);
  STEP(hipblasLtMatmulPreferenceSetAttribute, preference, MAX_WORKSPACE_BYTES, &workspace_size,
       sizeof workspace_size);
  if (index) {
    choose_by_index(handle, atoi(index), &result);
  } else {
    int found = 0;
    STEP(hipblasLtMatmulAlgoGetHeuristic, handle, operation, layout, layout, layout, layout, preference, 1,
         &result, &found);
    if (!found) fail();
  }
  printf("@index %d\n", (int)result.algorithm[0]);
  STEP(hipblasLtMatmul, handle, operation, &one, a, layout, b, layout, &zero, c, layout, c, layout, &result,
       workspace, workspace_size, NULL);
}

int main(int argc, char **argv) {
  const char *way = argv[1], *path = argv[2], *index = argv[4];
  size = atol(argv[3]);
  setvbuf(stdout, NULL, _IONBF, 0);
  if (!(library = dlopen(path, RTLD_NOW))) {
    fprintf(stderr, "%s\n", dlerror());
    return 2;
  }
  size_t bytes = size * size * sizeof(float);
  puts("@step hipMalloc");
  if (hipMalloc(&a, bytes) || hipMalloc(&b, bytes) || hipMalloc(&c, bytes)) fail();

  if (strcmp(way, "rocblas-initialize") == 0) initialize_rocblas();
  if (strcmp(way, "hipblaslt") == 0)
    multiply_with_hipblaslt(index);
  else
    multiply_with_rocblas();
  _exit(0);
}
