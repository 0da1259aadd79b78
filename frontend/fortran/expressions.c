/* Literals and operators. C's conversions between numbers are Fortran's, so they need no node. */
#include "frontend/fortran/lower.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_UNROLLED_POWER = 16, EXPONENT_BITS = 6 };

static const Type *literal_type(Lowering *lowering, const Node *node, BaseType base) {
  if (node->base)
    return kind_type(lowering, base, (int)lower_constant(lowering, node->base));
  if (base == BASE_REAL && strpbrk(node->text, "dq"))
    return kind_type(lowering, base, strchr(node->text, 'd') ? lowering->file->double_kind : 16);
  return default_type(lowering, base);
}

static Value *integer_literal(Lowering *lowering, const Node *node, BaseType base) {
  const char *digits = node->text;
  int radix = *digits == 'z' ? 16 : *digits == 'o' ? 8 : *digits == 'b' ? 2 : 10;
  Expr *number = integer(lowering, (long)strtoul(digits + (radix == 10 ? 0 : 2), NULL, radix));
  const Type *type = literal_type(lowering, node, base);
  return scalar(lowering, type,
                type->kind == TYPE_LONG ? new_cast(lowering->arena, type, number) : number);
}

Expr *real_constant(Lowering *lowering, const Type *type, const char *digits) {
  char *spelling = format(lowering->arena, "%s%s%s", digits, strpbrk(digits, ".edp") ? "" : ".0",
                          type->kind == TYPE_FLOAT         ? "f"
                          : type->kind == TYPE_LONG_DOUBLE ? "L"
                                                           : "");
  char *exponent = strchr(spelling, 'd');
  if (exponent)
    *exponent = 'e';
  return NEW(lowering->arena, Expr, EXPR_FLOAT, type, lowering->at, .spelling = spelling);
}

Expr *complex_of(Lowering *lowering, const Type *type, Expr *real, Expr *imaginary) {
  Arena *arena = lowering->arena;
  const Type *part = kind_type(lowering, BASE_REAL, kind_of(type));
  Expr *unit = real_constant(lowering, part, "1.0");
  unit->spelling = format(arena, "%si", unit->spelling);
  unit->type = type;
  return binary(lowering, OP_ADD, new_cast(arena, part, real),
                binary(lowering, OP_MULTIPLY, new_cast(arena, part, imaginary), unit));
}

static Value *complex_literal(Lowering *lowering, const Node *node) {
  Expr *real = lower_scalar(lowering, node->operands.items[0]);
  Expr *imaginary = lower_scalar(lowering, node->operands.items[1]);
  const Type *part = common_type(real->type, imaginary->type);
  const Type *type = is_real(part) ? kind_type(lowering, BASE_COMPLEX, kind_of(part))
                                   : default_type(lowering, BASE_COMPLEX);
  return scalar(lowering, type, complex_of(lowering, type, real, imaginary));
}

Expr *call_function(Lowering *lowering, const char *name, const Type *result, Exprs arguments) {
  Arena *arena = lowering->arena;
  Unit *unit = lowering->file->unit;
  Function *function = NULL;
  EACH (known, unit->functions)
    if (strcmp((*known)->name, name) == 0)
      function = *known;
  if (!function) {
    function = NEW(arena, Function, name, lowering->at, result, .is_exported = true);
    EACH (argument, arguments)
      APPEND(arena, function->parameters,
             new_local(arena, format(arena, "argument%d", function->parameters.count + 1),
                       (*argument)->type, lowering->at));
    APPEND(arena, unit->functions, function);
  }
  if (function->parameters.count != arguments.count)
    REFUSE(lowering, "an earlier call of this procedure has %d arguments, not %d",
           function->parameters.count, arguments.count);
  Exprs converted = {0};
  for (int index = 0; index < arguments.count; index++)
    APPEND(arena, converted,
           new_cast(arena, function->parameters.items[index]->type, arguments.items[index]));
  return new_call(arena, function, converted);
}

