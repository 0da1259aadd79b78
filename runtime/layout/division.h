/* Dividing an index space over a machine's layers. The compiler calls this when sizes are
   constant and the runtime when they are not, so both arrive at the same layout. */
#ifndef RUNTIME_LAYOUT_DIVISION_H
#define RUNTIME_LAYOUT_DIVISION_H

#include "runtime/layout/machine.h"

enum { MAX_GRID_RANK = 6 };

typedef struct {
  int rank;
  long extents[MAX_GRID_RANK];
  /* Parts as a division clause gives them, or 0. A layer's product is within its fan-out. */
  long written[MAX_LAYERS][MAX_GRID_RANK];
} DivisionRequest;

/* The PE at coordinate p of a dimension owns indices p * block .. p * block + block - 1. */
typedef struct {
  int rank;
  long layer_parts[MAX_LAYERS][MAX_GRID_RANK];
  long parts[MAX_GRID_RANK]; /* the product over the layers */
  long block[MAX_GRID_RANK];
  long used[MAX_GRID_RANK]; /* the parts that own something */
} Division;

/* Shares out what is left of each layer's fan-out for the least halo cost: the block with the
   smallest surface, and then the cheapest cuts. Halo widths play no part, so that all kernels on
   arrays of one shape agree. */
Division divide(const Machine *machine, const DivisionRequest *request);

/* The cells in one face per dimension. */
double block_surface(int rank, const long *block);

/* Both round as their names say for either sign of the dividend; the divisor is positive. */
static inline long floor_divide(long dividend, long divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

static inline long ceiling_divide(long dividend, long divisor) {
  return dividend / divisor + (dividend % divisor > 0);
}

static inline long floor_remainder(long dividend, long divisor) {
  return dividend - floor_divide(dividend, divisor) * divisor;
}

#endif
