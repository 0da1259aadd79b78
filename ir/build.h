/* Constructors that work out each node's type, and fold integer constants. */
#ifndef IR_BUILD_H
#define IR_BUILD_H

#include "ir/type.h"

Symbol *new_local(Arena *arena, const char *name, const Type *type, Position at);

/* An int if the value fits, else a long. */
Expr *new_integer(Arena *arena, long value);
Expr *new_variable(Arena *arena, Symbol *symbol);
Expr *new_unary(Arena *arena, Operator op, Expr *operand);
Expr *new_binary(Arena *arena, Operator op, Expr *left, Expr *right);
Expr *new_assign(Arena *arena, Operator op, Expr *target, Expr *value);
Expr *new_conditional(Arena *arena, Expr *condition, Expr *then, Expr *otherwise);
/* Returns the operand itself if it has that type. */
Expr *new_cast(Arena *arena, const Type *type, Expr *operand);
Expr *new_call(Arena *arena, Function *function, Exprs arguments);
Expr *new_index(Arena *arena, Expr *base, Expr *subscript);
Expr *new_member(Arena *arena, Expr *base, int field);
/* Either side may be NULL, which stands for true. */
Expr *new_conjunction(Arena *arena, Expr *left, Expr *right);
/* The size in bytes as a long, or NULL if a length is unknown. */
Expr *new_size_of(Arena *arena, const Type *type);

Stmt *new_expr_stmt(Arena *arena, Expr *expr);
Stmt *new_declare(Arena *arena, Symbol *symbol, Expr *initial);
Stmt *new_block(Arena *arena, Position at, Stmts statements);
/* A block of two; either may be NULL. Blocks among them are spliced in. */
Stmt *new_sequence(Arena *arena, Stmt *first, Stmt *second);
Stmt *new_if(Arena *arena, Expr *condition, Stmt *then, Stmt *otherwise);
/* Declares the counter and counts up by one from `first` to `last`. */
Stmt *new_loop(Arena *arena, Symbol *counter, Expr *first, Expr *last, Stmt *body);

#endif
