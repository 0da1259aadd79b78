#ifndef PASSES_INTERCHANGE_H
#define PASSES_INTERCHANGE_H

#include "ir/unit.h"

void interchange_axes(Unit *unit);

#endif
