#include "passes/boundaries.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/kernel_nest.h"
#include "passes/rewrite.h"

#include <stdlib.h>

enum { MOST_SPATIAL_AXES = 3 };

/* 0 if it is not a constant. */
static long extent_of(Nest *nest, const Access *access, int dimension) {
  const Subscript *subscript = &access->subscripts.items[dimension];
  long extent = 0;
  if (is_constant(subscript->extent, &extent) || !dimension)
    return extent;
  Polynomial outer = subscript[-1].stride;
  return is_constant_polynomial(divide_exactly(&nest->algebra, &outer, subscript->stride), &extent)
             ? extent
             : 0;
}

static bool all_stores_share(Nest *nest, const Pin *pin) {
  EACH (access, nest->accesses)
    if (access->writes &&
        (access->is_atomic || access->subscripts.count != pin->rank ||
         !same_polynomial(access->subscripts.items[pin->dimension].value, pin->value)))
      return false;
  return true;
}

static const Access *first_store(const Nest *nest) {
  EACH (access, nest->accesses)
    if (access->writes)
      return access;
  return NULL;
}

Pins pins_of(Nest *nest, const Kernel *kernel) {
  Pins pins = {0};
  const Access *store = first_store(nest);
  bool is_a_serial_loop =
      !kernel->axes.count && (nest->loops.count || contains_stmt(kernel->body, STMT_FOR) ||
                              contains_stmt(kernel->body, STMT_DO));
  for (int dimension = 0; store && !is_a_serial_loop && dimension < store->subscripts.count;
       dimension++) {
    Pin pin = {dimension, store->subscripts.count, store->subscripts.items[dimension].value};
    long extent = extent_of(nest, store, dimension);
    bool is_component = extent && extent <= WIDEST_HALO && store->subscripts.count > 1;
    if (!is_component && kernel->axes.count + pins.count < MOST_SPATIAL_AXES &&
        is_invariant(nest, pin.value) && all_stores_share(nest, &pin))
      APPEND(nest->algebra.arena, pins, pin);
  }
  return pins;
}

typedef struct {
  Nest *nest;
  Pins pins;
} Part;

/* Bit n is set if the subscript moves with axis n. */
static unsigned axes_in(const Nest *nest, const Subscript *subscript, int axis_count) {
  unsigned axes = 0;
  for (int axis = 0; axis < axis_count; axis++)
    axes |= (unsigned)has_atom(subscript->value, nest->loops.items[axis]->counter) << axis;
  return axes;
}

/* No layout holds both `a[i][j]` and `a[j][i]` where they are computed. */
static bool store_crosswise(const Part *first, const Part *second, int axis_count) {
  const Access *left = first_store(first->nest), *right = first_store(second->nest);
  if (!left || !right || left->pointer != right->pointer ||
      left->subscripts.count != right->subscripts.count)
    return false;
  for (int index = 0; index < left->subscripts.count; index++)
    if (axes_in(first->nest, &left->subscripts.items[index], axis_count) !=
        axes_in(second->nest, &right->subscripts.items[index], axis_count))
      return true;
  return false;
}

/* Near rows of an array of unknown extent are more likely components, which stay together. */
static bool belong_together(const Part *first, const Part *second) {
  if (first->pins.count != second->pins.count)
    return !first_store(first->nest) || !first_store(second->nest);
  for (int index = 0; index < first->pins.count; index++) {
    const Pin *left = &first->pins.items[index], *right = &second->pins.items[index];
    Algebra *algebra = &first->nest->algebra;
    Polynomial other =
        polynomial_of(algebra, polynomial_expr(&second->nest->algebra, right->value, false));
    long gap;
    if (left->dimension != right->dimension ||
        !differ_by_constant(algebra, left->value, other, &gap) || labs(gap) > WIDEST_HALO ||
        (gap && extent_of(first->nest, first_store(first->nest), left->dimension)))
      return false;
  }
  return true;
}

static bool can_split(Arena *arena, const Kernel *kernel) {
  if (kernel->is_speculative || kernel->results.count || kernel->axes.count >= MOST_SPATIAL_AXES ||
      kernel->body->block.count < 2 || contains_stmt(kernel->body, STMT_LABEL) ||
      jumps_of(arena, kernel->body))
    return false;
  Symbols assigned = assigned_symbols(arena, kernel->body);
  EACH (entry, kernel->body->block)
    if ((*entry)->kind == STMT_DECLARE && (!is_pure((*entry)->declare.initial) ||
                                           contains_symbol(assigned, (*entry)->declare.symbol)))
      return false;
  return true;
}

static Stmt *body_of(Arena *arena, Stmts declarations, Stmts statements) {
  Position at = statements.items[0]->at;
  Stmt *body = copy_stmt(arena, new_sequence(arena, new_block(arena, at, declarations),
                                             new_block(arena, at, statements)));
  tidy(arena, &body);
  return body;
}

Stmts bodies_by_boundary(Arena *arena, const Kernel *kernel, ShapeHints hints) {
  Stmts bodies = {0}, declarations = {0}, run = {0};
  Part leader = {0};
  if (can_split(arena, kernel))
    EACH (entry, kernel->body->block) {
      if ((*entry)->kind == STMT_DECLARE) {
        APPEND(arena, declarations, *entry);
        continue;
      }
      Kernel trial = *kernel;
      trial.body = body_of(arena, declarations, (Stmts){entry, 1});
      Nest *nest = analyse_kernel(arena, &trial, hints);
      Part part = {nest, pins_of(nest, &trial)};
      if (run.count && (!belong_together(&leader, &part) ||
                        store_crosswise(&leader, &part, kernel->axes.count))) {
        APPEND(arena, bodies, body_of(arena, declarations, run));
        run = (Stmts){0};
      }
      if (!run.count)
        leader = part;
      APPEND(arena, run, *entry);
    }
  APPEND(arena, bodies, bodies.count ? body_of(arena, declarations, run) : kernel->body);
  return bodies;
}
