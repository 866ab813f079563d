#include "mini.h"
extern "C" __global__ void k(float *p) {
  __shared__ float shared[16];
  shared[TID % 16] = p[TID];
  p[TID] = shared[15 - TID % 16];
}
