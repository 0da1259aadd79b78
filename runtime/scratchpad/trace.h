/* What one tile of a chain of jobs needs. Tiles overlap: an earlier job also computes the cells
   round the tile that later jobs read, so that a tile depends on no other. */
#ifndef RUNTIME_SCRATCHPAD_TRACE_H
#define RUNTIME_SCRATCHPAD_TRACE_H

#include "runtime/scratchpad/arrays.h"

typedef struct {
  Box held, loaded, stored;
} TileCells;

typedef struct {
  Job *const *jobs;
  int job_count;
  JobArrays arrays;
  /* For each axis that the chain goes all the way round, its period, else 0. Boxes then run on past
     the ends, and stand for the iterations at the other end. */
  long periods[ACC2MNCL_MAX_RANK];
  Box *boxes;       /* what each job runs on */
  TileCells *cells; /* of each array */
  Box *reach;       /* what each array holds for a tile of the one point 0, far from any edge */
} TileTrace;

TileTrace create_trace(Job *const *jobs, int job_count);
void free_trace(TileTrace *trace);
/* Sets `boxes` and `cells` for the tile that owns the iterations in `own`. */
void trace_tile(const TileTrace *trace, const Box *own);
/* Cells whose widths are at least those that the array holds for a tile of this shape. */
Box widest_cells(const TileTrace *trace, int array, const Box *shape);

/* Forks each array of which one tile of the space may load cells that another stores. */
void fork_shared_arrays(const TileTrace *trace, const Box *space);

#endif
