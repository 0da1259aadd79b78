/* The sizes that tiling works with, all in proportion to the cache of one core. */
#ifndef RUNTIME_CPU_CACHES_H
#define RUNTIME_CPU_CACHES_H

typedef struct {
  long own_bytes, shared_bytes; /* what a thread can keep in its own cache, and in the shared one */
  long least_queued_work;       /* a smaller launch is over sooner than it could be planned */
  long least_box;               /* iterations that repay the call of a box function */
  long least_strip;             /* iterations that repay the start of a row */
} CacheSizes;

const CacheSizes *cache_sizes(void);

#endif
