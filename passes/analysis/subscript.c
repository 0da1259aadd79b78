#include "passes/analysis/subscript.h"

#include "ir/build.h"
#include "passes/analysis/bounds.h"

typedef struct {
  Nest *nest;
  int axis_count;
  const Context *context;
  const Loop *axis;
  Polynomial counter;
  bool is_store;
} Trial;

static Expr *not_negative_test(Nest *nest, Polynomial value) {
  Arena *arena = nest->algebra.arena;
  return is_not_negative(nest, value)
             ? NULL
             : new_binary(arena, OP_GREATER_EQUAL, polynomial_expr(&nest->algebra, value, true),
                          new_integer(arena, 0));
}

static Expr *power_of_two_test(Nest *nest, Polynomial value) {
  Algebra *algebra = &nest->algebra;
  Expr *low_bits = new_binary(algebra->arena, OP_BIT_AND, polynomial_expr(algebra, value, true),
                              polynomial_expr(algebra, plus_constant(algebra, value, -1), true));
  return new_conjunction(algebra->arena, NULL, new_unary(algebra->arena, OP_NOT, low_bits));
}

Expr *lies_within(Nest *nest, Interval range, Polynomial period) {
  Polynomial room =
      plus_constant(&nest->algebra, difference(&nest->algebra, period, range.high), -1);
  return new_conjunction(nest->algebra.arena, not_negative_test(nest, range.low),
                         not_negative_test(nest, room));
}

/* An arm of a conditional may hold only at the edge, where even a fixed subscript is near. */
static bool offset_bounds(const Trial *trial, const Case *arm, bool is_one_of_several,
                          Interval *offsets) {
  Nest *nest = trial->nest;
  if (case_bounds(nest, arm, trial->axis_count, offsets) && is_invariant(nest, offsets->low) &&
      is_invariant(nest, offsets->high))
    return true;
  return is_one_of_several && case_bounds(nest, arm, 0, offsets) &&
         is_near(&nest->algebra, offsets->low, offsets->high);
}

/* A congruent value without whole periods or inner remainders: `i - 1` for `(i - 1) % n + n`. */
static Polynomial reduced(Nest *nest, Polynomial value, Polynomial period) {
  Algebra *algebra = &nest->algebra;
  EACH (term, value) {
    Remainder inner;
    if (term->degree == 1 && is_remainder(nest, algebra->atoms.items[term->atoms[0]], &inner) &&
        inner.truncates && same_polynomial(inner.period, period))
      return reduced(nest, replace_atom(algebra, value, term->atoms[0], inner.dividend), period);
  }
  long size;
  if (!is_constant_polynomial(period, &size)) {
    divide_exactly(algebra, &value, period);
    return value;
  }
  long constant = constant_part(value),
       nearest = size > 0 ? ((constant + size / 2) % size + size) % size - size / 2 : constant;
  return plus_constant(algebra, value, nearest - constant);
}

static bool follows_by_remainder(const Trial *trial, Polynomial value, Relation *relation) {
  Nest *nest = trial->nest;
  const Expr *atom = sole_atom(&nest->algebra, value);
  Remainder remainder;
  Interval dividend;
  if (!atom || !is_remainder(nest, atom, &remainder) || !remainder.period.count ||
      !invariant_bounds(nest, remainder.dividend, *trial->context, &dividend))
    return false;
  relation->period = remainder.period;
  relation->offset = difference(&nest->algebra, reduced(nest, remainder.dividend, remainder.period),
                                trial->counter);
  relation->assumption = remainder.truncates ? not_negative_test(nest, dividend.low)
                                             : power_of_two_test(nest, remainder.period);
  return offset_bounds(trial, &(Case){relation->offset, *trial->context}, false,
                       &relation->offsets) &&
         is_near(&nest->algebra, relation->offsets.low, (Polynomial){0}) &&
         is_near(&nest->algebra, relation->offsets.high, (Polynomial){0});
}

