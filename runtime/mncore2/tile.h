/* One tile of a launch, as the generated host code runs it. */
#ifndef RUNTIME_MNCORE2_TILE_H
#define RUNTIME_MNCORE2_TILE_H

#include "runtime/mncore2/arrays.h"

struct acc2mncl_mncore2_tile {
  const Launch *launch;
  const acc2mncl_mncore2_kernel *kernel;
  long corner[ACC2MNCL_MAX_AXES]; /* the counters of the first PE's first cell */
  Box active;                     /* the iterations that run, counted from there */
  bool is_inexact;                /* the launch is void, and the host must run it */
  bool goes_on;
};

Claim claim_of(const acc2mncl_mncore2_tile *tile, const acc2mncl_mncore2_use *use);

#endif
