/* What the core offers to targets and emulators. */
#ifndef RUNTIME_CORE_SERVICES_H
#define RUNTIME_CORE_SERVICES_H

#include "runtime/core/target.h"

#include <stddef.h>

/* Prints "file:line: error: text", or "acc2mncl: error: text" with no file, and exits with 1. */
__attribute__((format(printf, 3, 4))) _Noreturn void fail_at(const char *file, int line,
                                                             const char *pattern, ...);
__attribute__((format(printf, 3, 4))) void warn_at(const char *file, int line, const char *pattern,
                                                   ...);
/* Zeroed; stops the program if memory has run out. Release it with free. */
__attribute__((returns_nonnull)) void *allocate(size_t bytes);

/* Keep a buffer's memory after its `release`, for a queued launch that still uses it. */
void hold_buffer(Buffer *buffer);
void drop_buffer(Buffer *buffer);

/* Says that the host's threads are about to touch this much of the buffer. */
void prepare_buffer(Buffer *buffer, size_t bytes);

/* The figures of ACC2MNCL_STATS that targets and emulators count, one thread at a time. */
typedef struct {
  long pes_used, peak_local_bytes;
  long load_bytes, store_bytes, halo_bytes;
  double modelled_cycles;
} DeviceCounts;

extern DeviceCounts device_counts;

/* Reductions over `result->count` elements. */
void set_identity(const acc2mncl_result *result, void *partial);
void combine(const acc2mncl_result *result, void *into, const void *from);

#endif
