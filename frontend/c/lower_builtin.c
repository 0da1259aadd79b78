/* The built-in functions that math.h, complex.h and tgmath.h expand to. */
#include "frontend/c/lower.h"

#include <string.h>

#define PREFIX "__builtin_"

static Expr *literal(Arena *arena, TypeKind kind, const char *spelling) {
  return NEW(arena, Expr, EXPR_FLOAT, basic_type(kind), .spelling = spelling);
}

/* A test of math.h. They are macros there, so no declaration has their names. */
static Expr *test_value(Lowering *lowering, const char *name, Expr *value) {
  Arena *arena = lowering->arena;
  Program *program = lowering->program;
  Function *function = get_name(&program->undeclared, name, strlen(name));
  if (!function) {
    function = NEW(arena, Function, name, value->at, .result = basic_type(TYPE_INT));
    APPEND(arena, function->parameters, new_local(arena, "x", basic_type(TYPE_DOUBLE), value->at));
    put_name(arena, &program->undeclared, name, strlen(name), function);
    APPEND(arena, program->unit->functions, function);
  }
  Exprs arguments = {0};
  APPEND(arena, arguments, value);
  return new_call(arena, function, arguments);
}

static CXCursor argument_declaration(const Lowering *lowering, CXCursor call, int index) {
  return clang_getCursorReferenced(
      bare_expression(lowering->syntax, clang_Cursor_getArgument(call, index)));
}

/* gcc's tgmath.h lists the candidate functions, float first, before the real arguments. */
static Expr *lower_type_generic(Lowering *lowering, CXCursor call) {
  int candidates = 0;
  while (argument_declaration(lowering, call, candidates).kind == CXCursor_FunctionDecl)
    candidates++;
  Exprs arguments = lower_arguments(lowering, call, candidates);
  CXType first = clang_getCursorType(argument_declaration(lowering, call, 0));
  const Type *wanted = basic_type(TYPE_FLOAT);
  for (int i = 0; i < arguments.count; i++) {
    const Type *type = arguments.items[i]->type;
    enum CXTypeKind parameter = clang_getCanonicalType(clang_getArgType(first, i)).kind;
    if (parameter == CXType_Float || parameter == CXType_Complex)
      wanted = common_type(wanted, is_integer(type) ? basic_type(TYPE_DOUBLE) : type);
  }
  for (int i = 0; i < candidates; i++) {
    CXCursor candidate = argument_declaration(lowering, call, i);
    CXType parameter = clang_getArgType(clang_getCursorType(candidate), 0);
    if (parameter.kind == CXType_Float128)
      continue;
    const Type *taken = lower_type(lowering, call, parameter, (Lengths){0});
    if (same_type(common_type(taken, wanted), taken))
      return new_call(lowering->arena, lower_callee(lowering, candidate, arguments), arguments);
  }
  refuse(lowering, call, "no function of tgmath.h takes these arguments");
}

static Expr *lower_special_value(Lowering *lowering, CXCursor call, const char *name) {
  static const char *const prefixes[] = {"inf", "huge_val", "nan"};
  for (int i = 0; i < COUNT_OF(prefixes); i++)
    if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
      const Type *type = lower_type(lowering, call, clang_getCursorType(call), (Lengths){0});
      return literal(lowering->arena, type->kind, text_of(lowering->syntax, call));
    }
  return NULL;
}

static Expr *lower_comparison(Lowering *lowering, CXCursor call, const char *name) {
  static const struct {
    const char *name;
    Operator op;
  } comparisons[] = {{"isless", OP_LESS},
                     {"islessequal", OP_LESS_EQUAL},
                     {"isgreater", OP_GREATER},
                     {"isgreaterequal", OP_GREATER_EQUAL}};
  for (int i = 0; i < COUNT_OF(comparisons); i++)
    if (strcmp(name, comparisons[i].name) == 0) {
      Exprs operands = lower_arguments(lowering, call, 0);
      return new_binary(lowering->arena, comparisons[i].op, operands.items[0], operands.items[1]);
    }
  return NULL;
}

static Expr *lower_test(Lowering *lowering, CXCursor call, const char *name) {
  static const char *const tests[] = {"isnan", "isinf", "isfinite", "signbit"};
  for (int i = 0; i < COUNT_OF(tests); i++)
    if (strncmp(name, tests[i], strlen(tests[i])) == 0)
      return test_value(lowering, tests[i], lower_arguments(lowering, call, 0).items[0]);
  return NULL;
}

static Expr *lower_complex(Lowering *lowering, CXCursor call) {
  Arena *arena = lowering->arena;
  Exprs parts = lower_arguments(lowering, call, 0);
  Expr *unit = literal(arena, TYPE_FLOAT_COMPLEX, "1.0iF");
  return new_binary(arena, OP_ADD, parts.items[0],
                    new_binary(arena, OP_MULTIPLY, parts.items[1], unit));
}

Expr *lower_builtin(Lowering *lowering, CXCursor call, const char *name) {
  if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
    return NULL;
  name += strlen(PREFIX);
  if (strcmp(name, "expect") == 0)
    return lower_expr(lowering, clang_Cursor_getArgument(call, 0));
  if (strcmp(name, "assume_aligned") == 0)
    return new_cast(lowering->arena, pointer_type(lowering->arena, basic_type(TYPE_VOID)),
                    lower_expr(lowering, clang_Cursor_getArgument(call, 0)));
  if (strcmp(name, "tgmath") == 0)
    return lower_type_generic(lowering, call);
  if (strcmp(name, "complex") == 0)
    return lower_complex(lowering, call);
  Expr *expr = lower_special_value(lowering, call, name);
  if (!expr)
    expr = lower_comparison(lowering, call, name);
  if (!expr)
    expr = lower_test(lowering, call, name);
  const CXCursor *plain = get_name(&lowering->syntax->functions, name, strlen(name));
  if (expr || !plain)
    return expr;
  Exprs arguments = lower_arguments(lowering, call, 0);
  return new_call(lowering->arena, lower_callee(lowering, *plain, arguments), arguments);
}
