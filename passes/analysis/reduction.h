#ifndef PASSES_ANALYSIS_REDUCTION_H
#define PASSES_ANALYSIS_REDUCTION_H

#include "ir/tree.h"

/* The operator with which the statement accumulates into a scalar that it does not otherwise use,
   or OP_NONE. OP_PICK if it only ever stores one constant there. */
Operator reduction_operator(const Stmt *stmt, const Symbol *symbol);

#endif
