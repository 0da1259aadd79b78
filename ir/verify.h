#ifndef IR_VERIFY_H
#define IR_VERIFY_H

#include "ir/unit.h"

/* What is malformed about the unit, or NULL. */
const char *verify_unit(const Unit *unit);

#endif
