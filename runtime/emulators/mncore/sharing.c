/* On a busy host, waiting for a thread that has no core takes longer than doing its work. When the
   calling thread has spent more time than all the work took, it goes on alone for a while. */
#include "runtime/emulators/mncore/sharing.h"

#include <time.h>

static const double most_lost_seconds = 0.01, most_saved_seconds = 0.03;
/* Of working alone, before threads are tried again. */
static const double solitary_seconds = 0.5;

static double thread_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Returns the time that the work itself took. */
static double run_together(int count, void (*work)(int, const void *), const void *context) {
  double seconds = 0;
#pragma omp parallel for num_threads(count) reduction(+ : seconds)
  for (int index = 0; index < count; index++) {
    double start = thread_seconds();
    work(index, context);
    seconds += thread_seconds() - start;
  }
  return seconds;
}

void share_work(int count, void (*work)(int index, const void *context), const void *context) {
  static double saved, solitary;
  double start = count > 1 ? thread_seconds() : 0;
  if (count == 1 || solitary > 0) {
    for (int index = 0; index < count; index++)
      work(index, context);
    solitary -= count > 1 ? thread_seconds() - start : 0;
    return;
  }
  double worked = run_together(count, work, context);
  saved += worked - (thread_seconds() - start);
  if (saved > most_saved_seconds)
    saved = most_saved_seconds;
  if (saved < -most_lost_seconds) {
    saved = 0;
    solitary = solitary_seconds;
  }
}
