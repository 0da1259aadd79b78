/* Inlines the routines whose accesses, loops or index arithmetic later passes need to see. Pure
   routines that compute floating-point values stay functions. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/rewrite.h"
#include "passes/steps.h"

/* Recursion stays a call, and the budget bounds the growth of a region. */
enum { DEEPEST_INLINING = 8, INLINED_CALLS_PER_REGION = 2000 };

typedef struct {
  Arena *arena;
  const Function *active[DEEPEST_INLINING];
  int depth, inlined_calls;
} Inliner;

static Expr *returned_expression(const Function *function) {
  const Stmt *body = unwrapped(function->body);
  return body->kind == STMT_RETURN && !has_side_effects(body->expr) ? body->expr : NULL;
}

static bool is_worth_inlining(const Inliner *inliner, const Expr *call) {
  const Function *function = call->call.function;
  if (!function->body || function->is_variadic ||
      call->call.arguments.count != function->parameters.count ||
      inliner->depth == DEEPEST_INLINING || inliner->inlined_calls >= INLINED_CALLS_PER_REGION)
    return false;
  for (int depth = 0; depth < inliner->depth; depth++)
    if (inliner->active[depth] == function)
      return false;
  bool has_loops =
      contains_stmt(function->body, STMT_FOR) || contains_stmt(function->body, STMT_LOOP);
  return has_loops || is_integer(function->result) || !is_pure_function(inliner->arena, function);
}

/* The bindings of one call. Array lengths in the callee's types may mention its parameters. */
typedef struct {
  Arena *arena;
  Symbols from;
  Exprs to;
  int label_suffix;
  Symbol *result;
  const char *exit_label;
  bool jumps_to_exit;
} Instance;

static void bind(Instance *instance, Symbol *from, Expr *to) {
  APPEND(instance->arena, instance->from, from);
  APPEND(instance->arena, instance->to, to);
}

static const Expr *bound_value(const Instance *instance, const Symbol *symbol) {
  for (int index = 0; index < instance->from.count; index++)
    if (instance->from.items[index] == symbol)
      return instance->to.items[index];
  return NULL;
}

static void instantiate_expr(Expr **slot, void *context);

static const Type *instantiated_type(Instance *instance, const Type *type) {
  if (!is_indexable(type) || (type->kind == TYPE_ARRAY && type_size(type) >= 0))
    return type;
  const Type *inner = instantiated_type(instance, indexed_type(type));
  if (type->kind == TYPE_POINTER)
    return inner == type->pointee ? type : pointer_type(instance->arena, inner);
  Expr *length = copy_expr(instance->arena, type->array.length);
  walk_expr(&length, &(Visitor){.after_expr = instantiate_expr, .context = instance});
  return array_type(instance->arena, inner, length);
}

static void instantiate_expr(Expr **slot, void *context) {
  Instance *instance = context;
  Expr *expr = *slot;
  const Expr *value = expr->kind == EXPR_VARIABLE ? bound_value(instance, expr->variable) : NULL;
  if (value) {
    *slot = copy_expr(instance->arena, value);
    (*slot)->at = expr->at;
  } else if (expr->kind == EXPR_INDEX) {
    expr->type = indexed_type(expr->index.base->type);
  } else {
    expr->type = instantiated_type(instance, expr->type);
  }
}

static bool instantiate_stmt(Stmt **slot, void *context) {
  Instance *instance = context;
  Stmt *stmt = *slot;
  if (stmt->kind == STMT_DECLARE)
    stmt->declare.symbol->type = instantiated_type(instance, stmt->declare.symbol->type);
  else if (stmt->kind == STMT_GOTO || stmt->kind == STMT_LABEL)
    stmt->label = format(instance->arena, "%s_%d", stmt->label, instance->label_suffix);
  return true;
}

static Stmt *result_store(Instance *instance, const Stmt *returning) {
  if (instance->result && returning->expr)
    return new_store(instance->arena, instance->result, returning->expr);
  return returning->expr ? new_expr_stmt(instance->arena, returning->expr)
                         : new_block(instance->arena, returning->at, (Stmts){0});
}

static bool ends_in_return(const Stmt *stmt) {
  if (stmt->kind == STMT_BLOCK)
    return stmt->block.count && ends_in_return(stmt->block.items[stmt->block.count - 1]);
  return stmt->kind == STMT_RETURN;
}

