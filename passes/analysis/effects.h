/* Syntactic questions about what a statement may do. Every "yes" is a "may". */
#ifndef PASSES_ANALYSIS_EFFECTS_H
#define PASSES_ANALYSIS_EFFECTS_H

#include "ir/directive.h"

/* A number or a pointer. */
bool is_scalar(const Type *type);
/* The variable that holds this lvalue, or NULL if a pointer leads to it. */
Symbol *holder_of(const Expr *lvalue);
/* An element or member, unless of a constant table. */
bool is_memory(const Expr *expr);
bool reads_memory(const Expr *expr);
/* Touches no memory and has no effects. */
bool is_pure(const Expr *expr);

/* The variables that the statement assigns, in whole or part, or lets a pointer reach. */
Symbols assigned_symbols(Arena *arena, const Stmt *stmt);
Symbols addressed_symbols(Arena *arena, const Stmt *stmt);
Symbols declared_symbols(Arena *arena, const Stmt *stmt);
/* Stores to memory or calls a function that might. */
bool writes_memory(const Stmt *stmt);
/* Whether the statement can change the value of an expression evaluated outside it. */
bool may_change(Arena *arena, const Stmt *stmt, const Expr *expr);
/* Takes and returns numbers, and touches nothing but its own variables. */
bool is_pure_function(Arena *arena, const Function *function);

enum { JUMPS_BREAK = 1, JUMPS_CONTINUE = 2, JUMPS_ELSEWHERE = 4 };
/* The ways in which control can leave the statement early, or enter it in the middle. */
unsigned jumps_of(Arena *arena, const Stmt *stmt);
bool contains_stmt(const Stmt *stmt, StmtKind kind);
bool contains_call(const Expr *expr);
bool contains_directive(const Stmt *stmt, DirectiveKind kind);

/* The directive if the statement is one of this kind, else NULL. */
Directive *directive_of(const Stmt *stmt, DirectiveKind kind);
/* What an atomic construct reads, writes or updates, if it does only that, and two updates
   could swap; else NULL. */
const Expr *atomic_target(const Stmt *atomic);
/* Looks through blocks of one statement. */
Stmt *unwrapped(const Stmt *stmt);
/* The counted loop that the statement is, under a loop directive or not; else NULL. */
Stmt *loop_of(const Stmt *stmt);

#endif
