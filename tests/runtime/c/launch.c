/* launch BUNDLE KERNEL DEVICE before|after
 *
 * Does what a compiled program does: registers the kernel, and launches it on DEVICE. Nothing is executed.
 * A linked library registers its code before HIP starts, and one that is opened with dlopen may do so after.
 * Prints the first error, or hipSuccess.
 */
#include "hip.h"
#include <unistd.h>

int main(int argc, char **argv) {
  const char *bundle = argv[1], *kernel = argv[2], *device = argv[3], *when = argv[4];
  static char zeros[4096];
  void *arguments[64];
  for (int i = 0; i < 64; i++) arguments[i] = zeros;

  int error = strcmp(when, "after") == 0 ? hipInit(0) : 0;
  void *stub = register_kernel(register_bundle(bundle), kernel);
  if (!error) error = hipSetDevice(atoi(device));
  if (!error) error = hipLaunchKernel(stub, (dim3){1, 1, 1}, (dim3){64, 1, 1}, arguments, 0, NULL);
  puts(hipGetErrorName(error));
  fflush(stdout);
  _exit(0);
}
