/* Decides how each launch runs, and brings a buffer back to the host when the core asks. */
#include "runtime/scratchpad/scratchpad.h"

#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/queue.h"
#include "runtime/scratchpad/resident.h"
#include "runtime/scratchpad/stream.h"
#include "runtime/scratchpad/sweep.h"
#include "runtime/scratchpad/window.h"

#include <math.h>
#include <stdlib.h>

const Machine *scratchpad_open(const Chip *chip) {
  board.chip = chip;
  return &chip->machine;
}

static bool try_sweep(const Job *job, const StreamPlan *stream) {
  if (!job->code->has_sweep || job->is_serial)
    return false;
  SweepPlan plan = plan_sweep(job, board.arena);
  bool is_better = plan.cycles < (stream->gave_up_tiles ? INFINITY : stream->cycles);
  if (is_better) {
    empty_queue();
    evict_residents(NULL);
    run_sweep(&plan);
  }
  free_sweep(&plan);
  return is_better;
}

const char *scratchpad_run(const Launch *launch) {
  if (launch->call->breaks_assumption)
    return "its subscripts or row pointers are less regular than the device's code needs";
  Job *job = create_job(launch);
  if (job->code->program != board.program) {
    empty_queue();
    evict_residents(NULL);
    load_program(job->code->program);
  }
  /* A job on none of the queue's buffers may overtake it. */
  if (!shares_buffers_with_queue(job) && run_resident(job)) {
    free(job);
    return NULL;
  }
  StreamPlan plan = plan_stream(&job, 1, board.arena);
  bool is_swept = try_sweep(job, &plan);
  free_stream(&plan);
  if (is_swept || plan.refusal) {
    free(job);
    return is_swept ? NULL : plan.refusal;
  }
  enqueue_job(job, plan.cycles);
  return NULL;
}

void scratchpad_yield(Buffer *buffer, size_t offset, size_t bytes, Intent intent) {
  if (queue_touches(buffer, intent == INTENT_READ))
    empty_queue();
  if (intent == INTENT_READ)
    write_back_residents(buffer);
  else if (intent == INTENT_OVERWRITE && bytes == buffer->bytes)
    discard_resident(buffer);
  else
    evict_residents(buffer);
  yield_mirror(buffer, (Stretch){(long)offset, (long)(offset + bytes)}, intent);
}

void scratchpad_release(Buffer *buffer) {
  if (queue_touches(buffer, false))
    empty_queue();
  discard_resident(buffer);
  forget_mirror(buffer);
}

void scratchpad_drain(void) {
  if (board.is_busy)
    return;
  empty_queue();
  run_commands_now();
}

/* The units' programs must end before the process does. */
__attribute__((destructor)) static void shut_down(void) {
  if (!board.program || board.is_busy)
    return;
  scratchpad_drain();
  close_board();
}
