/* A launch proceeds in rounds. In each, every PE runs until it ends or reaches halo_comm, where its
   stack is put aside. In the next, a PE trades halos with its neighbours and resumes at once, while
   its block is still in the host's cache. */
#include "runtime/core/services.h"
#include "runtime/emulators/mncore/cost.h"
#include "runtime/emulators/mncore/memory.h"
#include "runtime/emulators/mncore/sharing.h"
#include "runtime/emulators/mncore/worker.h"
#include "runtime/layout/mncore.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum {
  STACK_BYTES = 8 << 20,
  /* The host compiler's spills and our own frames, which a PE would not have. */
  STACK_ALLOWANCE = 16 << 10,
  MAX_WORKERS = 128,

  LEAST_PARALLEL_BYTES = 1 << 19,
  BYTES_PER_IDLE_PE = 32,
};

typedef struct {
  const BoardLaunch *launch;
  long pe_count, l1b_pes, l1b_count;
  int worker_count;
  int number; /* of the round */
  const HaloPlan *halos;
  Pe *pes;
  char **halo_arrays;
} Round;

_Thread_local Worker *current_worker;
static Worker workers[MAX_WORKERS];

static void run_entry(void *argument) {
  const Worker *worker = argument;
  worker->launch->entry(worker->arguments);
}

static void begin(const Round *round, Worker *worker, int index, Partial **partials) {
  const BoardLaunch *launch = round->launch;
  long end = round->l1b_count * (index + 1) / round->worker_count * round->l1b_pes;
  *worker = (Worker){
      .launch = launch,
      .fibre = worker->fibre ? worker->fibre : fibre_create(STACK_BYTES, run_entry, worker),
      .first = round->l1b_count * index / round->worker_count * round->l1b_pes,
      .end = end < round->pe_count ? end : round->pe_count,
      .l1b_pes = round->l1b_pes,
      .partials = partials,
      .arguments = allocate((launch->argument_count + 1) * sizeof(void *)),
      .images = {worker->images[0], worker->images[1]},
      .image_room = {worker->image_room[0], worker->image_room[1]},
  };
  for (int a = 0; a < launch->argument_count; a++)
    worker->arguments[a] = (void *)launch->arguments[a].pointer;
}

static void put_aside(const Round *round, Worker *worker) {
  int side = round->number % 2;
  size_t bytes = fibre_image_bytes(worker->fibre);
  if (worker->place == worker->first) {
    worker->image_bytes[side] = bytes;
    if (worker->image_room[side] < bytes * (worker->end - worker->first)) {
      free(worker->images[side]);
      worker->image_room[side] = bytes * (worker->end - worker->first);
      worker->images[side] = allocate(worker->image_room[side]);
    }
  }
  if (bytes != worker->image_bytes[side]) {
    worker->pe->trace++; /* it waits elsewhere than the others */
    return;
  }
  char *image = worker->images[side] + (worker->place - worker->first) * bytes;
  char *stack = fibre_stack_top(worker->fibre) - bytes, *array = worker->halo_array;
  fibre_save(worker->fibre, image);
  round->halo_arrays[worker->place] =
      array >= stack && array < stack + bytes ? image + (array - stack) : array;
}

static void run_pe(const Round *round, Worker *worker, long place) {
  worker->place = place;
  worker->pe = &round->pes[place];
  worker->next_partial = NULL;
  worker->faces_only = false;
  worker->period_count = worker->direction_count = 0;
  fibre_resume(worker->fibre);
  worker->pe->is_waiting = !fibre_is_finished(worker->fibre);
  if (worker->pe->is_waiting)
    put_aside(round, worker);
}

static long number_of(const PeGrid *grid, const Pe *pe) {
  long number = 0;
  for (int d = 0; d < grid->rank; d++)
    number = number * grid->size[d] + pe->coordinates[d];
  return number;
}

static void start_pes(const Round *round, Worker *worker) {
  const BoardLaunch *launch = round->launch;
  const PeGrid *grid = &launch->grid;
  Pe next = {0};
  for (long d = grid->rank - 1, rest = worker->first; d >= 0; rest /= grid->count[d--])
    next.coordinates[d] = (short)(grid->first[d] + rest % grid->count[d]);
  for (long place = worker->first; place < worker->end; place++) {
    long number = number_of(grid, &next);
    for (int a = 0; a < launch->argument_count; a++) {
      const PeBlock *block = launch->arguments[a].block;
      if (block)
        worker->arguments[a] = block->start + number * block->bytes + launch->arguments[a].offset;
    }
    round->pes[place] = next;
    fibre_restart(worker->fibre);
    run_pe(round, worker, place);
    for (int d = grid->rank - 1; d >= 0 && ++next.coordinates[d] == grid->first[d] + grid->count[d];
         d--)
      next.coordinates[d] = (short)grid->first[d];
  }
}

/* Other workers' PEs may resume at any time afterwards. */
static void fill_border_halos(const Round *round, Worker *worker) {
  worker->halo_bytes +=
      pull_foreign_halos(round->halos, round->halo_arrays, worker->first, worker->end);
}

