/* Traversal, and the copying and questions that are plain traversals. */
#include "ir/walk.h"

#include "ir/type.h"

#include <string.h>

void walk_expr_children(Expr *expr, const Visitor *visitor) {
  switch (expr->kind) {
  case EXPR_INTEGER:
  case EXPR_FLOAT:
  case EXPR_STRING:
  case EXPR_VARIABLE:
    break;
  case EXPR_UNARY:
  case EXPR_CAST:
  case EXPR_FETCH:
    walk_expr(&expr->unary.operand, visitor);
    break;
  case EXPR_BINARY:
  case EXPR_ASSIGN:
    walk_expr(&expr->binary.left, visitor);
    walk_expr(&expr->binary.right, visitor);
    break;
  case EXPR_CONDITIONAL:
    walk_expr(&expr->conditional.condition, visitor);
    walk_expr(&expr->conditional.then, visitor);
    walk_expr(&expr->conditional.otherwise, visitor);
    break;
  case EXPR_CALL:
    EACH (argument, expr->call.arguments)
      walk_expr(argument, visitor);
    break;
  case EXPR_INDEX:
    walk_expr(&expr->index.base, visitor);
    walk_expr(&expr->index.subscript, visitor);
    break;
  case EXPR_MEMBER:
    walk_expr(&expr->member.base, visitor);
    break;
  case EXPR_AGGREGATE:
    EACH (element, expr->elements)
      walk_expr(element, visitor);
    break;
  case EXPR_ACCESS:
    EACH (subscript, expr->access.subscripts)
      walk_expr(subscript, visitor);
    break;
  }
}

void walk_expr(Expr **slot, const Visitor *visitor) {
  if (!*slot || (visitor->expr && !visitor->expr(slot, visitor->context)))
    return;
  walk_expr_children(*slot, visitor);
  if (visitor->after_expr)
    visitor->after_expr(slot, visitor->context);
}

void walk_stmt_children(Stmt *stmt, const Visitor *visitor) {
  switch (stmt->kind) {
  case STMT_EXPR:
  case STMT_RETURN:
  case STMT_CASE:
    walk_expr(&stmt->expr, visitor);
    break;
  case STMT_DECLARE:
    walk_expr(&stmt->declare.initial, visitor);
    break;
  case STMT_BLOCK:
    EACH (inner, stmt->block)
      walk_stmt(inner, visitor);
    break;
  case STMT_IF:
    walk_expr(&stmt->branch.condition, visitor);
    walk_stmt(&stmt->branch.then, visitor);
    walk_stmt(&stmt->branch.otherwise, visitor);
    break;
  case STMT_LOOP:
    walk_expr(&stmt->loop.range.first, visitor);
    walk_expr(&stmt->loop.range.last, visitor);
    walk_expr(&stmt->loop.range.step, visitor);
    walk_expr(&stmt->loop.range.least, visitor);
    walk_expr(&stmt->loop.range.greatest, visitor);
    walk_stmt(&stmt->loop.body, visitor);
    break;
  case STMT_FOR:
  case STMT_DO:
  case STMT_SWITCH:
    EACH (start, stmt->repeat.start)
      walk_stmt(start, visitor);
    walk_expr(&stmt->repeat.condition, visitor);
    walk_stmt(&stmt->repeat.body, visitor);
    walk_expr(&stmt->repeat.advance, visitor);
    break;
  case STMT_DIRECTIVE:
    walk_stmt(&stmt->directed.body, visitor);
    break;
  case STMT_BREAK:
  case STMT_CONTINUE:
  case STMT_GOTO:
  case STMT_LABEL:
  case STMT_LAUNCH:
    break;
  }
}

void walk_stmt(Stmt **slot, const Visitor *visitor) {
  if (!*slot || (visitor->stmt && !visitor->stmt(slot, visitor->context)))
    return;
  walk_stmt_children(*slot, visitor);
  if (visitor->after_stmt)
    visitor->after_stmt(slot, visitor->context);
}

#define UNSHARE(arena, list)                                                                       \
  do {                                                                                             \
    __typeof__(list) own = {0};                                                                    \
    EACH (item, list)                                                                              \
      APPEND(arena, own, *item);                                                                   \
    (list) = own;                                                                                  \
  } while (0)

