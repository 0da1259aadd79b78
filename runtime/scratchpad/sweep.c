/* An arena holds the partial results, the variables carried through the loop, the arrays that the
   loop keeps using, and a scratch area. The scratch area takes two chunks of each panel while the
   loop runs. Before and after the loop it takes strips of the arrays that only that stage uses,
   which leaves the most room for the tile. */
#include "runtime/scratchpad/sweep.h"

#include "runtime/core/services.h"
#include "runtime/layout/division.h"
#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/search.h"
#include "runtime/scratchpad/task.h"
#include "runtime/scratchpad/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Named after the stage that uses it, if it is used in strips. */
typedef enum {
  ROLE_HELD = 0,
  ROLE_BEFORE = TASK_BEFORE,
  ROLE_PANEL = TASK_LOOP,
  ROLE_AFTER = TASK_AFTER
} Role;

typedef struct {
  const SweepPlan *plan;
  Box tiles[MAX_UNITS];
  Box shape;                   /* of the largest tile and chunk */
  long carried, held, scratch; /* offsets in the arena */
  long chunk, chunk_bytes;
} SweptBlock;

static int loop_axis(const SweepPlan *plan) {
  return plan->space.rank - 1;
}

static const Use *array_at(const SweepPlan *plan, int array) {
  return &plan->trace.arrays.items[array].all;
}

static Role role_of(const SweepPlan *plan, int array) {
  const Use *all = array_at(plan, array);
  if (all->access.swept >= 0)
    return ROLE_PANEL;
  unsigned stages = all->access.stages;
  return stages == TASK_BEFORE || stages == TASK_AFTER ? (Role)stages : ROLE_HELD;
}

static double bytes_of(const SweepPlan *plan, int array, const Box *shape) {
  Box cells = widest_cells(&plan->trace, array, shape);
  return tile_bytes_at_most(&array_at(plan, array)->grid, &cells, UNPAIRED);
}

static double role_bytes(const SweepPlan *plan, Role role, const Box *shape) {
  double bytes = 0;
  for (int array = 0; array < plan->trace.arrays.count; array++)
    if (role_of(plan, array) == role)
      bytes += bytes_of(plan, array, shape);
  return bytes;
}

static Grid carried_grid(const SweepPlan *plan, int variable) {
  return (Grid){.element_bytes = (*plan->job)->code->carried_bytes[variable],
                .rank = loop_axis(plan)};
}

static double carried_bytes(const SweepPlan *plan, Box shape) {
  double bytes = 0;
  shape.rank--;
  for (int variable = 0; variable < (*plan->job)->code->carried_count; variable++) {
    Grid grid = carried_grid(plan, variable);
    bytes += tile_bytes_at_most(&grid, &shape, UNPAIRED);
  }
  return bytes;
}

static Box tile_shape(const SweepPlan *plan, const long *blocks, long chunk) {
  long parts[ACC2MNCL_MAX_RANK];
  for (int d = 0; d < plan->space.rank; d++)
    parts[d] = d < loop_axis(plan) ? blocks[d] * plan->mesh[d] : 1;
  Box shape = largest_part(&plan->space, parts);
  shape.upper[loop_axis(plan)] = chunk - 1;
  return shape;
}

static double fixed_bytes(const SweepPlan *plan, const Box *shape) {
  return (double)partials_bytes(*plan->job) + carried_bytes(plan, *shape) +
         role_bytes(plan, ROLE_HELD, shape);
}

/* Shorter chunks would spend their time on the carried variables and on barriers. */
static long shortest_chunk(const SweepPlan *plan) {
  enum { ROOM_PER_TRIP = 32768, LEAST_TRIPS = 4 };
  return lesser(box_width(&plan->space, loop_axis(plan)),
                greater(LEAST_TRIPS, (plan->room.end - plan->room.first) / ROOM_PER_TRIP));
}

static long longest_chunk(const SweepPlan *plan, const long *blocks) {
  long fits = shortest_chunk(plan), too_long = box_width(&plan->space, loop_axis(plan)) + 1;
  while (too_long - fits > 1) {
    long chunk = fits + (too_long - fits) / 2;
    Box shape = tile_shape(plan, blocks, chunk);
    double bytes = fixed_bytes(plan, &shape) + 2 * role_bytes(plan, ROLE_PANEL, &shape);
    *(bytes <= (double)(plan->room.end - plan->room.first) ? &fits : &too_long) = chunk;
  }
  return fits;
}

