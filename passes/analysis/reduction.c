/* Recognises reductions that no clause declares. */
#include "passes/analysis/reduction.h"

#include "ir/library.h"
#include "ir/type.h"
#include "ir/walk.h"

#include <string.h>

typedef struct {
  const Symbol *symbol;
  Operator op;
  const Expr *picked;
  bool fails;
} Match;

static bool is_the_variable(const Expr *expr, const Symbol *symbol) {
  return expr->kind == EXPR_VARIABLE && expr->variable == symbol;
}

/* The choice that `condition ? candidate : symbol` makes. */
static Operator extreme_chosen(const Expr *condition, const Expr *candidate, const Symbol *symbol) {
  if (condition->kind != EXPR_BINARY || expr_mentions(candidate, symbol) ||
      has_side_effects(candidate))
    return OP_NONE;
  Operator relation = condition->binary.op;
  if (relation < OP_LESS || relation > OP_GREATER_EQUAL)
    return OP_NONE;
  bool is_greater = relation >= OP_GREATER;
  if (is_the_variable(condition->binary.right, symbol) &&
      same_expr(condition->binary.left, candidate))
    return is_greater ? OP_MAX : OP_MIN;
  if (is_the_variable(condition->binary.left, symbol) &&
      same_expr(condition->binary.right, candidate))
    return is_greater ? OP_MIN : OP_MAX;
  return OP_NONE;
}

static Operator commuting_operator(Operator op) {
  bool commutes = op == OP_ADD || op == OP_MULTIPLY || (op >= OP_BIT_AND && op <= OP_OR) ||
                  op == OP_MIN || op == OP_MAX;
  return op == OP_SUBTRACT ? OP_ADD : commutes ? op : OP_NONE;
}

/* The operator of a chain such as `a + symbol - b`, in which the symbol stands once. */
static Operator chain_operator(const Expr *value, const Symbol *symbol) {
  const Expr *left, *right;
  Operator op;
  const char *math = value->kind == EXPR_CALL ? math_generic_name(value->call.function) : NULL;
  if (value->kind == EXPR_BINARY) {
    op = commuting_operator(value->binary.op);
    left = value->binary.left, right = value->binary.right;
    if (value->binary.op == OP_SUBTRACT && expr_mentions(right, symbol))
      return OP_NONE;
  } else if (math && value->call.arguments.count == 2) {
    op = strcmp(math, "fmax") == 0 ? OP_MAX : strcmp(math, "fmin") == 0 ? OP_MIN : OP_NONE;
    left = value->call.arguments.items[0], right = value->call.arguments.items[1];
  } else {
    return OP_NONE;
  }
  if (expr_mentions(left, symbol) == expr_mentions(right, symbol))
    return OP_NONE;
  const Expr *rest = expr_mentions(left, symbol) ? left : right;
  return is_the_variable(rest, symbol) || chain_operator(rest, symbol) == op ? op : OP_NONE;
}

static Operator assignment_operator(const Expr *assignment, Match *match) {
  const Symbol *symbol = match->symbol;
  const Expr *value = assignment->binary.right;
  if (assignment->binary.op == OP_NONE &&
      (value->kind == EXPR_INTEGER || value->kind == EXPR_FLOAT)) {
    bool is_same = !match->picked || same_expr(match->picked, value);
    match->picked = value;
    return is_same ? OP_PICK : OP_NONE;
  }
  /* Truncating at each step is not associative. */
  if (is_integer(symbol->type) && !is_integer(value->type))
    return OP_NONE;
  if (assignment->binary.op != OP_NONE)
    return expr_mentions(value, symbol) ? OP_NONE : commuting_operator(assignment->binary.op);
  if (value->kind != EXPR_CONDITIONAL)
    return chain_operator(value, symbol);
  if (is_the_variable(value->conditional.otherwise, symbol))
    return extreme_chosen(value->conditional.condition, value->conditional.then, symbol);
  if (!is_the_variable(value->conditional.then, symbol))
    return OP_NONE;
  Operator rejected =
      extreme_chosen(value->conditional.condition, value->conditional.otherwise, symbol);
  return rejected == OP_MAX ? OP_MIN : rejected == OP_MIN ? OP_MAX : OP_NONE;
}

static const Expr *update_in(const Stmt *stmt, const Symbol *symbol) {
  while (stmt->kind == STMT_BLOCK && stmt->block.count == 1)
    stmt = stmt->block.items[0];
  const Expr *stored = stmt->kind == STMT_EXPR ? stored_lvalue(stmt->expr) : NULL;
  return stored && is_the_variable(stored, symbol) ? stmt->expr : NULL;
}

static bool match_stmt(Stmt **slot, void *context) {
  Match *match = context;
  const Stmt *stmt = *slot;
  Operator op;
  if (stmt->kind == STMT_EXPR && update_in(stmt, match->symbol)) {
    op = stmt->expr->kind == EXPR_ASSIGN ? assignment_operator(stmt->expr, match) : OP_ADD;
  } else if (stmt->kind == STMT_IF && expr_mentions(stmt->branch.condition, match->symbol)) {
    const Expr *update =
        stmt->branch.otherwise ? NULL : update_in(stmt->branch.then, match->symbol);
    bool assigns = update && update->kind == EXPR_ASSIGN && update->binary.op == OP_NONE;
    op = assigns ? extreme_chosen(stmt->branch.condition, update->binary.right, match->symbol)
                 : OP_NONE;
  } else {
    match->fails |= stmt->kind == STMT_LOOP && stmt->loop.range.counter == match->symbol;
    return !match->fails;
  }
  match->fails |= op == OP_NONE || (match->op != OP_NONE && match->op != op);
  match->op = op;
  return false;
}

static bool reject_other_use(Expr **slot, void *context) {
  Match *match = context;
  match->fails |= is_the_variable(*slot, match->symbol);
  return !match->fails;
}

Operator reduction_operator(const Stmt *stmt, const Symbol *symbol) {
  Match match = {.symbol = symbol, .fails = !is_arithmetic(symbol->type)};
  walk_stmt((Stmt **)&stmt, &(Visitor){reject_other_use, .stmt = match_stmt, .context = &match});
  return match.fails ? OP_NONE : match.op;
}
