/* The search starts with one tile and keeps cutting the axis where saving memory costs the least
   traffic. It goes on a little past the first tiling that fits, because a few more tiles may share
   out more evenly. */
#include "runtime/scratchpad/search.h"

#include "runtime/layout/division.h"
#include "runtime/scratchpad/board.h"

#include <math.h>
#include <string.h>

enum { STEPS_PAST_FIT = 8, FINENESS = 16 };

void parts_for_units(const Box *space, long *parts) {
  DivisionRequest request = {.rank = space->rank};
  for (int d = 0; d < space->rank; d++)
    request.extents[d] = box_width(space, d);
  Division division = divide_among_units(board.chip, &request);
  for (int d = 0; d < space->rank; d++)
    parts[d] = lesser(division.parts[d], request.extents[d]);
}

Box largest_part(const Box *space, const long *parts) {
  Box part = {.rank = space->rank};
  for (int d = 0; d < space->rank; d++)
    part.upper[d] = ceiling_divide(box_width(space, d), parts[d]) - 1;
  return part;
}

static long finer(long width, long parts) {
  long tile = ceiling_divide(width, parts);
  return greater(ceiling_divide(width, tile - 1), lesser(width, parts + parts / FINENESS));
}

static bool cut_further(const TilingSearch *search, long *parts, TilingCost *cost) {
  int best = -1;
  double best_price = INFINITY;
  TilingCost before = *cost;
  for (int d = 0; d < search->space.rank; d++) {
    long width = box_width(&search->space, d), old = parts[d];
    if (old >= width)
      continue;
    parts[d] = finer(width, old);
    TilingCost after = search->cost(parts, search->context);
    parts[d] = old;
    double price = (after.traffic - before.traffic) / (fmax(before.bytes - after.bytes, 0) + 1);
    if (price < best_price) {
      best = d;
      best_price = price;
      *cost = after;
    }
  }
  if (best >= 0)
    parts[best] = finer(box_width(&search->space, best), parts[best]);
  return best >= 0;
}

double search_tiling(const TilingSearch *search, long *parts) {
  int rank = search->space.rank;
  long trial[ACC2MNCL_MAX_RANK] = {0};
  for (int d = 0; d < rank; d++)
    trial[d] = box_width(&search->space, d);
  if (search->cost(trial, search->context).bytes > (double)search->room)
    return INFINITY;

  for (int d = 0; d < rank; d++)
    trial[d] = 1;
  double least_tiles = fmin((double)search->least_tiles, box_volume(&search->space));
  double best = INFINITY;
  TilingCost cost = search->cost(trial, search->context);
  int fits = 0;
  do {
    if (cost.bytes > (double)search->room || (double)part_count(rank, trial) < least_tiles)
      continue;
    fits++;
    if (cost.cycles < best) {
      best = cost.cycles;
      memcpy(parts, trial, rank * sizeof *parts);
    }
  } while (fits <= STEPS_PAST_FIT && cut_further(search, trial, &cost));
  return best;
}
