/* Carries out a sweep's plan. */
#include "runtime/scratchpad/sweep.h"

#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/task.h"
#include "runtime/scratchpad/window.h"

#include <string.h>

typedef struct {
  const SweepPlan *plan;
  int units;
  Box tiles[MAX_UNITS];
} SweptBlock;

/* Lays out the arrays of one role side by side, for the iterations in `box`. Panels are pushed, so
   they get the same offsets in every unit. */
static void lay_out_role(const SweepPlan *plan, SweepRole role, const Box *box, LocalTile *tiles) {
  long offset = role == ROLE_HELD ? plan->held : plan->scratch;
  trace_tile(&plan->trace, box);
  for (int array = 0; array < plan->trace.arrays.count; array++)
    if (role_of(plan, array) == role) {
      tiles[array] = lay_out_tile(&swept_array(plan, array)->grid, &plan->trace.cells[array].held,
                                  offset, UNPAIRED);
      offset += (long)swept_bytes(plan, array, role == ROLE_PANEL ? &plan->shape : box);
    }
}

static void transfer_role(const SweepPlan *plan, int unit, Opcode command, SweepRole role,
                          const Box *box) {
  LocalTile tiles[plan->trace.arrays.count + 1];
  lay_out_role(plan, role, box, tiles);
  for (int array = 0; array < plan->trace.arrays.count; array++) {
    const TileCells *cells = &plan->trace.cells[array];
    if (role_of(plan, array) == role)
      transfer_cells(unit, command, &swept_array(plan, array)->grid, &tiles[array],
                     command == COMMAND_GET ? &cells->loaded : &cells->stored);
  }
}

static void run_stage(const SweptBlock *block, int unit, SweepRole stage, Box box) {
  const SweepPlan *plan = block->plan;
  const Job *job = *plan->job;
  LocalTile tiles[plan->trace.arrays.count + 1], carried[job->code->carried_count + 1];
  Whereabouts places[job->use_count + 1];
  memset(tiles, 0, sizeof tiles);
  memset(places, 0, sizeof places);
  lay_out_role(plan, ROLE_HELD, &block->tiles[unit], tiles);
  lay_out_role(plan, stage, &box, tiles);
  EACH_USE(use, job) {
    places[use - job->uses].tile = tiles[use->array];
  }
  long offset = plan->carried;
  for (int variable = 0; variable < job->code->carried_count; offset += carried[variable++].bytes) {
    Grid grid = carried_grid(plan, variable);
    carried[variable] = lay_out_tile(&grid, &block->tiles[unit], offset, UNPAIRED);
  }
  /* The loop may also have trips that touch no panel. */
  int axis = loop_axis(plan);
  if (box.lower[axis] == plan->space.lower[axis])
    box.lower[axis] = INT32_MIN;
  if (box.upper[axis] == plan->space.upper[axis])
    box.upper[axis] = INT32_MAX;
  order_task(unit, &(TaskOrder){job, box, (int)stage, places, carried, plan->room.first});
}

static void run_in_strips(const SweptBlock *block, int unit, SweepRole stage, Box box) {
  const SweepPlan *plan = block->plan;
  if (role_bytes(plan, stage, &box) > (double)(plan->room.end - plan->scratch)) {
    int axis = 0;
    while (box_width(&box, axis) == 1)
      axis++;
    for (int half = 0; half < 2; half++) {
      Box strip = box;
      box_cut(&strip, axis, half, 2);
      run_in_strips(block, unit, stage, strip);
    }
    return;
  }
  transfer_role(plan, unit, COMMAND_GET, stage, &box);
  add_wait(unit);
  run_stage(block, unit, stage, box);
  transfer_role(plan, unit, COMMAND_PUT, stage, &box);
  add_wait(unit);
}

static Box chunk_box(const SweptBlock *block, int unit, long number) {
  Box box = block->tiles[unit];
  int axis = loop_axis(block->plan);
  long trips = box_width(&block->plan->shape, axis);
  box.lower[axis] += number * trips;
  box.upper[axis] = lesser(box.upper[axis], box.lower[axis] + trips - 1);
  return box;
}

