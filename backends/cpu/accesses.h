/* The accesses of a fast plan's body: questions, rewrites, and their way back to plain C. */
#ifndef BACKENDS_CPU_ACCESSES_H
#define BACKENDS_CPU_ACCESSES_H

#include "backends/cpu/fast_box.h"

/* The access that this lvalue is, or is a member of; else NULL. */
Expr *access_of(const Expr *lvalue);
/* Those that the statement reads or writes, and those that it writes. */
Exprs accesses_in(Arena *arena, const Stmt *stmt);
Exprs stores_in(Arena *arena, const Stmt *stmt);
/* How many of a block's statements there are, up to the last that holds a loop. */
int count_through_loops(const Stmt *block);
/* The stores of those statements. */
Exprs stores_in_loops(Arena *arena, const Stmt *block);
const Operand *operand_of(const FastPlan *plan, const Expr *access);

bool mentions_any(const Expr *expr, Symbols symbols);
/* Whether the node may leave an operand unevaluated. */
bool is_choice(const Expr *expr);

Sweep sweep_along(Arena *arena, int axis, const Range *range);
bool varies_along(const Sweep *sweep, const Expr *expr);
/* Whether one step of the variable, or along the sweep, is one element further in memory. */
bool steps_with(const FastPlan *plan, const Expr *access, Symbol *variable);
bool is_contiguous(const FastPlan *plan, const Sweep *sweep, const Expr *access);
/* Adds to each offset the counter that it counts from. */
void make_subscripts_whole(FastPlan *plan);
/* Writes subscripts of the form `counter + invariant` with the sweep's position. */
void use_position(FastPlan *plan, const Sweep *sweep);
/* Makes the counter and the position print as `start + index`. */
void bind_sweep(Printer *printer, const Sweep *sweep, const char *start, const char *index);

/* Keeps each of these stores' cells in a variable, from the start of the body to its end. Returns
   false, having changed nothing, unless each is the only cell that the body uses of its operand. */
bool keep_in_variables(FastPlan *plan, Exprs stores);

/* Copies with pointer arithmetic in place of accesses. */
Expr *lowered_expr(const FastPlan *plan, const Expr *expr);
void print_lowered(Printer *printer, const FastPlan *plan, const Stmt *stmt);
/* Only for a loop that declares its counter. */
void open_inner_loop(Printer *printer, const FastPlan *plan, const Range *range);

#endif