Expr *call_math(Lowering *lowering, const char *name, Expr *first, Expr *second) {
  const Type *type = first->type, *result = type;
  int kind = kind_of(type);
  if (strcmp(name, "cabs") == 0)
    result = kind_type(lowering, BASE_REAL, kind);
  Expr *arguments[] = {first, second};
  return call_function(lowering,
                       format(lowering->arena, "%s%s", name,
                              kind == 4   ? "f"
                              : kind == 8 ? ""
                                          : "l"),
                       result, (Exprs){arguments, second ? 2 : 1});
}

static Expr *repeated_product(Lowering *lowering, Expr *base, long exponent) {
  if (exponent < 2)
    return exponent ? base : new_cast(lowering->arena, base->type, integer(lowering, 1));
  base = reusable(lowering, base);
  Expr *half = reusable(lowering, repeated_product(lowering, base, exponent / 2));
  Expr *square = binary(lowering, OP_MULTIPLY, half, half);
  return exponent % 2 ? binary(lowering, OP_MULTIPLY, square, base) : square;
}

/* Squares a fixed number of times, so that PEs stay in step. Outside 0..63 only a base of 1 or -1
   has a result that is neither 0 nor an overflow, and for those the low bits suffice. */
static Expr *integer_power(Lowering *lowering, Expr *base, Expr *exponent) {
  Arena *arena = lowering->arena;
  const Type *wide = basic_type(TYPE_UNSIGNED_LONG);
  Expr *zero = integer(lowering, 0), *one = integer(lowering, 1);
  exponent = reusable(lowering, exponent);
  Expr *is_negative = binary(lowering, OP_LESS, exponent, zero);
  if (equals_constant(base, 2))
    return new_conditional(
        arena, is_negative, zero,
        binary(lowering, OP_SHIFT_LEFT, new_cast(arena, base->type, one), exponent));
  base = reusable(lowering, base);
  Expr *power = temporary(lowering, "power", wide, one);
  Expr *square = temporary(lowering, "square", wide, base);
  Nest nest;
  open_nest(lowering, &nest, &(Value){.rank = 1, .extent = {integer(lowering, EXPONENT_BITS)}});
  Expr *bit = binary(lowering, OP_BIT_AND,
                     binary(lowering, OP_SHIFT_RIGHT, exponent, nest.counters[0]), one);
  emit_assignment(lowering, power,
                  multiply(lowering, power, new_conditional(arena, bit, square, one)));
  emit_assignment(lowering, square, multiply(lowering, square, square));
  close_nest(lowering, &nest);
  Expr *is_exact = binary(
      lowering, OP_OR,
      binary(lowering, OP_EQUAL,
             binary(lowering, OP_SHIFT_RIGHT, exponent, integer(lowering, EXPONENT_BITS)), zero),
      binary(lowering, OP_EQUAL, square, one));
  return new_conditional(arena, is_exact, new_cast(arena, base->type, power), zero);
}

static Value *exponentiate(Lowering *lowering, Values operands, const void *context) {
  (void)context;
  Arena *arena = lowering->arena;
  const Type *type = common_type(operands.items[0]->type, operands.items[1]->type);
  Expr *base = new_cast(arena, type, operands.items[0]->element);
  Expr *exponent = operands.items[1]->element, *result;
  long count;
  if (is_integer(exponent->type) && is_constant(exponent, &count) &&
      labs(count) <= LARGEST_UNROLLED_POWER) {
    result = repeated_product(lowering, base, labs(count));
    result = count < 0 ? binary(lowering, OP_DIVIDE, integer(lowering, 1), result) : result;
  } else if (is_integer(type)) {
    result = integer_power(lowering, base, exponent);
  } else {
    result = call_math(lowering, is_complex(type) ? "cpow" : "pow", base,
                       new_cast(arena, type, exponent));
  }
  return scalar(lowering, type, result);
}

