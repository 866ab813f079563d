/* Prints the PCI address and the target of each GPU that HIP offers, in HIP's order. */
#define _GNU_SOURCE
#include "hip.h"
#include <unistd.h>

int main(void) {
  int count = 0;
  hipGetDeviceCount(&count);
  for (int device = 0; device < count; device++) {
    /* The layout of hipDeviceProp_t depends on the version. Only gcnArchName starts with "gfx". */
    char address[32] = "", properties[4096] = "";
    hipDeviceGetPCIBusId(address, sizeof address, device);
    hipGetDeviceProperties(properties, device);
    printf("%s %s\n", address, (char *)memmem(properties, sizeof properties, "gfx", 3));
  }
  fflush(stdout);
  _exit(0);
}