/* An array crosses the window once for each block along the axes that it does not follow. */
static double array_traffic(const SweepPlan *plan, int array, const long *blocks) {
  const Use *all = array_at(plan, array);
  double traffic = box_volume(&all->bounds) * (double)all->grid.element_bytes;
  for (int axis = 0; axis < loop_axis(plan); axis++) {
    bool follows = false;
    for (int d = 0; d < all->grid.rank; d++)
      follows |= all->axis[d] == axis;
    if (!follows)
      traffic *= (double)blocks[axis] * (role_of(plan, array) == ROLE_PANEL ? 1 : plan->mesh[axis]);
  }
  return traffic;
}

static TilingCost sweep_cost(const long *blocks, const void *context) {
  const SweepPlan *plan = context;
  const Chip *chip = board.chip;
  int axes = loop_axis(plan);
  Box shape = tile_shape(plan, blocks, shortest_chunk(plan)), point = {.rank = shape.rank};
  double scratch =
      fmax(2 * role_bytes(plan, ROLE_PANEL, &shape),
           fmax(role_bytes(plan, ROLE_BEFORE, &point), role_bytes(plan, ROLE_AFTER, &point)));
  TilingCost cost = {.bytes = fixed_bytes(plan, &shape) + scratch};
  for (int array = 0; array < plan->trace.arrays.count; array++)
    cost.traffic += array_traffic(plan, array, blocks);
  Box iterations = plan->space;
  iterations.rank--;
  double units = (double)part_count(axes, plan->mesh);
  double tasks = units * (double)part_count(axes, blocks) *
                 (double)ceiling_divide(box_width(&plan->space, axes), longest_chunk(plan, blocks));
  cost.cycles = (cost.traffic + tasks * chip->bytes_per_task) * chip->cycles_per_window_byte +
                (*plan->job)->kernel->operations * box_volume(&iterations) / units / chip->workers;
  return cost;
}

/* The loop's axis runs over all the counter values for which some panel has cells. */
static Job *with_loop_as_axis(const Job *original) {
  size_t bytes = sizeof(Job) + original->use_count * sizeof(Use);
  Job *job = memcpy(allocate(bytes), original, bytes);
  Box trips = empty_box(1);
  int axis = job->box.rank++;
  EACH_USE(use, job) {
    int d = use->access.swept;
    if (d < 0)
      continue;
    use->axis[d] = axis;
    use->below[d] = use->access.below;
    use->above[d] = use->access.above;
    box_include(&trips, (Box){1,
                              {use->bounds.lower[d] - use->shift[d] - use->above[d]},
                              {use->bounds.upper[d] - use->shift[d] + use->below[d]}});
  }
  job->box.lower[axis] = trips.lower[0];
  job->box.upper[axis] = trips.upper[0];
  return job;
}

SweepPlan plan_sweep(const Job *job, Stretch room) {
  SweepPlan plan = {.cycles = INFINITY, .job = allocate(sizeof(Job *)), .room = room};
  *plan.job = with_loop_as_axis(job);
  plan.trace = create_trace(plan.job, 1);
  plan.space = (*plan.job)->box;
  for (int array = 0; array < plan.trace.arrays.count; array++)
    if (plan.trace.arrays.items[array].is_untiled ||
        (role_of(&plan, array) == ROLE_PANEL && use_writes(array_at(&plan, array))))
      return plan;
  int axis = loop_axis(&plan);
  if (is_empty_box(&plan.space) || plan.space.lower[axis] < INT32_MIN ||
      plan.space.upper[axis] > INT32_MAX)
    return plan;
  parts_for_units(&job->box, plan.mesh);
  TilingSearch search = {largest_part(&job->box, plan.mesh), room.end - room.first, 1, sweep_cost,
                         &plan};
  plan.cycles = search_tiling(&search, plan.blocks);
  return plan;
}