static bool copy_expr_node(Expr **slot, void *arena) {
  Expr *expr = *slot = arena_copy(arena, *slot, sizeof(Expr));
  if (expr->kind == EXPR_CALL)
    UNSHARE(arena, expr->call.arguments);
  else if (expr->kind == EXPR_AGGREGATE)
    UNSHARE(arena, expr->elements);
  else if (expr->kind == EXPR_ACCESS)
    UNSHARE(arena, expr->access.subscripts);
  return true;
}

static bool copy_stmt_node(Stmt **slot, void *arena) {
  Stmt *stmt = *slot = arena_copy(arena, *slot, sizeof(Stmt));
  if (stmt->kind == STMT_BLOCK)
    UNSHARE(arena, stmt->block);
  else if (stmt->kind == STMT_FOR)
    UNSHARE(arena, stmt->repeat.start);
  return true;
}

Expr *copy_expr(Arena *arena, const Expr *expr) {
  Expr *copy = (Expr *)expr;
  walk_expr(&copy, &(Visitor){.expr = copy_expr_node, .context = arena});
  return copy;
}

Stmt *copy_stmt(Arena *arena, const Stmt *stmt) {
  Stmt *copy = (Stmt *)stmt;
  walk_stmt(&copy, &(Visitor){.expr = copy_expr_node, .stmt = copy_stmt_node, .context = arena});
  return copy;
}

static bool same_exprs(Exprs first, Exprs second) {
  if (first.count != second.count)
    return false;
  for (int index = 0; index < first.count; index++)
    if (!same_expr(first.items[index], second.items[index]))
      return false;
  return true;
}

bool same_expr(const Expr *first, const Expr *second) {
  if (!first || !second || first->kind != second->kind)
    return first == second;
  switch (first->kind) {
  case EXPR_INTEGER:
    return first->integer == second->integer;
  case EXPR_FLOAT:
  case EXPR_STRING:
    return strcmp(first->spelling, second->spelling) == 0;
  case EXPR_VARIABLE:
    return first->variable == second->variable;
  case EXPR_UNARY:
  case EXPR_CAST:
  case EXPR_FETCH:
    return first->unary.op == second->unary.op && same_type(first->type, second->type) &&
           same_expr(first->unary.operand, second->unary.operand);
  case EXPR_BINARY:
  case EXPR_ASSIGN:
    return first->binary.op == second->binary.op &&
           same_expr(first->binary.right, second->binary.right) &&
           same_expr(first->binary.left, second->binary.left);
  case EXPR_CONDITIONAL:
    return same_expr(first->conditional.condition, second->conditional.condition) &&
           same_expr(first->conditional.then, second->conditional.then) &&
           same_expr(first->conditional.otherwise, second->conditional.otherwise);
  case EXPR_CALL:
    return first->call.function == second->call.function &&
           same_exprs(first->call.arguments, second->call.arguments);
  case EXPR_INDEX:
    return same_expr(first->index.base, second->index.base) &&
           same_expr(first->index.subscript, second->index.subscript);
  case EXPR_MEMBER:
    return first->member.field == second->member.field &&
           same_expr(first->member.base, second->member.base);
  case EXPR_AGGREGATE:
    return same_type(first->type, second->type) && same_exprs(first->elements, second->elements);
  case EXPR_ACCESS:
    return first->access.operand == second->access.operand &&
           same_exprs(first->access.subscripts, second->access.subscripts);
  }
  return false;
}

typedef struct {
  Arena *arena;
  const Symbol *symbol;
  const Expr *value;
} Substitution;

static bool substitute_node(Expr **slot, void *context) {
  Substitution *substitution = context;
  if ((*slot)->kind != EXPR_VARIABLE || (*slot)->variable != substitution->symbol)
    return true;
  Position at = (*slot)->at;
  *slot = copy_expr(substitution->arena, substitution->value);
  (*slot)->at = at;
  return false;
}

void substitute_in_expr(Arena *arena, Expr **slot, const Symbol *symbol, const Expr *value) {
  walk_expr(slot, &(Visitor){substitute_node, .context = &(Substitution){arena, symbol, value}});
}

void substitute_in_stmt(Arena *arena, Stmt **slot, const Symbol *symbol, const Expr *value) {
  walk_stmt(slot, &(Visitor){substitute_node, .context = &(Substitution){arena, symbol, value}});
}

Expr *stored_lvalue(const Expr *expr) {
  if (expr->kind == EXPR_ASSIGN)
    return expr->binary.left;
  bool steps = expr->kind == EXPR_UNARY && expr->unary.op >= OP_PRE_INCREMENT &&
               expr->unary.op <= OP_POST_DECREMENT;
  return steps ? expr->unary.operand : NULL;
}
