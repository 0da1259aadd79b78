/* Sweeping, for nests like a matrix product, whose inner loop runs along operands that many
   iterations share. The chip holds one block of the iterations, a tile of it in each unit, while
   the inner loop advances a chunk at a time. Units that need the same panel of an operand load a
   slice each and push it to all of them, so a panel crosses the window once for the whole block.

   An arena holds the partial results, the variables carried through the loop, the arrays that the
   loop keeps using, and a scratch area. While the loop runs, the scratch area has a chunk of each
   panel and the unit's slices of the next. Before and after the loop it takes strips of the arrays
   that only that stage uses, which leaves the most room for the tile. */
#ifndef RUNTIME_SCRATCHPAD_SWEEP_H
#define RUNTIME_SCRATCHPAD_SWEEP_H

#include "runtime/scratchpad/trace.h"

/* An array that is not held has the role of the one stage that uses it. */
typedef enum {
  ROLE_HELD = 0,
  ROLE_BEFORE = TASK_BEFORE,
  ROLE_PANEL = TASK_LOOP,
  ROLE_AFTER = TASK_AFTER
} SweepRole;

typedef struct {
  double cycles; /* modelled; infinite if the job cannot be swept */
  Job **job;     /* a copy, in which the inner loop is one more axis, the last */
  TileTrace trace;
  Stretch room;
  Box space;
  long mesh[ACC2MNCL_MAX_RANK], blocks[ACC2MNCL_MAX_RANK];
  Box shape;                           /* of the largest tile and chunk */
  long carried, held, scratch, slices; /* offsets in the arena */
} SweepPlan;

SweepPlan plan_sweep(const Job *job, Stretch room);
void run_sweep(const SweepPlan *plan);
void free_sweep(SweepPlan *plan);

static inline int loop_axis(const SweepPlan *plan) {
  return (int)plan->space.rank - 1;
}

static inline const Use *swept_array(const SweepPlan *plan, int array) {
  return &plan->trace.arrays.items[array].all;
}

SweepRole role_of(const SweepPlan *plan, int array);
Grid carried_grid(const SweepPlan *plan, int variable);
/* The most that an array, all of a role, or a unit's slice of a panel takes for a tile's shape. */
double swept_bytes(const SweepPlan *plan, int array, const Box *shape);
double role_bytes(const SweepPlan *plan, SweepRole role, const Box *shape);
double slice_bytes(const SweepPlan *plan, int array, const Box *shape);
/* Part `rank` of a panel's cells, cut as those of the shape's panel are. */
Box slice_of(const SweepPlan *plan, int array, const Box *shape, Box cells, int rank);

#endif
