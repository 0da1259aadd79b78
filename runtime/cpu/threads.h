/* Runs one kernel on the host's threads, for the cpu target and for every target's fallback. */
#ifndef RUNTIME_CPU_THREADS_H
#define RUNTIME_CPU_THREADS_H

#include "runtime/core/target.h"

/* Whose data a thread's code is working on. */
typedef enum { PLACE_HOST_CODE, PLACE_HOST_DEVICE, PLACE_DEVICE } Place;

extern _Thread_local Place current_place;

/* `sets` lists of the call's partial results, one after the other, each at its identity and on
   cache lines of its own. Release it with free. NULL if the call has no results. */
void **create_partials(const acc2mncl_call *call, long sets);

/* Combines the lists into `partials`, in order, and frees them. */
void merge_partials(const acc2mncl_call *call, void *const *partials, void **lists, long sets);

static inline long axis_length(const acc2mncl_box *box, int axis) {
  return box->greatest[axis] - box->least[axis] + 1;
}

/* A rough count of the call's operations. */
double work_of(const acc2mncl_call *call);
/* Whether the box may be run in parts, in any order. */
bool is_divisible(const acc2mncl_call *call);

/* The fastest function that is right for this launch. */
acc2mncl_box_function *box_function_of(const Launch *launch);

/* Combines into its partials, in the same order on every run. Returns how many threads took part.
 */
int run_on_threads(const Launch *launch, Place place);

#endif
