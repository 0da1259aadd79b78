#include "passes/flat_loops.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/kernel_nest.h"

#include <string.h>

static bool is_elementwise(Nest *nest) {
  Polynomial counter =
      term_polynomial(&nest->algebra, (Term){1, 1, {nest->loops.items[0]->counter}});
  EACH (access, nest->accesses)
    if (access->subscripts.count != 1 ||
        !(same_polynomial(access->subscripts.items[0].value, counter) ||
          is_invariant(nest, access->subscripts.items[0].value)))
      return false;
  return !nest->unknown_access;
}

static bool is_about(const ShapeHint *hint, const Nest *nest) {
  EACH (access, nest->accesses)
    if (strcmp(access->pointer->name, hint->pointer) == 0)
      return true;
  return false;
}

/* One for each stride, or none unless each divides the one before. */
static Exprs extents_of(Nest *nest, const ShapeHint *hint) {
  Algebra *algebra = &nest->algebra;
  Polynomial outer = plus_constant(algebra, nest->loops.items[0]->bounds.high, 1);
  Exprs extents = {0};
  EACH (stride, hint->strides) {
    Polynomial size = polynomial_of(algebra, *stride),
               extent = divide_exactly(algebra, &outer, size);
    long fixed;
    if (outer.count || (is_constant_polynomial(extent, &fixed) && fixed <= WIDEST_HALO))
      return (Exprs){0};
    APPEND(algebra->arena, extents, polynomial_expr(algebra, extent, false));
    outer = size;
  }
  return extents;
}

static void split_axis(Arena *arena, Kernel *kernel, Exprs extents) {
  Axis flat = kernel->axes.items[0];
  Expr *index = NULL;
  kernel->axes.count = 0;
  for (int dimension = 0; dimension < extents.count; dimension++) {
    Symbol *counter = new_local(arena, dimension_name(dimension, extents.count),
                                flat.range.counter->type, flat.at);
    Expr *extent = extents.items[dimension],
         *last = new_binary(arena, OP_SUBTRACT, copy_expr(arena, extent), new_integer(arena, 1));
    APPEND(
        arena, kernel->axes,
        (Axis){.range =
                   new_loop(arena, counter, new_integer(arena, 0), last, kernel->body)->loop.range,
               flat.at});
    index = index ? new_binary(arena, OP_ADD, new_binary(arena, OP_MULTIPLY, index, extent),
                               new_variable(arena, counter))
                  : new_variable(arena, counter);
  }
  kernel->body = new_sequence(arena, new_declare(arena, flat.range.counter, index), kernel->body);
}

void unflatten_loop(Arena *arena, Kernel *kernel, ShapeHints hints) {
  const Range *range = kernel->axes.count == 1 ? &kernel->axes.items[0].range : NULL;
  if (!hints.count || !range || !equals_constant(range->first, 0) ||
      !equals_constant(range->step, 1))
    return;
  Nest *nest = analyse_kernel(arena, kernel, (ShapeHints){0});
  EACH (hint, hints) {
    Exprs extents =
        is_about(hint, nest) && is_elementwise(nest) ? extents_of(nest, hint) : (Exprs){0};
    if (extents.count > 1 && extents.count <= MAX_AXES) {
      split_axis(arena, kernel, extents);
      return;
    }
  }
}
