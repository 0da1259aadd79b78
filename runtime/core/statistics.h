/* The figures of ACC2MNCL_STATS that the core counts. */
#ifndef RUNTIME_CORE_STATISTICS_H
#define RUNTIME_CORE_STATISTICS_H

typedef struct {
  long device_regions, host_regions;
  long to_device_bytes, from_device_bytes;
} CoreCounts;

extern CoreCounts core_counts;

#endif
