/* linux/kfd_ioctl.h includes this, and needs only these two from it. */
#include <linux/types.h>
#include <stddef.h>
