/* Growing a box, and cutting it evenly or where it wraps. These boxes keep their rank when empty.
 */
#ifndef RUNTIME_LAYOUT_BOX_PARTS_H
#define RUNTIME_LAYOUT_BOX_PARTS_H

#include "runtime/layout/box.h"
#include "runtime/layout/division.h"

static inline Box empty_box(long rank) {
  return (Box){.rank = rank, .upper = {-1}};
}

static inline void box_include(Box *box, Box other) {
  if (!is_empty_box(&other))
    *box = box_around(box, &other);
}

/* Narrows one dimension to one of its parts. */
static inline void box_cut(Box *box, int d, long part, long parts) {
  long width = box_width(box, d), share = width / parts, spare = width % parts;
  box->lower[d] += part * share + lesser(part, spare);
  box->upper[d] = box->lower[d] + share + (part < spare) - 1;
}

static inline long part_count(long rank, const long *parts) {
  long count = 1;
  for (int d = 0; d < rank; d++)
    count *= parts[d];
  return count;
}

/* Parts are numbered with the last dimension fastest. Past the last one they are empty. */
static inline Box box_part(Box box, const long *parts, long number) {
  for (int d = box.rank - 1; d >= 0; number /= parts[d--])
    box_cut(&box, d, number % parts[d], parts[d]);
  return number ? empty_box(box.rank) : box;
}

typedef struct {
  Box box;                        /* within 0..period-1 */
  long starts[ACC2MNCL_MAX_RANK]; /* what was taken from its coordinates to bring it there */
  long number;
} WrappedPiece;

/* Starts from a zeroed piece, and returns false after the last. A period of 0 does not wrap. */
static inline bool next_wrapped_piece(const Box *whole, const long *periods, WrappedPiece *piece) {
  long rest = piece->number++;
  if (is_empty_box(whole))
    return false;
  piece->box = *whole;
  for (int d = 0; d < whole->rank; d++)
    if (periods[d]) {
      long first = floor_divide(whole->lower[d], periods[d]);
      long count = floor_divide(whole->upper[d], periods[d]) - first + 1;
      piece->starts[d] = (first + rest % count) * periods[d];
      piece->box.lower[d] = greater(whole->lower[d] - piece->starts[d], 0);
      piece->box.upper[d] = lesser(whole->upper[d] - piece->starts[d], periods[d] - 1);
      rest /= count;
    }
  return rest == 0;
}

#endif
