/* What kernels' fast functions call while they run. */
#include "acc2mncl_kernel.h"
#include "runtime/core/memory.h"
#include "runtime/layout/box.h"

#include <stdlib.h>

enum { LARGEST_PANEL_BYTES = 64 << 20 };

bool acc2mncl_run_edge(acc2mncl_box_function *run_box, const void *arguments, acc2mncl_box *box,
                       void *const *partials, int axis, bool is_high, long limit) {
  if (is_high ? box->greatest[axis] <= limit : box->least[axis] >= limit)
    return true;
  acc2mncl_box edge = *box;
  if (is_high) {
    edge.least[axis] = greater(limit + 1, box->least[axis]);
    box->greatest[axis] = limit;
  } else {
    edge.greatest[axis] = lesser(limit - 1, box->greatest[axis]);
    box->least[axis] = limit;
  }
  run_box(arguments, &edge, partials);
  return box->least[axis] <= box->greatest[axis];
}

void *acc2mncl_panel(long trips, long row_bytes) {
  void *panel;
  bool is_reasonable = trips > 0 && trips <= LARGEST_PANEL_BYTES / row_bytes;
  return is_reasonable && posix_memalign(&panel, CACHE_LINE_BYTES, trips * row_bytes) == 0 ? panel
                                                                                           : NULL;
}
