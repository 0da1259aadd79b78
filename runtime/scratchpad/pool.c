#include "runtime/scratchpad/pool.h"

bool take_lease(LeasePool *pool, Lease *lease, long bytes) {
  long first = pool->whole.first;
  bytes = round_to_8(bytes);
  Lease **link = &pool->leases;
  for (; *link && (*link)->first - first < bytes; link = &(*link)->next)
    first = (*link)->end;
  if (pool->whole.end - first < bytes)
    return false;
  *lease = (Lease){first, first + bytes, *link};
  *link = lease;
  return true;
}

void end_lease(LeasePool *pool, Lease *lease) {
  for (Lease **link = &pool->leases; *link; link = &(*link)->next)
    if (*link == lease) {
      *link = lease->next;
      break;
    }
  *lease = (Lease){0};
}

Stretch largest_vacancy(const LeasePool *pool) {
  Stretch best = {0}, gap = {.first = pool->whole.first};
  for (const Lease *lease = pool->leases;; lease = lease->next) {
    gap.end = lease ? lease->first : pool->whole.end;
    if (gap.end - gap.first > best.end - best.first)
      best = gap;
    if (!lease)
      return best;
    gap.first = lease->end;
  }
}
