/* Constants, masks and choices, and the passing of the host's values to the PEs. */
#include "backends/mncore2/lowering.h"

#include "ir/walk.h"
#include "runtime/layout/mncore2.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool count_node(Expr **slot, void *count) {
  (void)slot;
  ++*(int *)count;
  return true;
}

int count_nodes(Expr *expr) {
  int count = 0;
  walk_expr(&expr, &(Visitor){count_node, .context = &count});
  return count;
}

Value host_value(Lowering *lowering, Expr *expr) {
  /* Substitution could make the text grow exponentially. */
  enum { MOST_NODES = 16 };
  long integer;
  if (is_constant(expr, &integer))
    expr = NEW(lowering->arena, Expr, EXPR_INTEGER, expr->type, .integer = integer);
  if (count_nodes(expr) > MOST_NODES)
    return host_result(lowering, (Step){STEP_VALUE, .value = expr}, "value", expr->type);
  return (Value){expr->type, .host = expr};
}

Value integer_value(Lowering *lowering, long value) {
  Value outcome = host_value(lowering, new_integer(lowering->arena, value));
  outcome.is_mask = value == 0 || value == 1;
  return outcome;
}

Value pe_value(const Type *type, Expr *expr) {
  return (Value){type, .pe = expr};
}

Expr *real_literal(Arena *arena, double value) {
  char *text = format(arena, "%.1f", value);
  bool is_whole = fabs(value) < 1e15 && value == floor(value);
  for (int digits = 1; !is_whole && (digits == 1 || strtod(text, NULL) != value); digits++)
    text = format(arena, "%.*g", digits, value);
  if (!strpbrk(text, ".e"))
    text = format(arena, "%s.0", text);
  return NEW(arena, Expr, EXPR_FLOAT, basic_type(TYPE_DOUBLE), .spelling = text);
}

static bool real_constant(const Expr *expr, double *value);

static bool real_operation(const Expr *expr, double *value) {
  double left, right;
  Operator op = expr->binary.op;
  if (op > OP_DIVIDE || !real_constant(expr->binary.left, &left) ||
      !real_constant(expr->binary.right, &right))
    return false;
  *value = op == OP_ADD        ? left + right
           : op == OP_SUBTRACT ? left - right
           : op == OP_MULTIPLY ? left * right
                               : left / right;
  return true;
}

/* Only finite values count. Conversions are explicit in what lowering builds. */
static bool real_constant(const Expr *expr, double *value) {
  long integer;
  bool is_found = false;
  if (is_constant(expr, &integer)) {
    *value = is_unsigned(expr->type) ? (double)(unsigned long)integer : (double)integer;
    return true;
  }
  if (!is_real(expr->type))
    return false;
  if (expr->kind == EXPR_FLOAT) {
    char *end;
    *value = expr->type->kind == TYPE_FLOAT ? strtof(expr->spelling, &end)
                                            : strtod(expr->spelling, &end);
    is_found = strspn(end, "fF") == strlen(end);
  } else if (expr->kind == EXPR_INTEGER) {
    *value = (double)expr->integer;
    is_found = true;
  } else if (expr->kind == EXPR_CAST || expr->kind == EXPR_UNARY) {
    is_found = real_constant(expr->unary.operand, value);
    *value = is_found && expr->unary.op == OP_NEGATE ? -*value : *value;
  } else if (expr->kind == EXPR_BINARY) {
    is_found = real_operation(expr, value);
  }
  if (is_found && expr->type->kind == TYPE_FLOAT)
    *value = (float)*value;
  return is_found && isfinite(*value);
}

bool is_known(Value value, double *known) {
  *known = 0;
  return value.host && real_constant(value.host, known);
}

bool is_exactly(Value value, double wanted) {
  double known;
  return is_known(value, &known) && known == wanted;
}

bool same_value(Value first, Value second) {
  return first.pe == second.pe && same_expr(first.host, second.host);
}

