#include "runtime/layout/box.h"

#include <stdlib.h>

bool is_empty_box(const Box *box) {
  for (int d = 0; d < box->rank; d++)
    if (box->lower[d] > box->upper[d])
      return true;
  return box->rank == 0;
}

double box_volume(const Box *box) {
  double volume = !is_empty_box(box);
  for (int d = 0; d < box->rank; d++)
    volume *= (double)box_width(box, d);
  return volume;
}

bool box_contains(const Box *outer, const Box *inner) {
  if (is_empty_box(inner))
    return true;
  for (int d = 0; d < outer->rank; d++)
    if (inner->lower[d] < outer->lower[d] || inner->upper[d] > outer->upper[d])
      return false;
  return outer->rank > 0;
}

Box box_intersection(const Box *first, const Box *second) {
  Box common = {.rank = lesser(first->rank, second->rank)};
  for (int d = 0; d < common.rank; d++) {
    common.lower[d] = greater(first->lower[d], second->lower[d]);
    common.upper[d] = lesser(first->upper[d], second->upper[d]);
  }
  return common;
}

bool boxes_meet(const Box *first, const Box *second) {
  Box common = box_intersection(first, second);
  return !is_empty_box(&common);
}

void narrow_box(Box *box, int d, long lower, long upper) {
  box->lower[d] = greater(box->lower[d], lower);
  box->upper[d] = lesser(box->upper[d], upper);
}

Box box_around(const Box *first, const Box *second) {
  if (is_empty_box(first) || is_empty_box(second))
    return is_empty_box(first) ? *second : *first;
  Box around = {.rank = first->rank};
  for (int d = 0; d < around.rank; d++) {
    around.lower[d] = lesser(first->lower[d], second->lower[d]);
    around.upper[d] = greater(first->upper[d], second->upper[d]);
  }
  return around;
}

static void append(BoxSet *set, const Box *box) {
  if (is_empty_box(box))
    return;
  set->boxes = reallocarray(set->boxes, set->count + 1, sizeof *box);
  if (!set->boxes)
    abort();
  set->boxes[set->count++] = *box;
}

/* Peels a slab off each side in turn. */
static void append_difference(BoxSet *set, Box rest, const Box *removed) {
  if (!boxes_meet(&rest, removed)) {
    append(set, &rest);
    return;
  }
  for (int d = 0; d < rest.rank; d++) {
    Box below = rest, above = rest;
    below.upper[d] = removed->lower[d] - 1;
    above.lower[d] = removed->upper[d] + 1;
    append(set, &below);
    append(set, &above);
    rest.lower[d] = greater(rest.lower[d], removed->lower[d]);
    rest.upper[d] = lesser(rest.upper[d], removed->upper[d]);
  }
}

BoxSet box_difference(const Box *from, const Box *removed) {
  BoxSet set = {0};
  append_difference(&set, *from, removed);
  return set;
}

void remove_box(BoxSet *set, const Box *box) {
  Box overlap = first_overlap(set, box);
  if (is_empty_box(&overlap))
    return;
  BoxSet rest = {0};
  for (int b = 0; b < set->count; b++)
    append_difference(&rest, set->boxes[b], box);
  clear_boxes(set);
  *set = rest;
}

void add_box(BoxSet *set, const Box *box) {
  for (int b = 0; b < set->count; b++)
    if (box_contains(&set->boxes[b], box))
      return;
  remove_box(set, box);
  /* Rows that are written one after another stay one box. */
  for (Box *old = set->boxes; old && old < set->boxes + set->count; old++) {
    Box joined = box_around(old, box);
    if (box_volume(&joined) == box_volume(old) + box_volume(box)) {
      *old = joined;
      return;
    }
  }
  append(set, box);
}

void clear_boxes(BoxSet *set) {
  free(set->boxes);
  *set = (BoxSet){0};
}

Box first_overlap(const BoxSet *set, const Box *box) {
  for (int b = 0; b < set->count; b++)
    if (boxes_meet(&set->boxes[b], box))
      return box_intersection(&set->boxes[b], box);
  return (Box){0};
}
