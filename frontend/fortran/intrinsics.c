/* Elemental intrinsic functions. */
#include "frontend/fortran/lower.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct Intrinsic Intrinsic;
struct Intrinsic {
  const char *names; /* the generic one, then any older ones */
  const char *formals;
  Value *(*lower)(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic);
  const char *math, *complex_math;
  Operator op;
  BaseType base; /* of the result, if `kind` or the default gives its kind */
};

static Value *like(Lowering *lowering, const Value *model, Expr *expr) {
  return scalar(lowering, model->type, expr);
}

static Expr *choose(Lowering *lowering, Expr *condition, Expr *then, Expr *otherwise) {
  return new_conditional(lowering->arena, condition, then, otherwise);
}

static Expr *below_zero(Lowering *lowering, Expr *expr) {
  return binary(lowering, OP_LESS, expr, integer(lowering, 0));
}

static int bit_size(const Value *number) {
  return 8 * kind_of(number->type);
}

static Expr *negated(Lowering *lowering, Expr *expr) {
  return new_unary(lowering->arena, OP_NEGATE, expr);
}

static const Type *result_type(Lowering *lowering, BaseType base, const Value *kind) {
  long number;
  if (kind && !is_constant(kind->element, &number))
    REFUSE(lowering, "this kind must be a literal or a named constant");
  return kind ? kind_type(lowering, base, (int)number) : default_type(lowering, base);
}

static Value *math(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  const char *name = is_complex(arguments[0]->type) ? intrinsic->complex_math : intrinsic->math;
  if (!name)
    REFUSE(lowering, "the device has this function only for real numbers");
  bool is_angle = arguments[1] && strcmp(name, "atan") == 0;
  return like(lowering, arguments[0],
              call_math(lowering, is_angle ? "atan2" : name, arguments[0]->element,
                        arguments[1] ? arguments[1]->element : NULL));
}

static Value *absolute(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  (void)intrinsic;
  Expr *number = arguments[0]->element;
  if (!is_integer(number->type)) {
    Expr *size = call_math(lowering, is_real(number->type) ? "fabs" : "cabs", number, NULL);
    return scalar(lowering, size->type, size);
  }
  number = reusable(lowering, number);
  return like(lowering, arguments[0], binary(lowering, OP_MAX, number, negated(lowering, number)));
}

/* int, nint, floor and so on: `math` rounds, if it is given, and a cast does the rest. */
static Value *conversion(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Value *number = arguments[0];
  bool keeps_kind = intrinsic->base == BASE_REAL && !arguments[1] &&
                    (intrinsic->math || is_complex(number->type));
  const Type *type = keeps_kind ? kind_type(lowering, BASE_REAL, kind_of(number->type))
                                : result_type(lowering, intrinsic->base, arguments[1]);
  Expr *expr = number->element;
  if (is_complex(expr->type))
    expr = new_unary(lowering->arena, intrinsic->op ? intrinsic->op : OP_REAL, expr);
  if (intrinsic->math)
    expr = call_math(lowering, intrinsic->math, expr, NULL);
  return scalar(lowering, type, new_cast(lowering->arena, type, expr));
}

static Value *to_double(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Value *kind = scalar(lowering, NULL, integer(lowering, lowering->file->double_kind));
  Value *first = conversion(lowering, (Value *[]){arguments[0], kind}, intrinsic);
  return arguments[1] ? like(lowering, first,
                             binary(lowering, OP_MULTIPLY, first->element, arguments[1]->element))
                      : first;
}

static Value *to_complex(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  const Type *type =
      intrinsic->base == BASE_COMPLEX ? result_type(lowering, BASE_COMPLEX, arguments[2])
      : intrinsic->base == BASE_REAL
          ? kind_type(lowering, BASE_COMPLEX, lowering->file->double_kind)
      : is_real(arguments[0]->type) ? kind_type(lowering, BASE_COMPLEX, kind_of(arguments[0]->type))
                                    : default_type(lowering, BASE_COMPLEX);
  return scalar(lowering, type,
                arguments[1]
                    ? complex_of(lowering, type, arguments[0]->element, arguments[1]->element)
                    : new_cast(lowering->arena, type, arguments[0]->element));
}

