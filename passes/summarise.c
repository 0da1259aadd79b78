/* Gives each kernel its operands, its local body and its needs. */
#include "ir/build.h"
#include "ir/printer.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/effects.h"
#include "passes/flat_loops.h"
#include "passes/kernel_nest.h"
#include "passes/needs.h"
#include "passes/operands.h"
#include "passes/rewrite.h"
#include "passes/steps.h"
#include "passes/wrapping.h"

#include <string.h>

typedef struct {
  Unit *unit;
  Region *region;
  ShapeHints shapes; /* in the variables of the kernels that showed them */
} Summariser;

static bool is_known_shape(ShapeHints shapes, const ShapeHint *shape, Arena *arena) {
  EACH (known, shapes) {
    bool is_same =
        strcmp(known->pointer, shape->pointer) == 0 && known->strides.count == shape->strides.count;
    for (int index = 0; is_same && index < shape->strides.count; index++)
      is_same = strcmp(describe_expr(arena, known->strides.items[index]),
                       describe_expr(arena, shape->strides.items[index])) == 0;
    if (is_same)
      return true;
  }
  return false;
}

static void note_shapes(Summariser *summariser, const Kernel *kernel) {
  Arena *arena = summariser->unit->arena;
  Nest *nest = analyse_kernel(arena, kernel, (ShapeHints){0});
  EACH (access, nest->accesses) {
    if (!contains_symbol(nest->guessed, access->pointer) || !access->subscripts.count)
      continue;
    ShapeHint shape = {.pointer = access->pointer->name};
    EACH (subscript, access->subscripts) {
      Polynomial bytes = subscript->stride,
                 element = access->subscripts.items[access->subscripts.count - 1].stride;
      APPEND(
          arena, shape.strides,
          polynomial_expr(&nest->algebra, divide_exactly(&nest->algebra, &bytes, element), false));
    }
    if (!is_known_shape(summariser->shapes, &shape, arena))
      APPEND(arena, summariser->shapes, shape);
  }
}

static Symbol *integer_parameter_named(const Kernel *kernel, const char *name) {
  EACH (parameter, kernel->parameters)
    if (is_integer((*parameter)->type) && strcmp((*parameter)->name, name) == 0)
      return *parameter;
  return NULL;
}

/* Matching by name is a guess, which is safe because a hint changes only the layout. */
static ShapeHints hints_for(const Summariser *summariser, const Kernel *kernel) {
  Arena *arena = summariser->unit->arena;
  ShapeHints hints = {0};
  EACH (shape, summariser->shapes) {
    ShapeHint hint = {.pointer = shape->pointer};
    bool is_expressible = true;
    EACH (stride, shape->strides) {
      Expr *own = copy_expr(arena, *stride);
      Symbols used = {0};
      collect_expr_symbols(arena, own, &used);
      EACH (symbol, used) {
        Symbol *parameter = integer_parameter_named(kernel, (*symbol)->name);
        is_expressible &= parameter != NULL;
        if (parameter)
          substitute_in_expr(arena, &own, *symbol, new_variable(arena, parameter));
      }
      APPEND(arena, hint.strides, own);
    }
    if (is_expressible)
      APPEND(arena, hints, hint);
  }
  return hints;
}

/* A launch evaluates its summary even where the program would never reach a division by 0. */
static void guard_summary(Arena *arena, Kernel *kernel, Nest *nest) {
  guard_divisions(arena, &kernel->assumption);
  EACH (axis, kernel->axes) {
    guard_divisions(arena, &axis->range.least);
    guard_divisions(arena, &axis->range.greatest);
  }
  EACH (loop, nest->loops) {
    guard_divisions(arena, &(*loop)->stmt->loop.range.least);
    guard_divisions(arena, &(*loop)->stmt->loop.range.greatest);
  }
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions) {
      Expr **values[] = {&dimension->stride, &dimension->lower, &dimension->upper,
                         &dimension->shift,  &dimension->below, &dimension->above,
                         &dimension->period};
      for (int index = 0; index < COUNT_OF(values); index++)
        guard_divisions(arena, values[index]);
    }
}

/* A search with a huge limit counts on leaving early, so the limit says nothing of its trips. */
static bool is_open_ended(Nest *nest, const Loop *loop, Interval bounds) {
  enum { MOST_MASKED_TRIPS = 1 << 16 };
  long span;
  return (jumps_of(nest->algebra.arena, loop->stmt->loop.body) & ~JUMPS_CONTINUE) &&
         differ_by_constant(&nest->algebra, bounds.high, bounds.low, &span) &&
         span > MOST_MASKED_TRIPS;
}

static void bound_loops(Nest *nest, Kernel *kernel) {
  EACH (loop, nest->loops) {
    Range *range = (*loop)->depth < kernel->axes.count ? &kernel->axes.items[(*loop)->depth].range
                                                       : &(*loop)->stmt->loop.range;
    Interval bounds;
    if (counter_hull(nest, *loop, &bounds) && !is_variant_expr(nest, range->step) &&
        !is_open_ended(nest, *loop, bounds)) {
      range->least = polynomial_expr(&nest->algebra, bounds.low, true);
      range->greatest = polynomial_expr(&nest->algebra, bounds.high, true);
    }
  }
}

