/* Running a job's kernel on a box, and gathering its results. */
#ifndef RUNTIME_SCRATCHPAD_TASK_H
#define RUNTIME_SCRATCHPAD_TASK_H

#include "runtime/scratchpad/transfer.h"

typedef struct {
  LocalTile tile;
  int flags; /* PLACE_* */
} Whereabouts;

typedef struct {
  const Job *job;
  Box box;                   /* with one more dimension for a chunk of the swept loop */
  int flags;                 /* TASK_*, but for TASK_PAIRED */
  const Whereabouts *places; /* one for each use */
  const LocalTile *carried;  /* by counter values; NULL if the task has every stage */
  long partials;             /* in the arena */
} TaskOrder;

void order_task(int unit, const TaskOrder *order);

/* Each worker keeps its own partial results, and its private arrays after them. The host combines
   the results in the workers' order, and the plan fixes each worker's iterations, so results are
   repeatable. */
long partials_bytes(const Job *job);
void start_results(int unit, const Job *job, long offset);
/* Runs the commands if there are results. `units` has a bit for each unit that started them. */
void collect_results(uint64_t units, const Job *job, long offset);

#endif
