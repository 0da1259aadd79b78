#include "runtime/mncore/frame.h"

#include "runtime/layout/division.h"

#include <stdlib.h>
#include <string.h>

/* Byte offsets from a frame's base, of the lowest cell and the highest. */
typedef struct {
  long low, high;
} Reach;

/* Over all dimensions but `skipped`. */
static Reach reach_of(const Frame *frame, const Box *box, int skipped) {
  Reach reach = {0};
  for (int d = 0; d < box->rank; d++) {
    long first = frame->stride[d] * box->lower[d], last = frame->stride[d] * box->upper[d];
    reach.low += d == skipped ? 0 : lesser(first, last);
    reach.high += d == skipped ? 0 : greater(first, last);
  }
  return reach;
}

/* Coarsest first. */
static void sort_dimensions(const Frame *frame, int *order) {
  for (int d = 0; d < frame->bounds.rank; d++) {
    int place = d;
    for (; place && labs(frame->stride[order[place - 1]]) < labs(frame->stride[d]); place--)
      order[place] = order[place - 1];
    order[place] = d;
  }
}

/* Sets dimension d of the box to the coordinates at which some cell lies within the bytes. */
static void span_bytes(const Frame *frame, Box *box, int d, const char *first, const char *end) {
  long stride = labs(frame->stride[d]);
  Reach others = reach_of(frame, box, d);
  long low = stride ? ceiling_divide(first - frame->base - others.high, stride) : 0;
  long high =
      stride ? floor_divide(end - frame->element_bytes - frame->base - others.low, stride) : 0;
  box->lower[d] = frame->stride[d] < 0 ? -high : low;
  box->upper[d] = frame->stride[d] < 0 ? -low : high;
}

/* The frame whose coordinates are the subscripts themselves. */
static View plain_view(const acc2mncl_operand *operand, const Location *location) {
  View view = {.frame = {.base = location->origin, .element_bytes = operand->element_bytes}};
  Box *needed = &view.needed;
  needed->rank = operand->rank;
  for (int d = 0; d < operand->rank; d++) {
    const acc2mncl_dimension *dimension = &operand->dimensions[d];
    bool is_bounded = dimension->axis != ACC2MNCL_IRREGULAR && !dimension->period;
    long length = dimension->period ? dimension->period : dimension->extent;
    view.frame.stride[d] = dimension->stride;
    needed->lower[d] = is_bounded ? dimension->lower : 0;
    needed->upper[d] = is_bounded ? dimension->upper : greater(length - 1, 0);
    if (length && dimension->stride > 0) {
      needed->lower[d] = greater(needed->lower[d], 0);
      needed->upper[d] = lesser(needed->upper[d], length - 1);
    }
  }
  for (int d = 0; d < operand->rank; d++)
    if (operand->dimensions[d].axis == ACC2MNCL_IRREGULAR && !operand->dimensions[d].extent)
      span_bytes(&view.frame, needed, d, location->first, location->end);
  view.frame.bounds = *needed;
  return view;
}

/* Rows start where the buffer does or, with `keeps_rows`, where the pointer says. */
static View nested_view(View view, const acc2mncl_operand *operand, const Buffer *buffer,
                        bool keeps_rows) {
  Frame *frame = &view.frame;
  int order[ACC2MNCL_MAX_RANK] = {0};
  sort_dimensions(frame, order);
  /* The middle cell is taken apart, as the corners may lie outside the array. */
  long middle[ACC2MNCL_MAX_RANK], rest = frame->base - buffer->start;
  bool is_kept[ACC2MNCL_MAX_RANK];
  for (int d = 0; d < operand->rank; d++) {
    is_kept[d] = operand->dimensions[d].period || (keeps_rows && d != order[0]);
    middle[d] = is_kept[d] ? 0 : view.needed.lower[d] + box_width(&view.needed, d) / 2;
    rest += frame->stride[d] * middle[d];
  }
  for (int place = 0; place < operand->rank; place++) {
    int d = order[place];
    long stride = labs(frame->stride[d]), position = floor_divide(rest, stride);
    long length = place ? labs(frame->stride[order[place - 1]]) / stride : 1;
    rest -= position * stride;
    if (!is_kept[d])
      view.offset[d] = (frame->stride[d] > 0 ? position : length - 1 - position) - middle[d];
    frame->base -= frame->stride[d] * view.offset[d];
    view.needed.lower[d] += view.offset[d];
    view.needed.upper[d] += view.offset[d];
    frame->bounds.lower[d] = 0;
    frame->bounds.upper[d] = length - 1;
    if (operand->dimensions[d].period && (!place || operand->dimensions[d].period < length))
      frame->bounds.upper[d] = operand->dimensions[d].period - 1;
  }
  if (!operand->dimensions[order[0]].period)
    span_bytes(frame, &frame->bounds, order[0], buffer->start, buffer->start + buffer->bytes);
  frame->is_nested = true;
  return view;
}

