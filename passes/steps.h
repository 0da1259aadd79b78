/* The target-independent passes, in the order in which they run. */
#ifndef PASSES_STEPS_H
#define PASSES_STEPS_H

#include "ir/unit.h"

void inline_routines(Unit *unit);
void count_loops(Unit *unit);
void wrap_periodic_subscripts(Unit *unit);
void assign_data_attributes(Unit *unit);
void privatise_scalars(Unit *unit);
void parallelise_loops(Unit *unit);
void outline_kernels(Unit *unit);
void summarise_kernels(Unit *unit);

#endif
