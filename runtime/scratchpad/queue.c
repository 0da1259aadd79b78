#include "runtime/scratchpad/queue.h"

#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/resident.h"
#include "runtime/scratchpad/stream.h"

#include <stdlib.h>
#include <string.h>

enum { QUEUE_LENGTH = 64 };

static Job *queue[QUEUE_LENGTH];
static double cycles_alone[QUEUE_LENGTH];
static int queued;

bool queue_touches(const Buffer *buffer, bool only_by_writing) {
  for (int j = 0; j < queued; j++)
    EACH_USE(use, queue[j]) {
      if (use->grid.buffer == buffer && use_writes(use) >= only_by_writing)
        return true;
    }
  return false;
}

bool shares_buffers_with_queue(const Job *job) {
  EACH_USE(use, job) {
    if (queue_touches(use->grid.buffer, false))
      return true;
  }
  return false;
}

/* Whether the first job from `next` on that uses the array's buffer only overwrites these cells. */
static bool will_be_overwritten(const JobArray *array, int next) {
  for (; next < queued; next++) {
    int uses = 0, covers = 0;
    EACH_USE(use, queue[next]) {
      if (use->grid.buffer != array->all.grid.buffer)
        continue;
      uses++;
      covers += (use->flags & (ACC2MNCL_COVERED | ACC2MNCL_READ)) == ACC2MNCL_COVERED &&
                same_grid(&use->grid, &array->all.grid) &&
                box_contains(&use->bounds, &array->written);
    }
    if (uses)
      return covers == uses;
  }
  return false;
}

static void run_plan(StreamPlan *plan) {
  JobArrays *arrays = &plan->trace.arrays;
  for (JobArray *array = arrays->items; array < arrays->items + arrays->count; array++)
    if (will_be_overwritten(array, plan->trace.job_count))
      array->written = empty_box(array->written.rank);
  run_stream(plan);
}

static bool fits_on_chip(const Job *job, Stretch room, bool counts_whole_buffers) {
  double bytes = 0;
  EACH_USE(use, job) {
    bytes += counts_whole_buffers ? (double)use->grid.buffer->bytes
                                  : (double)(use->bytes.end - use->bytes.first);
  }
  return bytes < (double)(room.end - room.first) * board.chip->units;
}

/* A small job runs beside the resident arrays, rather than driving them all out. */
static bool stream_beside_residents(void) {
  Stretch gap = largest_vacancy(resident_pool());
  if (!fits_on_chip(queue[0], gap, false))
    return false;
  StreamPlan plan = plan_stream(queue, 1, gap);
  bool will_do = !plan.refusal && !plan.gave_up_tiles;
  if (will_do)
    run_plan(&plan);
  free_stream(&plan);
  return will_do;
}

static void stream_first_jobs(int count) {
  for (int j = 0; j < count; j++)
    EACH_USE(use, queue[j]) {
      (use_writes(use) ? evict_residents : write_back_residents)(use->grid.buffer);
    }
  if (count == 1 && stream_beside_residents())
    return;
  evict_residents(NULL);
  StreamPlan plan = plan_stream(queue, count, board.arena);
  run_plan(&plan);
  free_stream(&plan);
}

/* The chain that saves the largest share of what its jobs would cost one by one. */
static int best_chain_length(void) {
  enum { SHORT = 8, LONG = 24 };
  int best = 1;
  double best_share = 1, separately = cycles_alone[0];
  for (int length = 2; length <= queued; length++) {
    separately += cycles_alone[length - 1];
    /* The longer a chain, the less one more job changes its cost. */
    if (length > SHORT && length % (length > LONG ? SHORT : 2) && length < queued)
      continue;
    StreamPlan plan = plan_stream(queue, length, board.arena);
    free_stream(&plan);
    if (plan.refusal)
      break;
    if (plan.cycles / separately < best_share) {
      best = length;
      best_share = plan.cycles / separately;
    }
  }
  return best;
}

static void run_first_chain(void) {
  int length = best_chain_length();
  stream_first_jobs(length);
  for (int j = 0; j < length; j++)
    free(queue[j]);
  queued -= length;
  memmove(queue, queue + length, queued * sizeof *queue);
  memmove(cycles_alone, cycles_alone + length, queued * sizeof *cycles_alone);
}

void empty_queue(void) {
  while (queued > 0)
    run_first_chain();
}

void enqueue_job(Job *job, double cycles) {
  if (queued > 0 && (job->is_serial || queue[0]->box.rank != job->box.rank))
    empty_queue();
  if (queued == QUEUE_LENGTH)
    run_first_chain();
  cycles_alone[queued] = cycles;
  queue[queued++] = job;
  /* A job on small arrays starts no chain, so that the next one may make them resident. */
  if (job->result_count || job->code->private_count || job->is_serial ||
      (queued == 1 && fits_on_chip(job, board.arena, true)))
    empty_queue();
}
