/* Interval sets on the C library's balanced trees, in which intervals that overlap are equal. */
#include "runtime/core/intervals.h"

#include "runtime/core/services.h"

#include <search.h>

static int compare_intervals(const void *left, const void *right) {
  const Interval *a = left, *b = right;
  return a->end <= b->first ? -1 : b->end <= a->first;
}

void add_interval(IntervalSet *set, Interval *member) {
  if (!tsearch(member, &set->root, compare_intervals))
    fail_at(NULL, 0, "out of memory");
}

void remove_interval(IntervalSet *set, const Interval *member) {
  tdelete(member, &set->root, compare_intervals);
}

void *find_overlap(const IntervalSet *set, Interval wanted) {
  void **node = is_empty_interval(wanted) ? NULL : tfind(&wanted, &set->root, compare_intervals);
  return node ? *node : NULL;
}

void visit_overlaps(const IntervalSet *set, Interval wanted,
                    void (*visit)(void *member, void *context), void *context) {
  for (Interval *member; (member = find_overlap(set, wanted));) {
    Interval before = {wanted.first, member->first};
    wanted.first = member->end;
    visit(member, context);
    visit_overlaps(set, before, visit, context);
  }
}
