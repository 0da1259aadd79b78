#ifndef PASSES_FLAT_LOOPS_H
#define PASSES_FLAT_LOOPS_H

#include "ir/kernel.h"
#include "passes/analysis/nest.h"

/* Turns `for (i = 0; i < n * m; i++) a[i] = b[i]` into a loop for each dimension that other kernels
   give the array, so that it works on the array as they have laid it out. */
void unflatten_loop(Arena *arena, Kernel *kernel, ShapeHints hints);

#endif
