/* How the iterations of two launches depend on each other, along the directions in which a chain
   of launches is cut into tiles. Answers err on the side of dependence. */
#ifndef RUNTIME_CPU_DEPENDENCE_H
#define RUNTIME_CPU_DEPENDENCE_H

#include "runtime/core/target.h"

enum { DIRECTIONS = 2, NO_AXIS = -1 };

/* Both ends included. */
typedef struct {
  long low, high;
} Bounds;

/* Gives each iteration a position along one direction: its counter on `axis`, divided by `scale`.
   Any such choice is safe; a good one keeps dependent iterations close. */
typedef struct {
  int axis; /* or NO_AXIS, if all iterations have one position */
  long scale;
  Bounds positions;
} Course;

typedef struct {
  const Launch *launch;
  Course courses[DIRECTIONS];
} PlacedLaunch;

/* Along one direction, either both of two dependent iterations lie within `margin` of the grid's
   ends, or the earlier lies at most `ahead` above and `behind` below the later. */
typedef struct {
  bool is_near; /* there are pairs of the second kind */
  long ahead, behind, margin;
  bool is_unbounded; /* there are pairs of neither kind */
} Reach;

long floor_quotient(long dividend, long divisor);

void find_reaches(const PlacedLaunch *earlier, const PlacedLaunch *later,
                  const Bounds grid[DIRECTIONS], Reach reaches[DIRECTIONS]);

#endif
