#ifndef PASSES_UNUSED_RESULTS_H
#define PASSES_UNUSED_RESULTS_H

#include "ir/unit.h"

void skip_unused_results(Unit *unit);

#endif
