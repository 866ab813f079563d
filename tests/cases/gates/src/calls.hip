// A thin kernel whose work is in a callee that is not inlined.
__attribute__((device, noinline)) float heavy(volatile float *p) {
#pragma unroll
  for (int i = 0; i < STORES; i++) p[i] = 0;
  return p[0];
}

extern "C" __attribute__((global)) void thin(float *p) { p[1] = heavy(p) * p[2]; }
