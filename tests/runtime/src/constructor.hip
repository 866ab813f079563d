// With -fgpu-allow-device-init, clang adds a kernel that runs the constructor.
#include "mini.h"
__device__ int seed;
struct State {
  int value;
  __device__ State() : value(seed + 1) {}
};
__device__ State state;
extern "C" __global__ void k(int *p) { *p = state.value; }
