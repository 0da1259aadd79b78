/* The figures of ACC2MNCL_STATS that the core counts. */
#ifndef RUNTIME_CORE_STATISTICS_H
#define RUNTIME_CORE_STATISTICS_H

#include "runtime/core/services.h"

typedef struct {
  long device_regions, host_regions;
  long to_device_bytes, from_device_bytes;
} CoreCounts;

/* With --mpi. */
typedef struct {
  long count, bytes, halo_bytes, messages;
} NodeCounts;

extern CoreCounts core_counts;
extern NodeCounts node_counts;

/* Puts what the device has counted since `before` down to the kernel. */
void count_launch(const acc2mncl_kernel *kernel, bool is_offloaded, DeviceCounts before);

#endif
