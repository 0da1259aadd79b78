/* Integer constant expressions, with C's wrapping and conversions. */
#include "ir/walk.h"

#include "ir/type.h"

static long converted(const Type *type, long value) {
  if (type->kind == TYPE_BOOL)
    return value != 0;
  int unused_bits = 64 - 8 * (int)type_size(type);
  unsigned long shifted = (unsigned long)value << unused_bits;
  return is_unsigned(type) ? (long)(shifted >> unused_bits) : (long)shifted >> unused_bits;
}

static bool divide(Operator op, const Type *type, long left, long right, long *value) {
  if (right == 0)
    return false;
  if (is_unsigned(type))
    *value = (long)(op == OP_DIVIDE ? (unsigned long)left / right : (unsigned long)left % right);
  else if (right == -1)
    *value = op == OP_DIVIDE ? (long)-(unsigned long)left : 0;
  else
    *value = op == OP_DIVIDE ? left / right : left % right;
  return true;
}

static bool apply(const Expr *expr, long left, long right, long *value) {
  Operator op = expr->binary.op;
  if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) {
    if (right < 0 || right >= 8 * type_size(expr->type))
      return false;
    *value = op == OP_SHIFT_LEFT       ? (long)((unsigned long)left << right)
             : is_unsigned(expr->type) ? (long)((unsigned long)left >> right)
                                       : left >> right;
    return true;
  }
  const Type *type = common_type(expr->binary.left->type, expr->binary.right->type);
  left = converted(type, left);
  right = converted(type, right);
  bool less = is_unsigned(type) ? (unsigned long)left < (unsigned long)right : left < right;
  switch (op) {
  case OP_DIVIDE:
  case OP_REMAINDER:
    return divide(op, type, left, right, value);
  case OP_ADD:
    *value = (long)((unsigned long)left + right);
    return true;
  case OP_SUBTRACT:
    *value = (long)((unsigned long)left - right);
    return true;
  case OP_MULTIPLY:
    *value = (long)((unsigned long)left * right);
    return true;
  case OP_BIT_AND:
    *value = left & right;
    return true;
  case OP_BIT_OR:
    *value = left | right;
    return true;
  case OP_BIT_XOR:
    *value = left ^ right;
    return true;
  case OP_AND:
    *value = left && right;
    return true;
  case OP_OR:
    *value = left || right;
    return true;
  case OP_EQUAL:
  case OP_NOT_EQUAL:
    *value = (left == right) == (op == OP_EQUAL);
    return true;
  case OP_LESS:
  case OP_GREATER_EQUAL:
    *value = less == (op == OP_LESS);
    return true;
  case OP_LESS_EQUAL:
  case OP_GREATER:
    *value = (less || left == right) == (op == OP_LESS_EQUAL);
    return true;
  case OP_MIN:
  case OP_MAX:
    *value = less == (op == OP_MIN) ? left : right;
    return true;
  default:
    return false;
  }
}

static bool evaluate_node(const Expr *expr, Lookup lookup, const void *context, long *value) {
  long left, right;
  switch (expr->kind) {
  case EXPR_INTEGER:
    *value = expr->integer;
    return true;
  case EXPR_VARIABLE:
    return evaluate(expr->variable->constant, NULL, NULL, value) ||
           (lookup && lookup(expr->variable, value, context));
  case EXPR_CAST:
    return evaluate(expr->unary.operand, lookup, context, value);
  case EXPR_UNARY: {
    Operator op = expr->unary.op;
    if (op < OP_NEGATE || op > OP_COMPLEMENT ||
        !evaluate(expr->unary.operand, lookup, context, &left))
      return false;
    *value = op == OP_NEGATE ? (long)-(unsigned long)left : op == OP_NOT ? !left : ~left;
    return true;
  }
  case EXPR_BINARY:
    return evaluate(expr->binary.right, lookup, context, &right) &&
           evaluate(expr->binary.left, lookup, context, &left) && apply(expr, left, right, value);
  case EXPR_CONDITIONAL:
    return evaluate(expr->conditional.condition, lookup, context, &left) &&
           evaluate(left ? expr->conditional.then : expr->conditional.otherwise, lookup, context,
                    value);
  default:
    return false;
  }
}

bool evaluate(const Expr *expr, Lookup lookup, const void *context, long *value) {
  long exact;
  if (!expr || !is_integer(expr->type) || !evaluate_node(expr, lookup, context, &exact))
    return false;
  *value = converted(expr->type, exact);
  return true;
}

bool is_constant(const Expr *expr, long *value) {
  return evaluate(expr, NULL, NULL, value);
}

bool equals_constant(const Expr *expr, long value) {
  long actual;
  return is_constant(expr, &actual) && actual == value;
}
