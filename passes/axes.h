/* Changes of a kernel's axes that let its accesses follow them. */
#ifndef PASSES_AXES_H
#define PASSES_AXES_H

#include "ir/kernel.h"
#include "passes/analysis/nest.h"

/* Turns `for (i = 0; i < n * m; i++) a[i] = b[i]` into a loop for each dimension that other kernels
   give the array, so that it works on the array as they have laid it out. */
void unflatten_loop(Arena *arena, Kernel *kernel, ShapeHints hints);
/* Periodic subscripts wrap at 0, so where a kernel may have them, as in `a[i % n] + a[i - 1]` for i
   from 1, its counters are shifted to match its plain subscripts. */
void rebase_counters(Arena *arena, Kernel *kernel);

#endif
