/* A mock of AMD's GPU driver (KFD), loaded into one process with LD_PRELOAD.
 *
 * Nothing in /dev, /sys or /proc is touched. GPU memory is plain memory, and a packet in a queue is
 * completed without being executed.
 *
 *   MOCK_TOPOLOGY  the folder that stands in for KFD's topology in sysfs; topology.py writes it
 *   MOCK_GPUS      the number of GPUs in it
 *   MOCK_XNACK     1 if the process is in XNACK mode unless it asks for another
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/kfd_ioctl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* topology.py gives the GPUs these IDs, and this much memory. */
#define FIRST_GPU_ID 4242
#define GPU_MEMORY_BYTES (16ull << 30)
#define NANOSECONDS 1000000000ull
#define PAGE_BYTES 4096

static int number_from_environment(const char *name) {
  const char *text = getenv(name);
  return text ? atoi(text) : 0;
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* ---- Device files. They are all one memfd, which is known by its inode so that dup() works. */

static int device_file = -1;
static struct stat device_status;

static int open_device(void) {
  if (device_file < 0) {
    device_file = memfd_create("mock-gpu", MFD_CLOEXEC);
    fstat(device_file, &device_status);
  }
  return dup(device_file);
}

static bool is_device(int file) {
  struct stat status;
  if (device_file < 0 || fstat(file, &status) != 0) return false;
  return status.st_ino == device_status.st_ino && status.st_dev == device_status.st_dev;
}

int open(const char *path, int flags, ...) {
  if (strcmp(path, "/dev/kfd") == 0 || starts_with(path, "/dev/dri/renderD")) return open_device();
  va_list arguments;
  va_start(arguments, flags);
  int mode = va_arg(arguments, int);
  va_end(arguments);
  return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
int open64(const char *, int, ...) __attribute__((alias("open")));

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  if (!(flags & MAP_ANONYMOUS) && is_device(file)) {
    flags = (flags & MAP_FIXED) | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    file = -1;
    offset = 0;
  }
  return (void *)syscall(SYS_mmap, address, size, protection, flags, file, offset);
}
void *mmap64(void *, size_t, int, int, int, off_t) __attribute__((alias("mmap")));

/* ---- The topology. */

static const char *redirected(const char *path, char buffer[PATH_MAX]) {
  static const char *roots[] = {"/sys/devices/virtual/kfd/kfd/topology", "/sys/class/kfd/kfd/topology"};
  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
    if (starts_with(path, roots[i])) {
      snprintf(buffer, PATH_MAX, "%s%s", getenv("MOCK_TOPOLOGY"), path + strlen(roots[i]));
      return buffer;
    }
  }
  return path;
}

FILE *fopen(const char *path, const char *mode) {
  FILE *(*real_fopen)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
  char buffer[PATH_MAX];
  return real_fopen(redirected(path, buffer), mode);
}

DIR *opendir(const char *path) {
  DIR *(*real_opendir)(const char *) = dlsym(RTLD_NEXT, "opendir");
  char buffer[PATH_MAX];
  return real_opendir(redirected(path, buffer));
}

/* ---- The little that the runtime asks of libdrm and libnuma. */

int drmOpenRender(int minor) { return open_device(); }
int drmClose(int file) { return close(file); }
int amdgpu_device_deinitialize(void *device) { return 0; }
int amdgpu_device_get_fd(void *device) { return device_file; }
const char *amdgpu_get_marketing_name(void *device) { return "Mock GPU"; }

int amdgpu_device_initialize(int file, uint32_t *major, uint32_t *minor, void **device) {
  *major = 3;
  *minor = 57;
  *device = &device_file;
  return 0;
}

int amdgpu_query_gpu_info(void *device, void *info) {
  enum { SIZE_OF_AMDGPU_GPU_INFO = 416 };
  memset(info, 0, SIZE_OF_AMDGPU_GPU_INFO);
  return 0;
}

long mbind(void *start, unsigned long size, int mode, const unsigned long *nodes, unsigned long count,
           unsigned flags) {
  return 0;
}

/* ---- Events. One lock guards them and the queues. */

#define MAX_EVENTS 4096

struct event {
  bool is_used, is_set, resets_itself;
};

