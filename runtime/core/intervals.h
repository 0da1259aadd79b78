/* Sets of address intervals that do not overlap. */
#ifndef RUNTIME_CORE_INTERVALS_H
#define RUNTIME_CORE_INTERVALS_H

#include <stdbool.h>
#include <stdint.h>

/* Addresses are numbers here, because they belong to different objects or to none. */
typedef struct {
  uintptr_t first, end;
} Interval;

/* Holds pointers to structs that begin with a non-empty Interval. Zeroed, it is empty. */
typedef struct {
  void *root;
} IntervalSet;

static inline Interval bytes_at(const void *address, uintptr_t bytes) {
  return (Interval){(uintptr_t)address, (uintptr_t)address + bytes};
}

static inline bool is_empty_interval(Interval interval) {
  return interval.first >= interval.end;
}

static inline uintptr_t interval_bytes(Interval interval) {
  return is_empty_interval(interval) ? 0 : interval.end - interval.first;
}

static inline bool encloses(Interval outer, Interval inner) {
  return outer.first <= inner.first && inner.end <= outer.end;
}

static inline Interval common_part(Interval a, Interval b) {
  return (Interval){a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

static inline bool intervals_overlap(Interval a, Interval b) {
  return !is_empty_interval(common_part(a, b));
}

/* The least interval that holds both. */
static inline Interval interval_around(Interval a, Interval b) {
  if (is_empty_interval(a) || is_empty_interval(b))
    return is_empty_interval(a) ? b : a;
  return (Interval){a.first < b.first ? a.first : b.first, a.end > b.end ? a.end : b.end};
}

void add_interval(IntervalSet *set, Interval *member);
void remove_interval(IntervalSet *set, const Interval *member);
/* Any member that overlaps `wanted`, or NULL. */
void *find_overlap(const IntervalSet *set, Interval wanted);
/* `visit` may remove the member that it is given. */
void visit_overlaps(const IntervalSet *set, Interval wanted,
                    void (*visit)(void *member, void *context), void *context);

#endif
