/* One tile of a launch, as the generated host code runs it. */
#ifndef RUNTIME_MNCORE2_TILE_H
#define RUNTIME_MNCORE2_TILE_H

#include "runtime/layout/mncore2.h"
#include "runtime/mncore2/arrays.h"

struct acc2mncl_mncore2_tile {
  const Launch *launch;
  const acc2mncl_mncore2_kernel *kernel;
  long corner[ACC2MNCL_MAX_AXES]; /* the counters of the first PE's first cell */
  Box active;                     /* the iterations that run, counted from there */
  bool is_inexact;                /* the launch is void, and the host must run it */
  bool goes_on;

  /* Launches of one phase that wait for enough others to make a batch. */
  const char *waiting_name;
  int waiting_trips, waiting_scalars;
  double scalars[MNCORE2_MOST_SCALARS];
};

/* Runs the launches that wait, one by one. */
void run_waiting(acc2mncl_mncore2_tile *tile);
Claim claim_of(const acc2mncl_mncore2_tile *tile, const acc2mncl_mncore2_use *use);

#endif
