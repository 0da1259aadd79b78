/* The maths library, from the five functions that the dialect has and those of arithmetic.cl. */
#include "backends/mncore2/lowering.h"

#include "ir/library.h"

#include <math.h>
#include <string.h>

static const struct {
  const char *name;
  int operations;
  const char *library_names; /* the functions of C that it is */
} helpers[] = {
    {"floor", 1, " floor "},
    {"mad", 1, " fma "},
    {"sin", 1, " sin "},
    {"cos", 1, " cos "},
    {"magnitude", 4, " fabs abs labs llabs "},
    {"lesser", 2, " fmin "},
    {"greater", 2, " fmax "},
    {"within", 4, ""},
    {"to_float", 7, ""},
    {"round_up", 3, " ceil "},
    {"toward_zero", 6, " trunc "},
    {"round_away", 13, " round lround llround "},
    {"wrap_unsigned", 4, ""},
    {"wrap_signed", 7, ""},
    {"wrapped_product", 16, ""},
    {"quotient_of", 22, ""},
    {"remainder_of", 24, ""},
    {"common_bits_32", 356, ""},
    {"common_bits_52", 576, ""},
    {"power_of_two", 76, ""},
    {"square_root", 30, " sqrt "},
    {"tangent", 3, " tan "},
    {"exponential", 200, " exp "},
    {"logarithm", 150, " log "},
};

int helper_operations(const char *name) {
  for (int index = 0; index < COUNT_OF(helpers); index++)
    if (strcmp(helpers[index].name, name) == 0)
      return helpers[index].operations;
  return 0;
}

Expr *call_helper(Lowering *lowering, const char *name, int count, Expr *const *arguments) {
  Arena *arena = lowering->arena;
  Function *function = NEW(arena, Function, name, .result = basic_type(TYPE_DOUBLE));
  return new_call(arena, function,
                  (Exprs){arena_copy(arena, arguments, count * sizeof *arguments), count});
}

static bool is_among(Arena *arena, const char *name, const char *names) {
  return strstr(names, format(arena, " %s ", name));
}

/* By repeated squaring. */
static Value whole_power(Lowering *lowering, Value base, int exponent) {
  if (exponent <= 1)
    return exponent ? base : integer_value(lowering, 1);
  Value half = named(lowering, whole_power(lowering, base, exponent / 2), "power");
  Value square = binary_operation(lowering, OP_MULTIPLY, half, half);
  return exponent % 2 ? binary_operation(lowering, OP_MULTIPLY, square, base) : square;
}

static Value power(Lowering *lowering, Value base, Value exponent) {
  enum { GREATEST_EXPONENT = 64 };
  double known;
  if (!is_known(exponent, &known) || fabs(known) > GREATEST_EXPONENT ||
      2 * known != floor(2 * known))
    give_up(lowering, "the PEs have 'pow' only for a small constant exponent, whole or half");
  base = named(lowering, base, "base");
  Value value = whole_power(lowering, base, (int)fabs(known));
  if (known != floor(known))
    value = binary_operation(
        lowering, OP_MULTIPLY, value,
        pe_value(base.type, HELPER(lowering, "square_root", on_pe(lowering, base))));
  return known < 0 ? binary_operation(lowering, OP_DIVIDE, integer_value(lowering, 1), value)
                   : value;
}

/* Outside these arguments, the host runs the launch. */
static Value in_domain(Lowering *lowering, const char *name, Value argument) {
  const double widest_angle = 1.6e6, widest_logarithm = 1e300;
  if (is_among(lowering->arena, name, " sin cos tan "))
    return bounded(lowering, argument, widest_angle);
  if (strcmp(name, "log") != 0)
    return argument;
  argument = bounded(lowering, argument, widest_logarithm);
  raise_flag(
      lowering, FLAG_INEXACT,
      binary_operation(lowering, OP_LESS, argument,
                       host_value(lowering, real_literal(lowering->arena, 1 / widest_logarithm))));
  return argument;
}

static Value call_on_pe(Lowering *lowering, const Function *function, const Value *arguments) {
  const Type *wide = basic_type(TYPE_DOUBLE);
  const char *name = math_generic_name(function);
  int count = function->parameters.count, found = 0;
  if (strcmp(name, "pow") == 0)
    return power(lowering, convert_value(lowering, arguments[0], wide), arguments[1]);
  while (found < COUNT_OF(helpers) &&
         !is_among(lowering->arena, name, helpers[found].library_names))
    found++;
  if (found == COUNT_OF(helpers))
    give_up(lowering, "the PEs have no '%s'", function->name);
  Expr **numbers = arena_allocate(lowering->arena, count * sizeof *numbers);
  for (int index = 0; index < count; index++)
    numbers[index] =
        on_pe(lowering, in_domain(lowering, name, convert_value(lowering, arguments[index], wide)));
  Expr *call = call_helper(lowering, helpers[found].name, count, numbers);
  bool is_exact =
      is_among(lowering->arena, name, " floor fabs abs labs llabs fmin fmax ceil trunc round ");
  return pe_value(is_exact ? function->result : wide, call);
}

Value call_library(Lowering *lowering, Function *function, const Value *arguments) {
  Exprs on_host = {0};
  for (int index = 0; index < function->parameters.count && arguments[index].host; index++)
    APPEND(lowering->arena, on_host, arguments[index].host);
  if (on_host.count == function->parameters.count)
    return host_value(lowering, new_call(lowering->arena, function, on_host));
  return convert_value(lowering, call_on_pe(lowering, function, arguments), function->result);
}
