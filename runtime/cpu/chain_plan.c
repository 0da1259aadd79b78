/* Decides how long a chain is, how its cuts lean, and how large its tiles are. */
#include "runtime/cpu/chain.h"

#include "runtime/cpu/caches.h"
#include "runtime/cpu/threads.h"
#include "runtime/layout/box.h"

#include <string.h>

enum {
  MOST_PATTERNS = 48,
  MOST_ARRAYS = 64,
  LEAST_PLANES = 4, /* the box function of a narrow stencil takes several planes together */
  /* A chain that uses its data fewer times than this is better off in the larger cache. */
  GOOD_REUSE = 16,
  /* One that uses it no more than this waits for memory anyway, and long strips stream best. */
  STREAMING_REUSE = 2,
  LONG_LAUNCH_WORK = 1 << 18, /* for each thread */
};

/* Launches that touch the same cells in the same way, as one kernel does at each time step. Skews
   never fall, so of all of them only the latest holds a later launch back. */
typedef struct {
  PlacedLaunch placed;
  int latest;
  int known_reaches;                        /* from this many of the patterns */
  Reach reaches[MOST_PATTERNS][DIRECTIONS]; /* from an earlier launch of each */
} Pattern;

typedef struct {
  const Buffer *buffer;
  const char *first, *end;
} Array;

/* What the launches so far add up to. */
typedef struct {
  long margins[DIRECTIONS];
  bool has_whole_rows; /* direction 1 cannot be cut */
  long halo;           /* the widest reach between two launches */
  double distinct_bytes, used_bytes;
} Totals;

typedef struct {
  Chain *chain;
  Totals totals;
  int pattern_count, array_count;
  Pattern patterns[MOST_PATTERNS];
  Array arrays[MOST_ARRAYS];
} Planner;

static bool same_dimension(const acc2mncl_dimension *a, const acc2mncl_dimension *b) {
  return a->axis == b->axis && a->stride == b->stride && a->extent == b->extent &&
         a->lower == b->lower && a->upper == b->upper && a->shift == b->shift &&
         a->below == b->below && a->above == b->above && a->period == b->period;
}

static bool same_pattern(const Launch *a, const Launch *b) {
  const acc2mncl_call *x = a->call, *y = b->call;
  if (x->kernel != y->kernel || x->operand_count != y->operand_count)
    return false;
  for (int axis = 0; axis < x->kernel->axis_count; axis++)
    if (x->box.least[axis] != y->box.least[axis] || x->box.greatest[axis] != y->box.greatest[axis])
      return false;
  for (int o = 0; o < x->operand_count; o++) {
    if (a->locations[o].origin != b->locations[o].origin ||
        x->operands[o].rank != y->operands[o].rank)
      return false;
    for (int d = 0; d < x->operands[o].rank; d++)
      if (!same_dimension(&x->operands[o].dimensions[d], &y->operands[o].dimensions[d]))
        return false;
  }
  return true;
}

/* A chain saves the wait between launches, but its seams move data from one core to another. That
   does not pay for a long launch whose data stays in the cores' own caches. */
static bool is_better_alone(const Launch *launch, int threads) {
  const acc2mncl_schedule *schedule = launch->call->kernel->schedule;
  long bytes = 0;
  for (int o = 0; o < launch->call->operand_count; o++)
    bytes += launch->locations[o].end - launch->locations[o].first;
  return !is_divisible(launch->call) || schedule->is_blocked || schedule->is_uneven ||
         (bytes <= threads * cache_sizes()->own_bytes &&
          work_of(launch->call) >= (double)(threads * LONG_LAUNCH_WORK));
}

