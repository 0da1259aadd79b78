/* Intrinsic functions of whole arrays. Reductions become loops; the others rearrange positions. */
#include "frontend/fortran/lower.h"

#include <string.h>

enum { MOST_ARGUMENTS = 5 };

typedef struct ArrayIntrinsic ArrayIntrinsic;
struct ArrayIntrinsic {
  const char *name, *formals;
  Value *(*lower)(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic);
  Operator op;
};

static Expr *identity(Lowering *lowering, Operator op, const Type *type) {
  if (op == OP_MIN)
    return largest_value(lowering, type);
  if (op != OP_MAX)
    return integer(lowering, op == OP_BIT_AND ? -1 : op == OP_MULTIPLY || op == OP_AND);
  Expr *least = new_unary(lowering->arena, OP_NEGATE, largest_value(lowering, type));
  return is_integer(type) ? binary(lowering, OP_SUBTRACT, least, integer(lowering, 1)) : least;
}

static void emit_masked(Lowering *lowering, Stmts statements, Expr *mask) {
  Stmt *block = new_block(lowering->arena, lowering->at, statements);
  emit(lowering, mask ? new_if(lowering->arena, mask, block, NULL) : block);
}

static Expr *reduce_all(Lowering *lowering, const ArrayIntrinsic *intrinsic, const Value *array,
                        const Value *mask) {
  Nest nest;
  Operator op = intrinsic->op;
  Expr *total =
      temporary(lowering, intrinsic->name, array->type, identity(lowering, op, array->type));
  open_nest(lowering, &nest, array);
  nest.accumulator = total;
  nest.op = op;
  emit_assignment(lowering, total,
                  binary(lowering, op, total, element_at(lowering, array, nest.counters)));
  if (mask)
    nest.body.items[0] = new_if(lowering->arena, element_at(lowering, mask, nest.counters),
                                nest.body.items[0], NULL);
  close_nest(lowering, &nest);
  return total;
}

static Value *without_dimension(Lowering *lowering, const Value *array, int dropped) {
  Value *shape = with_element(lowering, array, NULL);
  shape->rank--;
  for (int dimension = dropped; dimension < shape->rank; dimension++)
    shape->extent[dimension] = array->extent[dimension + 1];
  return shape;
}

/* The line along one dimension, at these positions in the others. */
static Value *line_of(Lowering *lowering, const Value *array, int along, Expr *const *others) {
  if (!array || !array->rank)
    return (Value *)array;
  Expr *positions[MAX_RANK] = {0};
  for (int dimension = 0; dimension < array->rank; dimension++)
    positions[dimension] =
        dimension == along ? placeholder(lowering, 0) : others[dimension - (dimension > along)];
  return NEW(lowering->arena, Value, array->type, .rank = 1,
             .element = element_at(lowering, array, positions), .extent = {array->extent[along]});
}

typedef Expr *(*LineFunction)(Lowering *lowering, const ArrayIntrinsic *intrinsic,
                              const Value *array, const Value *mask);

static Value *for_each_line(Lowering *lowering, const ArrayIntrinsic *intrinsic, Value **arguments,
                            const Type *type, LineFunction function) {
  const Value *array = arguments[0], *mask = arguments[2];
  if (array->rank == 1 || !arguments[1])
    return scalar(lowering, type, function(lowering, intrinsic, array, mask));
  int along = dimension_argument(lowering, arguments[1], array->rank);
  Value *shape = without_dimension(lowering, array, along);
  shape->type = type;
  Value *result = temporary_like(lowering, intrinsic->name, shape);
  Nest nest;
  open_nest(lowering, &nest, result);
  lowering->directive_depth++;
  Expr *outcome = function(lowering, intrinsic, line_of(lowering, array, along, nest.counters),
                           line_of(lowering, mask, along, nest.counters));
  lowering->directive_depth--;
  emit_assignment(lowering, element_at(lowering, result, nest.counters), outcome);
  close_nest(lowering, &nest);
  return result;
}

