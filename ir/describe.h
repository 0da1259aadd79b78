#ifndef IR_DESCRIBE_H
#define IR_DESCRIBE_H

#include "ir/unit.h"

/* An element or a member for a message, as the unit's language writes it: with Fortran's order of
   dimensions and the array's own lower bounds. */
const char *describe_access(const Unit *unit, const Expr *access);

#endif