void free_sweep(SweepPlan *plan) {
  free_trace(&plan->trace);
  free(*plan->job);
  free(plan->job);
}

/* Lays out the arrays of one role side by side, for the iterations in `box`. Panels are pushed, so
   they get the same offsets in every unit. */
static void lay_out_role(const SweptBlock *block, Role role, const Box *box, long offset,
                         LocalTile *tiles) {
  const SweepPlan *plan = block->plan;
  trace_tile(&plan->trace, box);
  for (int array = 0; array < plan->trace.arrays.count; array++)
    if (role_of(plan, array) == role) {
      tiles[array] = lay_out_tile(&array_at(plan, array)->grid, &plan->trace.cells[array].held,
                                  offset, UNPAIRED);
      offset += (long)bytes_of(plan, array, role == ROLE_PANEL ? &block->shape : box);
    }
}

static void transfer_role(const SweptBlock *block, int unit, Opcode command, Role role,
                          const Box *box, long offset) {
  const SweepPlan *plan = block->plan;
  LocalTile tiles[plan->trace.arrays.count + 1];
  lay_out_role(block, role, box, offset, tiles);
  for (int array = 0; array < plan->trace.arrays.count; array++) {
    const TileCells *cells = &plan->trace.cells[array];
    if (role_of(plan, array) == role)
      transfer_cells(unit, command, &array_at(plan, array)->grid, &tiles[array],
                     command == COMMAND_GET ? &cells->loaded : &cells->stored);
  }
}

