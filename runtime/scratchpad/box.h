/* Boxes of counter values or subscripts, both ends included. A box has at least one dimension. */
#ifndef RUNTIME_SCRATCHPAD_BOX_H
#define RUNTIME_SCRATCHPAD_BOX_H

#include "acc2mncl_kernel.h"

#include <stdbool.h>

typedef struct {
  int rank;
  long least[ACC2MNCL_MAX_RANK], greatest[ACC2MNCL_MAX_RANK];
} Box;

static inline long lesser(long first, long second) {
  return first < second ? first : second;
}

static inline long greater(long first, long second) {
  return first > second ? first : second;
}

static inline Box empty_box(int rank) {
  return (Box){.rank = rank, .greatest = {-1}};
}

static inline long box_width(const Box *box, int d) {
  return box->greatest[d] - box->least[d] + 1;
}

static inline bool box_is_empty(const Box *box) {
  for (int d = 0; d < box->rank; d++)
    if (box->least[d] > box->greatest[d])
      return true;
  return false;
}

static inline double box_volume(const Box *box) {
  double volume = 1;
  for (int d = 0; d < box->rank; d++)
    volume *= (double)greater(box_width(box, d), 0);
  return volume;
}

static inline Box box_common(Box box, const Box *other) {
  for (int d = 0; d < box.rank; d++) {
    box.least[d] = greater(box.least[d], other->least[d]);
    box.greatest[d] = lesser(box.greatest[d], other->greatest[d]);
  }
  return box;
}

static inline bool boxes_meet(const Box *first, const Box *second) {
  Box common = box_common(*first, second);
  return !box_is_empty(&common);
}

/* Grows `box` round `other`. */
static inline void box_include(Box *box, Box other) {
  if (box_is_empty(&other))
    return;
  if (box_is_empty(box))
    *box = other;
  for (int d = 0; d < box->rank; d++) {
    box->least[d] = lesser(box->least[d], other.least[d]);
    box->greatest[d] = greater(box->greatest[d], other.greatest[d]);
  }
}

static inline bool box_contains(const Box *outer, Box inner) {
  for (int d = 0; d < inner.rank; d++)
    if (inner.least[d] < outer->least[d] || inner.greatest[d] > outer->greatest[d])
      return box_is_empty(&inner);
  return true;
}

static inline bool same_box(const Box *first, const Box *second) {
  return box_contains(first, *second) && box_contains(second, *first);
}

/* Narrows one dimension to one of `parts` nearly equal parts. */
static inline void box_cut(Box *box, int d, long part, long parts) {
  long width = box_width(box, d), share = width / parts, spare = width % parts;
  box->least[d] += part * share + lesser(part, spare);
  box->greatest[d] = box->least[d] + share + (part < spare) - 1;
}

static inline long part_count(int rank, const long *parts) {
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
