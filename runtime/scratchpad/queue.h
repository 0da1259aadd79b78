/* Launches that will be streamed wait here. The host cannot see device memory, so they need not run
   until something looks, and can then run as chains. */
#ifndef RUNTIME_SCRATCHPAD_QUEUE_H
#define RUNTIME_SCRATCHPAD_QUEUE_H

#include "runtime/scratchpad/job.h"

/* Takes over a job that can be streamed by itself, in these modelled cycles. */
void enqueue_job(Job *job, double cycles);
void empty_queue(void);
bool queue_touches(const Buffer *buffer, bool only_by_writing);
bool shares_buffers_with_queue(const Job *job);

#endif
