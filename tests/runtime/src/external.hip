// Needs what nothing defines. -D chooses what.
#include "mini.h"
#define OUTSIDE __attribute__((visibility("default")))
#if defined(VARIABLE)
extern OUTSIDE __device__ int outside;
#define VALUE outside
#elif defined(WEAK)
extern OUTSIDE __attribute__((weak)) __device__ int outside;
#define VALUE (&outside ? outside : 0)
#else
extern "C" OUTSIDE __device__ int outside(void);
#define VALUE outside()
#endif
extern "C" __global__ void k(int *p) { *p = VALUE; }
