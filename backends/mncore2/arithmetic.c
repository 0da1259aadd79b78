/* C's operators and conversions on doubles. Floats are rounded after each operation. Integers of up
   to 32 bits are always exact; wider ones are checked as they are computed. */
#include "backends/mncore2/lowering.h"

#include "ir/walk.h"

#include "runtime/layout/mncore2.h"

#include <math.h>

static int bits_of(const Type *type) {
  return 8 * (int)type_size(type);
}

static Expr *literal(const Lowering *lowering, double value) {
  return real_literal(lowering->arena, value);
}

static Value compared(Lowering *lowering, Operator op, Expr *left, Expr *right) {
  Arena *arena = lowering->arena;
  return (Value){basic_type(TYPE_INT),
                 .pe = new_conditional(arena, new_binary(arena, op, left, right),
                                       literal(lowering, 1), literal(lowering, 0)),
                 .is_mask = true};
}

Value bounded(Lowering *lowering, Value value, double limit) {
  value = named(lowering, value, "checked");
  raise_flag(lowering, FLAG_INEXACT,
             compared(lowering, OP_GREATER_EQUAL,
                      HELPER(lowering, "magnitude", on_pe(lowering, value)),
                      literal(lowering, limit)));
  return value;
}

static Value not_negative(Lowering *lowering, Value value) {
  value = named(lowering, value, "checked");
  raise_flag(lowering, FLAG_INEXACT, compared(lowering, OP_LESS, value.pe, literal(lowering, 0)));
  return value;
}

static Value wrapped(Lowering *lowering, Expr *exact, const Type *type) {
  if (type->kind >= TYPE_LONG) {
    Value value = bounded(lowering, pe_value(type, exact), MNCORE2_EXACT_LIMIT);
    return is_unsigned(type) ? not_negative(lowering, value) : value;
  }
  return pe_value(type, HELPER(lowering, is_unsigned(type) ? "wrap_unsigned" : "wrap_signed", exact,
                               literal(lowering, ldexp(1, bits_of(type)))));
}

/* An operation's outcome. An int cannot overflow in a defined program. */
static Value fitted(Lowering *lowering, Expr *exact, const Type *type) {
  if (type->kind == TYPE_DOUBLE || type->kind == TYPE_INT)
    return pe_value(type, exact);
  return type->kind == TYPE_FLOAT ? pe_value(type, HELPER(lowering, "to_float", exact))
                                  : wrapped(lowering, exact, type);
}

static Value between_integers(Lowering *lowering, Value value, const Type *type) {
  bool has_room = bits_of(type) > bits_of(value.type) || type->kind >= TYPE_LONG;
  if (!has_room || (is_unsigned(type) && !is_unsigned(value.type)))
    return wrapped(lowering, value.pe, type);
  return pe_value(type, value.pe);
}

Value convert_value(Lowering *lowering, Value value, const Type *type) {
  Arena *arena = lowering->arena;
  if (!is_arithmetic(type) || type->kind > TYPE_DOUBLE || value.type->kind == TYPE_VOID)
    give_up(lowering, "the PEs have only integers, float and double");
  if (type->kind == value.type->kind)
    return value;
  if (type->kind == TYPE_BOOL)
    value = mask_of(lowering, value);
  if (value.host) {
    Value cast = host_value(lowering, new_cast(arena, type, value.host));
    cast.is_mask = value.is_mask;
    return cast;
  }
  if (!value.pe || value.is_mask || (value.type->kind == TYPE_FLOAT && type->kind == TYPE_DOUBLE)) {
    value.type = type;
    return value;
  }
  if (is_integer(value.type) && is_integer(type))
    return between_integers(lowering, value, type);
  if (is_integer(type)) {
    Expr *whole = HELPER(lowering, "toward_zero", value.pe);
    return type->kind >= TYPE_LONG ? wrapped(lowering, whole, type) : pe_value(type, whole);
  }
  /* Adding zero takes the sign from an integer 0 such as 0 * -1. */
  Expr *real =
      is_real(value.type) ? value.pe : new_binary(arena, OP_ADD, value.pe, literal(lowering, 0));
  return value.type->kind < TYPE_INT ? pe_value(type, real) : fitted(lowering, real, type);
}

static Value shifted(Lowering *lowering, Operator op, Value left, Value right) {
  Arena *arena = lowering->arena;
  double count;
  Expr *factor;
  if (is_known(right, &count)) {
    count = fmax(0, fmin(count, bits_of(left.type)));
    factor = literal(lowering, exp2(op == OP_SHIFT_LEFT ? count : -count));
  } else {
    Expr *bits = on_pe(lowering, right);
    factor = HELPER(lowering, "power_of_two",
                    op == OP_SHIFT_LEFT ? bits : new_unary(arena, OP_NEGATE, bits));
  }
  Expr *scaled = new_binary(arena, OP_MULTIPLY, on_pe(lowering, left), factor);
  return op == OP_SHIFT_LEFT ? wrapped(lowering, scaled, left.type)
                             : pe_value(left.type, HELPER(lowering, "floor", scaled));
}

