/* Operators and conversions. Constants may do all that C allows; other values only what the
   reference lists. */
#include "tools/mncl2-check/flatten.h"

#include "ir/build.h"
#include "ir/printer.h"
#include "ir/walk.h"

static const Shape truth_shape = {TYPE_INT, .width = 1, .elements = 1};

static bool is_real_shape(Shape shape) {
  return shape.scalar == TYPE_FLOAT || shape.scalar == TYPE_DOUBLE;
}

static bool is_long_shape(Shape shape) {
  return shape.scalar == TYPE_LONG || shape.scalar == TYPE_UNSIGNED_LONG;
}

Holding holding_of(Shape shape) {
  return is_long_shape(shape)                            ? HOLDS_LONG
         : shape.scalar == TYPE_FLOAT && shape.width > 1 ? HOLDS_HALF
                                                         : HOLDS_REAL;
}

bool is_known(Value value) {
  for (int part = 0; part < value.shape.width; part++)
    if (value.parts[part].kind != SCALAR_CONSTANT)
      return false;
  return true;
}

bool same_scalar(Scalar first, Scalar second) {
  return first.kind == second.kind && first.instruction == second.instruction &&
         first.constant.bits == second.constant.bits;
}

Scalar both(Flattener *flattener, Scalar first, Scalar second) {
  if (first.kind == SCALAR_CONSTANT)
    return first.constant.bits ? second : first;
  if (second.kind == SCALAR_CONSTANT)
    return second.constant.bits ? first : second;
  return OPERATE(&flattener->stream, DO_AND, HOLDS_NOTHING, first, second);
}

Scalar negated(Flattener *flattener, Scalar condition) {
  return OPERATE(&flattener->stream, DO_XOR, HOLDS_NOTHING, condition, integer_scalar(1));
}

static void require_number(Flattener *flattener, const Node *node, Value value) {
  if (value.condition)
    reject(flattener, node, "a comparison cannot be used as a value; choose one with ?: or if");
  if (value.shape.is_pointer)
    reject(flattener, node, "a pointer can only be given to a transfer builtin");
}

static Expr integer_node(Value value) {
  return (Expr){EXPR_INTEGER, basic_type(value.shape.scalar),
                .integer = value.parts[0].constant.integer};
}

static Scalar folded_integer(Flattener *flattener, const Node *node, const Expr *expr) {
  long value;
  if (!is_constant(expr, &value))
    reject(flattener, node, "this operation on constants has no value");
  return integer_scalar(value);
}

static Scalar rounded(Flattener *flattener, Scalar value, Shape shape) {
  return shape.scalar == TYPE_FLOAT
             ? OPERATE(&flattener->stream, DO_ROUND_TO_FLOAT, holding_of(shape), value)
             : value;
}

static Scalar converted_constant(Flattener *flattener, const Node *node, Word word, Shape from,
                                 Shape to) {
  if (is_real_shape(to))
    return rounded(flattener,
                   real_scalar(is_real_shape(from)                 ? word.real
                               : from.scalar == TYPE_UNSIGNED_LONG ? (double)word.bits
                                                                   : (double)word.integer),
                   to);
  if (is_real_shape(from) && !(fabs(word.real) < 0x1p63))
    reject(flattener, node, "this constant does not fit an integer");
  Expr integer = {EXPR_INTEGER, basic_type(to.scalar),
                  .integer = is_real_shape(from) ? (long)word.real : word.integer};
  return folded_integer(flattener, node, &integer);
}

static Scalar converted_part(Flattener *flattener, const Node *node, Scalar part, Shape from,
                             Shape to) {
  if (from.scalar == to.scalar)
    return part;
  if (part.kind == SCALAR_CONSTANT)
    return converted_constant(flattener, node, part.constant, from, to);
  if (is_long_shape(from) && to.scalar == TYPE_DOUBLE)
    return OPERATE(&flattener->stream, DO_LONG_TO_DOUBLE, HOLDS_REAL, part);
  if (to.scalar != TYPE_DOUBLE && !(is_long_shape(from) && is_long_shape(to)))
    reject(flattener, node, "there is no conversion from %s to %s at run time",
           basic_type_spelling(from.scalar), basic_type_spelling(to.scalar));
  return part;
}

Value converted(Flattener *flattener, const Node *node, Value value, Shape shape) {
  if (shape.is_pointer && value.shape.is_pointer) {
    value.shape = shape;
    return value;
  }
  if (shape.scalar == TYPE_VOID)
    return (Value){.shape = shape};
  if (shape.scalar == TYPE_STRUCT || shape.is_pointer || value.shape.scalar == TYPE_VOID)
    reject(flattener, node, "the dialect has no such type");
  if (shape.scalar == TYPE_BOOL && !value.condition)
    value = binary_value(flattener, node, OP_NOT_EQUAL, value, (Value){.shape = value.shape});
  if (shape.scalar == TYPE_BOOL || (value.condition && shape.scalar == TYPE_INT)) {
    value.shape = shape;
    return value;
  }
  require_number(flattener, node, value);
  Value outcome = {.shape = shape};
  for (int part = 0; part < shape.width; part++)
    outcome.parts[part] =
        converted_part(flattener, node, value.parts[part % value.shape.width], value.shape, shape);
  return outcome;
}

