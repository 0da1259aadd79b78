/* An exchange of halos, worked out once as the copies that each PE makes from its neighbours.
   Cells whose owner takes no part in the launch are left alone. */
#ifndef RUNTIME_EMULATORS_MNCORE_HALO_H
#define RUNTIME_EMULATORS_MNCORE_HALO_H

#include "acc2mncl_kernel.h"
#include "runtime/emulators/mncore/board.h"

typedef struct {
  int size, below, above;
  int direction; /* the grid's dimension, or -1 */
  int period;
} HaloDimension;

/* It has no padding, so that requests can be compared as bytes. */
typedef struct {
  int element_bytes, rank, faces_only;
  HaloDimension dimensions[ACC2MNCL_MAX_RANK];
} HaloRequest;

typedef struct HaloPlan HaloPlan;

/* What is wrong with the request, or NULL. */
const char *halo_request_fault(const HaloRequest *request, const PeGrid *grid);
/* The plan lasts until the next call. */
const HaloPlan *plan_halos(const HaloRequest *request, const PeGrid *grid);
/* No PE reads from one whose number is further from its own, counting round the ends. */
long halo_reach(const HaloPlan *plan);
/* `arrays` points at the PE's own entry in a table of every PE's array. Returns the bytes moved. */
long pull_halos(const HaloPlan *plan, const PeGrid *grid, const short *coordinates,
                char *const *arrays);

#endif
