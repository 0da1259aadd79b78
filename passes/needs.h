#ifndef PASSES_NEEDS_H
#define PASSES_NEEDS_H

#include "ir/kernel.h"

/* The NEEDS_* flags that the kernel's two bodies show. */
unsigned needs_of(Arena *arena, const Kernel *kernel);

#endif