Expr *on_pe(Lowering *lowering, Value value) {
  Arena *arena = lowering->arena;
  double known;
  if (!value.host)
    return value.pe ? value.pe : real_literal(arena, 0);
  bool is_wide = is_integer(value.type) && value.type->kind >= TYPE_LONG;
  if (!is_known(value, &known)) {
    lowering->schedule->may_be_inexact |= is_wide;
    return NEW(arena, Expr, EXPR_FETCH, basic_type(TYPE_DOUBLE), .unary.operand = value.host);
  }
  if (is_wide && fabs(known) >= MNCORE2_EXACT_LIMIT)
    give_up(lowering, "it needs integers of more than 52 bits");
  return real_literal(arena, known);
}

static bool is_literal(const Expr *expr, const char *spelling) {
  return expr->kind == EXPR_FLOAT && strcmp(expr->spelling, spelling) == 0;
}

Expr *select_on_pe(Lowering *lowering, Value mask, Expr *then, Expr *otherwise) {
  Arena *arena = lowering->arena;
  Expr *number = on_pe(lowering, mask);
  bool is_test = number->kind == EXPR_CONDITIONAL && is_literal(number->conditional.then, "1.0") &&
                 is_literal(number->conditional.otherwise, "0.0");
  return new_conditional(arena,
                         is_test ? number->conditional.condition
                                 : new_binary(arena, OP_NOT_EQUAL, number, real_literal(arena, 0)),
                         then, otherwise);
}

static Value as_mask(Value value) {
  value.type = basic_type(TYPE_INT);
  value.is_mask = true;
  return value;
}

Value mask_of(Lowering *lowering, Value value) {
  if (value.is_mask && value.type->kind == TYPE_INT)
    return value;
  return binary_operation(lowering, OP_NOT_EQUAL, value, integer_value(lowering, 0));
}

static Value joined(Lowering *lowering, Operator op, Value first, Value second) {
  Arena *arena = lowering->arena;
  if (is_exactly(first, op == OP_AND) || is_exactly(second, op == OP_OR))
    return second;
  if (is_exactly(second, op == OP_AND) || is_exactly(first, op == OP_OR))
    return first;
  if (first.host && second.host)
    return as_mask(host_value(lowering, new_binary(arena, op, first.host, second.host)));
  Expr *left = on_pe(lowering, first), *right = on_pe(lowering, second);
  return as_mask(pe_value(NULL, op == OP_AND ? new_binary(arena, OP_MULTIPLY, left, right)
                                             : HELPER(lowering, "greater", left, right)));
}

Value both(Lowering *lowering, Value first, Value second) {
  return joined(lowering, OP_AND, first, second);
}

Value either(Lowering *lowering, Value first, Value second) {
  return joined(lowering, OP_OR, first, second);
}

Value opposite(Lowering *lowering, Value mask) {
  Arena *arena = lowering->arena;
  return as_mask(mask.host ? host_value(lowering, new_unary(arena, OP_NOT, mask.host))
                           : pe_value(NULL, new_binary(arena, OP_SUBTRACT, real_literal(arena, 1),
                                                       on_pe(lowering, mask))));
}

/* The last two have the same type. */
Value choose(Lowering *lowering, Value mask, Value then, Value otherwise) {
  Arena *arena = lowering->arena;
  if (is_exactly(mask, 1) || !(otherwise.host || otherwise.pe) || same_value(then, otherwise))
    return then;
  if (is_exactly(mask, 0))
    return otherwise;
  Value chosen =
      mask.host && then.host && otherwise.host
          ? host_value(lowering,
                       new_cast(arena, then.type,
                                new_conditional(arena, mask.host, then.host, otherwise.host)))
          : pe_value(then.type, select_on_pe(lowering, mask, on_pe(lowering, then),
                                             on_pe(lowering, otherwise)));
  chosen.is_mask = then.is_mask && otherwise.is_mask;
  return chosen;
}
