#include "passes/wrapping.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/subscript.h"
#include "passes/kernel_nest.h"
#include "passes/rewrite.h"

enum { MOST_SHIFTS = 64 };

static bool may_wrap(Nest *nest) {
  for (int index = 0; index < nest->algebra.atoms.count; index++) {
    const Expr *atom = nest->algebra.atoms.items[index];
    if ((atom->kind == EXPR_CONDITIONAL || is_remainder(nest, atom, &(Remainder){0})) &&
        is_variant_expr(nest, atom))
      return true;
  }
  return false;
}

/* What to add to a counter for it to stay within 0..period-1. */
static long offset_into_period(Nest *nest, const Loop *axis) {
  Algebra *algebra = &nest->algebra;
  EACH (access, nest->accesses)
    for (int dimension = 0; dimension < access->subscripts.count; dimension++) {
      Polynomial value = access->subscripts.items[dimension].value;
      const Expr *atom = sole_atom(algebra, value);
      Remainder remainder;
      Polynomial period = atom && is_remainder(nest, atom, &remainder) &&
                                  has_atom(remainder.dividend, axis->counter)
                              ? remainder.period
                              : (Polynomial){0};
      Relation relation =
          relate_subscript(nest, axis->depth + 1, (1U << axis->depth) - 1, access, dimension);
      period = relation.period.count ? relation.period : period;
      long low, room;
      if (period.count && is_constant_polynomial(axis->bounds.low, &low) &&
          differ_by_constant(algebra, period, axis->bounds.high, &room) && low + room > 0)
        return low < 0 ? -low : room > 0 ? 0 : room - 1;
    }
  return 0;
}

static Expr *shifted(Nest *nest, const Expr *expr, long offset) {
  return polynomial_expr(&nest->algebra,
                         plus_constant(&nest->algebra, polynomial_of(&nest->algebra, expr), offset),
                         true);
}

static void rebase_counters(Arena *arena, Kernel *kernel) {
  Nest *nest = analyse_kernel(arena, kernel, (ShapeHints){0});
  for (int axis = 0; axis < kernel->axes.count && may_wrap(nest); axis++) {
    Range *range = &kernel->axes.items[axis].range;
    long offset = offset_into_period(nest, nest->loops.items[axis]);
    if (!offset)
      continue;
    Symbol *old = range->counter;
    range->counter = new_local(arena, format(arena, "%s0", old->name), old->type, old->at);
    range->first = shifted(nest, range->first, offset);
    range->last = shifted(nest, range->last, offset);
    Expr *value = shifted(nest, new_variable(arena, range->counter), -offset);
    EACH (inner, kernel->axes) {
      substitute_in_expr(arena, &inner->range.first, old, value);
      substitute_in_expr(arena, &inner->range.last, old, value);
    }
    kernel->body = new_sequence(arena, new_declare(arena, old, value), kernel->body);
  }
}

/* The subscript at which this one starts again, or 0 if it does not wrap. */
static Polynomial wrap_start(Nest *nest, int axis_count, const Access *access, int dimension) {
  Algebra *algebra = &nest->algebra;
  Polynomial value = access->subscripts.items[dimension].value;
  EACH (term, value) {
    const Expr *atom = sole_atom(algebra, (Polynomial){term, 1});
    Polynomial rest = difference(algebra, value, (Polynomial){term, 1});
    if (atom && is_variant_expr(nest, atom) && is_remainder(nest, atom, &(Remainder){0}) &&
        is_invariant(nest, rest))
      return rest;
  }
  Relation relation = relate_subscript(nest, axis_count, 0, access, dimension);
  return relation.period.count ? relation.range.low : (Polynomial){0};
}

