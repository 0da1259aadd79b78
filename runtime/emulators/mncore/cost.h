/* Modelled cycles of the collectives. The host's own time, launches included, is left out. */
#ifndef RUNTIME_EMULATORS_MNCORE_COST_H
#define RUNTIME_EMULATORS_MNCORE_COST_H

#include "runtime/emulators/mncore/halo.h"

/* Between global memory and the PEs: `bytes` in all, of which each PE sees `bytes_per_pe`. */
double transfer_cycles(long bytes, long bytes_per_pe);
double reduction_cycles(long bytes_per_pe);
double halo_cycles(const HaloRequest *request, const PeGrid *grid);

#endif
