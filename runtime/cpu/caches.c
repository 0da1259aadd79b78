#include "runtime/cpu/caches.h"

#include "runtime/core/openmp.h"
#include "runtime/core/services.h"

#include <stdlib.h>
#include <unistd.h>

enum { USUAL_CACHE_BYTES = 512 << 10, LEAST_CACHE_BYTES = 4096, MOST_SHARED_RATIO = 6 };

static long own_cache_bytes(void) {
  const char *setting = getenv("ACC2MNCL_CACHE_BYTES");
  if (!setting || !*setting) {
    long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return bytes >= LEAST_CACHE_BYTES ? bytes : USUAL_CACHE_BYTES;
  }
  char *end;
  long bytes = strtol(setting, &end, 10);
  if (*end || bytes < LEAST_CACHE_BYTES || bytes > 1L << 40)
    fail_at(NULL, 0, "ACC2MNCL_CACHE_BYTES is '%s', not a number of bytes from %d to 2^40", setting,
            LEAST_CACHE_BYTES);
  return bytes;
}

/* Part of each cache goes to data that is passing through, and to other programs. */
const CacheSizes *cache_sizes(void) {
  static CacheSizes sizes;
  if (sizes.own_bytes)
    return &sizes;
  long own = own_cache_bytes(), share = sysconf(_SC_LEVEL3_CACHE_SIZE) / 2 / omp_get_max_threads();
  sizes = (CacheSizes){
      .own_bytes = own * 3 / 4,
      .shared_bytes = own + (share < MOST_SHARED_RATIO * own ? share : MOST_SHARED_RATIO * own),
      .least_queued_work = own / 16,
      .least_box = own / 512,
      .least_strip = own / 2048};
  return &sizes;
}