static Value *operation(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Expr *result = arguments[0]->element;
  const Type *type = arguments[0]->type;
  if (!arguments[1])
    result = new_unary(lowering->arena, intrinsic->op, result);
  while (*++arguments) {
    result = binary(lowering, intrinsic->op, reusable(lowering, result),
                    reusable(lowering, (*arguments)->element));
    type = (*arguments)->type == type ? type : common_type(type, (*arguments)->type);
  }
  Value *value = scalar(lowering, type, result);
  return intrinsic->base ? convert(lowering, value, default_type(lowering, intrinsic->base))
                         : value;
}

static Value *remainder_of(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  (void)intrinsic;
  Expr *dividend = arguments[0]->element, *divisor = arguments[1]->element;
  return like(lowering, arguments[0],
              is_integer(dividend->type) ? binary(lowering, OP_REMAINDER, dividend, divisor)
                                         : call_math(lowering, "fmod", dividend, divisor));
}

/* For integers, this is the form in which the passes know a periodic subscript. */
static Value *modulo(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Value *period = like(lowering, arguments[1], reusable(lowering, arguments[1]->element));
  Expr *rest = remainder_of(lowering, (Value *[]){arguments[0], period}, intrinsic)->element;
  if (is_integer(rest->type) && bit_size(period) < 64) {
    long size;
    bool is_small = is_constant(period->element, &size) && labs(size) < INT_MAX / 2;
    Expr *wide =
        new_cast(lowering->arena, basic_type(is_small ? TYPE_INT : TYPE_LONG), period->element);
    return like(
        lowering, arguments[0],
        binary(lowering, OP_REMAINDER, binary(lowering, OP_ADD, rest, wide), period->element));
  }
  rest = reusable(lowering, rest);
  Expr *is_across =
      binary(lowering, OP_AND, binary(lowering, OP_NOT_EQUAL, rest, integer(lowering, 0)),
             binary(lowering, OP_NOT_EQUAL, below_zero(lowering, rest),
                    below_zero(lowering, period->element)));
  return like(lowering, arguments[0],
              choose(lowering, is_across, binary(lowering, OP_ADD, rest, period->element), rest));
}

static Value *sign(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  if (is_real(arguments[0]->type))
    return math(lowering, arguments, intrinsic);
  Expr *size = reusable(lowering, absolute(lowering, arguments, intrinsic)->element);
  return like(
      lowering, arguments[0],
      choose(lowering, below_zero(lowering, arguments[1]->element), negated(lowering, size), size));
}

static Value *excess(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  (void)intrinsic;
  Expr *difference = binary(lowering, OP_SUBTRACT, arguments[0]->element, arguments[1]->element);
  return like(lowering, arguments[0],
              binary(lowering, OP_MAX, reusable(lowering, difference), integer(lowering, 0)));
}

static Value *merge(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  (void)intrinsic;
  return with_element(
      lowering, arguments[0],
      choose(lowering, arguments[2]->element, arguments[0]->element, arguments[1]->element));
}

static Value *is_nan(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Expr *number = reusable(lowering, arguments[0]->element);
  if (intrinsic->op == OP_EQUAL)
    number = binary(lowering, OP_SUBTRACT, number, number);
  return scalar(lowering, default_type(lowering, BASE_LOGICAL),
                binary(lowering, intrinsic->op, number, number));
}

/* Bits are moved as unsigned numbers, which are the logical types. */
static Expr *bits_of(Lowering *lowering, const Value *number) {
  Expr *bits = new_cast(lowering->arena, kind_type(lowering, BASE_LOGICAL, kind_of(number->type)),
                        number->element);
  return bit_size(number) < 32 ? new_cast(lowering->arena, basic_type(TYPE_UNSIGNED), bits) : bits;
}

static Value *from_bits(Lowering *lowering, const Value *model, Expr *bits) {
  return like(lowering, model, new_cast(lowering->arena, model->type, bits));
}

