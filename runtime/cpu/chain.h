/* A chain is a run of queued launches that is executed tile by tile, each tile through all of the
   launches while its data is in the cache.

   Along direction 0 each thread has a slab. From one launch to the next the slab's part shrinks at
   both ends by the reach of their dependences, so that threads need nothing of each other; the
   growing seams between slabs are run afterwards. The seam at the grid's two ends is one piece of
   work, which takes care of periodic subscripts and of boundary kernels.

       launch ^   seam \\        slab        //  seam  \\        slab        // seam
              |         \\ \  \  \  \  \  \ //          \\ \  \  \  \  \  \ //
              +---------------------------------------------------------------> direction 0

   A slab is cut into strips along direction 1, and a strip into waves along direction 0. Both cuts
   lean back by the same reaches, so running them in order respects every dependence. */
#ifndef RUNTIME_CPU_CHAIN_H
#define RUNTIME_CPU_CHAIN_H

#include "runtime/cpu/grid.h"

enum { LONGEST_CHAIN = 256 };

/* How far a cut has moved by this launch. Neither ever falls along a chain. */
typedef struct {
  long back, forward;
} Skew;

typedef struct {
  PlacedLaunch placed;
  acc2mncl_box_function *run_box;
  Skew skews[DIRECTIONS];
} Link;

typedef struct {
  Grid grid;
  int slabs;
  long margins[DIRECTIONS]; /* the least width of the seam at each end */
  long wave_height;
  long strip_width; /* 0 if direction 1 is not cut */
  int length;
  Link links[LONGEST_CHAIN];
} Chain;

/* Takes as many of the first launches as pays. With a length under 2, no chain can be made. */
void plan_chain(LaunchCopy *const *launches, int count, int threads, Chain *chain);
/* Only the last launch may have results. */
void run_chain(const Chain *chain);

#endif
