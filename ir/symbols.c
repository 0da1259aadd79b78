/* Which variables a tree uses. */
#include "ir/walk.h"

#include "ir/kernel.h"
#include "ir/type.h"

bool contains_symbol(Symbols symbols, const Symbol *symbol) {
  EACH (member, symbols)
    if (*member == symbol)
      return true;
  return false;
}

void add_symbol(Arena *arena, Symbols *symbols, Symbol *symbol) {
  if (!contains_symbol(*symbols, symbol))
    APPEND(arena, *symbols, symbol);
}

typedef struct {
  Arena *arena;
  Symbols *used;
  Symbols declared;
} Collection;

void collect_type_symbols(Arena *arena, const Type *type, Symbols *symbols) {
  for (; is_indexable(type); type = indexed_type(type))
    if (type->kind == TYPE_ARRAY)
      collect_expr_symbols(arena, type->array.length, symbols);
}

/* Lengths come before the variable, since its declaration needs them. */
static void collect_symbol(Collection *collection, Symbol *symbol) {
  collect_type_symbols(collection->arena, symbol->type, collection->used);
  add_symbol(collection->arena, collection->used, symbol);
}

static bool collect_from_expr(Expr **slot, void *context) {
  Collection *collection = context;
  if ((*slot)->kind == EXPR_VARIABLE)
    collect_symbol(collection, (*slot)->variable);
  else if ((*slot)->kind == EXPR_CAST)
    collect_type_symbols(collection->arena, (*slot)->type, collection->used);
  return true;
}

static bool collect_from_stmt(Stmt **slot, void *context) {
  Collection *collection = context;
  const Stmt *stmt = *slot;
  if (stmt->kind == STMT_DECLARE) {
    collect_type_symbols(collection->arena, stmt->declare.symbol->type, collection->used);
    APPEND(collection->arena, collection->declared, stmt->declare.symbol);
  } else if (stmt->kind == STMT_LOOP && stmt->loop.range.declares) {
    APPEND(collection->arena, collection->declared, stmt->loop.range.counter);
  } else if (stmt->kind == STMT_LOOP) {
    collect_symbol(collection, stmt->loop.range.counter);
  } else if (stmt->kind == STMT_LAUNCH) {
    EACH (parameter, stmt->kernel->parameters)
      collect_symbol(collection, *parameter);
    EACH (result, stmt->kernel->results)
      collect_symbol(collection, result->symbol);
  }
  return true;
}

void collect_expr_symbols(Arena *arena, const Expr *expr, Symbols *symbols) {
  Collection collection = {.arena = arena, .used = symbols};
  walk_expr((Expr **)&expr, &(Visitor){collect_from_expr, .context = &collection});
}

Symbols free_symbols(Arena *arena, const Stmt *stmt) {
  Symbols used = {0}, undeclared = {0};
  Collection collection = {.arena = arena, .used = &used};
  walk_stmt((Stmt **)&stmt,
            &(Visitor){collect_from_expr, .stmt = collect_from_stmt, .context = &collection});
  EACH (symbol, used)
    if (!contains_symbol(collection.declared, *symbol))
      APPEND(arena, undeclared, *symbol);
  return undeclared;
}

typedef struct {
  const Symbol *symbol;
  bool found;
} Search;

static bool type_mentions(const Type *type, const Symbol *symbol) {
  for (; is_indexable(type); type = indexed_type(type))
    if (type->kind == TYPE_ARRAY && expr_mentions(type->array.length, symbol))
      return true;
  return false;
}

static bool search_expr(Expr **slot, void *context) {
  Search *search = context;
  const Expr *expr = *slot;
  search->found |= expr->kind == EXPR_VARIABLE && expr->variable == search->symbol;
  search->found |= expr->kind == EXPR_CAST && type_mentions(expr->type, search->symbol);
  return !search->found;
}

static bool search_stmt(Stmt **slot, void *context) {
  Search *search = context;
  const Stmt *stmt = *slot;
  if (stmt->kind == STMT_LOOP)
    search->found |= stmt->loop.range.counter == search->symbol;
  if (stmt->kind == STMT_DECLARE)
    search->found |= type_mentions(stmt->declare.symbol->type, search->symbol);
  if (stmt->kind == STMT_LAUNCH) {
    search->found |= contains_symbol(stmt->kernel->parameters, search->symbol);
    EACH (result, stmt->kernel->results)
      search->found |= result->symbol == search->symbol;
  }
  return !search->found;
}

bool expr_mentions(const Expr *expr, const Symbol *symbol) {
  Search search = {.symbol = symbol};
  walk_expr((Expr **)&expr, &(Visitor){search_expr, .context = &search});
  return search.found;
}

bool stmt_mentions(const Stmt *stmt, const Symbol *symbol) {
  Search search = {.symbol = symbol};
  walk_stmt((Stmt **)&stmt, &(Visitor){search_expr, .stmt = search_stmt, .context = &search});
  return search.found;
}
