#include "passes/analysis/bounds.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

#include <stdlib.h>

enum { MAX_CASES = 16, MAX_ELIMINATIONS = 64 };

typedef LIST(Polynomial) Polynomials;

bool is_not_negative(Nest *nest, Polynomial value) {
  long least;
  if (is_constant_polynomial(value, &least))
    return least >= 0;
  const Stmt *stmt = nest->root;
  EACH (entry, nest->loops) {
    const Loop *loop = *entry;
    if (loop_of(unwrapped(stmt)) != loop->stmt)
      break;
    if (differ_by_constant(&nest->algebra, value,
                           difference(&nest->algebra, loop->bounds.high, loop->bounds.low),
                           &least) &&
        least >= 0)
      return true;
    stmt = loop->stmt->loop.body;
  }
  return false;
}

/* Takes nested minima or maxima apart, and drops those that another is known to beat. */
static void add_contender(Nest *nest, Operator op, Polynomials *contenders, Polynomial value) {
  Algebra *algebra = &nest->algebra;
  const Expr *atom = sole_atom(algebra, value);
  if (atom && atom->kind == EXPR_BINARY && atom->binary.op == op) {
    add_contender(nest, op, contenders, polynomial_of(algebra, atom->binary.left));
    add_contender(nest, op, contenders, polynomial_of(algebra, atom->binary.right));
    return;
  }
  EACH (contender, *contenders) {
    bool is_above = is_not_negative(nest, difference(algebra, value, *contender));
    if (is_above || is_not_negative(nest, difference(algebra, *contender, value))) {
      *contender = is_above == (op == OP_MAX) ? value : *contender;
      return;
    }
  }
  APPEND(algebra->arena, *contenders, value);
}

static Expr *extreme_expr(Algebra *algebra, Operator op, const Polynomial *contenders, int count) {
  if (count == 1)
    return polynomial_expr(algebra, *contenders, true);
  return new_binary(algebra->arena, op, extreme_expr(algebra, op, contenders, count / 2),
                    extreme_expr(algebra, op, contenders + count / 2, count - count / 2));
}

static Polynomial extreme(Nest *nest, Operator op, Polynomial first, Polynomial second) {
  Algebra *algebra = &nest->algebra;
  Polynomials contenders = {0};
  add_contender(nest, op, &contenders, first);
  add_contender(nest, op, &contenders, second);
  if (contenders.count == 1)
    return contenders.items[0];
  return polynomial_of(algebra, extreme_expr(algebra, op, contenders.items, contenders.count));
}

Interval hull(Nest *nest, Interval first, Interval second) {
  return (Interval){extreme(nest, OP_MIN, first.low, second.low),
                    extreme(nest, OP_MAX, first.high, second.high)};
}

static void add_cases(Nest *nest, Cases *cases, Case arm, int budget) {
  Algebra *algebra = &nest->algebra;
  EACH (term, arm.value)
    for (int index = 0; index < term->degree && budget > 1; index++) {
      int atom = term->atoms[index];
      const Expr *choice = algebra->atoms.items[atom];
      if (choice->kind != EXPR_CONDITIONAL || !is_variant_atom(nest, atom) ||
          has_side_effects(choice))
        continue;
      for (int holds = 0; holds < 2; holds++) {
        Polynomial chosen = polynomial_of(algebra, holds ? choice->conditional.then
                                                         : choice->conditional.otherwise);
        add_cases(nest, cases,
                  (Case){replace_atom(algebra, arm.value, atom, chosen),
                         assuming(nest, arm.context, choice->conditional.condition, holds)},
                  budget / 2);
      }
      return;
    }
  APPEND(algebra->arena, *cases, arm);
}

Cases cases_of(Nest *nest, Polynomial value, Context context) {
  Cases cases = {0};
  add_cases(nest, &cases, (Case){value, context}, MAX_CASES);
  return cases;
}

bool is_outside_loop(const Nest *nest, Polynomial value, const Loop *loop) {
  Context outside = {.loop = loop->outer};
  EACH (term, value)
    for (int index = 0; index < term->degree; index++)
      if (is_variant_atom(nest, term->atoms[index]) && !loop_of_atom(&outside, term->atoms[index]))
        return false;
  return true;
}

/* Replaces the value by its upper bound, or its lower one if `direction` is negative. */
static bool eliminate(Nest *nest, Polynomial *value, const Context *context, int depth,
                      long direction);

