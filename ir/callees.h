#ifndef IR_CALLEES_H
#define IR_CALLEES_H

#include "ir/tree.h"

typedef LIST(const Function *) Functions;

/* Those that the statement calls, directly or through others, once each. */
Functions functions_called_by(Arena *arena, const Stmt *stmt);

#endif
