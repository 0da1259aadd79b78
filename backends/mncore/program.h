/* What one PE runs for a kernel, as ordinary IR over its own arrays. */
#ifndef BACKENDS_MNCORE_PROGRAM_H
#define BACKENDS_MNCORE_PROGRAM_H

#include "backends/mncore/plan.h"

/* A value that the runtime works out for each launch. */
typedef struct {
  Symbol *symbol;
  const char *member; /* of acc2mncl_mncore_tile */
} LaunchValue;

typedef struct {
  Symbol *is_stale;
  Exprs periods; /* one per dimension, or none */
} Exchange;

typedef struct {
  Symbols blocks; /* one per operand, then one per variable that is carried in a block of its own */
  LIST(Exchange) exchanges; /* one per operand; `is_stale` is NULL if it has no halo */
  LIST(LaunchValue) values;
  Stmts statements;
  const Stmt *vector_loop;
} Program;

Program program_over_blocks(Arena *arena, const Plan *plan);
Program program_in_order(Arena *arena, const Plan *plan);

/* A body that may end with `continue`, where there is no loop to continue. */
Stmt *run_once(Arena *arena, Stmt *body);
/* The modelled cycles of one iteration, as an invariant expression, in halves. */
Expr *half_cycles(Arena *arena, const Kernel *kernel);

#endif