static Value *reduction(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic) {
  return for_each_line(lowering, intrinsic, arguments, arguments[0]->type, reduce_all);
}

static Value *count(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic) {
  const Type *type = arguments[2] && equals_constant(arguments[2]->element, 8)
                         ? basic_type(TYPE_LONG)
                         : default_type(lowering, BASE_INTEGER);
  return reduction(lowering, (Value *[]){convert(lowering, arguments[0], type), arguments[1], NULL},
                   intrinsic);
}

static Value *norm2(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic) {
  /* The wider type keeps the squares of single precision from overflowing. */
  const Type *type = arguments[0]->type, *wide = common_type(type, basic_type(TYPE_DOUBLE));
  const Value *array = convert(lowering, arguments[0], wide);
  Value *squares =
      with_element(lowering, array, binary(lowering, OP_MULTIPLY, array->element, array->element));
  const Value *sum = reduction(lowering, (Value *[]){squares, arguments[1], NULL}, intrinsic);
  return convert(
      lowering, with_element(lowering, sum, call_math(lowering, "sqrt", sum->element, NULL)), type);
}

/* Fills `places`, which start at 0, with the subscripts of the first extreme element. */
static void find_extreme(Lowering *lowering, const ArrayIntrinsic *intrinsic, const Value *array,
                         const Value *mask, Expr **places) {
  for (int dimension = 0; dimension < array->rank; dimension++)
    places[dimension] = temporary(lowering, intrinsic->name, default_type(lowering, BASE_INTEGER),
                                  integer(lowering, 0));
  Expr *best = temporary(lowering, "best", array->type, integer(lowering, 0));
  Nest nest;
  open_nest(lowering, &nest, array);
  nest.is_sequential = true;
  Expr *element = element_at(lowering, array, nest.counters);
  Stmts update = {0}, *outer = begin_output(lowering, &update);
  emit_assignment(lowering, best, element);
  for (int dimension = 0; dimension < array->rank; dimension++)
    emit_assignment(lowering, places[dimension],
                    add(lowering, nest.counters[dimension], integer(lowering, 1)));
  lowering->output = outer;
  Expr *is_better = binary(lowering, OP_OR, new_unary(lowering->arena, OP_NOT, places[0]),
                           binary(lowering, intrinsic->op, element, best));
  Expr *is_wanted = mask ? element_at(lowering, mask, nest.counters) : NULL;
  emit_masked(lowering, update, new_conjunction(lowering->arena, is_wanted, is_better));
  close_nest(lowering, &nest);
}

static Expr *locate_in_line(Lowering *lowering, const ArrayIntrinsic *intrinsic, const Value *line,
                            const Value *mask) {
  Expr *places[MAX_RANK] = {0};
  find_extreme(lowering, intrinsic, line, mask, places);
  return places[0];
}

static Value *location(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic) {
  const Type *type = default_type(lowering, BASE_INTEGER);
  if (arguments[1])
    return for_each_line(lowering, intrinsic, arguments, type, locate_in_line);
  Expr *places[MAX_RANK] = {0};
  int rank = arguments[0]->rank;
  find_extreme(lowering, intrinsic, arguments[0], arguments[2], places);
  Value *result = temporary_like(lowering, "places",
                                 &(Value){type, .rank = 1, .extent = {integer(lowering, rank)}});
  for (int dimension = 0; dimension < rank; dimension++)
    emit_assignment(lowering,
                    element_at(lowering, result, (Expr *[MAX_RANK]){integer(lowering, dimension)}),
                    places[dimension]);
  return result;
}