static void run_stage(const SweptBlock *block, int unit, Role stage, Box box, long scratch) {
  const SweepPlan *plan = block->plan;
  const Job *job = *plan->job;
  LocalTile tiles[plan->trace.arrays.count + 1], carried[job->code->carried_count + 1];
  Whereabouts places[job->use_count + 1];
  memset(tiles, 0, sizeof tiles);
  memset(places, 0, sizeof places);
  lay_out_role(block, ROLE_HELD, &block->tiles[unit], block->held, tiles);
  lay_out_role(block, stage, &box, scratch, tiles);
  EACH_USE(use, job) {
    places[use - job->uses].tile = tiles[use->array];
  }
  long offset = block->carried;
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

static void run_in_strips(const SweptBlock *block, int unit, Role stage, Box box) {
  const SweepPlan *plan = block->plan;
  if (role_bytes(plan, stage, &box) > (double)(plan->room.end - block->scratch)) {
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
  transfer_role(block, unit, COMMAND_GET, stage, &box, block->scratch);
  add_wait(unit);
  run_stage(block, unit, stage, box, block->scratch);
  transfer_role(block, unit, COMMAND_PUT, stage, &box, block->scratch);
  add_wait(unit);
}

static Box chunk_box(const SweptBlock *block, int unit, long number) {
  Box box = block->tiles[unit];
  int axis = loop_axis(block->plan);
  box.lower[axis] += number * block->chunk;
  box.upper[axis] = lesser(box.upper[axis], box.lower[axis] + block->chunk - 1);
  return box;
}

static long chunk_offset(const SweptBlock *block, long number) {
  return block->scratch + number % 2 * block->chunk_bytes;
}

/* The units, this one among them, whose tiles have the same cells of the panel. */
static uint64_t sharers_of(const SweptBlock *block, int unit, const Use *panel) {
  uint64_t sharers = 0;
  const Box *own = &block->tiles[unit];
  for (int other = 0; other < board.chip->units; other++) {
    bool shares = !is_empty_box(&block->tiles[other]);
    for (int d = 0; d < panel->grid.rank; d++)
      shares &= panel->axis[d] < 0 ||
                block->tiles[other].lower[panel->axis[d]] == own->lower[panel->axis[d]];
    sharers |= (uint64_t)shares << other;
  }
  return sharers;
}

static Box slice_of(Box cells, int unit, uint64_t sharers) {
  int count = __builtin_popcountll(sharers), cut = 0;
  for (int d = 1; d < cells.rank; d++)
    if (box_width(&cells, cut) < count && box_width(&cells, d) > box_width(&cells, cut))
      cut = d;
  if (!is_empty_box(&cells))
    box_cut(&cells, cut, __builtin_popcountll(sharers & ((1ULL << unit) - 1)), count);
  return cells;
}

/* Gets the unit's slices of a chunk's panels, or pushes them to the other units. */
static void move_slices(const SweptBlock *block, int unit, Opcode command, long number) {
  const SweepPlan *plan = block->plan;
  Box box = chunk_box(block, unit, number);
  LocalTile tiles[plan->trace.arrays.count + 1];
  lay_out_role(block, ROLE_PANEL, &box, chunk_offset(block, number), tiles);
  for (int array = 0; array < plan->trace.arrays.count; array++) {
    if (role_of(plan, array) != ROLE_PANEL)
      continue;
    const Use *panel = array_at(plan, array);
    uint64_t sharers = sharers_of(block, unit, panel);
    const LocalTile *tile = &tiles[array];
    Box slice = slice_of(plan->trace.cells[array].held, unit, sharers);
    if (command == COMMAND_GET)
      transfer_cells(unit, command, &panel->grid, tile, &slice);
    else
      push_cells(unit, sharers & ~(1ULL << unit), &panel->grid, tile, tile, &slice);
  }
}

/* A push overwrites the chunk before last, which every unit finished before the last barrier. */
static void sweep_loop(const SweptBlock *block) {
  long chunks =
      ceiling_divide(box_width(&block->plan->space, loop_axis(block->plan)), block->chunk);
  add_barrier();
  for (long number = 0; number <= chunks; number++) {
    for (int unit = 0; unit < board.chip->units; unit++) {
      if (is_empty_box(&block->tiles[unit]))
        continue;
      if (number < chunks)
        move_slices(block, unit, COMMAND_GET, number);
      if (number > 0)
        run_stage(block, unit, ROLE_PANEL, chunk_box(block, unit, number - 1),
                  chunk_offset(block, number - 1));
      add_wait(unit);
      if (number < chunks)
        move_slices(block, unit, COMMAND_PUSH, number);
    }
    add_barrier();
  }
}

static void sweep_block(SweptBlock *block, long number) {
  const SweepPlan *plan = block->plan;
  Box iterations = plan->space;
  iterations.rank--;
  iterations = box_part(iterations, plan->blocks, number);
  for (int unit = 0; unit < board.chip->units; unit++) {
    Box *tile = &block->tiles[unit];
    *tile = box_part(iterations, plan->mesh, unit);
    tile->lower[tile->rank] = plan->space.lower[tile->rank];
    tile->upper[tile->rank] = plan->space.upper[tile->rank];
    tile->rank++;
    if (is_empty_box(tile))
      continue;
    transfer_role(block, unit, COMMAND_GET, ROLE_HELD, tile, block->held);
    run_in_strips(block, unit, ROLE_BEFORE, *tile);
  }
  sweep_loop(block);
  for (int unit = 0; unit < board.chip->units; unit++)
    if (!is_empty_box(&block->tiles[unit])) {
      run_in_strips(block, unit, ROLE_AFTER, block->tiles[unit]);
      transfer_role(block, unit, COMMAND_PUT, ROLE_HELD, &block->tiles[unit], block->held);
      add_wait(unit);
    }
}

void run_sweep(const SweepPlan *plan) {
  const Job *job = *plan->job;
  int units = part_count(loop_axis(plan), plan->mesh);
  SweptBlock block = {.plan = plan, .chunk = longest_chunk(plan, plan->blocks)};
  Box shape = block.shape = tile_shape(plan, plan->blocks, block.chunk);
  block.carried = plan->room.first + partials_bytes(job);
  block.held = block.carried + (long)carried_bytes(plan, shape);
  block.scratch = block.held + (long)role_bytes(plan, ROLE_HELD, &shape);
  block.chunk_bytes = (long)role_bytes(plan, ROLE_PANEL, &shape);
  log_job(job, "sweeps tiles and chunks", &shape);
  begin_window_use();
  for (int unit = 0; unit < units; unit++)
    start_results(unit, job, plan->room.first);
  for (long number = 0; number < part_count(loop_axis(plan), plan->blocks); number++)
    sweep_block(&block, number);
  collect_results(UINT64_MAX >> (MAX_UNITS - units), job, plan->room.first);
  run_commands_now();
}
