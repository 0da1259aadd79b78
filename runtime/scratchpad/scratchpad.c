/* Decides how each launch runs, and keeps the queue of those that will be streamed. The host cannot
   see device memory, so they can wait until something looks, and then run as chains. */
#include "runtime/scratchpad/scratchpad.h"

#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/resident.h"
#include "runtime/scratchpad/stream.h"
#include "runtime/scratchpad/sweep.h"
#include "runtime/scratchpad/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { QUEUE_LENGTH = 64 };

static Job *queue[QUEUE_LENGTH];
static int queued;

const Machine *scratchpad_open(const Chip *chip) {
  board.chip = chip;
  return &chip->machine;
}

static bool queue_touches(const Buffer *buffer, bool only_by_writing) {
  for (int j = 0; j < queued; j++)
    EACH_USE(use, queue[j]) {
      if (use->grid.buffer == buffer && use_writes(use) >= only_by_writing)
        return true;
    }
  return false;
}

static double bytes_touched(const Job *job) {
  double bytes = 0;
  EACH_USE(use, job) {
    bytes += (double)(use->bytes.end - use->bytes.first);
  }
  return bytes;
}

/* A small job runs beside the resident arrays, rather than driving them all out. */
static void stream_jobs(Job *const *jobs, int count) {
  for (int j = 0; j < count; j++)
    EACH_USE(use, jobs[j]) {
      (use_writes(use) ? evict_residents : write_back_residents)(use->grid.buffer);
    }
  Stretch gap = largest_vacancy(resident_pool());
  if (count == 1 && bytes_touched(jobs[0]) < (double)(gap.end - gap.first) * board.chip->units) {
    StreamPlan plan = plan_stream(jobs, count, gap);
    bool will_do = !plan.refusal && !plan.gave_up_tiles;
    if (will_do)
      run_stream(&plan);
    free_stream(&plan);
    if (will_do)
      return;
  }
  evict_residents(NULL);
  StreamPlan plan = plan_stream(jobs, count, board.arena);
  run_stream(&plan);
  free_stream(&plan);
}

static double stream_cycles(Job *const *jobs, int count) {
  StreamPlan plan = plan_stream(jobs, count, board.arena);
  free_stream(&plan);
  return plan.cycles;
}

/* The chain that saves the largest share of what its jobs would cost one by one. */
static int best_chain_length(const double *alone) {
  int best = 1;
  double best_share = 1, separately = alone[0];
  for (int length = 2; length <= queued; length++) {
    separately += alone[length - 1];
    /* Long chains of nearly the same length cost nearly the same. */
    if (length > 8 && length % (length > 24 ? 8 : 2) && length < queued)
      continue;
    double share = stream_cycles(queue, length) / separately;
    if (isinf(share))
      break;
    if (share < best_share) {
      best = length;
      best_share = share;
    }
  }
  return best;
}

static double cycles_alone[QUEUE_LENGTH];

static void run_first_chain(void) {
  int length = best_chain_length(cycles_alone);
  stream_jobs(queue, length);
  for (int j = 0; j < length; j++)
    free(queue[j]);
  queued -= length;
  memmove(queue, queue + length, queued * sizeof *queue);
  memmove(cycles_alone, cycles_alone + length, queued * sizeof *cycles_alone);
}

static void empty_queue(void) {
  while (queued > 0)
    run_first_chain();
}

static void enqueue(Job *job, double cycles) {
  if (queued > 0 && (job->is_serial || queue[0]->box.rank != job->box.rank))
    empty_queue();
  if (queued == QUEUE_LENGTH)
    run_first_chain();
  cycles_alone[queued] = cycles;
  queue[queued++] = job;
  if (job->result_count || job->code->private_count || job->is_serial)
    empty_queue();
}

/* A job on the queue's arrays joins the queue. Any other may overtake it. */
static bool depends_on_queue(const Job *job) {
  EACH_USE(use, job) {
    if (queue_touches(use->grid.buffer, false))
      return true;
  }
  return false;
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
    return "its subscripts leave the rows that they seemed to stay in";
  Job *job = create_job(launch);
  if (job->code->program != board.program) {
    empty_queue();
    evict_residents(NULL);
    load_program(job->code->program);
  }
  if (!depends_on_queue(job) && run_resident(job)) {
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
  enqueue(job, plan.cycles);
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
