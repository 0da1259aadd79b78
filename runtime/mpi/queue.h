/* Launches wait in a queue, so that one deep halo exchange can serve several of them. Every node
   makes these calls together. */
#ifndef RUNTIME_MPI_QUEUE_H
#define RUNTIME_MPI_QUEUE_H

#include "runtime/mpi/task.h"

/* Takes the task over. One with results runs at once, and rank 0 combines them into `partials`. */
void queue_task(NodeTask *task, void *const *partials);
void run_queued_tasks(void);

#endif
