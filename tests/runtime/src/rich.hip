// Variables of each kind, calls through pointers, and so dynamic relocations.
#include "mini.h"
__device__ int counter;
__attribute__((constant)) int table[4] = {1, 2, 3, 4};
__device__ __attribute__((visibility("default"))) int bias = 3;
__device__ int *where = &bias;
__attribute__((noinline)) __device__ int up(int x) { return x + table[x & 3]; }
static __device__ int down(int x) { return x - 1; }
__device__ int (*steps[])(int) = {up, down};
extern "C" __global__ void k(int *p) { counter = steps[*p](*where); }
extern "C" __global__ void second(int *p, int n) { p[TID] = up(n); }
