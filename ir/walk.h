/* Visiting, copying, comparing and evaluating trees. Every function accepts a NULL tree. */
#ifndef IR_WALK_H
#define IR_WALK_H

#include "ir/tree.h"

/* Callbacks get the parent's pointer to a node, so they can replace it. Those that return bool run
   before the node's children, which are skipped on false. Any callback may be NULL. */
typedef struct {
  bool (*expr)(Expr **slot, void *context);
  void (*after_expr)(Expr **slot, void *context);
  bool (*stmt)(Stmt **slot, void *context);
  void (*after_stmt)(Stmt **slot, void *context);
  void *context;
} Visitor;

void walk_expr(Expr **slot, const Visitor *visitor);
void walk_stmt(Stmt **slot, const Visitor *visitor);
void walk_expr_children(Expr *expr, const Visitor *visitor);
void walk_stmt_children(Stmt *stmt, const Visitor *visitor);

/* Copies share symbols, types and directives with the original. */
Expr *copy_expr(Arena *arena, const Expr *expr);
Stmt *copy_stmt(Arena *arena, const Stmt *stmt);
bool same_expr(const Expr *first, const Expr *second);

/* Puts a copy of `value` wherever `symbol` is used. */
void substitute_in_expr(Arena *arena, Expr **slot, const Symbol *symbol, const Expr *value);
void substitute_in_stmt(Arena *arena, Stmt **slot, const Symbol *symbol, const Expr *value);

bool contains_symbol(Symbols symbols, const Symbol *symbol);
void add_symbol(Arena *arena, Symbols *symbols, Symbol *symbol);
/* Adds the variables that the tree uses, those in array lengths too, in order of first use. */
void collect_expr_symbols(Arena *arena, const Expr *expr, Symbols *symbols);
void collect_type_symbols(Arena *arena, const Type *type, Symbols *symbols);
/* The same, less those that the statement declares. */
Symbols free_symbols(Arena *arena, const Stmt *stmt);
bool expr_mentions(const Expr *expr, const Symbol *symbol);
bool stmt_mentions(const Stmt *stmt, const Symbol *symbol);

/* The lvalue that this node assigns, increments or decrements, or NULL. */
Expr *stored_lvalue(const Expr *expr);
bool has_side_effects(const Expr *expr);

/* Gives a variable's value, if it is known. */
typedef bool (*Lookup)(const Symbol *symbol, long *value, const void *context);
/* Evaluates an integer expression. `lookup` may be NULL. */
bool evaluate(const Expr *expr, Lookup lookup, const void *context, long *value);
bool is_constant(const Expr *expr, long *value);
bool equals_constant(const Expr *expr, long value);

#endif
