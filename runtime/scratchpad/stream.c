/* Carries out a stream's plan. Tiles go to the units in turn, a round at a time. */
#include "runtime/scratchpad/stream.h"

#include "runtime/layout/division.h"
#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/search.h"
#include "runtime/scratchpad/window.h"

#include <stdio.h>

/* A unit's tile in one round. */
typedef struct {
  const StreamPlan *plan;
  int unit;
  long round;
} Turn;

/* Traces the tile, if there is one. */
static bool begin_turn(const Turn *turn) {
  const StreamPlan *plan = turn->plan;
  long number = turn->round * plan->units + turn->unit;
  if (turn->round < 0 || number >= part_count(plan->space.rank, plan->parts))
    return false;
  Box own = box_part(plan->space, plan->parts, number);
  trace_tile(&plan->trace, &own);
  return true;
}

static LocalTile tile_of(const Turn *turn, int array) {
  const TileSlot *slot = &turn->plan->slots[array];
  const Use *all = &turn->plan->trace.arrays.items[array].all;
  return lay_out_tile(&all->grid, &turn->plan->trace.cells[array].held,
                      slot->offset + turn->round % slot->copies * slot->bytes, pairing_of(all));
}

static void transfer_tiles(const Turn *turn, Opcode command) {
  const StreamPlan *plan = turn->plan;
  for (int array = 0; array < plan->trace.arrays.count; array++) {
    const JobArray *item = &plan->trace.arrays.items[array];
    const TileCells *cells = &plan->trace.cells[array];
    if (item->is_untiled || (turn->round > 0 && is_same_for_all_tiles(plan, plan->parts, array)))
      continue;
    LocalTile tile = tile_of(turn, array);
    transfer_cells(turn->unit, command, &item->all.grid, &tile,
                   command == COMMAND_GET ? &cells->loaded : &cells->stored);
  }
}

static Whereabouts place_of(const Turn *turn, const Use *use, const WrappedPiece *piece) {
  const StreamPlan *plan = turn->plan;
  if (!use->grid.buffer)
    return (Whereabouts){0};
  if (plan->trace.arrays.items[use->array].is_untiled)
    return place_in_span(&plan->spans, use);
  long starts[ACC2MNCL_MAX_RANK] = {0};
  for (int d = 0; d < use->grid.rank; d++)
    starts[d] = use->axis[d] < 0 ? 0 : piece->starts[use->axis[d]];
  return (Whereabouts){.tile = renumbered_tile(tile_of(turn, use->array), use->grid.rank, starts)};
}

static void run_jobs(const Turn *turn) {
  const StreamPlan *plan = turn->plan;
  int flags = TASK_STAGES | (plan->spans.must_settle ? TASK_SETTLES : 0);
  for (int j = 0; j < plan->trace.job_count; j++) {
    const Job *job = plan->trace.jobs[j];
    Whereabouts places[job->use_count + 1];
    for (WrappedPiece piece = {0};
         next_wrapped_piece(&plan->trace.boxes[j], plan->trace.periods, &piece);) {
      for (int o = 0; o < job->use_count; o++)
        places[o] = place_of(turn, &job->uses[o], &piece);
      order_task(turn->unit, &(TaskOrder){job, piece.box, flags, places, NULL, plan->partials});
    }
  }
}

/* While one tile is computed, the one before it leaves and the one after it arrives. */
static void take_overlapped_turn(const StreamPlan *plan, int unit, long round) {
  Turn leaving = {plan, unit, round - 2}, running = {plan, unit, round - 1};
  Turn arriving = {plan, unit, round};
  add_wait(unit);
  if (begin_turn(&leaving))
    transfer_tiles(&leaving, COMMAND_PUT);
  if (begin_turn(&arriving))
    transfer_tiles(&arriving, COMMAND_GET);
  if (begin_turn(&running))
    run_jobs(&running);
}

static void take_plain_turn(const StreamPlan *plan, int unit, long round) {
  Turn turn = {plan, unit, round};
  if (!begin_turn(&turn))
    return;
  transfer_tiles(&turn, COMMAND_GET);
  add_wait(unit);
  run_jobs(&turn);
  transfer_tiles(&turn, COMMAND_PUT);
  add_wait(unit);
}

static void log_stream(const StreamPlan *plan) {
  char chain[64];
  snprintf(chain, sizeof chain, "starts a chain of %d launches on tiles", plan->trace.job_count);
  Box shape = largest_part(&plan->space, plan->parts);
  log_job(plan->trace.jobs[0],
          plan->trace.job_count > 1 ? chain
          : plan->is_overlapped     ? "streams double-buffered tiles"
                                    : "streams tiles",
          &shape);
}

void run_stream(StreamPlan *plan) {
  log_stream(plan);
  const Job *last = plan->trace.jobs[plan->trace.job_count - 1];
  long tiles = part_count(plan->space.rank, plan->parts);
  int units = lesser(plan->units, tiles);
  begin_window_use();
  open_spans(&plan->spans);
  if (tiles > 1)
    fork_shared_arrays(&plan->trace, &plan->space);
  for (int unit = 0; unit < units; unit++) {
    start_results(unit, last, plan->partials);
    transfer_spans(unit, COMMAND_GET, &plan->spans);
  }
  for (long round = 0; round < ceiling_divide(tiles, units) + 2; round++)
    for (int unit = 0; unit < units; unit++)
      (plan->is_overlapped ? take_overlapped_turn : take_plain_turn)(plan, unit, round);
  for (int unit = 0; unit < units; unit++)
    transfer_spans(unit, COMMAND_PUT, &plan->spans);
  collect_results(UINT64_MAX >> (MAX_UNITS - units), last, plan->partials);
  join_arrays(&plan->trace.arrays);
}
