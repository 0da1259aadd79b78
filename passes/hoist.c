#include "passes/hoist.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

#include <string.h>

typedef struct {
  Arena *arena;
  Stmt *original; /* a copy that hoisting does not change */
  Symbols declared;
  Stmts hoisted;
} Hoisting;

static bool is_invariant(const Hoisting *hoisting, const Expr *expr) {
  EACH (symbol, hoisting->declared)
    if (expr_mentions(expr, *symbol))
      return false;
  return !has_side_effects(expr) && !may_change(hoisting->arena, hoisting->original, expr);
}

static const char *name_for(Arena *arena, const Expr *expr) {
  if (expr->kind == EXPR_VARIABLE)
    return expr->variable->name;
  if (expr->kind == EXPR_INDEX)
    return name_for(arena, expr->index.base);
  if (expr->kind != EXPR_MEMBER)
    return "given";
  return format(arena, "%s_%s", name_for(arena, expr->member.base),
                expr->member.base->type->record.fields.items[expr->member.field].name);
}

static void hoist(Hoisting *hoisting, Expr **slot) {
  Arena *arena = hoisting->arena;
  Expr *expr = *slot;
  Symbol *symbol = NULL;
  EACH (earlier, hoisting->hoisted)
    if (same_expr((*earlier)->declare.initial, expr))
      symbol = (*earlier)->declare.symbol;
  if (!symbol) {
    const Type *type = expr->type->kind == TYPE_ARRAY
                           ? pointer_type(arena, expr->type->array.element)
                           : expr->type;
    symbol = new_local(arena, name_for(arena, expr), type, expr->at);
    APPEND(arena, hoisting->hoisted, new_declare(arena, symbol, expr));
  }
  *slot = new_variable(arena, symbol);
  (*slot)->at = expr->at;
}

static bool is_bit_field(const Expr *expr) {
  return expr->kind == EXPR_MEMBER &&
         expr->member.base->type->record.fields.items[expr->member.field].bit_width;
}

static bool is_pointer_test(const Expr *expr) {
  if (expr->kind == EXPR_UNARY)
    return expr->unary.op == OP_NOT && expr->unary.operand->type->kind == TYPE_POINTER;
  return expr->kind == EXPR_BINARY && expr->binary.op <= OP_NOT_EQUAL &&
         expr->binary.op >= OP_EQUAL && expr->binary.left->type->kind == TYPE_POINTER;
}

static bool is_worth_hoisting(const Expr *expr) {
  if (is_pointer_test(expr))
    return true;
  const Symbol *holder = holder_of(expr);
  if (!is_memory(expr) || is_record(expr->type) || is_bit_field(expr))
    return false;
  if (holder && is_record(holder->type))
    return expr->type->kind == TYPE_POINTER;
  return expr->kind == EXPR_MEMBER || expr->type->kind == TYPE_POINTER;
}

static bool hoist_in_expr(Expr **slot, void *context);

static void hoist_in_lvalue(Hoisting *hoisting, Expr *lvalue) {
  if (lvalue->kind == EXPR_UNARY)
    hoist_in_lvalue(hoisting, lvalue->unary.operand);
  else
    walk_expr_children(lvalue, &(Visitor){hoist_in_expr, .context = hoisting});
}

static void spell_out_test(Arena *arena, Expr **condition) {
  if ((*condition)->type->kind == TYPE_POINTER)
    *condition = new_binary(arena, OP_NOT_EQUAL, *condition, new_integer(arena, 0));
}

static bool hoist_in_expr(Expr **slot, void *context) {
  Hoisting *hoisting = context;
  Expr *expr = *slot;
  if (expr->kind == EXPR_CONDITIONAL)
    spell_out_test(hoisting->arena, &expr->conditional.condition);
  if (expr->kind == EXPR_CALL && strcmp(expr->call.function->name, "acc_on_device") == 0 &&
      expr->call.arguments.count == 1 && is_invariant(hoisting, expr->call.arguments.items[0])) {
    hoist(hoisting, slot);
    return false;
  }
  if (expr->kind == EXPR_UNARY && expr->unary.op == OP_ADDRESS) {
    hoist_in_lvalue(hoisting, expr->unary.operand);
    return false;
  }
  if (!is_worth_hoisting(expr) || !is_invariant(hoisting, expr))
    return true;
  hoist(hoisting, slot);
  return false;
}

static bool hoist_in_bound(Expr **slot, void *context) {
  bool is_load = is_memory(*slot) && is_scalar((*slot)->type) && !is_bit_field(*slot);
  if (!is_load || !is_invariant(context, *slot))
    return true;
  hoist(context, slot);
  return false;
}

static bool hoist_in_stmt(Stmt **slot, void *context) {
  Hoisting *hoisting = context;
  Stmt *stmt = *slot;
  if (stmt->kind == STMT_IF)
    spell_out_test(hoisting->arena, &stmt->branch.condition);
  if (stmt->kind == STMT_LOOP) {
    walk_expr(&stmt->loop.range.first, &(Visitor){hoist_in_bound, .context = context});
    walk_expr(&stmt->loop.range.last, &(Visitor){hoist_in_bound, .context = context});
  }
  return true;
}

typedef struct {
  Arena *arena;
  Stmt **root;
  Symbols declared, assigned;
} Propagation;

static bool is_steady(const Propagation *propagation, const Expr *value) {
  EACH (symbol, propagation->declared)
    if (expr_mentions(value, *symbol))
      return false;
  EACH (symbol, propagation->assigned)
    if (is_scalar((*symbol)->type) && expr_mentions(value, *symbol))
      return false;
  return is_pure(value);
}

/* Inlining leaves `Grid *grid = g;` in loops, which hides that `grid->n` is invariant. */
static bool propagate_record_pointer(Stmt **slot, void *context) {
  const Propagation *propagation = context;
  const Stmt *stmt = *slot;
  if (stmt->kind != STMT_DECLARE || !stmt->declare.initial)
    return true;
  const Symbol *symbol = stmt->declare.symbol;
  if (symbol->type->kind == TYPE_POINTER && is_record(symbol->type->pointee) &&
      same_type(symbol->type, stmt->declare.initial->type) &&
      !contains_symbol(propagation->assigned, symbol) &&
      is_steady(propagation, stmt->declare.initial))
    substitute_in_stmt(propagation->arena, propagation->root, symbol, stmt->declare.initial);
  return true;
}

Stmts hoist_invariant_loads(Arena *arena, Stmt **slot) {
  Propagation propagation = {arena, slot, declared_symbols(arena, *slot),
                             assigned_symbols(arena, *slot)};
  walk_stmt(slot, &(Visitor){.stmt = propagate_record_pointer, .context = &propagation});
  Hoisting hoisting = {.arena = arena, copy_stmt(arena, *slot), propagation.declared};
  walk_stmt(slot, &(Visitor){hoist_in_expr, .stmt = hoist_in_stmt, .context = &hoisting});
  return hoisting.hoisted;
}