/* Sums the products along the dimension `along` of the shape, whose placeholders they use. */
static Value *contract(Lowering *lowering, const ArrayIntrinsic *intrinsic, Value *shape,
                       Expr *left, Expr *right, int along) {
  bool is_logical = base_of(shape->type) == BASE_LOGICAL;
  shape->element = binary(lowering, is_logical ? OP_AND : OP_MULTIPLY, left, right);
  shape->type = is_logical ? shape->type : shape->element->type;
  Value *dim = scalar(lowering, NULL, integer(lowering, along + 1));
  return reduction(lowering, (Value *[]){shape, dim, NULL},
                   &(ArrayIntrinsic){intrinsic->name, .op = is_logical ? OP_OR : OP_ADD});
}

static Value *dot_product(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic) {
  Expr *left = arguments[0]->element;
  return contract(lowering, intrinsic, with_element(lowering, arguments[0], NULL),
                  is_complex(left->type) ? call_math(lowering, "conj", left, NULL) : left,
                  arguments[1]->element, 0);
}

static Value *matmul(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic) {
  const Value *left = arguments[0], *right = arguments[1];
  Value *shape = with_element(lowering, left, NULL);
  int along = left->rank - 1;
  if (right->rank == 2)
    shape->extent[shape->rank++] = right->extent[1];
  Expr *positions[MAX_RANK] = {placeholder(lowering, along), placeholder(lowering, along + 1)};
  return contract(lowering, intrinsic, shape, left->element, element_at(lowering, right, positions),
                  along);
}

static Value *transpose(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic) {
  (void)intrinsic;
  Expr *positions[MAX_RANK] = {placeholder(lowering, 1), placeholder(lowering, 0)};
  Value *result =
      with_element(lowering, arguments[0], element_at(lowering, arguments[0], positions));
  result->extent[0] = arguments[0]->extent[1];
  result->extent[1] = arguments[0]->extent[0];
  return result;
}

static Value *spread(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic) {
  (void)intrinsic;
  const Value *source = arguments[0];
  if (source->rank == MAX_RANK)
    REFUSE(lowering, "the result would have more than %d dimensions", MAX_RANK);
  int added = dimension_argument(lowering, arguments[1], source->rank + 1);
  Value *result = with_element(lowering, source, NULL);
  Expr *positions[MAX_RANK] = {0};
  for (int dimension = added; dimension < source->rank; dimension++) {
    positions[dimension] = placeholder(lowering, dimension + 1);
    result->extent[dimension + 1] = source->extent[dimension];
  }
  result->extent[added] = arguments[2]->element;
  result->element = element_at(lowering, source, positions);
  result->rank++;
  return result;
}

/* A `shift` or `boundary` with one value for each line, at the line of the element in hand. */
static Expr *value_for_line(Lowering *lowering, const Value *value, int along) {
  Expr *positions[MAX_RANK] = {0};
  for (int dimension = along; dimension < value->rank; dimension++)
    positions[dimension] = placeholder(lowering, dimension + 1);
  return element_at(lowering, value, positions);
}

/* cshift wraps round, with OP_REMAINDER; eoshift does not. */
static Value *shift_array(Lowering *lowering, Value **arguments, const ArrayIntrinsic *intrinsic) {
  const Value *array = arguments[0], *dim = arguments[intrinsic->op ? 2 : 3];
  int along = dim ? dimension_argument(lowering, dim, array->rank) : 0;
  Expr *extent = array->extent[along], *places = value_for_line(lowering, arguments[1], along);
  Expr *positions[MAX_RANK] = {0};
  Expr *position = positions[along] = add(lowering, placeholder(lowering, along), places);
  if (intrinsic->op) {
    Expr *rest = binary(lowering, OP_REMAINDER, position, extent);
    positions[along] =
        binary(lowering, OP_REMAINDER, binary(lowering, OP_ADD, rest, extent), extent);
    return with_element(lowering, array, element_at(lowering, array, positions));
  }
  Expr *is_inside =
      binary(lowering, OP_AND, binary(lowering, OP_GREATER_EQUAL, position, integer(lowering, 0)),
             binary(lowering, OP_LESS, position, extent));
  Expr *boundary =
      arguments[2] ? value_for_line(lowering, arguments[2], along) : integer(lowering, 0);
  return with_element(lowering, array,
                      new_conditional(lowering->arena, is_inside,
                                      element_at(lowering, array, positions), boundary));
}