Value unary_value(Flattener *flattener, const Node *node, Operator op, Value operand) {
  if (op == OP_NOT) {
    Value truth =
        converted(flattener, node, operand, (Shape){TYPE_BOOL, .width = 1, .elements = 1});
    return (Value){truth_shape, {negated(flattener, truth.parts[0])}, .condition = truth.condition};
  }
  require_number(flattener, node, operand);
  if (op == OP_COMPLEMENT)
    return binary_value(flattener, node, OP_BIT_XOR, operand,
                        (Value){operand.shape, .parts = {integer_scalar(-1)}});
  if (!is_real_shape(operand.shape))
    return binary_value(flattener, node, OP_SUBTRACT, (Value){.shape = operand.shape}, operand);
  for (int part = 0; part < operand.shape.width; part++)
    operand.parts[part] =
        OPERATE(&flattener->stream, DO_NEGATE, holding_of(operand.shape), operand.parts[part]);
  return operand;
}

static bool compares(Operator op) {
  return op >= OP_EQUAL && op <= OP_GREATER_EQUAL;
}

static Value real_binary(Flattener *flattener, const Node *node, Operator op, Value left,
                         Value right) {
  static const Operation operations[] = {
      [OP_ADD] = DO_ADD,           [OP_SUBTRACT] = DO_SUBTRACT,
      [OP_MULTIPLY] = DO_MULTIPLY, [OP_DIVIDE] = DO_DIVIDE,
      [OP_EQUAL] = DO_EQUAL,       [OP_NOT_EQUAL] = DO_NOT_EQUAL,
      [OP_LESS] = DO_LESS,         [OP_LESS_EQUAL] = DO_LESS_EQUAL,
      [OP_GREATER] = DO_LESS,      [OP_GREATER_EQUAL] = DO_LESS_EQUAL};
  Stream *stream = &flattener->stream;
  if (left.shape.width > 1 && (compares(op) || op == OP_DIVIDE))
    reject(flattener, node, "vectors have no '%s'", operator_spelling(op));
  if (compares(op)) {
    bool swaps = op >= OP_GREATER;
    Scalar truth = OPERATE(stream, operations[op], HOLDS_NOTHING, (swaps ? right : left).parts[0],
                           (swaps ? left : right).parts[0]);
    return (Value){
        truth_shape, {truth}, .condition = truth.kind == SCALAR_OUTCOME ? REAL_CONDITION : 0};
  }
  for (int part = 0; part < left.shape.width; part++)
    left.parts[part] = rounded(flattener,
                               OPERATE(stream, operations[op], holding_of(left.shape),
                                       left.parts[part], right.parts[part]),
                               left.shape);
  return left;
}

static Value long_binary(Flattener *flattener, const Node *node, Operator op, Value left,
                         Value right) {
  static const Operation operations[OP_GREATER_EQUAL + 1] = {[OP_ADD] = DO_LONG_ADD,
                                                             [OP_SUBTRACT] = DO_LONG_SUBTRACT,
                                                             [OP_SHIFT_LEFT] = DO_SHIFT_LEFT,
                                                             [OP_SHIFT_RIGHT] = DO_SHIFT_RIGHT,
                                                             [OP_BIT_AND] = DO_AND,
                                                             [OP_BIT_OR] = DO_OR,
                                                             [OP_BIT_XOR] = DO_XOR,
                                                             [OP_EQUAL] = DO_LONG_EQUAL,
                                                             [OP_NOT_EQUAL] = DO_LONG_NOT_EQUAL};
  Operation operation = operations[op];
  if (!operation || !is_long_shape(left.shape))
    reject(flattener, node, "%s has no '%s' at run time", basic_type_spelling(left.shape.scalar),
           operator_spelling(op));
  if (operation == DO_SHIFT_RIGHT && left.shape.scalar == TYPE_UNSIGNED_LONG)
    operation = DO_SHIFT_RIGHT_UNSIGNED;
  Scalar outcome = OPERATE(&flattener->stream, operation, compares(op) ? HOLDS_NOTHING : HOLDS_LONG,
                           left.parts[0], right.parts[0]);
  return compares(op) ? (Value){truth_shape, {outcome}, .condition = LONG_CONDITION}
                      : (Value){left.shape, .parts = {outcome}};
}

Value binary_value(Flattener *flattener, const Node *node, Operator op, Value left, Value right) {
  require_number(flattener, node, left);
  require_number(flattener, node, right);
  if (is_real_shape(left.shape))
    return real_binary(flattener, node, op, left, right);
  if (!is_known(left) || !is_known(right))
    return long_binary(flattener, node, op, left, right);
  Shape shape = compares(op) ? truth_shape : left.shape;
  Expr first = integer_node(left), second = integer_node(right);
  Expr whole = {EXPR_BINARY, basic_type(shape.scalar), .binary = {op, &first, &second}};
  return (Value){shape, .parts = {folded_integer(flattener, node, &whole)}};
}

Value chosen(Flattener *flattener, const Node *node, Scalar condition, Value then,
             Value otherwise) {
  if (condition.kind == SCALAR_CONSTANT)
    return condition.constant.bits ? then : otherwise;
  if (!is_real_shape(then.shape) || then.shape.is_pointer)
    reject(flattener, node, "only floating-point values can be chosen by a run-time condition");
  for (int part = 0; part < then.shape.width; part++)
    then.parts[part] = OPERATE(&flattener->stream, DO_SELECT, holding_of(then.shape), condition,
                               then.parts[part], otherwise.parts[part]);
  return then;
}