static const struct {
  const char *spelling;
  Operator op;
} operators[] = {
    {"+", OP_ADD},       {"-", OP_SUBTRACT},       {"*", OP_MULTIPLY}, {"/", OP_DIVIDE},
    {".and.", OP_AND},   {".or.", OP_OR},          {"==", OP_EQUAL},   {"/=", OP_NOT_EQUAL},
    {".eqv.", OP_EQUAL}, {".neqv.", OP_NOT_EQUAL}, {"<", OP_LESS},     {"<=", OP_LESS_EQUAL},
    {">", OP_GREATER},   {">=", OP_GREATER_EQUAL}, {".not.", OP_NOT},
};

static Value *operate(Lowering *lowering, Values operands, const void *context) {
  Operator op = *(const Operator *)context;
  const Value *left = operands.items[0], *right = operands.items[operands.count - 1];
  if (operands.count == 1)
    return scalar(lowering, left->type,
                  op == OP_ADD
                      ? left->element
                      : new_unary(lowering->arena, op == OP_NOT ? op : OP_NEGATE, left->element));
  const Type *type = op >= OP_AND                ? default_type(lowering, BASE_LOGICAL)
                     : left->type == right->type ? left->type
                                                 : common_type(left->type, right->type);
  return scalar(lowering, type, binary(lowering, op, left->element, right->element));
}

/* Fortran does not promise to skip a right operand, but programs rely on it. */
static Value *lower_guarded(Lowering *lowering, Operator op, Value *left, const Node *node) {
  Stmts statements = {0}, *outer = begin_output(lowering, &statements);
  Value *right = lower_value(lowering, node);
  lowering->output = outer;
  if (!statements.count || left->rank || right->rank || left->derived) {
    EACH (stmt, statements)
      emit(lowering, *stmt);
    return right;
  }
  Expr *outcome = temporary(lowering, "condition", right->type, integer(lowering, 0));
  begin_output(lowering, &statements);
  emit_assignment(lowering, outcome, right->element);
  Stmt *evaluation = end_output(lowering, outer);
  Expr *is_open = op == OP_AND ? left->element : new_unary(lowering->arena, OP_NOT, left->element);
  emit(lowering, new_if(lowering->arena, is_open, evaluation, NULL));
  return scalar(lowering, right->type, outcome);
}

static Value *lower_operation(Lowering *lowering, const Node *node) {
  Operator op = OP_NONE;
  for (int index = 0; index < COUNT_OF(operators); index++)
    op = strcmp(operators[index].spelling, node->text) == 0 ? operators[index].op : op;
  Values operands = {0};
  bool has_record = false;
  EACH (operand, node->operands) {
    bool is_guarded = operands.count && (op == OP_AND || op == OP_OR);
    Value *value = is_guarded ? lower_guarded(lowering, op, operands.items[0], *operand)
                              : lower_value_or_text(lowering, *operand);
    has_record |= is_record(value->type);
    APPEND(lowering->arena, operands, value);
  }
  if (is_text(operands.items[0]) || is_text(operands.items[operands.count - 1]))
    return scalar(
        lowering, default_type(lowering, BASE_LOGICAL),
        compare_texts(lowering, node->text, operands.items[0], operands.items[operands.count - 1]));
  Value *result;
  if (call_operator(lowering, node->text, operands, &result))
    return result;
  if (has_record || (op == OP_NONE && strcmp(node->text, "**") != 0))
    REFUSE(lowering, "no routine that the device can call defines this '%s'", node->text);
  return map_elements(lowering, operands, op == OP_NONE ? exponentiate : operate, &op);
}

