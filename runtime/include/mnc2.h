/* The part of MN-Core 2's host API (libmnc2 0.4.1) that our emulator has. For a board, the SDK's
   header and library take its place. Offsets and sizes are in bytes, in multiples of 8. */
#ifndef MNC2_H
#define MNC2_H

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

typedef struct mnc2_device *mnc2_device_t;
typedef struct mnc2_kernel *mnc2_kernel_t;

enum {
  MNC2_SUCCESS = 0,
  MNC2_ERROR_DEVICE = -1,
  MNC2_ERROR_DMA = -2,
  MNC2_ERROR_PIO = -3,
  MNC2_ERROR_IO = -4,
  MNC2_ERROR_TIMEOUT = -5,
  MNC2_ERROR_ENV = -6,
  MNC2_ERROR_PARAM = -7,
  MNC2_ERROR_KERNEL = -8,
  MNC2_ERROR_BUSY = -9
};

mnc2_device_t mnc2_open(int number);
void mnc2_close(mnc2_device_t device);
const char *mnc2_get_backend_name(mnc2_device_t device);

void *mnc2_alloc_host_buffer(mnc2_device_t device, size_t bytes);
void mnc2_free_host_buffer(mnc2_device_t device, void *buffer, size_t bytes);

/* Both block. A tag other than 0 releases a kernel that waits for it, or waits for a kernel. */
int mnc2_send(mnc2_device_t device, const void *buffer, uint64_t pdm_offset, size_t bytes,
              unsigned tag);
int mnc2_recv(mnc2_device_t device, void *buffer, uint64_t pdm_offset, size_t bytes, unsigned tag);

mnc2_kernel_t mnc2_load_kernel(mnc2_device_t device, const char *path);
/* Queues the kernel and returns. */
int mnc2_exec_kernel(mnc2_kernel_t kernel);
int mnc2_wait_idma_idle(mnc2_device_t device);
void mnc2_free_kernel(mnc2_kernel_t kernel);

#pragma GCC visibility pop
#endif