static void resume_pes(const Round *round, Worker *worker) {
  int side = (round->number - 1) % 2;
  size_t bytes = worker->image_bytes[side];

  for (long place = worker->first; place < worker->end; place++) {
    worker->halo_bytes += settle_halos(round->halos, round->halo_arrays, place, worker->end);
    fibre_restore(worker->fibre, worker->images[side] + (place - worker->first) * bytes, bytes);
    run_pe(round, worker, place);
  }
}

typedef struct {
  const Round *round;
  void (*run)(const Round *round, Worker *worker);
} Step;

static void run_worker(int index, const void *context) {
  const Step *step = context;
  current_worker = &workers[index];
  step->run(step->round, current_worker);
}

static void run_step(const Round *round, void (*run)(const Round *, Worker *)) {
  share_work(round->worker_count, run_worker, &(Step){round, run});
}

static void check_lock_step(const Round *round) {
  const Pe *pes = round->pes;
  for (long place = 1; place < round->pe_count; place++)
    if (pes[place].trace != pes[0].trace || pes[place].is_waiting != pes[0].is_waiting)
      fail_at(round->launch->file, pes[place].line ? pes[place].line : pes[0].line,
              "PEs 0 and %ld did not make the same collective calls", place);
}

/* Returns the bytes of the blocks that each PE is given. */
static long check_launch(const BoardLaunch *launch) {
  long pes = grid_pes(launch->grid.rank, launch->grid.size), bytes = 0;
  if (pes > pes_from_layer(board_machine, 0))
    fail_at(NULL, 0, "a launch names %ld PEs and %s has %ld", pes, board_machine->name,
            pes_from_layer(board_machine, 0));
  for (int a = 0; a < launch->argument_count; a++) {
    const PeBlock *block = launch->arguments[a].block;
    if (block && block->pes < pes)
      fail_at(NULL, 0, "a launch on %ld PEs has a block that only %ld hold", pes, block->pes);
    bytes += block ? block->bytes : 0;
  }
  require_local_bytes(launch->private_bytes);
  return bytes;
}

/* Waking threads takes longer than a small launch. */
static int choose_worker_count(const Round *round, long block_bytes) {
  double work = (double)round->pe_count *
                ((double)(block_bytes + BYTES_PER_IDLE_PE) + round->launch->arithmetic_cycles);
  long count = work < LEAST_PARALLEL_BYTES ? 1 : omp_get_max_threads();
  count = count < round->l1b_count ? count : round->l1b_count;
  return count < MAX_WORKERS ? (int)count : MAX_WORKERS;
}

static void count_launch(const Round *round) {
  const Worker *leader = &workers[0];
  long undeclared = leader->deepest_stack - leader->staging[MNCORE_L2B].bytes -
                    leader->staging[MNCORE_L1B].bytes - STACK_ALLOWANCE;
  require_local_bytes(undeclared > 0 ? undeclared : 0);
  long moved = 0;
  for (const Worker *worker = workers; worker < workers + round->worker_count; worker++) {
    device_counts.load_bytes += worker->load_bytes;
    device_counts.store_bytes += worker->store_bytes;
    device_counts.halo_bytes += worker->halo_bytes;
    moved += worker->load_bytes + worker->store_bytes;
    free(worker->arguments);
  }
  device_counts.modelled_cycles +=
      round->launch->arithmetic_cycles + transfer_cycles(moved, leader->staged_bytes) +
      (leader->reduced_bytes ? reduction_cycles(leader->reduced_bytes) : 0);
  if (round->pe_count > device_counts.pes_used)
    device_counts.pes_used = round->pe_count;
}

void acc2mncl_board_run(const BoardLaunch *launch) {
  static Pe *pes;
  static char **halo_arrays;
  static long room;
  long block_bytes = check_launch(launch),
       pe_count = grid_pes(launch->grid.rank, launch->grid.count);
  if (pe_count > room) {
    free(pes);
    free(halo_arrays);
    room = pe_count;
    pes = allocate(room * sizeof *pes);
    halo_arrays = allocate(room * sizeof *halo_arrays);
  }
  Round round = {.launch = launch, .pe_count = pe_count, .pes = pes, .halo_arrays = halo_arrays};
  round.l1b_pes = pes_from_layer(board_machine, MNCORE_L1B + 1);
  round.l1b_count = ceiling_divide(pe_count, round.l1b_pes);
  round.worker_count = choose_worker_count(&round, block_bytes);
  Partial **partials = allocate(round.l1b_count * sizeof *partials);
  for (int w = 0; w < round.worker_count; w++)
    begin(&round, &workers[w], w, partials);

  run_step(&round, start_pes);
  for (check_lock_step(&round); pes[0].is_waiting; check_lock_step(&round)) {
    round.number++;
    round.halos = plan_halos(&workers[0].halo, &launch->grid);
    device_counts.modelled_cycles += halo_cycles(&workers[0].halo, &launch->grid);
    run_step(&round, fill_border_halos);
    run_step(&round, resume_pes);
  }
  finish_reductions(partials, round.l1b_count);
  free(partials);
  count_launch(&round);
}
