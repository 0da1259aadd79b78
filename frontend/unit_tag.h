#ifndef FRONTEND_UNIT_TAG_H
#define FRONTEND_UNIT_TAG_H

#include "ir/unit.h"

/* The unit's stem as an identifier, then a hash of its text. */
const char *unit_tag(const Unit *unit, const char *text);

#endif
