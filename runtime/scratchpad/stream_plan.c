/* Chooses a stream's tiles and shares out the arena. */
#include "runtime/scratchpad/stream.h"

#include "runtime/core/services.h"
#include "runtime/layout/division.h"
#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Double buffering makes tiles smaller, which is accepted until halos raise the cost this much. */
static const double WORTH_OF_OVERLAP = 1.3;

bool is_same_for_all_tiles(const StreamPlan *plan, const long *parts, int array) {
  const Use *all = &plan->trace.arrays.items[array].all;
  for (int d = 0; d < all->grid.rank; d++)
    if (all->axis[d] >= 0 && parts[all->axis[d]] > 1)
      return false;
  return !use_writes(all) && plan->trace.job_count == 1;
}

/* One copy is in use, one may be filling, and one may be emptying. */
static int copies_of(const StreamPlan *plan, const long *parts, int array) {
  if (!plan->is_overlapped || is_same_for_all_tiles(plan, parts, array))
    return 1;
  long rounds = ceiling_divide(part_count(plan->space.rank, parts), plan->units);
  return lesser(rounds, 1 + plan->slots[array].is_ever_loaded +
                            use_writes(&plan->trace.arrays.items[array].all));
}

static double traffic_of(const Grid *grid, const Box *cells) {
  double rows = box_volume(cells) / (double)greater(box_width(cells, cells->rank - 1), 1);
  return box_volume(cells) * (double)grid->element_bytes + rows * board.chip->bytes_per_row;
}

static double array_bytes(const StreamPlan *plan, int array, const Box *shape) {
  const Use *all = &plan->trace.arrays.items[array].all;
  Box cells = widest_cells(&plan->trace, array, shape);
  return tile_bytes_at_most(&all->grid, &cells, pairing_of(all));
}

/* A chain's first job runs on about the widest array's cells, and its last on the tile's own. */
static double operations_of(const StreamPlan *plan, const Box *shape) {
  const TileTrace *trace = &plan->trace;
  double operations = 0, overlap = 1;
  for (int j = 0; j < trace->job_count; j++)
    operations += trace->jobs[j]->kernel->operations * box_volume(&trace->jobs[j]->box);
  for (int array = 0; trace->job_count > 1 && array < trace->arrays.count; array++) {
    const Use *all = &trace->arrays.items[array].all;
    Box cells = widest_cells(trace, array, shape), own = own_cells(all, shape);
    if (use_writes(all))
      overlap = fmax(overlap, box_volume(&cells) / box_volume(&own));
  }
  return operations * (1 + overlap) / 2;
}

static TilingCost stream_cost(const long *parts, const void *context) {
  const StreamPlan *plan = context;
  const TileTrace *trace = &plan->trace;
  Box shape = largest_part(&plan->space, parts);
  /* Counted as if all tiles were as large as the largest, but only as many as fill the space. */
  double filled = box_volume(&plan->space) / box_volume(&shape), tiles = 1;
  for (int d = 0; d < shape.rank; d++)
    tiles *= (double)parts[d];
  TilingCost cost = {.traffic = tiles * trace->job_count * board.chip->bytes_per_task};
  for (int array = 0; array < trace->arrays.count; array++) {
    const Use *all = &trace->arrays.items[array].all;
    if (trace->arrays.items[array].is_untiled)
      continue;
    Box cells = widest_cells(trace, array, &shape), own = own_cells(all, &shape);
    cost.bytes += array_bytes(plan, array, &shape) * copies_of(plan, parts, array);
    if (plan->slots[array].is_ever_loaded)
      cost.traffic += traffic_of(&all->grid, &cells) *
                      (is_same_for_all_tiles(plan, parts, array) ? plan->units : filled);
    if (use_writes(all))
      cost.traffic += traffic_of(&all->grid, &own) * filled;
  }
  double busiest_share = ceil(tiles / plan->units) / tiles;
  cost.cycles = cost.traffic * board.chip->cycles_per_window_byte +
                operations_of(plan, &shape) * busiest_share / board.chip->workers;
  return cost;
}

