/* Boxes of cells, and sets of them. */
#ifndef RUNTIME_LAYOUT_BOX_H
#define RUNTIME_LAYOUT_BOX_H

#include "runtime/include/acc2mncl_kernel.h"

#include <stdbool.h>

/* Both ends are included. A zeroed box is empty. */
typedef struct {
  long rank;
  long lower[ACC2MNCL_MAX_RANK], upper[ACC2MNCL_MAX_RANK];
} Box;

/* Its boxes are disjoint and not empty. A zeroed set is empty. */
typedef struct {
  Box *boxes;
  int count;
} BoxSet;

static inline long lesser(long first, long second) {
  return first < second ? first : second;
}

static inline long greater(long first, long second) {
  return first > second ? first : second;
}

static inline long box_width(const Box *box, int d) {
  return box->upper[d] - box->lower[d] + 1;
}

bool is_empty_box(const Box *box);
double box_volume(const Box *box);
bool box_contains(const Box *outer, const Box *inner);
Box box_intersection(const Box *first, const Box *second);
bool boxes_meet(const Box *first, const Box *second);
void narrow_box(Box *box, int d, long lower, long upper);
Box box_around(const Box *first, const Box *second);

void add_box(BoxSet *set, const Box *box);
void remove_box(BoxSet *set, const Box *box);
void clear_boxes(BoxSet *set);
/* Some box of cells that are in both, or an empty one. */
Box first_overlap(const BoxSet *set, const Box *box);
/* The caller clears the set. */
BoxSet box_difference(const Box *from, const Box *removed);

#endif