static void add_pinned_axes(Nest *nest, Kernel *kernel, Pins pins) {
  Arena *arena = nest->algebra.arena;
  __typeof__(kernel->axes) loops = kernel->axes;
  kernel->axes.count = 0;
  EACH (pin, pins) {
    Expr *value = polynomial_expr(&nest->algebra, pin->value, true);
    const char *name = dimension_name(pin->dimension, pin->rank);
    Range range = {new_local(arena, name, common_type(value->type, value->type), kernel->at),
                   value,
                   copy_expr(arena, value),
                   new_integer(arena, 1),
                   .declares = true,
                   .least = copy_expr(arena, value),
                   .greatest = copy_expr(arena, value)};
    APPEND(arena, kernel->axes, (Axis){range, kernel->at, .is_pinned = true});
  }
  EACH (axis, loops)
    APPEND(arena, kernel->axes, *axis);
}

static Expr *runtime_call(Unit *unit, const char *name, const Type *result, Symbol *argument) {
  Function *function = NULL;
  EACH (known, unit->functions)
    function = strcmp((*known)->name, name) == 0 ? *known : function;
  if (!function) {
    function = NEW(unit->arena, Function, .name = name, argument->at, result);
    APPEND(unit->arena, function->parameters,
           new_local(unit->arena, "table", pointer_type(unit->arena, basic_type(TYPE_VOID)),
                     argument->at));
    APPEND(unit->arena, unit->functions, function);
  }
  Exprs arguments = {0};
  APPEND(unit->arena, arguments, new_variable(unit->arena, argument));
  return new_call(unit->arena, function, arguments);
}

static void locate_rows(Unit *unit, const RowTable *table, Kernel *kernel, Stmts *before) {
  Arena *arena = unit->arena;
  Expr *bytes = runtime_call(unit, "acc2mncl_row_pitch", basic_type(TYPE_LONG), table->table);
  APPEND(arena, *before,
         new_declare(
             arena, table->pitch,
             new_binary(arena, OP_DIVIDE, bytes, new_size_of(arena, table->rows->type->pointee))));
  APPEND(arena, *before,
         new_declare(arena, table->rows,
                     runtime_call(unit, "acc2mncl_first_row",
                                  pointer_type(arena, basic_type(TYPE_VOID)), table->table)));
  APPEND(arena, kernel->parameters, table->pitch);
  APPEND(arena, kernel->parameters, table->rows);
  kernel->assumption = new_conjunction(
      arena, kernel->assumption,
      new_binary(arena, OP_GREATER, new_variable(arena, table->pitch), new_integer(arena, 0)));
}

static void remark_on_kernel(Unit *unit, const Kernel *kernel) {
  Strings counters = {0};
  EACH (axis, kernel->axes)
    if (!axis->is_pinned)
      APPEND(unit->arena, counters, axis->range.counter->name);
  if (counters.count)
    add_remark(unit, kernel->at, "%s: parallel over %s%s", kernel->name,
               join(unit->arena, counters, ", "),
               kernel->is_speculative ? ", if its arrays are found not to overlap at launch" : "");
  else
    add_remark(unit, kernel->at, "%s: runs once, on one PE", kernel->name);
  EACH (result, kernel->results)
    if (result->op != OP_PICK)
      add_remark(unit, kernel->at, "%s: reduction(%s:%s)", kernel->name,
                 operator_spelling(result->op), result->symbol->name);
}

static void summarise(const Summariser *summariser, Kernel *kernel, Stmts *control) {
  Arena *arena = summariser->unit->arena;
  ShapeHints hints = hints_for(summariser, kernel);
  unflatten_loop(arena, kernel, hints);
  move_wraps_to_zero(arena, kernel, control);
  Nest *nest = analyse_kernel(arena, kernel, hints);
  bound_loops(nest, kernel);
  Stmt *body = body_of_nest(nest, kernel);
  if (!nest->unknown_access) {
    Pins pins = pins_of(nest, kernel);
    add_pinned_axes(nest, kernel, pins);
    make_operands(nest, kernel, pins);
    EACH (table, nest->row_tables)
      locate_rows(summariser->unit, table, kernel, control);
  }
  guard_summary(arena, kernel, nest);
  drop_unread_variables(arena, &body);
  kernel->local_body = body;
  kernel->needs = needs_of(arena, kernel) | (nest->unknown_access ? NEEDS_POINTERS : 0);
  if (kernel->needs & (NEEDS_POINTERS | NEEDS_HOST_CALL))
    kernel->local_body = NULL;
  remark_on_kernel(summariser->unit, kernel);
  APPEND(arena, summariser->region->kernels, kernel);
}

static void summarise_launch(Stmt **slot, void *context) {
  const Summariser *summariser = context;
  Arena *arena = summariser->unit->arena;
  if ((*slot)->kind != STMT_LAUNCH)
    return;
  Kernel *whole = (*slot)->kernel;
  Stmts bodies = bodies_by_boundary(arena, whole, hints_for(summariser, whole)), control = {0};
  for (int index = 0; index < bodies.count; index++) {
    Stmt *launch = bodies.count == 1
                       ? *slot
                       : new_launch(arena, kernel_like(arena, whole,
                                                       format(arena, "%s_%d", whole->name, index),
                                                       bodies.items[index]));
    summarise(summariser, launch->kernel, &control);
    APPEND(arena, control, launch);
  }
  *slot = control.count == 1 ? control.items[0] : new_block(arena, whole->at, control);
}

void summarise_kernels(Unit *unit) {
  Summariser summariser = {.unit = unit};
  Kernels kernels = unit_kernels(unit);
  EACH (kernel, kernels)
    note_shapes(&summariser, *kernel);
  Regions regions = unit_regions(unit);
  EACH (region, regions) {
    summariser.region = *region;
    (*region)->kernels.count = 0;
    walk_stmt(&(*region)->body, &(Visitor){.after_stmt = summarise_launch, .context = &summariser});
  }
}