static Value *lower_application(Lowering *lowering, const Node *node) {
  const Node *base = node->base;
  if (base->kind == NODE_COMPONENT) {
    Value *record = lower_any(lowering, base->base);
    return has_component(lowering, record, base->text)
               ? select_component(lowering, record, base->text, &node->operands)
               : lower_bound_call(lowering, record, base->text, node->operands);
  }
  const Entity *entity = base->kind == NODE_NAME ? find_entity(lowering->scope, base->text) : NULL;
  bool is_data = entity && names_data(lowering, entity) &&
                 (entity->bounds.count || entity->type.base == BASE_CHARACTER);
  if (is_data || base->kind != NODE_NAME) {
    Value *array = lower_any(lowering, base);
    if (array->is_polymorphic)
      REFUSE(lowering, "a polymorphic array cannot be used on the device");
    return select_elements(lowering, array, node->operands);
  }
  Entity *type = find_derived_type(lowering->arena, lowering->scope, base->text);
  if (type && (!entity || entity->specifics.count < 2))
    return lower_structure(lowering, type, node->operands, false);
  Value *result = lower_call(lowering, base, node->operands);
  if (!result)
    REFUSE(lowering, "'%s' is not a function", base->text);
  return result;
}

static Value *lower_node(Lowering *lowering, const Node *node) {
  switch (node->kind) {
  case NODE_INTEGER:
    return integer_literal(lowering, node, BASE_INTEGER);
  case NODE_LOGICAL:
    return integer_literal(lowering, node, BASE_LOGICAL);
  case NODE_REAL: {
    const Type *type = literal_type(lowering, node, BASE_REAL);
    return scalar(lowering, type, real_constant(lowering, type, node->text));
  }
  case NODE_COMPLEX:
    return complex_literal(lowering, node);
  case NODE_NAME:
    return entity_value(lowering, resolve_name(lowering, node->text));
  case NODE_APPLY:
    return lower_application(lowering, node);
  case NODE_STRUCTURE:
    return lower_structure(lowering, find_original(lowering->scope, node->text, "DERIVED"),
                           node->operands, true);
  case NODE_COMPONENT:
    return select_component(lowering, lower_any(lowering, node->base), node->text, NULL);
  case NODE_OPERATION:
    return lower_operation(lowering, node);
  case NODE_GROUP: {
    const Value *inner = lower_value(lowering, node->base);
    return with_element(lowering, inner, inner->element);
  }
  case NODE_ARRAY:
    return lower_array_constructor(lowering, node);
  case NODE_STRING:
    return text_value(lowering, node->text);
  default:
    REFUSE(lowering, "expected an expression");
  }
}

Value *lower_any(Lowering *lowering, const Node *node) {
  Position outer = lowering->at;
  lowering->at = node->at;
  Value *value = lower_node(lowering, node);
  if (value->element && node->kind != NODE_NAME && value->element->kind != EXPR_VARIABLE)
    value->element->at = node->at;
  lowering->at = outer;
  return value;
}

Value *lower_value_or_text(Lowering *lowering, const Node *node) {
  Value *value = lower_any(lowering, node);
  if (is_opaque(value) && !is_text(value))
    refuse(&lowering->attempt, node->at, "%s data cannot be used on the device",
           value->type->record.name);
  if (value->is_polymorphic && value->rank)
    refuse(&lowering->attempt, node->at, "a polymorphic array cannot be used on the device");
  return value;
}

Value *lower_value(Lowering *lowering, const Node *node) {
  Value *value = lower_value_or_text(lowering, node);
  if (is_text(value))
    refuse(&lowering->attempt, node->at, "character data cannot be used on the device");
  return value;
}

Expr *lower_scalar(Lowering *lowering, const Node *node) {
  const Value *value = lower_value(lowering, node);
  if (value->rank || !is_arithmetic(value->type))
    refuse(&lowering->attempt, node->at, "expected a scalar");
  return value->element;
}

long lower_constant(Lowering *lowering, const Node *node) {
  long value;
  if (!is_constant(lower_scalar(lowering, node), &value))
    refuse(&lowering->attempt, node->at, "on the device this must be an integer constant");
  return value;
}

Value *lower_dumped(Lowering *lowering, const char *text, Scope *scope) {
  Scope *outer = lowering->scope;
  lowering->scope = scope;
  const Node *node = parse_dumped(&lowering->attempt, text, lowering->at);
  if (!node)
    REFUSE(lowering, "a declaration that this uses cannot be translated");
  Value *value = lower_value(lowering, node);
  lowering->scope = outer;
  return value;
}