static bool choose_tiles(StreamPlan *plan, Stretch room) {
  TilingSearch search = {plan->space, room.end - room.first, plan->units, stream_cost, plan};
  if (plan->trace.jobs[0]->is_serial) {
    for (int d = 0; d < plan->space.rank; d++)
      plan->parts[d] = 1;
    TilingCost cost = stream_cost(plan->parts, plan);
    plan->cycles = cost.cycles;
    return cost.bytes <= (double)search.room;
  }
  plan->is_overlapped = false;
  plan->cycles = search_tiling(&search, plan->parts);
  /* A chain gains more from larger tiles than from overlap. */
  if (plan->trace.job_count == 1 && !isinf(plan->cycles)) {
    long parts[ACC2MNCL_MAX_RANK];
    plan->is_overlapped = true;
    plan->is_overlapped = search_tiling(&search, parts) < WORTH_OF_OVERLAP * plan->cycles;
    if (plan->is_overlapped)
      memcpy(plan->parts, parts, sizeof parts);
  }
  return !isinf(plan->cycles);
}

static void place_slots(StreamPlan *plan, long offset) {
  Box shape = largest_part(&plan->space, plan->parts);
  for (int array = 0; array < plan->trace.arrays.count; array++) {
    TileSlot *slot = &plan->slots[array];
    if (plan->trace.arrays.items[array].is_untiled)
      continue;
    slot->offset = offset;
    slot->bytes = (long)array_bytes(plan, array, &shape);
    slot->copies = copies_of(plan, plan->parts, array);
    offset += slot->bytes * slot->copies;
  }
}

static void untile_largest(StreamPlan *plan) {
  JobArrays *arrays = &plan->trace.arrays;
  Box shape = plan->trace.jobs[0]->is_serial ? plan->space : (Box){.rank = plan->space.rank};
  int largest = -1;
  for (int array = 0; array < arrays->count; array++)
    if (!arrays->items[array].is_untiled &&
        (largest < 0 || array_bytes(plan, array, &shape) > array_bytes(plan, largest, &shape)))
      largest = array;
  untile_array(arrays, largest);
  plan->gave_up_tiles = true;
}

static bool can_chain(const TileTrace *trace) {
  for (int array = 0; array < trace->arrays.count; array++) {
    const Use *all = &trace->arrays.items[array].all;
    if (!use_writes(all))
      continue;
    for (int d = 0; d < all->grid.rank; d++)
      if (all->grid.period[d] && !trace->periods[all->axis[d]])
        return false;
    if (trace->arrays.items[array].is_untiled)
      return false;
  }
  return true;
}

/* If the whole space loads nothing of an array, no tile does. */
static void find_loads(StreamPlan *plan) {
  trace_tile(&plan->trace, &plan->space);
  for (int array = 0; array < plan->trace.arrays.count; array++)
    plan->slots[array].is_ever_loaded = !is_empty_box(&plan->trace.cells[array].loaded);
}

static const char *fit_stream(StreamPlan *plan, Stretch room) {
  const TileTrace *trace = &plan->trace;
  const char *const no_chain = "the launches cannot share tiles";
  bool is_one_unit = trace->jobs[0]->is_serial || box_volume(&plan->space) == 1;
  plan->partials = room.first;
  room.first += partials_bytes(trace->jobs[trace->job_count - 1]);
  if (room.first > room.end)
    return "its reductions and private arrays are too large for local memory";
  if (trace->job_count > 1 && !can_chain(trace))
    return no_chain;
  for (;; untile_largest(plan)) {
    Stretch rest = room;
    const char *refusal = plan_spans(&plan->spans, &trace->arrays, is_one_unit, &rest);
    if (refusal)
      return refusal;
    plan->units = is_one_unit || plan->spans.needs_one_unit ? 1 : board.chip->units;
    find_loads(plan);
    if (choose_tiles(plan, rest)) {
      place_slots(plan, rest.first);
      return NULL;
    }
    if (trace->job_count > 1)
      return no_chain;
  }
}

StreamPlan plan_stream(Job *const *jobs, int job_count, Stretch room) {
  StreamPlan plan = {.trace = create_trace(jobs, job_count), .space = jobs[0]->box};
  for (int j = 1; j < job_count; j++)
    box_include(&plan.space, jobs[j]->box);
  plan.slots = allocate((plan.trace.arrays.count + 1) * sizeof(TileSlot));
  plan.refusal = fit_stream(&plan, room);
  if (plan.refusal)
    plan.cycles = INFINITY;
  return plan;
}

void free_stream(StreamPlan *plan) {
  free_trace(&plan->trace);
  free(plan->spans.items);
  free(plan->slots);
}
