/* Sweeping, for nests like a matrix product, whose inner loop runs along operands that many
   iterations share. The chip holds one block of the iterations, a tile of it in each unit, while
   the inner loop advances a chunk at a time. Units that need the same panel of an operand load a
   slice each and push it to the others, so a panel crosses the window once for the whole block. */
#ifndef RUNTIME_SCRATCHPAD_SWEEP_H
#define RUNTIME_SCRATCHPAD_SWEEP_H

#include "runtime/scratchpad/trace.h"

typedef struct {
  double cycles; /* modelled; infinite if the job cannot be swept */
  Job **job;     /* a copy, in which the inner loop is one more axis */
  TileTrace trace;
  Stretch room;
  Box space;
  long mesh[ACC2MNCL_MAX_RANK], blocks[ACC2MNCL_MAX_RANK];
} SweepPlan;

SweepPlan plan_sweep(const Job *job, Stretch room);
void run_sweep(const SweepPlan *plan);
void free_sweep(SweepPlan *plan);

#endif
