#include "ir/library.h"

#include "ir/walk.h"

#include <string.h>

static const char *const generic_names[] = {
    "abs",       "labs",      "llabs", "acos",      "acosh", "asin",  "asinh",   "atan",  "atan2",
    "atanh",     "cbrt",      "ceil",  "copysign",  "cos",   "cosh",  "erf",     "erfc",  "exp",
    "exp2",      "exp10",     "expm1", "fabs",      "fdim",  "floor", "fma",     "fmax",  "fmin",
    "fmod",      "hypot",     "ilogb", "isfinite",  "isinf", "isnan", "signbit", "ldexp", "lgamma",
    "llrint",    "llround",   "log",   "log10",     "log1p", "log2",  "logb",    "lrint", "lround",
    "nearbyint", "nextafter", "pow",   "remainder", "rint",  "round", "scalbn",  "sin",   "sinh",
    "sqrt",      "tan",       "tanh",  "tgamma",    "trunc", "cabs",  "cacos",   "carg",  "casin",
    "catan",     "ccos",      "ccosh", "cexp",      "cimag", "clog",  "conj",    "cpow",  "creal",
    "csin",      "csinh",     "csqrt", "ctan",      "ctanh",
};

const char *math_generic_name(const Function *function) {
  if (function->body)
    return NULL;
  for (int index = 0; index < COUNT_OF(generic_names); index++) {
    size_t length = strlen(generic_names[index]);
    if (strncmp(function->name, generic_names[index], length) != 0)
      continue;
    const char *suffix = function->name + length;
    if (!*suffix || strcmp(suffix, "f") == 0 || strcmp(suffix, "l") == 0)
      return generic_names[index];
  }
  return NULL;
}

bool is_math_function(const Function *function) {
  return math_generic_name(function) != NULL;
}

static bool find_effect(Expr **slot, void *found) {
  const Expr *expr = *slot;
  if (stored_lvalue(expr) || (expr->kind == EXPR_CALL && !is_math_function(expr->call.function)))
    *(bool *)found = true;
  return !*(bool *)found;
}

bool has_side_effects(const Expr *expr) {
  bool found = false;
  walk_expr((Expr **)&expr, &(Visitor){find_effect, .context = &found});
  return found;
}
