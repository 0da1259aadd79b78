/* Keeps a program's timers truthful although launches are deferred. These definitions come before
   the C library's in the dynamic linker's search, so every library's clock readings pass through
   them, OpenMP's and Fortran's too. Each completes the queued launches and then asks the C library.
 */
#include "runtime/core/device.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

/* If the lock is taken, the reading is the runtime's own or another thread is busy in it. */
static void complete_launches(void) {
  if (try_lock_runtime()) {
    drain_device();
    unlock_runtime();
  }
}

#define CLOCK_FUNCTION(Result, name, parameters, arguments)                                        \
  __attribute__((visibility("default"))) Result name parameters {                                  \
    static void *_Atomic original;                                                                 \
    if (!original)                                                                                 \
      original = dlsym(RTLD_NEXT, #name);                                                          \
    complete_launches();                                                                           \
    __typeof__(&(name)) read_clock = atomic_load(&original);                                       \
    return read_clock arguments;                                                                   \
  }

CLOCK_FUNCTION(int, clock_gettime, (clockid_t id, struct timespec *now), (id, now))
CLOCK_FUNCTION(int, gettimeofday, (struct timeval *restrict now, void *restrict zone), (now, zone))
CLOCK_FUNCTION(int, timespec_get, (struct timespec * now, int base), (now, base))
CLOCK_FUNCTION(int, getrusage, (__rusage_who_t who, struct rusage *usage), (who, usage))
CLOCK_FUNCTION(clock_t, clock, (void), ())
CLOCK_FUNCTION(clock_t, times, (struct tms * usage), (usage))
CLOCK_FUNCTION(time_t, time, (time_t * now), (now))
