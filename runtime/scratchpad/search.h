/* Choosing how to cut an iteration space: over the units, and into tiles that fit. */
#ifndef RUNTIME_SCRATCHPAD_SEARCH_H
#define RUNTIME_SCRATCHPAD_SEARCH_H

#include "runtime/layout/box_parts.h"

/* One part for each unit, or as near as the widths allow, with the least surface. */
void parts_for_units(const Box *space, long *parts);

typedef struct {
  double bytes;   /* of each unit's arena */
  double traffic; /* through the window, in bytes */
  double cycles;  /* modelled, for the whole */
} TilingCost;

typedef struct {
  Box space;
  long room;        /* in each arena */
  long least_tiles; /* if the space has that many points */
  TilingCost (*cost)(const long *parts, const void *context);
  const void *context;
} TilingSearch;

/* Finds the parts of each axis and returns their cycles, or infinity if nothing fits. */
double search_tiling(const TilingSearch *search, long *parts);

/* The largest of the space's parts, moved to 0. */
Box largest_part(const Box *space, const long *parts);

#endif
