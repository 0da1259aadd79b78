/* How a window of a buffer lies in the PEs. */
#ifndef RUNTIME_MNCORE_LAYOUT_H
#define RUNTIME_MNCORE_LAYOUT_H

#include "runtime/emulators/mncore/board.h"
#include "runtime/mncore/frame.h"

/* The PE at coordinate p of `direction` owns `cells` cells from start + p * cells. With a negative
   direction every PE has the same ones. */
typedef struct {
  long direction, start, cells;
  long below, above; /* room for halos */
} Spread;

typedef struct {
  Frame frame;
  PeGrid grid; /* those that take part hold it */
  Spread spreads[ACC2MNCL_MAX_RANK];
} Layout;

static inline int layout_rank(const Layout *layout) {
  return (int)layout->frame.bounds.rank;
}

static inline long local_extent(const Spread *spread) {
  return spread->below + spread->cells + spread->above;
}

/* Bytes in each PE between neighbours along dimension d; for d = -1, those of the whole block. */
long local_stride(const Layout *layout, int d);
bool follows_direction(const Layout *layout, int direction);
/* The cells of the frame that some PE owns. */
Box owned_cells(const Layout *layout);
/* Whether the same PEs own the same cells. */
bool same_owners(const Layout *first, const Layout *second);
bool same_padding(const Layout *first, const Layout *second);

#endif
