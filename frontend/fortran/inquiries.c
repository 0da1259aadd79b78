/* Intrinsic functions that ask about an object's type, shape or status, not its value. */
#include "frontend/fortran/lower.h"

#include <limits.h>
#include <string.h>

/* In hexadecimal, which is exact. */
typedef struct {
  int kind, digits, precision, range;
  const char *huge, *tiny, *epsilon;
} RealModel;

static const RealModel *real_model(const Type *type) {
  static const RealModel models[] = {
      {4, 24, 6, 37, "0x1.fffffep127", "0x1p-126", "0x1p-23"},
      {8, 53, 15, 307, "0x1.fffffffffffffp1023", "0x1p-1022", "0x1p-52"},
      {10, 64, 18, 4931, "0x1.fffffffffffffffep16383", "0x1p-16382", "0x1p-63"},
  };
  const RealModel *model = models;
  while (model->kind != kind_of(type) && model + 1 < models + COUNT_OF(models))
    model++;
  return model;
}

Expr *largest_value(Lowering *lowering, const Type *type) {
  return is_integer(type) ? integer(lowering, LONG_MAX >> (64 - 8 * kind_of(type)))
                          : real_constant(lowering, type, real_model(type)->huge);
}

int dimension_argument(Lowering *lowering, const Value *dim, int rank) {
  long number;
  if (!is_constant(dim->element, &number) || number < 1 || number > rank)
    REFUSE(lowering, "on the device `dim` must be a constant from 1 to %d", rank);
  return (int)number - 1;
}

static Value *number(Lowering *lowering, Expr *expr) {
  return scalar(lowering, default_type(lowering, BASE_INTEGER), expr);
}

static Value *ask_type(Lowering *lowering, const char *name, const Type *type) {
  const RealModel *model = real_model(type);
  if (strcmp(name, "huge") == 0)
    return scalar(lowering, type, largest_value(lowering, type));
  if (lists_name("tiny epsilon", name))
    return scalar(lowering, type,
                  real_constant(lowering, type, *name == 't' ? model->tiny : model->epsilon));
  long bits = 8 * type_size(type);
  long answer = strcmp(name, "kind") == 0        ? kind_of(type)
                : strcmp(name, "precision") == 0 ? model->precision
                : strcmp(name, "radix") == 0     ? 2
                : strcmp(name, "digits") != 0    ? bits
                : is_integer(type)               ? bits - 1
                                                 : model->digits;
  return number(lowering, integer(lowering, answer));
}

static Expr *measure_of(Lowering *lowering, const char *name, const Value *array, int dimension) {
  if (strcmp(name, "lbound") == 0)
    return lower_bound(lowering, array, dimension);
  if (strcmp(name, "ubound") == 0)
    return upper_bound(lowering, array, dimension);
  return element_count(lowering, &(Value){.rank = 1, .extent = {array->extent[dimension]}});
}

static Value *ask_shape(Lowering *lowering, const char *name, const Value *array,
                        const Value *dim) {
  if (dim && dim->element->kind == EXPR_INTEGER)
    return number(lowering, measure_of(lowering, name, array,
                                       dimension_argument(lowering, dim, array->rank)));
  if (!dim && strcmp(name, "size") == 0)
    return number(lowering, element_count(lowering, array));
  Expr *which =
      dim ? subtract(lowering, dim->element, integer(lowering, 1)) : placeholder(lowering, 0);
  Expr *answer = integer(lowering, 0);
  for (int dimension = array->rank; dimension--;) {
    Expr *own = measure_of(lowering, name, array, dimension);
    Expr *is_own = binary(lowering, OP_EQUAL, which, integer(lowering, dimension));
    answer =
        dimension + 1 < array->rank ? new_conditional(lowering->arena, is_own, own, answer) : own;
  }
  Value *result = number(lowering, answer);
  result->rank = !dim;
  result->extent[0] = integer(lowering, array->rank);
  return result;
}

static Value *ask_status(Lowering *lowering, const char *name, const Value *object) {
  Expr *answer;
  if (strcmp(name, "present") == 0)
    answer = object->presence ? object->presence : integer(lowering, 1);
  else if (object->holder)
    answer = binary(lowering, OP_NOT_EQUAL, object->holder, integer(lowering, 0));
  else if (object->host_symbol)
    answer = host_inquiry(lowering, object, name);
  else
    REFUSE(lowering, "`%s` of this object cannot be translated", name);
  return scalar(lowering, default_type(lowering, BASE_LOGICAL), answer);
}

static Value *selected_kind(Lowering *lowering, const char *name, Nodes arguments) {
  bool is_real_kind = strcmp(name, "selected_real_kind") == 0;
  arguments = match_arguments(lowering, is_real_kind ? "p r" : "r p", arguments);
  long wanted[2] = {0};
  for (int index = 0; index < 2; index++)
    wanted[index] = arguments.items[index] ? lower_constant(lowering, arguments.items[index]) : 0;
  int kind = *wanted <= 2 ? 1 : *wanted <= 4 ? 2 : *wanted <= 9 ? 4 : *wanted <= 18 ? 8 : 16;
  if (is_real_kind) {
    kind = 16;
    for (TypeKind each = TYPE_LONG_DOUBLE; each >= TYPE_FLOAT; each--) {
      const RealModel *model = real_model(basic_type(each));
      kind = wanted[0] <= model->precision && wanted[1] <= model->range ? model->kind : kind;
    }
  }
  return number(lowering, integer(lowering, kind));
}

Value *lower_inquiry(Lowering *lowering, const char *name, Nodes arguments) {
  if (lists_name("selected_real_kind selected_int_kind", name))
    return selected_kind(lowering, name, arguments);
  if (lists_name("size lbound ubound shape", name) && arguments.count) {
    const char *formals = strcmp(name, "shape") == 0 ? "source kind dim" : "array dim kind";
    Values values = lower_arguments(lowering, match_arguments(lowering, formals, arguments));
    const Value *dim = values.items[strcmp(name, "shape") == 0 ? 2 : 1];
    const Value *kind = values.items[strcmp(name, "shape") == 0 ? 1 : 2];
    Value *answer = ask_shape(lowering, name, values.items[0], dim);
    return kind && equals_constant(kind->element, 8)
               ? convert(lowering, answer, basic_type(TYPE_LONG))
               : answer;
  }
  if (arguments.count != 1)
    return NULL;
  if (lists_name("kind huge tiny epsilon digits precision radix bit_size storage_size", name))
    return ask_type(lowering, name, lower_value(lowering, arguments.items[0])->type);
  if (lists_name("present allocated associated", name))
    return ask_status(lowering, name, lower_any(lowering, arguments.items[0]));
  return NULL;
}
