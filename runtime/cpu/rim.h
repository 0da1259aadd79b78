/* The cells of an array that a loop over its interior leaves out, and a kernel that moves them. */
#ifndef RUNTIME_CPU_RIM_H
#define RUNTIME_CPU_RIM_H

#include "runtime/core/launch_copy.h"

/* A box within a buffer that is seen as a dense array. */
typedef struct {
  int rank;
  struct {
    long stride, extent;
    long low, high; /* indices into the buffer */
    int axis;
    long counter; /* the axis's value at `low` */
  } dimensions[ACC2MNCL_MAX_AXES];
} Cells;

typedef struct {
  Cells interior;
  bool is_empty;
  bool is_copied; /* the rim was part of the copy; otherwise each array keeps its own */
} Rim;

/* Returns false unless the operand is such a box. */
bool find_cells(const Launch *launch, int operand, Cells *cells);
/* The same cells, each for the same iteration. */
bool same_cells(const Cells *a, const Cells *b);

/* What must still move if a copy is replaced by a swap, given the cells of the source that are
   overwritten before their next use. Returns false if that is too much, or too irregular. */
bool find_rim(const Cells *copied, const Cells *overwritten, size_t buffer_bytes, Rim *rim);
/* To be run just before the two trade memory. */
LaunchCopy *create_rim_launch(const Rim *rim, Buffer *to, Buffer *from);

void exchange_contents(const Buffer *a, const Buffer *b);

#endif
