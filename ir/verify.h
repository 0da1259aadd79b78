#ifndef IR_VERIFY_H
#define IR_VERIFY_H

#include "ir/unit.h"

/* What is malformed about the unit, or NULL. */
const char *verify_unit(const Unit *unit);

/* Output files are named after a unit's stem, so it keeps only what `#include` and make can spell.
 */
const char *plain_stem(Arena *arena, const char *name);

#endif
