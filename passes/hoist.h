#ifndef PASSES_HOIST_H
#define PASSES_HOIST_H

#include "ir/tree.h"

/* Takes out of the statement the members and pointers that it loads but cannot change, such as
   `grid->u` and `grid->n`, so that they become a kernel's parameters. Returns their declarations,
   which must go before it. */
Stmts hoist_invariant_loads(Arena *arena, Stmt **slot);

#endif
