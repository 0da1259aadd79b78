#ifndef RUNTIME_LAYOUT_CPU_MACHINE_H
#define RUNTIME_LAYOUT_CPU_MACHINE_H

#include "runtime/layout/machine.h"

extern const Machine cpu_machine;

#endif
