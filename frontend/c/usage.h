/* How the whole file uses each variable, which tells regions what they may assume. Both answers
   err towards true. */
#ifndef FRONTEND_C_USAGE_H
#define FRONTEND_C_USAGE_H

#include "frontend/c/syntax.h"

typedef struct Usage Usage;

Usage *survey_usage(Syntax *syntax);

/* Whether anything can change the variable after its declaration. */
bool may_be_changed(const Usage *usage, CXCursor variable);
/* Whether code outside compute regions can read a value that a region left in it. */
bool may_be_read_by_host(const Usage *usage, CXCursor variable);
/* Whether another variable of the same function has its name. */
bool may_be_shadowed(const Usage *usage, CXCursor variable);

#endif