/* A return at the end needs no jump, and an early one under an `if` makes the rest its `else`. */
static void remove_final_returns(Instance *instance, Stmt **slot) {
  Stmt *stmt = *slot;
  if (!stmt)
    return;
  if (stmt->kind == STMT_RETURN) {
    *slot = result_store(instance, stmt);
  } else if (stmt->kind == STMT_IF) {
    remove_final_returns(instance, &stmt->branch.then);
    remove_final_returns(instance, &stmt->branch.otherwise);
  } else if (stmt->kind == STMT_BLOCK && stmt->block.count) {
    for (int index = 0; index < stmt->block.count - 1; index++) {
      Stmt *inner = stmt->block.items[index];
      if (inner->kind != STMT_IF || inner->branch.otherwise || !ends_in_return(inner->branch.then))
        continue;
      Stmts rest = {0};
      for (int later = index + 1; later < stmt->block.count; later++)
        APPEND(instance->arena, rest, stmt->block.items[later]);
      inner->branch.otherwise = new_block(instance->arena, inner->at, rest);
      stmt->block.count = index + 1;
    }
    remove_final_returns(instance, &stmt->block.items[stmt->block.count - 1]);
  }
}

static void jump_instead_of_return(Stmt **slot, void *context) {
  Instance *instance = context;
  if ((*slot)->kind != STMT_RETURN)
    return;
  Stmt *jump = NEW(instance->arena, Stmt, STMT_GOTO, (*slot)->at, .label = instance->exit_label);
  *slot = new_sequence(instance->arena, result_store(instance, *slot), jump);
  instance->jumps_to_exit = true;
}

static Expr *converted_argument(Arena *arena, const Type *type, Expr *argument) {
  bool decays = argument->type->kind == TYPE_ARRAY && type->kind == TYPE_POINTER &&
                same_type(argument->type->array.element, type->pointee);
  return decays ? argument : new_cast(arena, type, argument);
}

static bool is_address_of_variable(const Expr *expr) {
  return expr->kind == EXPR_UNARY && expr->unary.op == OP_ADDRESS &&
         expr->unary.operand->kind == EXPR_VARIABLE;
}

static Stmt *expanded_call(Inliner *inliner, const Expr *call, Symbol *result) {
  Arena *arena = inliner->arena;
  const Function *function = call->call.function;
  int number = ++inliner->inlined_calls;
  Instance instance = {.arena = arena,
                       .label_suffix = number,
                       .result = result,
                       .exit_label = format(arena, "after_%s_%d", function->name, number)};
  Stmt *body = copy_stmt(arena, function->body);
  Symbols assigned = assigned_symbols(arena, body);
  Stmts statements = {0};
  for (int index = 0; index < function->parameters.count; index++) {
    Symbol *parameter = function->parameters.items[index], *local = twin_of(arena, parameter);
    Expr *argument = call->call.arguments.items[index];
    local->type = instantiated_type(&instance, parameter->type);
    bool is_fixed = is_address_of_variable(argument) || argument->kind == EXPR_INTEGER;
    if (is_fixed && !contains_symbol(assigned, parameter)) {
      bind(&instance, parameter, converted_argument(arena, local->type, argument));
      continue;
    }
    APPEND(arena, statements, new_declare(arena, local, argument));
    rename_symbol(arena, &body, parameter, local);
    bind(&instance, parameter, new_variable(arena, local));
  }
  Symbols locals = declared_symbols(arena, body);
  EACH (local, locals) {
    Symbol *twin = twin_of(arena, *local);
    twin->constant = (*local)->constant;
    rename_symbol(arena, &body, *local, twin);
    bind(&instance, *local, new_variable(arena, twin));
  }
  walk_stmt(
      &body,
      &(Visitor){.after_expr = instantiate_expr, .stmt = instantiate_stmt, .context = &instance});
  if (!contains_stmt(body, STMT_LABEL))
    remove_final_returns(&instance, &body);
  walk_stmt(&body, &(Visitor){.after_stmt = jump_instead_of_return, .context = &instance});
  APPEND(arena, statements, body);
  if (instance.jumps_to_exit)
    APPEND(arena, statements, NEW(arena, Stmt, STMT_LABEL, call->at, .label = instance.exit_label));
  return new_block(arena, call->at, statements);
}

static void inline_in_stmt(Inliner *inliner, Stmt **slot);

static void inline_expression(Expr **slot, void *context) {
  Inliner *inliner = context;
  Expr *call = *slot;
  if (call->kind != EXPR_CALL || !is_worth_inlining(inliner, call) ||
      !returned_expression(call->call.function))
    return;
  const Function *function = call->call.function;
  Instance instance = {.arena = inliner->arena};
  for (int index = 0; index < function->parameters.count; index++) {
    Symbol *parameter = function->parameters.items[index];
    Expr *argument = call->call.arguments.items[index];
    if (has_side_effects(argument) ||
        contains_symbol(assigned_symbols(inliner->arena, function->body), parameter))
      return;
    bind(&instance, parameter,
         converted_argument(inliner->arena, instantiated_type(&instance, parameter->type),
                            argument));
  }
  Expr *value = copy_expr(inliner->arena, returned_expression(function));
  walk_expr(&value, &(Visitor){.after_expr = instantiate_expr, .context = &instance});
  inliner->inlined_calls++;
  *slot = converted_argument(inliner->arena, function->result, value);
}

