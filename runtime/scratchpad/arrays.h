/* The arrays of one or more jobs. Operands that name the same cells in the same way share one, and
   so share its tiles. */
#ifndef RUNTIME_SCRATCHPAD_ARRAYS_H
#define RUNTIME_SCRATCHPAD_ARRAYS_H

#include "runtime/scratchpad/job.h"

typedef struct {
  /* Stands for all its operands: the flags, stages, bounds and bytes of any of them, SNAPSHOT only
     if all have it, and the shifts of those that write. */
  Use all;
  Box written; /* the cells that must be stored back */
  /* Tiles would not do, so the kernel gets its bytes as they lie in the buffer. */
  bool is_untiled;
  bool has_other_reader; /* an array that overlaps it, for which the old values will do */
} JobArray;

typedef struct {
  int count;
  JobArray *items; /* to be freed */
} JobArrays;

/* Also sets each use's `array`. */
JobArrays gather_arrays(Job *const *jobs, int job_count);
/* Marks one more array, and those that must then go with it. */
void untile_array(JobArrays *arrays, int index);

/* Loads get the array's old values until the second call, which also runs the commands. */
void fork_array(const JobArrays *arrays, int index);
void join_arrays(const JobArrays *arrays);

#endif
