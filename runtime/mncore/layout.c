#include "runtime/mncore/layout.h"

#include <string.h>

long local_stride(const Layout *layout, int d) {
  long bytes = layout->frame.element_bytes;
  while (++d < layout_rank(layout))
    bytes *= local_extent(&layout->spreads[d]);
  return bytes;
}

bool follows_direction(const Layout *layout, int direction) {
  for (int d = 0; d < layout_rank(layout); d++)
    if (layout->spreads[d].direction == direction)
      return true;
  return false;
}

Box owned_cells(const Layout *layout) {
  Box covered = {.rank = layout_rank(layout)};
  for (int d = 0; d < covered.rank; d++) {
    const Spread *spread = &layout->spreads[d];
    long parts = spread->direction < 0 ? 1 : layout->grid.size[spread->direction];
    covered.lower[d] = spread->start;
    covered.upper[d] = spread->start + parts * spread->cells - 1;
  }
  return box_intersection(&covered, &layout->frame.bounds);
}

bool same_owners(const Layout *first, const Layout *second) {
  if (first->grid.rank != second->grid.rank || layout_rank(first) != layout_rank(second) ||
      memcmp(first->grid.size, second->grid.size, sizeof first->grid.size) != 0 ||
      memcmp(first->grid.first, second->grid.first, sizeof first->grid.first) != 0 ||
      memcmp(first->grid.count, second->grid.count, sizeof first->grid.count) != 0)
    return false;
  for (int d = 0; d < layout_rank(first); d++) {
    const Spread *a = &first->spreads[d], *b = &second->spreads[d];
    if (a->direction != b->direction || a->start != b->start || a->cells != b->cells)
      return false;
  }
  return true;
}

bool same_padding(const Layout *first, const Layout *second) {
  for (int d = 0; d < layout_rank(first); d++)
    if (first->spreads[d].below != second->spreads[d].below ||
        first->spreads[d].above != second->spreads[d].above)
      return false;
  return true;
}