/* Fortran allows a shift by the whole width, where C does not. */
static Expr *shifted(Lowering *lowering, const Value *number, Operator op, Expr *places) {
  places = reusable(lowering, places);
  Expr *fits = binary(lowering, OP_LESS, places, integer(lowering, bit_size(number)));
  Expr *result = binary(lowering, op, bits_of(lowering, number), places);
  if (fits->kind == EXPR_INTEGER)
    return fits->integer ? result : integer(lowering, 0);
  return choose(lowering, fits, result, integer(lowering, 0));
}

static Value *shift(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Value *number = like(lowering, arguments[0], reusable(lowering, arguments[0]->element));
  Expr *places = reusable(lowering, arguments[1]->element);
  if (intrinsic->op)
    return from_bits(lowering, number, shifted(lowering, number, intrinsic->op, places));
  Expr *goes_right = below_zero(lowering, places);
  Expr *right = shifted(lowering, number, OP_SHIFT_RIGHT, negated(lowering, places));
  Expr *left = shifted(lowering, number, OP_SHIFT_LEFT, places);
  return from_bits(lowering, number,
                   goes_right->kind != EXPR_INTEGER ? choose(lowering, goes_right, right, left)
                   : goes_right->integer            ? right
                                                    : left);
}

static Value *signed_shift(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Expr *places = binary(lowering, OP_MIN, arguments[1]->element,
                        integer(lowering, bit_size(arguments[0]) - 1));
  return like(lowering, arguments[0],
              binary(lowering, intrinsic->op, arguments[0]->element, places));
}

static Expr *low_mask(Lowering *lowering, const Value *model, Expr *length) {
  Expr *top = shifted(lowering, like(lowering, model, integer(lowering, 1)), OP_SHIFT_LEFT, length);
  return binary(lowering, OP_SUBTRACT, top, integer(lowering, 1));
}

static Value *rotate(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  (void)intrinsic;
  const Value *model = arguments[0];
  Expr *bits = reusable(lowering, bits_of(lowering, model));
  Expr *size = arguments[2] ? arguments[2]->element : integer(lowering, bit_size(model));
  Expr *mask = reusable(lowering, low_mask(lowering, model, size));
  Expr *places = binary(lowering, OP_REMAINDER, add(lowering, arguments[1]->element, size), size);
  Value *field =
      like(lowering, model, reusable(lowering, binary(lowering, OP_BIT_AND, bits, mask)));
  Expr *turned = binary(lowering, OP_BIT_OR, shifted(lowering, field, OP_SHIFT_LEFT, places),
                        shifted(lowering, field, OP_SHIFT_RIGHT, subtract(lowering, size, places)));
  Expr *change = binary(lowering, OP_BIT_AND, binary(lowering, OP_BIT_XOR, bits, turned), mask);
  return from_bits(lowering, model, binary(lowering, OP_BIT_XOR, bits, change));
}

static Value *bit_field(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Expr *length = arguments[2] ? arguments[2]->element : integer(lowering, 1);
  Expr *field = binary(lowering, OP_BIT_AND,
                       shifted(lowering, arguments[0], OP_SHIFT_RIGHT, arguments[1]->element),
                       low_mask(lowering, arguments[0], length));
  return intrinsic->base ? scalar(lowering, default_type(lowering, intrinsic->base), field)
                         : from_bits(lowering, arguments[0], field);
}

static Value *change_bit(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Expr *bit = shifted(lowering, like(lowering, arguments[0], integer(lowering, 1)), OP_SHIFT_LEFT,
                      arguments[1]->element);
  if (intrinsic->op == OP_BIT_AND)
    bit = new_unary(lowering->arena, OP_COMPLEMENT, bit);
  return from_bits(lowering, arguments[0],
                   binary(lowering, intrinsic->op, bits_of(lowering, arguments[0]), bit));
}