/* Any fact gives a true bound. It replaces the loop's where it is plainly the more useful. */
static void tighten(Nest *nest, const Loop *loop, const Loop *innermost, const Fact *fact,
                    Interval *bounds) {
  Algebra *algebra = &nest->algebra;
  long sign, gap;
  if (!is_constant_polynomial(coefficient_of(algebra, fact->value, loop->counter), &sign) ||
      (sign != 1 && sign != -1))
    return;
  Polynomial limit =
      scaled(algebra, replace_atom(algebra, fact->value, loop->counter, (Polynomial){0}), -sign);
  /* `i + d < 0` says the most about i where the inner counter d is least. */
  if (!is_outside_loop(nest, limit, loop) &&
      (fact->is_nonzero ||
       !eliminate(nest, &limit, &(Context){.loop = innermost}, loop->depth + 1, -sign) ||
       !is_outside_loop(nest, limit, loop)))
    return;
  if (fact->is_nonzero) {
    if (same_polynomial(limit, bounds->low))
      bounds->low = plus_constant(algebra, limit, 1);
    else if (same_polynomial(limit, bounds->high))
      bounds->high = plus_constant(algebra, limit, -1);
    return;
  }
  Polynomial *near = sign > 0 ? &bounds->low : &bounds->high,
             *far = sign > 0 ? &bounds->high : &bounds->low;
  if (differ_by_constant(algebra, limit, *near, &gap)
          ? gap * sign > 0
          : differ_by_constant(algebra, limit, *far, &gap) || !is_outside_loop(nest, *near, loop))
    *near = limit;
}

static Interval counter_bounds(Nest *nest, const Loop *loop, const Context *context) {
  Interval bounds = loop->bounds;
  for (const Fact *fact = context->facts; fact; fact = fact->older)
    tighten(nest, loop, context->loop, fact, &bounds);
  return bounds;
}

static bool widen_to_table(const Expr *initialiser, long *least, long *greatest) {
  long value = 0;
  if (initialiser->kind == EXPR_AGGREGATE) {
    EACH (element, initialiser->elements)
      if (!widen_to_table(*element, least, greatest))
        return false;
  } else if (!is_constant(initialiser, &value)) {
    return false;
  }
  *least = value < *least ? value : *least;
  *greatest = value > *greatest ? value : *greatest;
  return true;
}

bool is_remainder(Nest *nest, const Expr *expr, Remainder *remainder) {
  Algebra *algebra = &nest->algebra;
  if (expr->kind != EXPR_BINARY || is_variant_expr(nest, expr->binary.right))
    return false;
  long mask;
  bool masks = expr->binary.op == OP_BIT_AND;
  if (masks && is_constant(expr->binary.right, &mask))
    masks = mask > 0 && mask < 1L << 40 && !(mask & (mask + 1));
  else if (masks)
    masks = constant_part(polynomial_of(algebra, expr->binary.right)) == -1;
  if (!masks && expr->binary.op != OP_REMAINDER)
    return false;
  *remainder = (Remainder){
      polynomial_of(algebra, expr->binary.left),
      plus_constant(algebra, polynomial_of(algebra, expr->binary.right), masks), !masks};
  return true;
}

static bool quotient_bounds(Nest *nest, const Expr *expr, const Context *context,
                            Interval *bounds) {
  Algebra *algebra = &nest->algebra;
  long divisor;
  if (expr->kind != EXPR_BINARY ||
      (expr->binary.op != OP_DIVIDE && expr->binary.op != OP_SHIFT_RIGHT) ||
      !is_constant(expr->binary.right, &divisor) || divisor <= 0 ||
      !invariant_bounds(nest, polynomial_of(algebra, expr->binary.left), *context, bounds))
    return false;
  for (Polynomial *end = &bounds->low; end; end = end == &bounds->low ? &bounds->high : NULL)
    *end = polynomial_of(algebra, new_binary(algebra->arena, expr->binary.op,
                                             polynomial_expr(algebra, *end, true),
                                             new_integer(algebra->arena, divisor)));
  return true;
}

static bool atom_bounds(Nest *nest, int atom, const Context *context, Interval *bounds) {
  Algebra *algebra = &nest->algebra;
  const Loop *loop = loop_of_atom(context, atom);
  const Expr *expr = algebra->atoms.items[atom];
  const Symbol *table = expr->kind == EXPR_INDEX ? holder_of(expr) : NULL;
  Remainder remainder;
  long least = 0, greatest = 0;
  if (loop) {
    *bounds = counter_bounds(nest, loop, context);
  } else if (table && table->constant && widen_to_table(table->constant, &least, &greatest)) {
    *bounds =
        (Interval){constant_polynomial(algebra, least), constant_polynomial(algebra, greatest)};
  } else if (is_remainder(nest, expr, &remainder)) {
    Interval dividend;
    bool is_natural = !remainder.truncates || is_unsigned(expr->type) ||
                      (invariant_bounds(nest, remainder.dividend, *context, &dividend) &&
                       is_not_negative(nest, dividend.low));
    bounds->high = plus_constant(algebra, remainder.period, -1);
    bounds->low = scaled(algebra, bounds->high, is_natural ? 0 : -1);
  } else if (expr->kind == EXPR_BINARY && expr->binary.op >= OP_AND &&
             expr->binary.op <= OP_GREATER_EQUAL) {
    *bounds = (Interval){.high = constant_polynomial(algebra, 1)};
  } else {
    return quotient_bounds(nest, expr, context, bounds);
  }
  return true;
}