/* The units, this one among them, whose tiles have the same cells of the panel. */
static uint64_t sharers_of(const SweptBlock *block, int unit, const Use *panel) {
  uint64_t sharers = 0;
  for (int other = 0; other < block->units; other++) {
    bool shares = true;
    for (int d = 0; d < panel->grid.rank; d++)
      shares &= panel->axis[d] < 0 || block->tiles[other].lower[panel->axis[d]] ==
                                          block->tiles[unit].lower[panel->axis[d]];
    sharers |= (uint64_t)shares << other;
  }
  return sharers;
}

/* Gets the unit's slices of a chunk, or pushes them into their panels. */
static void move_slices(const SweptBlock *block, int unit, Opcode command, long number) {
  const SweepPlan *plan = block->plan;
  Box box = chunk_box(block, unit, number);
  LocalTile panels[plan->trace.arrays.count + 1];
  lay_out_role(plan, ROLE_PANEL, &box, panels);
  long offset = plan->slices;
  for (int array = 0; array < plan->trace.arrays.count; array++) {
    if (role_of(plan, array) != ROLE_PANEL)
      continue;
    const Grid *grid = &swept_array(plan, array)->grid;
    uint64_t sharers = sharers_of(block, unit, swept_array(plan, array));
    Box slice = slice_of(plan, array, &plan->shape, plan->trace.cells[array].held,
                         __builtin_popcountll(sharers & ((1ULL << unit) - 1)));
    LocalTile tile = lay_out_tile(grid, &slice, offset, UNPAIRED);
    if (command == COMMAND_GET)
      transfer_cells(unit, command, grid, &tile, &slice);
    else
      push_cells(unit, sharers, grid, &tile, &panels[array], &slice);
    offset += (long)slice_bytes(plan, array, &plan->shape);
  }
}

/* The next chunk's slices arrive while this chunk runs. */
static void sweep_loop(const SweptBlock *block) {
  int axis = loop_axis(block->plan);
  long chunks =
      ceiling_divide(box_width(&block->plan->space, axis), box_width(&block->plan->shape, axis));
  for (long number = 0;; number++) {
    for (int unit = 0; unit < block->units; unit++) {
      if (number < chunks)
        move_slices(block, unit, COMMAND_GET, number);
      if (number > 0)
        run_stage(block, unit, ROLE_PANEL, chunk_box(block, unit, number - 1));
    }
    if (number == chunks)
      return;
    add_barrier();
    for (int unit = 0; unit < block->units; unit++)
      move_slices(block, unit, COMMAND_PUSH, number);
    add_barrier();
  }
}

static void sweep_block(SweptBlock *block, long number) {
  const SweepPlan *plan = block->plan;
  Box iterations = plan->space;
  iterations.rank--;
  iterations = box_part(iterations, plan->blocks, number);
  for (int unit = 0; unit < block->units; unit++) {
    Box *tile = &block->tiles[unit];
    *tile = box_part(iterations, plan->mesh, unit);
    tile->rank++; /* the loop's bounds are still in place */
    transfer_role(plan, unit, COMMAND_GET, ROLE_HELD, tile);
    run_in_strips(block, unit, ROLE_BEFORE, *tile);
  }
  sweep_loop(block);
  for (int unit = 0; unit < block->units; unit++) {
    run_in_strips(block, unit, ROLE_AFTER, block->tiles[unit]);
    transfer_role(plan, unit, COMMAND_PUT, ROLE_HELD, &block->tiles[unit]);
    add_wait(unit);
  }
}

void run_sweep(const SweepPlan *plan) {
  const Job *job = *plan->job;
  SweptBlock block = {.plan = plan, .units = part_count(loop_axis(plan), plan->mesh)};
  log_job(job, "sweeps tiles and chunks", &plan->shape);
  begin_window_use();
  fork_shared_arrays(&plan->trace, &plan->space);
  for (int unit = 0; unit < block.units; unit++)
    start_results(unit, job, plan->room.first);
  for (long number = 0; number < part_count(loop_axis(plan), plan->blocks); number++)
    sweep_block(&block, number);
  collect_results(UINT64_MAX >> (MAX_UNITS - block.units), job, plan->room.first);
  join_arrays(&plan->trace.arrays);
}
