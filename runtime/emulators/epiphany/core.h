/* A core's life, from loading its program to resetting it. */
#ifndef RUNTIME_EMULATORS_EPIPHANY_CORE_H
#define RUNTIME_EMULATORS_EPIPHANY_CORE_H

#include "epiphany/e-types.h"
#include "runtime/emulators/epiphany/mesh.h"

e_chiptype_t chip_type(void);
/* Takes coordinates on the chip. */
unsigned core_id(unsigned row, unsigned column);

void load_core(const char *path, const Group *group, unsigned row, unsigned column);
void start_core(Core *core);
void reset_core(Core *core);
/* What the host finds at a fixed address in the core's memory. */
Block sram_block(const Core *core, long address, long bytes);

#endif
