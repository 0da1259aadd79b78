/* Finds the interior of a kernel's box: the part in which no subscript wraps, and in which every
   test of a counter against an end of its loop has a known outcome. The fast function runs only the
   interior, with those tests folded away, and leaves the edges to the plain one. */
#include "backends/cpu/fast_box.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/polynomial.h"

#include <stdlib.h>

enum { WIDEST_EDGE = 16 };

static void narrow(Arena *arena, Expr **limit, Operator op, Expr *value) {
  long gap;
  Algebra algebra = {.arena = arena};
  if (*limit && differ_by_constant(&algebra, polynomial_of(&algebra, value),
                                   polynomial_of(&algebra, *limit), &gap))
    *limit = (gap > 0) == (op == OP_MAX) ? value : *limit;
  else
    *limit = *limit ? new_binary(arena, op, *limit, value) : value;
}

static bool is_counter(const Expr *expr, const Symbol *counter) {
  while (expr->kind == EXPR_CAST && type_size(expr->type) >= type_size(counter->type))
    expr = expr->unary.operand;
  return expr->kind == EXPR_VARIABLE && expr->variable == counter;
}

/* Returns the sign that `left - right` has throughout the interior, which it narrows to make that
   so; or 0 if this is no test against an end of the axis. */
static int sign_along(FastPlan *plan, int axis, const Expr *left, const Expr *right) {
  Arena *arena = plan->unit->arena;
  const Range *range = &plan->kernel->axes.items[axis].range;
  if (expr_mentions(right, range->counter))
    return expr_mentions(left, range->counter) ? 0 : -sign_along(plan, axis, right, left);
  bool may_wrap = is_unsigned(common_type(left->type, right->type));
  if (!expr_mentions(left, range->counter) || (may_wrap && !is_counter(left, range->counter)))
    return 0;
  Algebra algebra = {.arena = arena};
  Polynomial counter = polynomial_of(&algebra, new_variable(arena, range->counter));
  Polynomial turn = difference(
      &algebra, counter,
      difference(&algebra, polynomial_of(&algebra, left), polynomial_of(&algebra, right)));
  long gap, value;
  Interior *interior = &plan->interior[axis];
  if (differ_by_constant(&algebra, turn, polynomial_of(&algebra, range->least), &gap) &&
      labs(gap) <= WIDEST_EDGE &&
      (!may_wrap || (is_constant(right, &value) && value >= 0 && value <= WIDEST_EDGE))) {
    narrow(arena, &interior->least, OP_MAX,
           polynomial_expr(&algebra, plus_constant(&algebra, turn, 1), true));
    return 1;
  }
  if (!differ_by_constant(&algebra, turn, polynomial_of(&algebra, range->greatest), &gap) ||
      labs(gap) > WIDEST_EDGE)
    return 0;
  narrow(arena, &interior->greatest, OP_MIN,
         polynomial_expr(&algebra, plus_constant(&algebra, turn, -1), true));
  if (may_wrap)
    narrow(arena, &interior->least, OP_MAX, new_integer(arena, 0));
  return -1;
}

static int known_sign(FastPlan *plan, const Expr *left, const Expr *right) {
  int sign = 0;
  if (is_integer(left->type) && is_integer(right->type) && is_pure(left) && is_pure(right))
    for (int axis = 0; !sign && axis < plan->kernel->axes.count; axis++)
      sign = sign_along(plan, axis, left, right);
  return sign;
}

static Expr *folded_binary(FastPlan *plan, Expr *expr) {
  Arena *arena = plan->unit->arena;
  Operator op = expr->binary.op;
  Expr *left = expr->binary.left, *right = expr->binary.right;
  bool compares = op >= OP_EQUAL && op <= OP_GREATER_EQUAL;
  int sign = compares || op == OP_MIN || op == OP_MAX ? known_sign(plan, left, right) : 0;
  if (!sign)
    return expr;
  if (compares)
    return new_binary(arena, op, new_integer(arena, sign), new_integer(arena, 0));
  return new_cast(arena, expr->type, (sign > 0) == (op == OP_MAX) ? left : right);
}

static void fold(Expr **slot, void *context) {
  FastPlan *plan = context;
  Expr *expr = *slot;
  long holds;
  if (expr->kind == EXPR_BINARY)
    *slot = folded_binary(plan, expr);
  else if (expr->kind == EXPR_CONDITIONAL && is_arithmetic(expr->type) &&
           is_constant(expr->conditional.condition, &holds))
    *slot = new_cast(plan->unit->arena, expr->type,
                     holds ? expr->conditional.then : expr->conditional.otherwise);
}

static void avoid_wrapping(FastPlan *plan, const Dimension *dimension) {
  Arena *arena = plan->unit->arena;
  Interior *interior = &plan->interior[dimension->axis];
  Expr *last = new_binary(
      arena, OP_SUBTRACT, copy_expr(arena, dimension->period),
      new_binary(arena, OP_ADD, copy_expr(arena, dimension->above), new_integer(arena, 1)));
  narrow(arena, &interior->least, OP_MAX, copy_expr(arena, dimension->below));
  narrow(arena, &interior->greatest, OP_MIN, last);
}

bool find_interior(FastPlan *plan) {
  walk_stmt(&plan->body, &(Visitor){.after_expr = fold, .context = plan});
  EACH (operand, plan->kernel->operands)
    EACH (dimension, operand->dimensions)
      if (dimension->period)
        avoid_wrapping(plan, dimension);
  for (int axis = 0; axis < plan->kernel->axes.count; axis++)
    if (plan->interior[axis].least || plan->interior[axis].greatest)
      return true;
  return false;
}

static void print_edge(const BoxFunction *function, const char *inner, int axis, bool is_high,
                       const Expr *limit) {
  Printer *printer = function->printer;
  if (!limit)
    return;
  print_line(printer, "if (!acc2mncl_run_edge(%s, %s, &%s, %s, %d, %d, %s)) {",
             plain_function_name(printer_arena(printer), function->kernel), function->arguments,
             inner, function->partials, axis, is_high, operand_text(printer, limit, OP_NONE));
  print_line(printer, "return;");
  print_line(printer, "}");
}

void print_edges(BoxFunction *function, const FastPlan *plan) {
  Printer *printer = function->printer;
  if (!plan->has_edges)
    return;
  add_remark(plan->unit, plan->kernel->at, "%s: edges split from the interior", plan->kernel->name);
  const char *inner = fresh_name(printer, "interior");
  print_line(printer, "acc2mncl_box %s = *%s;", inner, function->box);
  for (int axis = 0; axis < plan->kernel->axes.count; axis++) {
    print_edge(function, inner, axis, false, plan->interior[axis].least);
    print_edge(function, inner, axis, true, plan->interior[axis].greatest);
  }
  function->box = format(printer_arena(printer), "(&%s)", inner);
}