/* popcnt counts the ones; leadz and trailz the positions that have only zeros on one side. */
static Value *count_bits(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  const Type *type = default_type(lowering, BASE_INTEGER);
  Value *number = like(lowering, arguments[0], reusable(lowering, arguments[0]->element));
  Expr *count = temporary(lowering, "bits", type, integer(lowering, 0));
  Nest nest;
  open_nest(lowering, &nest, &(Value){.rank = 1, .extent = {integer(lowering, bit_size(number))}});
  nest.is_sequential = true;
  Operator op = intrinsic->op ? intrinsic->op : OP_SHIFT_RIGHT;
  Expr *moved = binary(lowering, op, bits_of(lowering, number), nest.counters[0]);
  Expr *counts = intrinsic->op ? new_unary(lowering->arena, OP_NOT,
                                           from_bits(lowering, number, moved)->element)
                               : binary(lowering, OP_BIT_AND, moved, integer(lowering, 1));
  emit_assignment(lowering, count, binary(lowering, OP_ADD, count, counts));
  close_nest(lowering, &nest);
  return scalar(lowering, type, count);
}

static Value *scale(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Value *power = convert(lowering, arguments[1], basic_type(TYPE_INT));
  return math(lowering, (Value *[]){arguments[0], power}, intrinsic);
}

static Value *on_device(Lowering *lowering, Value **arguments, const Intrinsic *intrinsic) {
  Expr *type = new_cast(lowering->arena, basic_type(TYPE_INT), arguments[0]->element);
  return scalar(lowering, default_type(lowering, BASE_LOGICAL),
                call_function(lowering, intrinsic->names, type->type, (Exprs){&type, 1}));
}

#define MATH(names, function, complex_function)                                                    \
  { names, "x", math, function, .complex_math = (complex_function) }

