/* Bounds on the values of a polynomial. They may be wider than the values. */
#ifndef PASSES_ANALYSIS_BOUNDS_H
#define PASSES_ANALYSIS_BOUNDS_H

#include "passes/analysis/nest.h"

/* One arm of the conditional expressions in a polynomial, with what holds there. */
typedef struct {
  Polynomial value;
  Context context;
} Case;

typedef LIST(Case) Cases;

/* Made of invariants and of the counters of the loops around `loop`. */
bool is_outside_loop(const Nest *nest, Polynomial value, const Loop *loop);

Cases cases_of(Nest *nest, Polynomial value, Context context);
/* Bounds that mention only invariants and the counters of loops less deep than `depth`. */
bool case_bounds(Nest *nest, const Case *arm, int depth, Interval *bounds);
/* Bounds that mention only invariants. */
bool invariant_bounds(Nest *nest, Polynomial value, Context context, Interval *bounds);
bool counter_hull(Nest *nest, const Loop *loop, Interval *bounds);
/* Certainly so, given that the loops around all the accesses make a trip. */
bool is_not_negative(Nest *nest, Polynomial value);
/* They differ by no more than a halo. */
bool is_near(Algebra *algebra, Polynomial first, Polynomial second);
/* Both must be invariant. */
Interval hull(Nest *nest, Interval first, Interval second);

/* `dividend % period` or `dividend & (period - 1)`, for an invariant period. */
typedef struct {
  Polynomial dividend, period;
  bool truncates; /* a negative dividend would not wrap into 0..period-1 */
} Remainder;

bool is_remainder(Nest *nest, const Expr *expr, Remainder *remainder);

#endif
