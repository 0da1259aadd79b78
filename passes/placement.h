/* The passes that depend on the machine's description. */
#ifndef PASSES_PLACEMENT_H
#define PASSES_PLACEMENT_H

#include "ir/unit.h"

/* Checks division and shadow clauses against the machine and the kernels, and says which
   `reflect` directives are needed. */
void divide_data(Unit *unit);
/* On a lock-step machine, gives the inner loops of local bodies the same trips on all PEs, and
   leaves to the host the kernels that the machine cannot run. */
void enforce_lock_step(Unit *unit);

#endif
