/* What the Epiphany does in software, and what that costs. */
#ifndef BACKENDS_EPIPHANY_SOFTWARE_H
#define BACKENDS_EPIPHANY_SOFTWARE_H

#include "backends/scratchpad/scratchpad.h"

extern const SoftwareRoutine epiphany_software[];

#endif