/* NULL if the launch cannot join the chain. */
static Pattern *pattern_of(Planner *planner, const Launch *launch) {
  for (int p = 0; p < planner->pattern_count; p++)
    if (same_pattern(planner->patterns[p].placed.launch, launch))
      return &planner->patterns[p];
  Pattern *pattern = &planner->patterns[planner->pattern_count];
  if (planner->pattern_count == MOST_PATTERNS || is_better_alone(launch, planner->chain->slabs) ||
      !place_launch(&planner->chain->grid, launch, &pattern->placed))
    return NULL;
  pattern->latest = -1;
  pattern->known_reaches = 0;
  planner->pattern_count++;
  return pattern;
}

/* Returns false if direction 0 cannot be cut. */
static bool lean_link(Planner *planner, Pattern *pattern, Link *link, Totals *totals) {
  const Chain *chain = planner->chain;
  for (int p = 0; p < planner->pattern_count; p++) {
    const Pattern *earlier = &planner->patterns[p];
    if (earlier->latest < 0)
      continue;
    if (p == pattern->known_reaches)
      find_reaches(&earlier->placed, &pattern->placed, chain->grid.bounds,
                   pattern->reaches[pattern->known_reaches++]);
    if (pattern->reaches[p][0].is_unbounded)
      return false;
    totals->has_whole_rows |= pattern->reaches[p][1].is_unbounded;
    for (int t = 0; t < DIRECTIONS; t++) {
      const Reach *reach = &pattern->reaches[p][t];
      totals->margins[t] = greater(totals->margins[t], reach->margin);
      if (!reach->is_near)
        continue;
      Skew from = chain->links[earlier->latest].skews[t], *skew = &link->skews[t];
      skew->back = greater(skew->back, from.back + reach->ahead);
      skew->forward = greater(skew->forward, from.forward + reach->behind);
      totals->halo = greater(totals->halo, reach->ahead + reach->behind);
    }
  }
  return true;
}

static void count_bytes(Planner *planner, const Launch *launch, Totals *totals) {
  for (int o = 0; o < launch->call->operand_count; o++) {
    const Location *location = &launch->locations[o];
    Array *array = planner->arrays, *end = array + planner->array_count;
    while (array < end && array->buffer != location->buffer)
      array++;
    if (!location->buffer || array == planner->arrays + MOST_ARRAYS)
      continue;
    if (array == end)
      planner->arrays[planner->array_count++] =
          (Array){location->buffer, location->first, location->first};
    long before = array->end - array->first;
    array->first = location->first < array->first ? location->first : array->first;
    array->end = location->end > array->end ? location->end : array->end;
    totals->distinct_bytes += (double)(array->end - array->first - before);
    totals->used_bytes += (double)(location->end - location->first);
  }
}

/* The main launch's iterations at one position of both directions. */
static long iterations_per_cell(const Grid *grid) {
  const acc2mncl_call *call = grid->main->call;
  long iterations = 1;
  for (int a = 0; a < call->kernel->axis_count; a++)
    if (a != grid->axes[0] && a != grid->axes[1])
      iterations *= axis_length(&call->box, a);
  return iterations;
}

static long quotient_up(long dividend, long divisor) {
  return (dividend + divisor - 1) / divisor;
}

static long wave_height(const Grid *grid, const Totals *totals, long width) {
  int finer_axes = grid->main->call->kernel->axis_count - 1 - grid->axes[0];
  long least = finer_axes == 0                       ? cache_sizes()->least_strip
               : finer_axes > 1 && totals->halo <= 2 ? LEAST_PLANES
                                                     : 1;
  return greater(quotient_up(cache_sizes()->least_box, width * iterations_per_cell(grid)), least);
}

/* A wave's data stays in use until the last launch has passed over it. */
static double live_bytes(const Grid *grid, const Totals *totals, const Link *last, long width) {
  long rows = last->skews[0].back + totals->halo + wave_height(grid, totals, width);
  long columns = width < grid_length(grid, 1) ? width + totals->halo : width;
  return totals->distinct_bytes / (double)(grid_length(grid, 0) * grid_length(grid, 1)) *
         (double)(rows * columns);
}