static const ArrayIntrinsic intrinsics[] = {
    {"sum", "array dim mask", reduction, OP_ADD},
    {"product", "array dim mask", reduction, OP_MULTIPLY},
    {"maxval", "array dim mask", reduction, OP_MAX},
    {"minval", "array dim mask", reduction, OP_MIN},
    {"iall", "array dim mask", reduction, OP_BIT_AND},
    {"iany", "array dim mask", reduction, OP_BIT_OR},
    {"iparity", "array dim mask", reduction, OP_BIT_XOR},
    {"all", "mask dim", reduction, OP_AND},
    {"any", "mask dim", reduction, OP_OR},
    {"parity", "mask dim", reduction, OP_BIT_XOR},
    {"count", "mask dim kind", count, OP_ADD},
    {"norm2", "x dim", norm2, OP_ADD},
    {"maxloc", "array dim mask", location, OP_GREATER},
    {"minloc", "array dim mask", location, OP_LESS},
    {"dot_product", "vector_a vector_b", dot_product, OP_NONE},
    {"matmul", "matrix_a matrix_b", matmul, OP_NONE},
    {"transpose", "matrix", transpose, OP_NONE},
    {"spread", "source dim ncopies", spread, OP_NONE},
    {"cshift", "array shift dim", shift_array, OP_REMAINDER},
    {"eoshift", "array shift boundary dim", shift_array, OP_NONE},
};

/* The extents are read from the syntax where they can be, so that constants stay constants. */
static Value *reshape(Lowering *lowering, Nodes arguments) {
  arguments = match_arguments(lowering, "source shape", arguments);
  const Node *list = arguments.items[1];
  const Value *source = lower_value(lowering, arguments.items[0]);
  Value shape = {0};
  bool is_listed = list->kind == NODE_ARRAY && list->operands.count <= MAX_RANK;
  const Value *extents = is_listed ? NULL : lower_value(lowering, list);
  long rank = list->operands.count;
  if (extents && (!is_constant(extents->extent[0], &rank) || rank > MAX_RANK))
    REFUSE(lowering, "the result would have more than %d dimensions", MAX_RANK);
  for (; shape.rank < rank; shape.rank++)
    shape.extent[shape.rank] =
        extents ? element_at(lowering, extents, (Expr *[MAX_RANK]){integer(lowering, shape.rank)})
                : lower_scalar(lowering, list->operands.items[shape.rank]);
  const Value *result = reshaped(lowering, source, &shape);
  return with_element(lowering, result, result->element);
}

Value *lower_array_intrinsic(Lowering *lowering, const char *name, Nodes arguments) {
  if (strcmp(name, "reshape") == 0)
    return reshape(lowering, arguments);
  const ArrayIntrinsic *intrinsic = intrinsics;
  while (strcmp(intrinsic->name, name) != 0)
    if (++intrinsic == intrinsics + COUNT_OF(intrinsics))
      return NULL;
  Values values =
      lower_arguments(lowering, match_arguments(lowering, intrinsic->formals, arguments));
  Value *padded[MOST_ARGUMENTS] = {0};
  memcpy(padded, values.items, values.count * sizeof(Value *));
  if (!padded[0])
    REFUSE(lowering, "'%s' needs an argument", name);
  /* The mask may stand in the place of `dim`. */
  if (strstr(intrinsic->formals, "dim mask") && padded[1] &&
      base_of(padded[1]->type) == BASE_LOGICAL) {
    padded[2] = padded[1];
    padded[1] = NULL;
  }
  return intrinsic->lower(lowering, padded, intrinsic);
}