/* Accesses that disagree on where a dimension wraps would shift it back and forth. */
static bool all_wrap_at(Nest *nest, int axis_count, const Access *model, int dimension,
                        Polynomial start) {
  EACH (access, nest->accesses) {
    if (access->pointer != model->pointer)
      continue;
    Polynomial own = wrap_start(nest, axis_count, access, dimension);
    if (own.count && !same_polynomial(own, start))
      return false;
  }
  return true;
}

/* The subscript of the source that holds this dimension, or NULL if that is not plain. */
static Expr **written_subscript(const Access *access, int dimension) {
  Expr *levels[MAX_RANK] = {0}, *expr = *access->slot;
  int count = 0;
  for (; expr->kind == EXPR_INDEX && count < MAX_RANK; expr = expr->index.base)
    levels[count++] = expr;
  if (expr->kind != EXPR_VARIABLE || expr->variable != access->pointer ||
      (count != 1 && count != access->subscripts.count))
    return NULL;
  Expr *level = levels[count == 1 ? 0 : count - 1 - dimension];
  return level ? &level->index.subscript : NULL;
}

static bool shift_pointer(Nest *nest, const Access *model, int dimension, Polynomial start,
                          Stmts *control) {
  Algebra *algebra = &nest->algebra;
  Arena *arena = algebra->arena;
  EACH (access, nest->accesses)
    if (access->pointer == model->pointer &&
        (!written_subscript(access, dimension) ||
         (*access->slot)->index.base->kind != (*model->slot)->index.base->kind))
      return false;
  Polynomial bytes = product(algebra, start, model->subscripts.items[dimension].stride),
             rest = bytes;
  bool is_flat = (*model->slot)->index.base->kind == EXPR_VARIABLE;
  Polynomial steps =
      is_flat ? divide_exactly(algebra, &rest,
                               constant_polynomial(algebra, type_size(model->source->type)))
              : start;
  Symbol *shifted = new_local(arena, model->pointer->name, decayed(arena, model->pointer->type),
                              model->pointer->at);
  Expr *address = new_cast(arena, pointer_type(arena, basic_type(TYPE_UNSIGNED_CHAR)),
                           new_variable(arena, model->pointer));
  Expr *offset = polynomial_expr(algebra, bytes, true);
  guard_divisions(arena, &offset);
  APPEND(arena, *control,
         new_declare(arena, shifted,
                     new_cast(arena, shifted->type, new_binary(arena, OP_ADD, address, offset))));
  EACH (access, nest->accesses)
    if (access->pointer == model->pointer) {
      Expr **subscript = written_subscript(access, dimension), *level = *access->slot;
      *subscript =
          new_binary(arena, OP_SUBTRACT, *subscript, polynomial_expr(algebra, steps, true));
      while (level->index.base->kind == EXPR_INDEX)
        level = level->index.base;
      level->index.base = new_variable(arena, shifted);
    }
  return true;
}

/* Shifts one dimension of one pointer, if any needs it. */
static bool shift_next_pointer(Arena *arena, Kernel *kernel, Stmts *control) {
  Nest *nest = analyse_kernel(arena, kernel, (ShapeHints){0});
  if (!may_wrap(nest) || nest->unknown_access)
    return false;
  EACH (access, nest->accesses)
    for (int dimension = 0; dimension < access->subscripts.count; dimension++) {
      Polynomial start = wrap_start(nest, kernel->axes.count, access, dimension);
      if (start.count && all_wrap_at(nest, kernel->axes.count, access, dimension, start) &&
          shift_pointer(nest, access, dimension, start, control)) {
        kernel->body = body_of_nest(nest, kernel);
        return true;
      }
    }
  return false;
}

void move_wraps_to_zero(Arena *arena, Kernel *kernel, Stmts *control) {
  int shifts = 0;
  while (shifts < MOST_SHIFTS && shift_next_pointer(arena, kernel, control))
    shifts++;
  if (shifts) {
    drop_unread_variables(arena, &kernel->body);
    collect_parameters(arena, kernel);
  }
  rebase_counters(arena, kernel);
}
