#include "passes/needs.h"

#include "ir/library.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

typedef struct {
  Arena *arena;
  const Kernel *kernel;
  unsigned needs;
  LIST(const Function *) visited;
} Survey;

static unsigned needs_of_type(const Type *type) {
  type = innermost_type(type);
  bool is_long_double = type->kind == TYPE_LONG_DOUBLE || type->kind == TYPE_LONG_DOUBLE_COMPLEX;
  return (is_long_double ? NEEDS_LONG_DOUBLE : 0) | (is_complex(type) ? NEEDS_COMPLEX : 0);
}

static void survey_stmt_tree(Survey *survey, Stmt *stmt);

static void survey_call(Survey *survey, const Function *function) {
  if (is_math_function(function))
    return;
  bool takes_addresses = is_indexable(function->result);
  EACH (parameter, function->parameters)
    takes_addresses |= is_indexable((*parameter)->type);
  if (!function->body) {
    survey->needs |= !function->routine ? NEEDS_HOST_CALL | NEEDS_ORDER
                     : takes_addresses  ? 0
                                        : NEEDS_EXTERNAL_ROUTINE;
    survey->needs |= takes_addresses ? NEEDS_POINTERS : 0;
    return;
  }
  EACH (visited, survey->visited)
    if (*visited == function)
      return;
  APPEND(survey->arena, survey->visited, function);
  survey->needs |= is_pure_function(survey->arena, function) ? 0 : NEEDS_POINTERS;
  survey_stmt_tree(survey, function->body);
}

static bool survey_expr(Expr **slot, void *context) {
  Survey *survey = context;
  survey->needs |= needs_of_type((*slot)->type);
  if ((*slot)->kind == EXPR_CALL)
    survey_call(survey, (*slot)->call.function);
  return true;
}

/* `for (s = 1; s < n; s *= 2)` is not a counted loop, but every PE makes the same trips. */
static bool has_uniform_trips(const Survey *survey, const Stmt *loop) {
  Stmt header = {
      STMT_FOR, .repeat = {loop->repeat.start, loop->repeat.condition, loop->repeat.advance, NULL}};
  Symbols used = free_symbols(survey->arena, &header),
          own = declared_symbols(survey->arena, &header);
  Symbols assigned = assigned_symbols(survey->arena, loop->repeat.body);
  EACH (symbol, used)
    if (!(*symbol)->constant && !contains_symbol(survey->kernel->parameters, *symbol))
      return false;
  EACH (start, loop->repeat.start)
    if ((*start)->kind != STMT_DECLARE || !is_pure((*start)->declare.initial) ||
        contains_symbol(assigned, (*start)->declare.symbol))
      return false;
  return own.count && is_pure(loop->repeat.condition) && !reads_memory(loop->repeat.advance) &&
         !jumps_of(survey->arena, loop->repeat.body);
}

static bool survey_stmt(Stmt **slot, void *context) {
  Survey *survey = context;
  const Stmt *stmt = *slot;
  bool is_unbounded = (stmt->kind == STMT_FOR && !has_uniform_trips(survey, stmt)) ||
                      stmt->kind == STMT_DO || (stmt->kind == STMT_LOOP && !stmt->loop.range.least);
  if (is_unbounded && survey->kernel->axes.count)
    survey->needs |= NEEDS_DIVERGENCE;
  if (stmt->kind == STMT_DECLARE && type_size(stmt->declare.symbol->type) < 0)
    survey->needs |= NEEDS_VARIABLE_ARRAYS;
  if (directive_of(stmt, DIRECTIVE_ATOMIC)) {
    const Expr *target = atomic_target(stmt);
    survey->needs |= NEEDS_ATOMICS | (target && is_integer(target->type) ? 0 : NEEDS_ORDER);
  }
  return true;
}

static void survey_stmt_tree(Survey *survey, Stmt *stmt) {
  walk_stmt(&stmt, &(Visitor){survey_expr, .stmt = survey_stmt, .context = survey});
}

unsigned needs_of(Arena *arena, const Kernel *kernel) {
  Survey survey = {.arena = arena, kernel};
  survey_stmt_tree(&survey, kernel->local_body);
  EACH (parameter, kernel->parameters)
    if (is_indexable((*parameter)->type) && stmt_mentions(kernel->local_body, *parameter))
      survey.needs |= NEEDS_POINTERS;
  EACH (operand, kernel->operands)
    survey.needs |= operand->element->kind == TYPE_POINTER ? NEEDS_POINTERS : 0;
  EACH (result, kernel->results)
    survey.needs |= type_size(result->symbol->type) < 0 ? NEEDS_VARIABLE_ARRAYS : 0;
  return survey.needs;
}