/* struct kfd_event_data, whose first member differs between versions of the header. */
struct awaited_event {
  uint8_t details[40];
  uint32_t id, padding;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t an_event_was_set = PTHREAD_COND_INITIALIZER;
static struct event events[MAX_EVENTS];

static struct event *event_of(uint32_t id) { return &events[id % MAX_EVENTS]; }

static int create_event(struct kfd_ioctl_create_event_args *call) {
  for (uint32_t id = 1; id < MAX_EVENTS; id++) {
    if (events[id].is_used) continue;
    events[id] = (struct event){.is_used = true, .resets_itself = call->auto_reset};
    call->event_id = call->event_slot_index = call->event_trigger_data = id;
    call->event_page_offset = PAGE_BYTES;
    return 0;
  }
  return ENOMEM;
}

static void set_event(uint32_t id) {
  event_of(id)->is_set = true;
  pthread_cond_broadcast(&an_event_was_set);
}

static bool is_wait_over(const struct kfd_ioctl_wait_events_args *call) {
  const struct awaited_event *awaited = (void *)call->events_ptr;
  uint32_t set = 0;
  for (uint32_t i = 0; i < call->num_events; i++) set += event_of(awaited[i].id)->is_set;
  return call->wait_for_all ? set == call->num_events : set > 0;
}

static uint64_t now(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * NANOSECONDS + time.tv_nsec;
}

static int wait_for_events(struct kfd_ioctl_wait_events_args *call) {
  uint64_t end = now(CLOCK_REALTIME) + call->timeout * (NANOSECONDS / 1000);
  struct timespec deadline = {.tv_sec = end / NANOSECONDS, .tv_nsec = end % NANOSECONDS};
  while (!is_wait_over(call)) {
    if (pthread_cond_timedwait(&an_event_was_set, &lock, &deadline) != 0) {
      call->wait_result = KFD_IOC_WAIT_RESULT_TIMEOUT;
      return 0;
    }
  }
  const struct awaited_event *awaited = (void *)call->events_ptr;
  for (uint32_t i = 0; i < call->num_events; i++) {
    struct event *event = event_of(awaited[i].id);
    if (event->resets_itself) event->is_set = false;
  }
  call->wait_result = KFD_IOC_WAIT_RESULT_COMPLETE;
  return 0;
}

/* ---- Queues, and the thread that stands in for the GPU's command processor. */

#define MAX_QUEUES 64

/* The start of amd_signal_t. */
struct signal {
  int64_t kind;
  volatile int64_t value;
  uint64_t mailbox;
  uint32_t event_id;
};

/* An AQL packet. Every type has its completion signal last; only a barrier has dependencies. */
struct packet {
  uint16_t header, reserved[3];
  struct signal *dependencies[5];
  uint64_t reserved2;
  struct signal *completion;
};
enum { PACKET_NOT_WRITTEN = 1, PACKET_BARRIER_AND = 3 };

struct queue {
  struct packet *ring;
  uint64_t slots;
  volatile uint64_t *read_index, *write_index;
};
static struct queue queues[MAX_QUEUES];

static bool is_ready(struct packet *packet) {
  int type = __atomic_load_n(&packet->header, __ATOMIC_ACQUIRE) & 0xff;
  if (type != PACKET_BARRIER_AND) return type != PACKET_NOT_WRITTEN;
  for (int i = 0; i < 5; i++) {
    if (packet->dependencies[i] && packet->dependencies[i]->value != 0) return false;
  }
  return true;
}

static void complete_packets(struct queue *queue) {
  while (*queue->read_index < *queue->write_index) {
    struct packet *packet = &queue->ring[*queue->read_index % queue->slots];
    if (!is_ready(packet)) return;
    struct signal *completion = packet->completion;
    __atomic_store_n(&packet->header, PACKET_NOT_WRITTEN, __ATOMIC_RELEASE);
    if (completion) {
      __atomic_fetch_sub(&completion->value, 1, __ATOMIC_SEQ_CST);
      if (completion->mailbox) set_event(completion->event_id);
    }
    ++*queue->read_index;
  }
}

static void *process_commands(void *unused) {
  while (true) {
    pthread_mutex_lock(&lock);
    for (int id = 0; id < MAX_QUEUES; id++) {
      if (queues[id].ring) complete_packets(&queues[id]);
    }
    pthread_mutex_unlock(&lock);
    usleep(500);
  }
  return NULL;
}

static int create_queue(struct kfd_ioctl_create_queue_args *call) {
  static pthread_t command_processor;
  /* HSA_ENABLE_SDMA=0 keeps the runtime to this type. */
  if (call->queue_type != KFD_IOC_QUEUE_TYPE_COMPUTE_AQL) return EINVAL;
  if (!command_processor) pthread_create(&command_processor, NULL, process_commands, NULL);
  for (int id = 0; id < MAX_QUEUES; id++) {
    if (queues[id].ring) continue;
    queues[id] = (struct queue){
        .ring = (void *)call->ring_base_address,
        .slots = call->ring_size / sizeof(struct packet),
        .read_index = (void *)call->read_pointer_address,
        .write_index = (void *)call->write_pointer_address,
    };
    call->queue_id = id;
    call->doorbell_offset = id * sizeof(uint64_t);
    return 0;
  }
  return ENOMEM;
}

/* ---- The other ioctls. Each function returns 0 or an errno. */

static int get_version(struct kfd_ioctl_get_version_args *call) {
  call->major_version = 1;
  call->minor_version = 13;
  return 0;
}

static int get_apertures(struct kfd_ioctl_get_process_apertures_new_args *call) {
  struct kfd_process_device_apertures *apertures = (void *)call->kfd_process_device_apertures_ptr;
  uint32_t gpus = number_from_environment("MOCK_GPUS");
  for (uint32_t i = 0; i < gpus && i < call->num_of_nodes; i++) {
    apertures[i] = (struct kfd_process_device_apertures){
        .gpu_id = FIRST_GPU_ID + i,
        .lds_base = 1ull << 48,
        .lds_limit = (1ull << 48) + UINT32_MAX,
        .scratch_base = 2ull << 48,
        .scratch_limit = (2ull << 48) + UINT32_MAX,
        .gpuvm_base = 1 << 24,
        .gpuvm_limit = (1ull << 47) - 1,
    };
  }
  call->num_of_nodes = gpus;
  return 0;
}

static int allocate_memory(struct kfd_ioctl_alloc_memory_of_gpu_args *call) {
  static uint32_t allocations;
  if (call->size > GPU_MEMORY_BYTES) return ENOMEM;
  call->handle = (uint64_t)FIRST_GPU_ID << 32 | ++allocations;
  if (!(call->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR)) call->mmap_offset = PAGE_BYTES;
  return 0;
}

static int map_memory(struct kfd_ioctl_map_memory_to_gpu_args *call) {
  call->n_success = call->n_devices;
  return 0;
}

static int get_clocks(struct kfd_ioctl_get_clock_counters_args *call) {
  call->gpu_clock_counter = call->cpu_clock_counter = call->system_clock_counter = now(CLOCK_MONOTONIC);
  call->system_clock_freq = NANOSECONDS;
  return 0;
}

/* A negative mode asks for the present one. */
static int set_xnack_mode(struct kfd_ioctl_set_xnack_mode_args *call) {
  static int chosen = -1;
  if (call->xnack_enabled >= 0) chosen = call->xnack_enabled;
  call->xnack_enabled = chosen >= 0 ? chosen : number_from_environment("MOCK_XNACK");
  return 0;
}

/* Requests are told apart by number alone, because their structures grow between versions. */
static int answer(unsigned number, void *call) {
  uint32_t *id = call; /* The first field of the calls about one event or queue. */
  switch (number) {
  case _IOC_NR(AMDKFD_IOC_GET_VERSION): return get_version(call);
  case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW): return get_apertures(call);
  case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS): return get_clocks(call);
  case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE): return set_xnack_mode(call);
  case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU): return allocate_memory(call);
  case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU):
  case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU): return map_memory(call);
  case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE): return create_queue(call);
  case _IOC_NR(AMDKFD_IOC_CREATE_EVENT): return create_event(call);
  case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS): return wait_for_events(call);
  case _IOC_NR(AMDKFD_IOC_SET_EVENT): set_event(*id); return 0;
  case _IOC_NR(AMDKFD_IOC_RESET_EVENT): event_of(*id)->is_set = false; return 0;
  case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT): event_of(*id)->is_used = false; return 0;
  case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE): queues[*id % MAX_QUEUES].ring = NULL; return 0;
  case _IOC_NR(AMDKFD_IOC_AVAILABLE_MEMORY): *(uint64_t *)call = GPU_MEMORY_BYTES; return 0;
  default: return 0; /* The rest, such as ACQUIRE_VM and SET_TRAP_HANDLER, need only succeed. */
  }
}

int ioctl(int file, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  void *call = va_arg(arguments, void *);
  va_end(arguments);
  if (!is_device(file)) return syscall(SYS_ioctl, file, request, call);

  pthread_mutex_lock(&lock);
  int error = _IOC_TYPE(request) == AMDKFD_IOCTL_BASE ? answer(_IOC_NR(request), call) : ENOTTY;
  pthread_mutex_unlock(&lock);
  if (error == 0) return 0;
  errno = error;
  return -1;
}
