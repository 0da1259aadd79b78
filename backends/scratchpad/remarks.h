/* What `--info` says of a kernel's data on a chip with scratchpads. */
#ifndef BACKENDS_SCRATCHPAD_REMARKS_H
#define BACKENDS_SCRATCHPAD_REMARKS_H

#include "backends/scratchpad/estimate.h"
#include "backends/stages.h"

void remark_on_placement(Unit *unit, const Stages *stages, const KernelEstimate *estimate,
                         long arena_bytes);

#endif
