/* How one subscript of one access relates to a kernel's axes. */
#ifndef PASSES_ANALYSIS_SUBSCRIPT_H
#define PASSES_ANALYSIS_SUBSCRIPT_H

#include "ir/kernel.h"
#include "passes/analysis/nest.h"

/* With `is_reversed`, everything describes the negated subscript. */
typedef struct {
  DimensionKind kind;
  bool is_reversed;
  Interval range; /* invariant; unless irregular */
  /* If it follows: subscript = counter + offset, modulo the period if that is not zero. */
  int axis;
  Polynomial offset, period;
  Interval offsets;
  Expr *assumption; /* what a launch must check for that to hold, or NULL */
} Relation;

/* The outermost `axis_count` loops of the nest are the axes. Bit n of `taken` rules out axis n. */
Relation relate_subscript(Nest *nest, int axis_count, unsigned taken, const Access *access,
                          int dimension);
/* 0 <= range < period, or NULL if that is plain. */
Expr *lies_within(Nest *nest, Interval range, Polynomial period);

#endif