/* `i == 0 ? n - 1 : i - 1`: the arms' offsets differ by one period. */
static bool follows_by_wrapping(const Trial *trial, Cases cases, const Interval *offsets,
                                Relation *relation) {
  Nest *nest = trial->nest;
  Algebra *algebra = &nest->algebra;
  const Case *usual = NULL;
  EACH (arm, cases)
    if (offset_bounds(trial, &(Case){arm->value, *trial->context}, false, &relation->offsets) &&
        is_near(&nest->algebra, relation->offsets.low, (Polynomial){0}) &&
        is_near(&nest->algebra, relation->offsets.high, (Polynomial){0})) {
      usual = arm;
      break;
    }
  if (!usual)
    return false;
  relation->offset = usual->value;
  for (int index = 0; index < cases.count; index++) {
    Polynomial jump = difference(algebra, cases.items[index].value, usual->value);
    if (!is_invariant(nest, jump) && same_polynomial(offsets[index].low, offsets[index].high))
      jump = difference(algebra, offsets[index].low, usual->value);
    if (!jump.count)
      continue;
    jump = jump.items[0].coefficient < 0 ? scaled(algebra, jump, -1) : jump;
    if (!is_invariant(nest, jump) ||
        (relation->period.count && !same_polynomial(jump, relation->period)))
      return false;
    relation->period = jump;
  }
  return relation->period.count;
}

static bool follows_by_offset(const Trial *trial, Polynomial value, Relation *relation) {
  Nest *nest = trial->nest;
  relation->offset = difference(&nest->algebra, value, trial->counter);
  Cases cases = cases_of(nest, relation->offset, *trial->context);
  Interval *offsets = arena_allocate(nest->algebra.arena, cases.count * sizeof(Interval));
  bool are_near = true;
  for (int index = 0; index < cases.count; index++) {
    if (!offset_bounds(trial, &cases.items[index], cases.count > 1, &offsets[index]))
      return false;
    are_near &= is_near(&nest->algebra, offsets[index].low, offsets[0].low) &&
                is_near(&nest->algebra, offsets[index].high, offsets[0].high);
  }
  if (!are_near)
    return follows_by_wrapping(trial, cases, offsets, relation);
  relation->offsets = offsets[0];
  for (int index = 1; index < cases.count; index++)
    relation->offsets = hull(nest, relation->offsets, offsets[index]);
  return true;
}

/* `a[(i + 1) % n]` is a neighbour, but `bins[i % 10]` is a table that the axis goes round often. */
static bool spans_one_period(const Trial *trial, Interval counters, const Relation *relation) {
  long low, room;
  if (is_constant_polynomial(counters.low, &low) && low < 0)
    return false;
  if (differ_by_constant(&trial->nest->algebra, relation->period, counters.high, &room))
    return room > 0;
  return relation->offset.count && !trial->is_store;
}

static bool follows(const Trial *trial, Polynomial value, Relation *relation) {
  Nest *nest = trial->nest;
  Relation wrapped = *relation;
  Interval counters;
  if (!counter_hull(nest, trial->axis, &counters))
    return false;
  if (follows_by_remainder(trial, value, &wrapped) && spans_one_period(trial, counters, &wrapped)) {
    *relation = wrapped;
    relation->range.low = (Polynomial){0};
  } else if (!follows_by_offset(trial, value, relation)) {
    return false;
  }
  if (relation->period.count)
    relation->assumption = new_conjunction(nest->algebra.arena, relation->assumption,
                                           lies_within(nest, counters, relation->period));
  return !relation->period.count || !relation->is_reversed;
}

Relation relate_subscript(Nest *nest, int axis_count, unsigned taken, const Access *access,
                          int dimension) {
  Algebra *algebra = &nest->algebra;
  Polynomial value = access->subscripts.items[dimension].value;
  Relation whole = {.kind = DIMENSION_WHOLE};
  if (!invariant_bounds(nest, value, access->context, &whole.range))
    return (Relation){.kind = DIMENSION_IRREGULAR};
  for (int attempt = 0; attempt < 2 * axis_count && !is_invariant(nest, value); attempt++) {
    const Loop *axis = nest->loops.items[attempt % axis_count];
    Trial trial = {nest,
                   axis_count,
                   &access->context,
                   axis,
                   term_polynomial(algebra, (Term){1, 1, {axis->counter}}),
                   access->writes};
    Relation relation = {.kind = DIMENSION_FOLLOWS,
                         .is_reversed = attempt >= axis_count,
                         .range = whole.range,
                         .axis = axis->depth};
    if (relation.is_reversed)
      relation.range =
          (Interval){scaled(algebra, whole.range.high, -1), scaled(algebra, whole.range.low, -1)};
    if (!(taken & 1U << axis->depth) &&
        follows(&trial, scaled(algebra, value, relation.is_reversed ? -1 : 1), &relation))
      return relation;
  }
  return whole;
}
