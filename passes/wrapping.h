#ifndef PASSES_WRAPPING_H
#define PASSES_WRAPPING_H

#include "ir/kernel.h"

/* A periodic dimension wraps at subscript 0 and counter 0. This shifts the pointers and counters of
   a kernel that wraps elsewhere, as `a[1 + i % n]` for i from 1 does. The shifted pointers'
   declarations go into `control`. */
void move_wraps_to_zero(Arena *arena, Kernel *kernel, Stmts *control);

#endif
