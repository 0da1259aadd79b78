/* Tiles are found greedily: each step cuts one dimension into more tiles, choosing the one that
   frees most memory for the traffic that it adds. */
#include "runtime/layout/local_memory.h"

#include <math.h>

double local_bytes_needed(const LocalDemand *demand, const Division *division, long chunk) {
  double total = (double)demand->private_bytes;
  for (int a = 0; a < demand->array_count; a++) {
    const LocalArray *array = &demand->arrays[a];
    double bytes =
        array->fixed_bytes * (array->is_swept ? (double)(chunk + array->beyond_chunk) : 1);
    for (int d = 0; d < division->rank; d++)
      if (array->follows[d])
        bytes *= (double)(division->block[d] + array->halo[d]);
    total += ceil(bytes / LOCAL_ALIGNMENT) * LOCAL_ALIGNMENT;
  }
  return total;
}

static long tile_count(const Division *division, const long *extents, int d) {
  return ceiling_divide(extents[d], division->parts[d] * division->block[d]);
}

/* An array is loaded again for each tile along a dimension that it ignores. */
static double traffic(const LocalDemand *demand, const Division *division, const long *extents) {
  double total = 0;
  for (int a = 0; a < demand->array_count; a++) {
    const LocalArray *array = &demand->arrays[a];
    double bytes = array->fixed_bytes * (array->is_swept ? (double)demand->sweep_length : 1);
    for (int d = 0; d < division->rank; d++) {
      double tiles = (double)tile_count(division, extents, d);
      bytes *= array->follows[d] ? (double)extents[d] + tiles * (double)array->halo[d] : tiles;
    }
    total += bytes;
  }
  return total;
}

/* The next smaller block that makes tiles of even size. */
static Division with_more_tiles(Division division, const long *extents, int d) {
  division.block[d]--;
  division.block[d] =
      ceiling_divide(extents[d], division.parts[d] * tile_count(&division, extents, d));
  return division;
}

static bool shrink(const LocalDemand *demand, const long *extents, Division *division, long chunk) {
  Division best = *division;
  double bytes = local_bytes_needed(demand, division, chunk);
  double moved = traffic(demand, division, extents), best_price = INFINITY;
  for (int d = 0; d < division->rank; d++) {
    if (division->block[d] == 1)
      continue;
    Division smaller = with_more_tiles(*division, extents, d);
    double freed = bytes - local_bytes_needed(demand, &smaller, chunk);
    double price = (traffic(demand, &smaller, extents) - moved + 1) / (freed + 1);
    if (price < best_price) {
      best = smaller;
      best_price = price;
    }
  }
  *division = best;
  return best_price < INFINITY;
}

static long longest_chunk(const LocalDemand *demand, const Division *division, double capacity) {
  long fits = 1, too_long = demand->sweep_length + 1;
  while (too_long - fits > 1) {
    long middle = fits + (too_long - fits) / 2;
    if (local_bytes_needed(demand, division, middle) <= capacity)
      fits = middle;
    else
      too_long = middle;
  }
  return ceiling_divide(demand->sweep_length, ceiling_divide(demand->sweep_length, fits));
}

bool fit_local_memory(const Machine *machine, const LocalDemand *demand, const long *extents,
                      Division *division, long *chunk) {
  double capacity = (double)machine->local_bytes;
  while (local_bytes_needed(demand, division, 1) > capacity)
    if (!shrink(demand, extents, division, 1))
      return false;
  for (int d = 0; d < division->rank; d++) {
    long needed = ceiling_divide(extents[d], division->block[d]);
    division->used[d] = needed < division->parts[d] ? needed : division->parts[d];
  }
  *chunk = demand->sweep_length ? longest_chunk(demand, division, capacity) : 1;
  return true;
}
