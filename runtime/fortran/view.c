#include "runtime/fortran/view.h"

View acc2mncl_fortran_numbers(const CFI_cdesc_t *variable) {
  if (!variable || !variable->base_addr)
    return (View){0};
  View view = {variable->base_addr, (long)variable->elem_len, .rank = variable->rank};
  for (int d = 0; d < view.rank; d++) {
    bool is_open = variable->dim[d].extent == -1 && d + 1 == view.rank;
    view.extents[d] = variable->dim[d].extent < 0 && !is_open ? 0 : variable->dim[d].extent;
    view.strides[d] = variable->dim[d].sm;
  }
  return view;
}

EXPORTED View acc2mncl_fortran_records(char *address, long bits, const CFI_cdesc_t *extents,
                                       long lie_side_by_side) {
  View view = {address, lie_side_by_side ? bits / 8 : 0, .rank = extents->dim[0].extent};
  for (int d = 0; d < view.rank; d++) {
    view.extents[d] = ((const long *)extents->base_addr)[d];
    view.strides[d] = d ? view.strides[d - 1] * view.extents[d - 1] : view.element_bytes;
  }
  return view;
}

EXPORTED void *acc2mncl_fortran_as_pointer(void *address) {
  return address;
}

long element_count(const View *view) {
  long count = 1;
  for (int d = 0; d < view->rank; d++)
    count *= view->extents[d];
  return count;
}

bool has_rows(const View *view) {
  for (int d = 1; d < view->rank; d++) {
    long below = view->strides[d - 1];
    if (below <= 0 || view->strides[d] % below || view->strides[d] / below < view->extents[d - 1])
      return false;
  }
  return !view->rank || view->strides[0] == view->element_bytes;
}

bool is_contiguous(const View *view) {
  long bytes = view->element_bytes;
  for (int d = 0; d < view->rank && bytes > 0; bytes *= view->extents[d++])
    if (view->strides[d] != bytes && view->extents[d] != 1)
      return false;
  return true;
}

void whole_sections(const View *view, acc2mncl_section *sections) {
  for (int d = 0; d < view->rank; d++)
    sections[view->rank - 1 - d] =
        (acc2mncl_section){.length = view->extents[d], .stride = view->strides[d]};
}

EXPORTED long acc2mncl_fortran_extent(const CFI_cdesc_t *array, long dimension) {
  View view = acc2mncl_fortran_numbers(array);
  return view.extents[dimension - 1] > 0 ? view.extents[dimension - 1] : 0;
}

/* The length of a row as C indexes it. An array that has no rows reaches regions packed. */
EXPORTED long acc2mncl_fortran_pitch(const CFI_cdesc_t *array, long dimension) {
  View view = acc2mncl_fortran_numbers(array);
  return view.base && has_rows(&view) ? view.strides[dimension] / view.strides[dimension - 1]
                                      : view.extents[dimension - 1];
}
