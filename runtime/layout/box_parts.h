/* Cutting a box into nearly equal parts, and growing one. These boxes keep their rank when empty.
 */
#ifndef RUNTIME_LAYOUT_BOX_PARTS_H
#define RUNTIME_LAYOUT_BOX_PARTS_H

#include "runtime/layout/box.h"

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

#endif