/* Formals of NULL stand for any number of them. */
static const Intrinsic intrinsics[] = {
    MATH("sqrt dsqrt csqrt zsqrt cdsqrt", "sqrt", "csqrt"),
    MATH("exp dexp cexp zexp cdexp", "exp", "cexp"),
    MATH("log alog dlog clog zlog cdlog", "log", "clog"),
    MATH("log10 alog10 dlog10", "log10", NULL),
    MATH("sin dsin csin zsin cdsin", "sin", "csin"),
    MATH("cos dcos ccos zcos cdcos", "cos", "ccos"),
    MATH("tan dtan", "tan", "ctan"),
    MATH("asin dasin", "asin", "casin"),
    MATH("acos dacos", "acos", "cacos"),
    MATH("sinh dsinh", "sinh", "csinh"),
    MATH("cosh dcosh", "cosh", "ccosh"),
    MATH("tanh dtanh", "tanh", "ctanh"),
    MATH("asinh dasinh", "asinh", NULL),
    MATH("acosh dacosh", "acosh", NULL),
    MATH("atanh datanh", "atanh", NULL),
    MATH("erf derf", "erf", NULL),
    MATH("erfc derfc", "erfc", NULL),
    MATH("gamma dgamma", "tgamma", NULL),
    MATH("log_gamma lgamma algama dlgama", "lgamma", NULL),
    {"atan datan atan2 datan2", "y x", math, "atan", .complex_math = "catan"},
    {"hypot", "x y", math, .math = "hypot"},
    {"conjg dconjg", "z", math, .complex_math = "conj"},
    {"scale", "x i", scale, .math = "ldexp"},
    {"abs iabs dabs cabs zabs cdabs", "a", .lower = absolute},
    {"sign isign dsign", "a b", sign, .math = "copysign"},
    {"dim idim ddim", "x y", .lower = excess},
    {"mod amod dmod", "a p", .lower = remainder_of},
    {"modulo", "a p", .lower = modulo},
    {"max max0 amax1 dmax1", NULL, operation, .op = OP_MAX},
    {"min min0 amin1 dmin1", NULL, operation, .op = OP_MIN},
    {"amax0", NULL, operation, .op = OP_MAX, .base = BASE_REAL},
    {"amin0", NULL, operation, .op = OP_MIN, .base = BASE_REAL},
    {"max1", NULL, operation, .op = OP_MAX, .base = BASE_INTEGER},
    {"min1", NULL, operation, .op = OP_MIN, .base = BASE_INTEGER},
    {"int ifix idint", "a kind", conversion, .base = BASE_INTEGER},
    {"nint idnint", "a kind", conversion, "round", .base = BASE_INTEGER},
    {"floor", "a kind", conversion, "floor", .base = BASE_INTEGER},
    {"ceiling", "a kind", conversion, "ceil", .base = BASE_INTEGER},
    {"aint dint", "a kind", conversion, "trunc", .base = BASE_REAL},
    {"anint dnint", "a kind", conversion, "round", .base = BASE_REAL},
    {"real float sngl realpart", "a kind", conversion, .base = BASE_REAL},
    {"aimag imag dimag imagpart", "z", conversion, .op = OP_IMAGINARY, .base = BASE_REAL},
    {"logical", "l kind", conversion, .base = BASE_LOGICAL},
    {"dble dfloat dreal", "a", to_double, .base = BASE_REAL},
    {"dprod", "x y", to_double, .base = BASE_REAL},
    {"cmplx", "x y kind", to_complex, .base = BASE_COMPLEX},
    {"dcmplx", "x y", to_complex, .base = BASE_REAL},
    {"complex", "x y", .lower = to_complex},
    {"merge", "tsource fsource mask", .lower = merge},
    {"isnan ieee_is_nan", "x", is_nan, .op = OP_NOT_EQUAL},
    {"ieee_is_finite", "x", is_nan, .op = OP_EQUAL},
    {"iand and", "i j", operation, .op = OP_BIT_AND},
    {"ior or", "i j", operation, .op = OP_BIT_OR},
    {"ieor xor", "i j", operation, .op = OP_BIT_XOR},
    {"not", "i", operation, .op = OP_COMPLEMENT},
    {"ishft", "i shift", .lower = shift},
    {"shiftl lshift", "i shift", shift, .op = OP_SHIFT_LEFT},
    {"shiftr", "i shift", shift, .op = OP_SHIFT_RIGHT},
    {"shifta rshift", "i shift", signed_shift, .op = OP_SHIFT_RIGHT},
    {"ishftc", "i shift size", .lower = rotate},
    {"ibits", "i pos len", .lower = bit_field},
    {"btest", "i pos", bit_field, .base = BASE_LOGICAL},
    {"ibset", "i pos", change_bit, .op = OP_BIT_OR},
    {"ibclr", "i pos", change_bit, .op = OP_BIT_AND},
    {"popcnt", "i", .lower = count_bits},
    {"leadz", "i", count_bits, .op = OP_SHIFT_RIGHT},
    {"trailz", "i", count_bits, .op = OP_SHIFT_LEFT},
    {"acc_on_device", "dev_type", .lower = on_device},
};

bool lists_name(const char *names, const char *name) {
  for (size_t length; *names; names += length + (names[length] == ' ')) {
    length = strcspn(names, " ");
    if (length == strlen(name) && strncmp(names, name, length) == 0)
      return true;
  }
  return false;
}

/* Handlers may look at three arguments, and find NULL after the last. */
static Value *apply_intrinsic(Lowering *lowering, Values arguments, const void *context) {
  const Intrinsic *intrinsic = context;
  Value **padded = arena_allocate(lowering->arena, (arguments.count + 3) * sizeof(Value *));
  memcpy(padded, arguments.items, arguments.count * sizeof(Value *));
  return intrinsic->lower(lowering, padded, intrinsic);
}

Value *lower_elemental_intrinsic(Lowering *lowering, const char *name, Nodes arguments) {
  const Intrinsic *intrinsic = intrinsics;
  while (!lists_name(intrinsic->names, name))
    if (++intrinsic == intrinsics + COUNT_OF(intrinsics))
      return NULL;
  bool is_lone_x = arguments.count == 1 && strcmp(name, "atan") == 0;
  if (intrinsic->formals && !is_lone_x)
    arguments = match_arguments(lowering, intrinsic->formals, arguments);
  if (!arguments.count || !arguments.items[0])
    REFUSE(lowering, "'%s' needs an argument", name);
  return map_elements(lowering, lower_arguments(lowering, arguments), apply_intrinsic, intrinsic);
}