/* The 2^n of a constant 2^n - 1, or 0. */
static double low_bits_range(Value value) {
  long mask;
  return is_constant(value.host, &mask) && mask > 0 && !(mask & (mask + 1UL)) ? (double)mask + 1
                                                                              : 0;
}

static Value bitwise(Lowering *lowering, Operator op, Value left, Value right) {
  Arena *arena = lowering->arena;
  if (op == OP_BIT_AND && low_bits_range(left))
    return bitwise(lowering, op, right, left);
  if (op == OP_BIT_AND && low_bits_range(right) && low_bits_range(right) <= MNCORE2_EXACT_LIMIT)
    return pe_value(left.type, HELPER(lowering, "wrap_unsigned", on_pe(lowering, left),
                                      literal(lowering, low_bits_range(right))));
  Expr *first = on_pe(lowering, named(lowering, left, "bits"));
  Expr *second = on_pe(lowering, named(lowering, right, "bits"));
  bool is_mask = left.is_mask && right.is_mask;
  Expr *outcome =
      is_mask ? new_binary(arena, OP_MULTIPLY, first, second)
              : HELPER(lowering, left.type->kind >= TYPE_LONG ? "common_bits_52" : "common_bits_32",
                       first, second);
  if (op == OP_BIT_XOR)
    outcome = new_binary(arena, OP_MULTIPLY, literal(lowering, 2), outcome);
  if (op != OP_BIT_AND)
    outcome = new_binary(arena, OP_SUBTRACT, new_binary(arena, OP_ADD, first, second), outcome);
  return (Value){left.type, .pe = outcome, .is_mask = is_mask};
}

static Value on_host(Lowering *lowering, Operator op, Value left, Value right) {
  Arena *arena = lowering->arena;
  Expr *outcome = new_binary(arena, op, left.host, right.host);
  /* The host also works out the values of branches that no iteration takes. */
  long divisor;
  if ((op == OP_DIVIDE || op == OP_REMAINDER) && is_integer(left.type) &&
      !(is_constant(right.host, &divisor) && divisor)) {
    Expr *zero = new_cast(arena, left.type, new_integer(arena, 0));
    outcome = is_exactly(right, 0)
                  ? zero
                  : new_conditional(arena, new_binary(arena, OP_NOT_EQUAL, right.host, zero),
                                    outcome, zero);
  }
  Value value = host_value(lowering, outcome);
  value.is_mask = op >= OP_EQUAL && op <= OP_GREATER_EQUAL;
  return value;
}

static const char *helper_for(Operator op, const Type *type) {
  switch (op) {
  case OP_MIN:
    return "lesser";
  case OP_MAX:
    return "greater";
  case OP_REMAINDER:
    return "remainder_of";
  case OP_DIVIDE:
    return is_integer(type) ? "quotient_of" : NULL;
  default:
    return op == OP_MULTIPLY && type->kind == TYPE_UNSIGNED ? "wrapped_product" : NULL;
  }
}

Value binary_operation(Lowering *lowering, Operator op, Value left, Value right) {
  bool shifts = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
  const Type *type = common_type(left.type, shifts ? left.type : right.type);
  left = convert_value(lowering, left, type);
  right = convert_value(lowering, right, shifts ? right.type : type);
  if (left.host && right.host)
    return on_host(lowering, op, left, right);
  if (is_integer(type) && op <= OP_SUBTRACT && is_exactly(right, 0))
    return left;
  if (is_integer(type) && op == OP_ADD && is_exactly(left, 0))
    return right;
  if (shifts)
    return shifted(lowering, op, left, right);
  if (op >= OP_BIT_AND && op <= OP_BIT_XOR)
    return bitwise(lowering, op, left, right);
  Expr *first = on_pe(lowering, left), *second = on_pe(lowering, right);
  if (op >= OP_EQUAL && op <= OP_GREATER_EQUAL)
    return compared(lowering, op, first, second);
  if (helper_for(op, type))
    return pe_value(type, HELPER(lowering, helper_for(op, type), first, second));
  return fitted(lowering, new_binary(lowering->arena, op, first, second), type);
}

Value unary_operation(Lowering *lowering, Operator op, Value operand) {
  Arena *arena = lowering->arena;
  if (op == OP_NOT)
    return opposite(lowering, mask_of(lowering, operand));
  const Type *type = common_type(operand.type, operand.type);
  operand = convert_value(lowering, operand, type);
  if (operand.host)
    return host_value(lowering, new_unary(arena, op, operand.host));
  Expr *negated = new_unary(arena, OP_NEGATE, on_pe(lowering, operand));
  if (op == OP_COMPLEMENT)
    negated = new_binary(arena, OP_SUBTRACT, negated, literal(lowering, 1));
  return is_real(type) ? pe_value(type, negated) : fitted(lowering, negated, type);
}