/* A strip leans, so it loads more than its width; it should not load much more. */
static long narrowest_strip(const Grid *grid, const Totals *totals, const Link *last) {
  long width = greater(last->skews[1].back * 3 / 2,
                       quotient_up(cache_sizes()->least_strip, iterations_per_cell(grid)));
  bool seams_meet =
      totals->margins[1] &&
      2 * totals->margins[1] + last->skews[1].back + last->skews[1].forward >= grid_length(grid, 1);
  if (totals->has_whole_rows || seams_meet || width > grid_length(grid, 1))
    return grid_length(grid, 1);
  return width;
}

static bool fits(const Chain *chain, const Totals *totals, const Link *last, double budget) {
  const Grid *grid = &chain->grid;
  long seam = last->skews[0].back + last->skews[0].forward;
  if (seam >= (grid_length(grid, 0) - 2 * totals->margins[0]) / chain->slabs)
    return false;
  return totals->distinct_bytes <= budget * chain->slabs ||
         live_bytes(grid, totals, last, narrowest_strip(grid, totals, last)) <= budget;
}

/* Returns whether the budget is what ended the chain. */
static bool grow_chain(Planner *planner, LaunchCopy *const *launches, int count, double budget) {
  Chain *chain = planner->chain;
  for (; chain->length < count && chain->length < LONGEST_CHAIN; chain->length++) {
    const Launch *launch = &launches[chain->length]->launch;
    Pattern *pattern = pattern_of(planner, launch);
    if (!pattern)
      return false;
    Link *link = &chain->links[chain->length];
    *link = chain->length > 0 ? link[-1] : (Link){0};
    link->placed = pattern->placed;
    link->placed.launch = launch;
    link->run_box = box_function_of(launch);
    Totals totals = planner->totals;
    if (!lean_link(planner, pattern, link, &totals))
      return false;
    count_bytes(planner, launch, &totals);
    if (!fits(chain, &totals, link, budget))
      return true;
    planner->totals = totals;
    pattern->latest = chain->length;
  }
  return false;
}

static void size_tiles(Chain *chain, const Totals *totals, double budget) {
  const Grid *grid = &chain->grid;
  const Link *last = &chain->links[chain->length - 1];
  long length = grid_length(grid, 1), narrowest = narrowest_strip(grid, totals, last), strips = 1;
  while (length / (strips + 1) >= narrowest &&
         live_bytes(grid, totals, last, quotient_up(length, strips)) > budget)
    strips++;
  chain->strip_width = strips > 1 ? quotient_up(length, strips) : 0;
  chain->wave_height = wave_height(grid, totals, quotient_up(length, strips));
  memcpy(chain->margins, totals->margins, sizeof chain->margins);
}

static double reuse_of(const Totals *totals) {
  return totals->distinct_bytes > 0 ? totals->used_bytes / totals->distinct_bytes : 0;
}

static void start_chain(Planner *planner, Chain *chain) {
  planner->chain = chain;
  planner->totals = (Totals){0};
  planner->pattern_count = planner->array_count = chain->length = 0;
}

void plan_chain(LaunchCopy *const *launches, int count, int threads, Chain *chain) {
  static Planner planner;
  start_chain(&planner, chain);
  if (is_better_alone(&launches[0]->launch, threads))
    return;
  chain->grid = choose_grid(launches, count);
  chain->slabs = threads;
  if (chain->grid.axes[0] == NO_AXIS)
    return;
  double budget = (double)cache_sizes()->own_bytes;
  if (grow_chain(&planner, launches, count, budget) && reuse_of(&planner.totals) < GOOD_REUSE) {
    start_chain(&planner, chain);
    budget = (double)cache_sizes()->shared_bytes;
    grow_chain(&planner, launches, count, budget);
  }
  if (reuse_of(&planner.totals) <= STREAMING_REUSE)
    budget = (double)cache_sizes()->shared_bytes;
  if (chain->length > 1)
    size_tiles(chain, &planner.totals, budget);
}
