/* Moving cells between global memory and a persistent array, through the PDM. */
#ifndef RUNTIME_MNCORE2_STAGING_H
#define RUNTIME_MNCORE2_STAGING_H

#include "mncore2/kernels.h"
#include "runtime/core/intervals.h"
#include "runtime/core/target.h"
#include "runtime/layout/box.h"

/* Where a tile's cells lie in global memory. A box of cells counts from the tile's corner. */
typedef struct {
  const Buffer *buffer; /* NULL if no cell lies anywhere */
  uintptr_t origin;
  long type, rank;
  struct {
    long parts, block; /* a block of 1 is shared by all iterations along an axis of stride 0 */
    long stride;
    long period, phase; /* if subscripts wrap, with the first cell's subscript */
  } axes[ACC2MNCL_MAX_AXES];
} Cells;

Interval bytes_of_cells(const Cells *cells, const Box *box);
/* Whether two of the box's cells may be the same memory. */
bool repeats_cells(const Cells *cells, const Box *box);
/* Cells outside the box or the buffer become 0. False if some value has no exact double. */
bool fill_array(const acc2mncl_mncore2_file *file, int array, const Cells *cells, const Box *box);
void drain_array(const acc2mncl_mncore2_file *file, int array, const Cells *cells, const Box *box);

#endif
