/* The cpu target: kernels' host functions run on the device's own copy of the data. The host cannot
   see that copy, so launches wait in a queue until it asks, and then run as chains. */
#include "runtime/core/footprint.h"
#include "runtime/core/messages.h"
#include "runtime/core/openmp.h"
#include "runtime/core/services.h"
#include "runtime/cpu/caches.h"
#include "runtime/cpu/chain.h"
#include "runtime/cpu/swaps.h"
#include "runtime/cpu/threads.h"
#include "runtime/layout/cpu_machine.h"

#include <stdlib.h>

enum {
  QUEUE_LENGTH = 512,
  /* A larger buffer is not kept for a queued launch after the program has released it. */
  LARGEST_KEPT_BYTES = 1 << 16,
};

/* A buffer's target_state: the last generations of the queue that used it. */
typedef struct {
  long used_in, written_in;
} Uses;

static LaunchCopy *queue[QUEUE_LENGTH];
static int queued;
static long generation = 1;

static const Machine *open_cpu(const char *name) {
  (void)name;
  return &cpu_machine;
}

static void note_threads(int threads) {
  if (threads > device_counts.pes_used)
    device_counts.pes_used = threads;
}

static void run_alone(const Launch *launch) {
  note_threads(run_on_threads(launch, PLACE_DEVICE));
}

/* Returns how many of the launches it ran. */
static int run_first_chain(LaunchCopy *const *launches, int count) {
  static Chain chain;
  int threads = omp_get_max_threads();
  if (count > 1)
    plan_chain(launches, count, threads, &chain);
  if (count == 1 || chain.length < 2) {
    run_alone(&launches[0]->launch);
    return 1;
  }
  const acc2mncl_kernel *kernel = chain.grid.main->call->kernel;
  trace((Site){kernel->file, kernel->line}, "a chain of %d launches runs in tiles of %ld x %ld",
        chain.length, chain.wave_height,
        chain.strip_width ? chain.strip_width : grid_length(&chain.grid, 1));
  run_chain(&chain);
  note_threads(threads);
  return chain.length;
}

static void run_queue(void) {
  static LaunchCopy *ready[QUEUE_LENGTH * MOST_COPIES];
  int count = 0;
  for (int i = 0; i < queued; i++)
    count += relocate_launch(queue + i, queued - i, ready + count);
  for (int done = 0; done < count;)
    done += run_first_chain(ready + done, count - done);
  for (int i = 0; i < count; i++)
    free_launch_copy(ready[i]);
  queued = 0;
  generation++;
}

static void drain(void) {
  run_queue();
  undo_swaps();
}

static void enqueue(const Launch *launch) {
  queue[queued++] = copy_launch(launch);
  for (int o = 0; o < launch->call->operand_count; o++) {
    Buffer *buffer = launch->locations[o].buffer;
    if (!buffer)
      continue;
    if (!buffer->target_state)
      buffer->target_state = allocate(sizeof(Uses));
    Uses *uses = buffer->target_state;
    uses->used_in = generation;
    if (launch->call->operands[o].flags & ACC2MNCL_WRITTEN)
      uses->written_in = generation;
  }
}

/* Whether the kernel does nothing with memory, or with addresses, beyond what its operands say. */
static bool is_transparent(const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  if (box_function_of(launch) == call->kernel->schedule->run_fast)
    return true;
  for (int p = 0; p < call->kernel->parameter_count; p++) {
    int o = 0;
    while (o < call->operand_count && call->operands[o].parameter != p)
      o++;
    if (o == call->operand_count && call->kernel->parameters[p].is_pointer)
      return false;
  }
  return !may_touch_anything(call);
}

static const char *run(const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  for (int o = 0; o < call->operand_count; o++) {
    const Location *location = &launch->locations[o];
    if (location->buffer && has_footprint(call, &call->operands[o]))
      prepare_buffer(location->buffer, location->end - location->first);
  }
  bool is_idle = queued == 0 && !is_swapped(NULL);
  if (is_idle && (call->result_count > 0 || call->kernel->needs & ACC2MNCL_NEEDS_DIVERGENCE ||
                  work_of(call) < (double)cache_sizes()->least_queued_work)) {
    run_alone(launch);
  } else if (!is_transparent(launch)) {
    drain();
    run_alone(launch);
  } else {
    enqueue(launch);
    if (call->result_count > 0 || queued == QUEUE_LENGTH)
      run_queue();
  }
  return NULL;
}

static void yield(Buffer *buffer, size_t offset, size_t bytes, Intent intent) {
  (void)offset, (void)bytes;
  const Uses *uses = buffer->target_state;
  if (!uses)
    return;
  if ((intent == INTENT_READ ? uses->written_in : uses->used_in) == generation)
    run_queue();
  if (is_swapped(buffer))
    drain();
}

static void release(Buffer *buffer) {
  if (buffer->bytes > LARGEST_KEPT_BYTES || is_swapped(buffer))
    yield(buffer, 0, buffer->bytes, INTENT_OVERWRITE);
  free(buffer->target_state);
  buffer->target_state = NULL;
}

__attribute__((visibility("default"))) const acc2mncl_target acc2mncl_cpu_target = {
    .open = open_cpu, .run = run, .yield = yield, .release = release, .drain = drain};
