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

/* `arrays` has each PE's array, by its place among those that take part. A thread has the places
   from `first` to before `end`. Both functions return the bytes that they moved. */

/* Fills the halo cells that other threads' PEs own. */
long pull_foreign_halos(const HaloPlan *plan, char *const *arrays, long first, long end);
/* Copies both ways between one PE and the thread's later ones. If the earlier ones have done so
   too, the PE's halos are then full and nothing more is needed from it. */
long settle_halos(const HaloPlan *plan, char *const *arrays, long place, long end);

#endif