/* Other atoms come before counters, and inner counters before outer ones, so that terms cancel. */
static int next_to_eliminate(const Nest *nest, Polynomial value, const Context *context,
                             int depth) {
  int chosen = -1, deepest = depth - 1;
  EACH (term, value)
    for (int index = 0; index < term->degree; index++) {
      int atom = term->atoms[index];
      const Loop *loop = loop_of_atom(context, atom);
      if (!loop && is_variant_atom(nest, atom))
        return atom;
      if (loop && loop->depth > deepest)
        chosen = atom, deepest = loop->depth;
    }
  return chosen;
}

/* The bound on one operand of a minimum or maximum. Failing that at `depth`, a constant will do:
   `n - 1 - i` is not negative, so clamping to n - 1 only moves a subscript back towards i. */
static bool eliminate_operand(Nest *nest, Polynomial *value, const Context *context, int depth,
                              long direction) {
  long constant;
  return eliminate(nest, value, context, depth, direction) &&
         (is_invariant(nest, *value) ||
          (eliminate(nest, value, context, 0, direction) &&
           is_constant_polynomial(*value, &constant) && labs(constant) <= WIDEST_HALO));
}

static bool eliminate_extreme(Nest *nest, Polynomial *value, int atom, long factor,
                              const Context *context, int depth, long direction) {
  Algebra *algebra = &nest->algebra;
  const Expr *choice = algebra->atoms.items[atom];
  Operator op = (choice->binary.op == OP_MIN) == (factor > 0) ? OP_MIN : OP_MAX;
  Polynomial left =
      replace_atom(algebra, *value, atom, polynomial_of(algebra, choice->binary.left));
  Polynomial right =
      replace_atom(algebra, *value, atom, polynomial_of(algebra, choice->binary.right));
  bool has_left = eliminate_operand(nest, &left, context, depth, direction);
  bool has_right = eliminate_operand(nest, &right, context, depth, direction);
  *value = has_left && has_right ? extreme(nest, op, left, right) : has_left ? left : right;
  bool either_will_do = (op == OP_MIN) == (direction > 0);
  return either_will_do ? has_left || has_right : has_left && has_right;
}

static bool eliminate(Nest *nest, Polynomial *value, const Context *context, int depth,
                      long direction) {
  Algebra *algebra = &nest->algebra;
  for (int round = 0; round < MAX_ELIMINATIONS; round++) {
    int atom = next_to_eliminate(nest, *value, context, depth);
    if (atom < 0)
      return true;
    long factor;
    Interval bounds;
    const Expr *expr = algebra->atoms.items[atom];
    if (!is_constant_polynomial(coefficient_of(algebra, *value, atom), &factor))
      return false;
    if (expr->kind == EXPR_BINARY && (expr->binary.op == OP_MIN || expr->binary.op == OP_MAX))
      return eliminate_extreme(nest, value, atom, factor, context, depth, direction);
    if (!atom_bounds(nest, atom, context, &bounds))
      return false;
    *value = replace_atom(algebra, *value, atom,
                          (factor > 0) == (direction > 0) ? bounds.high : bounds.low);
  }
  return false;
}

bool case_bounds(Nest *nest, const Case *arm, int depth, Interval *bounds) {
  *bounds = (Interval){arm->value, arm->value};
  return eliminate(nest, &bounds->low, &arm->context, depth, -1) &&
         eliminate(nest, &bounds->high, &arm->context, depth, 1);
}

bool invariant_bounds(Nest *nest, Polynomial value, Context context, Interval *bounds) {
  Cases cases = cases_of(nest, value, context);
  *bounds = (Interval){0};
  EACH (arm, cases) {
    Interval own;
    if (!case_bounds(nest, arm, 0, &own))
      return false;
    *bounds = arm == cases.items ? own : hull(nest, *bounds, own);
  }
  return cases.count;
}

bool counter_hull(Nest *nest, const Loop *loop, Interval *bounds) {
  Polynomial counter = term_polynomial(&nest->algebra, (Term){1, 1, {loop->counter}});
  return invariant_bounds(nest, counter, (Context){.loop = loop}, bounds);
}

bool is_near(Algebra *algebra, Polynomial first, Polynomial second) {
  long gap;
  return differ_by_constant(algebra, first, second, &gap) && gap >= -WIDEST_HALO &&
         gap <= WIDEST_HALO;
}
