#ifndef PASSES_OPERANDS_H
#define PASSES_OPERANDS_H

#include "passes/boundaries.h"

/* Groups the nest's accesses into the kernel's operands, and replaces each in `nest->root` by an
   EXPR_ACCESS. The kernel's axes are those of the pins, then the nest's outermost loops. */
void make_operands(Nest *nest, Kernel *kernel, Pins pins);

#endif