typedef struct {
  Inliner *inliner;
  Stmts before;
} Lifting;

/* Moves calls that are sure to be evaluated to statements of their own. */
static bool lift_calls(Expr **slot, void *context) {
  Lifting *lifting = context;
  Inliner *inliner = lifting->inliner;
  Expr *expr = *slot;
  Visitor visitor = {lift_calls, .context = lifting};
  Operator op = expr->kind == EXPR_BINARY ? expr->binary.op : OP_NONE;
  if (expr->kind == EXPR_CONDITIONAL)
    walk_expr(&expr->conditional.condition, &visitor);
  else if (op == OP_AND || op == OP_OR || op == OP_COMMA)
    walk_expr(&expr->binary.left, &visitor);
  else
    walk_expr_children(expr, &visitor);
  if (expr->kind != EXPR_CALL || !is_worth_inlining(inliner, expr))
    return false;

  const Function *function = expr->call.function;
  Symbol *result = NULL;
  if (function->result->kind != TYPE_VOID) {
    result = new_local(inliner->arena, format(inliner->arena, "%s_result", function->name),
                       function->result, expr->at);
    APPEND(inliner->arena, lifting->before, new_declare(inliner->arena, result, NULL));
  }
  Stmt *expansion = expanded_call(inliner, expr, result);
  inliner->active[inliner->depth++] = function;
  inline_in_stmt(inliner, &expansion);
  inliner->depth--;
  APPEND(inliner->arena, lifting->before, expansion);
  *slot = result ? new_variable(inliner->arena, result) : new_integer(inliner->arena, 0);
  return false;
}

/* What must run before the statement, now that its calls are lifted. */
static Stmts lifted_from(Inliner *inliner, Stmt *stmt) {
  Lifting lifting = {.inliner = inliner};
  Expr **evaluated = stmt->kind == STMT_EXPR      ? &stmt->expr
                     : stmt->kind == STMT_DECLARE ? &stmt->declare.initial
                     : stmt->kind == STMT_IF      ? &stmt->branch.condition
                                                  : NULL;
  if (evaluated)
    walk_expr(evaluated, &(Visitor){lift_calls, .context = &lifting});
  return lifting.before;
}

static void append_lifted(Inliner *inliner, Stmts *statements, Stmt *stmt) {
  Stmts before = lifted_from(inliner, stmt);
  EACH (lifted, before)
    APPEND(inliner->arena, *statements, *lifted);
  if (!before.count || stmt->kind != STMT_EXPR || has_side_effects(stmt->expr))
    APPEND(inliner->arena, *statements, stmt);
}

static bool skip_atomics(Stmt **slot, void *context) {
  (void)context;
  return !directive_of(*slot, DIRECTIVE_ATOMIC);
}

/* Declarations stay in their block, so they are handled from there. */
static void inline_statement(Stmt **slot, void *context) {
  Inliner *inliner = context;
  Stmt *stmt = *slot;
  Stmts statements = {0};
  if (stmt->kind == STMT_BLOCK) {
    EACH (inner, stmt->block)
      if ((*inner)->kind == STMT_DECLARE)
        append_lifted(inliner, &statements, *inner);
      else
        APPEND(inliner->arena, statements, *inner);
    stmt->block = statements;
  } else if (stmt->kind == STMT_FOR) {
    EACH (start, stmt->repeat.start)
      if ((*start)->kind == STMT_BLOCK)
        APPEND(inliner->arena, statements, *start);
    if (statements.count) {
      *slot = new_sequence(inliner->arena, new_block(inliner->arena, stmt->at, stmt->repeat.start),
                           stmt);
      stmt->repeat.start = (Stmts){0};
    }
  } else if (stmt->kind != STMT_DECLARE) {
    append_lifted(inliner, &statements, stmt);
    if (statements.count != 1 || statements.items[0] != stmt)
      *slot = new_block(inliner->arena, stmt->at, statements);
  }
}

static void inline_in_stmt(Inliner *inliner, Stmt **slot) {
  walk_stmt(slot, &(Visitor){.after_expr = inline_expression, .context = inliner});
  walk_stmt(slot,
            &(Visitor){.stmt = skip_atomics, .after_stmt = inline_statement, .context = inliner});
}

void inline_routines(Unit *unit) {
  Regions regions = unit_regions(unit);
  EACH (region, regions) {
    inline_in_stmt(&(Inliner){.arena = unit->arena}, &(*region)->body);
    simplify_addresses(unit->arena, &(*region)->body);
    (*region)->body = new_sequence(unit->arena, NULL, (*region)->body);
    tidy(unit->arena, &(*region)->body);
  }
}
