/* First-fit allocation of offsets in a memory that is not the host's. */
#ifndef RUNTIME_SCRATCHPAD_POOL_H
#define RUNTIME_SCRATCHPAD_POOL_H

#include <stdbool.h>

typedef struct {
  long first, end;
} Stretch;

/* Its owner keeps it. It is in no pool while `end` is 0. */
typedef struct Lease {
  long first, end;
  struct Lease *next;
} Lease;

typedef struct {
  Stretch whole;
  Lease *leases; /* in order */
} LeasePool;

static inline long round_to_8(long bytes) {
  return (bytes + 7) & -8L;
}

bool take_lease(LeasePool *pool, Lease *lease, long bytes);
void end_lease(LeasePool *pool, Lease *lease);
Stretch largest_vacancy(const LeasePool *pool);

#endif