/* Whether the cells that iterations own, unlike their halos, all lie within the rows. */
static bool holds_cores(const View *view, const acc2mncl_operand *operand,
                        const acc2mncl_box *loops, int outermost) {
  for (int d = 0; d < operand->rank; d++) {
    const acc2mncl_dimension *dimension = &operand->dimensions[d];
    long lower = view->needed.lower[d], upper = view->needed.upper[d];
    if (dimension->axis >= 0 && !dimension->period) {
      lower = greater(lower, loops->least[dimension->axis] + dimension->shift + view->offset[d]);
      upper = lesser(upper, loops->greatest[dimension->axis] + dimension->shift + view->offset[d]);
    }
    if (d != outermost && (lower < 0 || upper > view->frame.bounds.upper[d]))
      return false;
  }
  return true;
}

View view_of(const acc2mncl_operand *operand, const acc2mncl_box *loops, const Location *location) {
  View plain = plain_view(operand, location);
  int order[ACC2MNCL_MAX_RANK] = {0};
  sort_dimensions(&plain.frame, order);
  if (labs(plain.frame.stride[order[operand->rank - 1]]) < operand->element_bytes)
    return plain;
  for (int keeps_rows = 0; keeps_rows < 2; keeps_rows++) {
    View view = nested_view(plain, operand, location->buffer, keeps_rows);
    if (!holds_cores(&view, operand, loops, order[0]))
      continue;
    /* Rows outside the buffer are never touched, unless a row's overhang reaches back into it. */
    Box rows = view.needed;
    rows.lower[order[0]] = view.frame.bounds.lower[order[0]];
    rows.upper[order[0]] = view.frame.bounds.upper[order[0]];
    if (box_contains(&view.frame.bounds, &rows))
      view.needed = box_intersection(&view.needed, &rows);
    return view;
  }
  return plain;
}

bool same_frame(const Frame *first, const Frame *second) {
  return !memcmp(first, second, sizeof *first);
}

bool box_cells_are_distinct(const Frame *frame, const Box *box) {
  int order[ACC2MNCL_MAX_RANK] = {0};
  sort_dimensions(frame, order);
  long span = frame->element_bytes;
  for (long place = box->rank - 1; place >= 0; place--) {
    long stride = labs(frame->stride[order[place]]), width = box_width(box, order[place]);
    if (width > 1 && stride < span)
      return false;
    span += stride * (width - 1);
  }
  return true;
}

void find_bytes(const Frame *frame, const Box *box, char **first, char **end) {
  Reach reach = reach_of(frame, box, -1);
  *first = frame->base + reach.low;
  *end = frame->base + reach.high + frame->element_bytes;
}

Box box_of_bytes(const Frame *to, const char *first, const char *end) {
  int order[ACC2MNCL_MAX_RANK] = {0};
  sort_dimensions(to, order);
  long overhang = to->element_bytes - 1;
  Box box = to->bounds;
  for (int place = 0; place < box.rank && !is_empty_box(&box); place++)
    if (to->stride[order[place]]) {
      span_bytes(to, &box, order[place], first - overhang, end + overhang);
      box = box_intersection(&box, &to->bounds);
    }
  return box;
}

static long common_divisor(long first, long second) {
  return second ? common_divisor(second, first % second) : labs(first);
}

/* As a[2 * i] and a[2 * i + 1] are. `corner` is the address of one cell of the box. */
static bool are_interleaved(const Frame *from, const Box *box, const char *corner,
                            const Frame *to) {
  long period = 0;
  for (int d = 0; d < box->rank; d++)
    period = common_divisor(period, box_width(box, d) > 1 ? from->stride[d] : 0);
  for (int d = 0; d < to->bounds.rank; d++)
    period = common_divisor(period, to->stride[d]);
  long phase = period ? floor_remainder(corner - to->base, period) : 0;
  return phase >= to->element_bytes && phase + from->element_bytes <= period;
}

/* Exact if each of the box's dimensions is one of the frame's, as for a transpose or a column. */
static bool map_dimensions(const Frame *from, const Box *box, const char *corner, const Frame *to,
                           Box *mapped) {
  int order[ACC2MNCL_MAX_RANK] = {0};
  sort_dimensions(to, order);
  *mapped = to->bounds;
  long rest = corner - to->base;
  double volume = 1;
  for (int place = 0; place < mapped->rank; place++) {
    int d = order[place];
    if (to->stride[d] <= 0)
      return false;
    mapped->lower[d] = mapped->upper[d] = floor_divide(rest, to->stride[d]);
    rest -= mapped->lower[d] * to->stride[d];
    for (int own = 0; own < box->rank; own++)
      if (labs(from->stride[own]) == to->stride[d]) {
        mapped->upper[d] += box_width(box, own) - 1;
        volume *= (double)box_width(box, own);
      }
    if (place &&
        (mapped->upper[d] > to->bounds.upper[d] || to->stride[d] == to->stride[order[place - 1]]))
      return false;
  }
  *mapped = box_intersection(mapped, &to->bounds);
  return volume == box_volume(box) && rest + from->element_bytes <= to->element_bytes;
}

Box translate_box(const Frame *from, const Box *box, const Frame *to) {
  if (is_empty_box(box))
    return (Box){0};
  if (from->is_nested && same_frame(from, to) && box_contains(&to->bounds, box))
    return *box;
  char *corner, *end;
  find_bytes(from, box, &corner, &end);
  Box mapped;
  if (are_interleaved(from, box, corner, to))
    return (Box){0};
  if (to->is_nested && map_dimensions(from, box, corner, to, &mapped))
    return mapped;
  return box_of_bytes(to, corner, end);
}
