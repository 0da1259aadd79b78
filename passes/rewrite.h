/* Small rewrites that several passes make. */
#ifndef PASSES_REWRITE_H
#define PASSES_REWRITE_H

#include "ir/directive.h"

/* A local with the name and type of `symbol`. */
Symbol *twin_of(Arena *arena, const Symbol *symbol);
/* Replaces uses and declarations, those in the clauses of directives too. */
void rename_symbol(Arena *arena, Stmt **slot, const Symbol *from, Symbol *to);
/* Turns `(&x)[0]` into `x` and `(&a[i])[j]` into `a[i + j]`, which substitution leaves behind. */
void simplify_addresses(Arena *arena, Stmt **slot);
/* Drops unread locals and empty statements, and joins a declaration to its first assignment. */
void tidy(Arena *arena, Stmt **slot);

/* Also drops the locals that are only ever assigned. */
void drop_unread_variables(Arena *arena, Stmt **slot);

/* Divides by 1 in place of 0, for a value that is computed before anything is known to use it. */
void guard_divisions(Arena *arena, Expr **slot);

/* Appends a clause that is marked as the compiler's. `symbol` may be NULL. */
Clause *add_implicit_clause(Arena *arena, Directive *directive, ClauseKind kind, Symbol *symbol);
/* Gives the loop in `slot` a directive of its own, if it has none, and returns it. */
Directive *ensure_loop_directive(Arena *arena, Stmt **slot);
/* The operator of the reduction clause that names the symbol, or OP_NONE. */
Operator declared_reduction(const Directive *directive, const Symbol *symbol);

/* `private(p[0:n])` is an array of its own. The item may be NULL. */
const Type *private_type(Arena *arena, const Item *item, const Symbol *symbol);
/* Gives each trip of the loop its own variable of this type, in place of `symbol`. */
void move_into_body(Arena *arena, Stmt *loop, Symbol *symbol, const Type *type);

/* `symbol = value;` */
Stmt *new_store(Arena *arena, Symbol *symbol, Expr *value);
/* The counter's value in the last trip of a loop that makes any. */
Expr *final_counter(Arena *arena, const Range *range);
Expr *makes_trips(Arena *arena, const Range *range);

#endif
