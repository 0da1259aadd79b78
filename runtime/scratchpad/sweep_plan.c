/* Chooses a sweep's blocks and chunks for the least traffic, and shares out the arena. */
#include "runtime/scratchpad/sweep.h"

#include "runtime/core/services.h"
#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/search.h"
#include "runtime/scratchpad/task.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

SweepRole role_of(const SweepPlan *plan, int array) {
  const Use *all = swept_array(plan, array);
  if (all->access.swept >= 0)
    return ROLE_PANEL;
  unsigned stages = all->access.stages;
  return stages == TASK_BEFORE || stages == TASK_AFTER ? (SweepRole)stages : ROLE_HELD;
}

double swept_bytes(const SweepPlan *plan, int array, const Box *shape) {
  Box cells = widest_cells(&plan->trace, array, shape);
  return tile_bytes_at_most(&swept_array(plan, array)->grid, &cells, UNPAIRED);
}

double role_bytes(const SweepPlan *plan, SweepRole role, const Box *shape) {
  double bytes = 0;
  for (int array = 0; array < plan->trace.arrays.count; array++)
    if (role_of(plan, array) == role)
      bytes += swept_bytes(plan, array, shape);
  return bytes;
}

Grid carried_grid(const SweepPlan *plan, int variable) {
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

static bool follows(const Use *all, int axis) {
  for (int d = 0; d < all->grid.rank; d++)
    if (all->axis[d] == axis)
      return true;
  return false;
}

/* The product of `parts` over the axes that the array does not follow. */
static long repeats_of(const SweepPlan *plan, int array, const long *parts) {
  long repeats = 1;
  for (int axis = 0; axis < loop_axis(plan); axis++)
    repeats *= follows(swept_array(plan, array), axis) ? 1 : parts[axis];
  return repeats;
}

/* The cut is across the slowest dimension that shares out about evenly. */
Box slice_of(const SweepPlan *plan, int array, const Box *shape, Box cells, int rank) {
  Box widest = widest_cells(&plan->trace, array, shape);
  long sharers = repeats_of(plan, array, plan->mesh);
  int cut = 0;
  for (int d = 1; d < widest.rank; d++)
    if (box_width(&widest, cut) % sharers && box_width(&widest, d) > box_width(&widest, cut))
      cut = d;
  if (!is_empty_box(&cells))
    box_cut(&cells, cut, rank, sharers);
  return cells;
}

double slice_bytes(const SweepPlan *plan, int array, const Box *shape) {
  Box slice = slice_of(plan, array, shape, widest_cells(&plan->trace, array, shape), 0);
  return tile_bytes_at_most(&swept_array(plan, array)->grid, &slice, UNPAIRED);
}

static double loop_bytes(const SweepPlan *plan, const Box *shape) {
  double bytes = role_bytes(plan, ROLE_PANEL, shape);
  for (int array = 0; array < plan->trace.arrays.count; array++)
    bytes += role_of(plan, array) == ROLE_PANEL ? slice_bytes(plan, array, shape) : 0;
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

/* In a large arena, shorter chunks would spend their time on the carried variables. */
static long shortest_chunk(const SweepPlan *plan) {
  enum { ROOM_PER_TRIP = 65536 };
  return lesser(box_width(&plan->space, loop_axis(plan)),
                greater(1, (plan->room.end - plan->room.first) / ROOM_PER_TRIP));
}

static long longest_chunk(const SweepPlan *plan, const long *blocks) {
  long fits = shortest_chunk(plan), too_long = box_width(&plan->space, loop_axis(plan)) + 1;
  while (too_long - fits > 1) {
    long chunk = fits + (too_long - fits) / 2;
    Box shape = tile_shape(plan, blocks, chunk);
    double bytes = fixed_bytes(plan, &shape) + loop_bytes(plan, &shape);
    *(bytes <= (double)(plan->room.end - plan->room.first) ? &fits : &too_long) = chunk;
  }
  return fits;
}

/* An array crosses the window once for each block along the axes that it does not follow. */
static double array_traffic(const SweepPlan *plan, int array, const long *blocks) {
  const Use *all = swept_array(plan, array);
  long loaders = role_of(plan, array) == ROLE_PANEL ? 1 : repeats_of(plan, array, plan->mesh);
  return box_volume(&all->bounds) *
         (double)(all->grid.element_bytes * repeats_of(plan, array, blocks) * loaders);
}

static TilingCost sweep_cost(const long *blocks, const void *context) {
  const SweepPlan *plan = context;
  const Chip *chip = board.chip;
  int axes = loop_axis(plan);
  Box shape = tile_shape(plan, blocks, shortest_chunk(plan)), point = {.rank = shape.rank};
  double scratch = fmax(loop_bytes(plan, &shape), fmax(role_bytes(plan, ROLE_BEFORE, &point),
                                                       role_bytes(plan, ROLE_AFTER, &point)));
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

static void share_out_arena(SweepPlan *plan) {
  plan->shape = tile_shape(plan, plan->blocks, longest_chunk(plan, plan->blocks));
  plan->carried = plan->room.first + partials_bytes(*plan->job);
  plan->held = plan->carried + (long)carried_bytes(plan, plan->shape);
  plan->scratch = plan->held + (long)role_bytes(plan, ROLE_HELD, &plan->shape);
  plan->slices = plan->scratch + (long)role_bytes(plan, ROLE_PANEL, &plan->shape);
}

SweepPlan plan_sweep(const Job *job, Stretch room) {
  SweepPlan plan = {.cycles = INFINITY, .job = allocate(sizeof(Job *)), .room = room};
  *plan.job = with_loop_as_axis(job);
  plan.trace = create_trace(plan.job, 1);
  plan.space = (*plan.job)->box;
  for (int array = 0; array < plan.trace.arrays.count; array++)
    if (plan.trace.arrays.items[array].is_untiled ||
        (role_of(&plan, array) == ROLE_PANEL && use_writes(swept_array(&plan, array))))
      return plan;
  int axis = loop_axis(&plan);
  if (is_empty_box(&plan.space) || plan.space.lower[axis] < INT32_MIN ||
      plan.space.upper[axis] > INT32_MAX)
    return plan;
  parts_for_units(&job->box, plan.mesh);
  /* Every block is to have a tile for each unit of the mesh. */
  TilingSearch search = {{.rank = axis}, room.end - room.first, 1, sweep_cost, &plan};
  for (int d = 0; d < axis; d++)
    search.space.upper[d] = box_width(&job->box, d) / plan.mesh[d] - 1;
  plan.cycles = search_tiling(&search, plan.blocks);
  if (!isinf(plan.cycles))
    share_out_arena(&plan);
  return plan;
}

void free_sweep(SweepPlan *plan) {
  free_trace(&plan->trace);
  free(*plan->job);
  free(plan->job);
}
