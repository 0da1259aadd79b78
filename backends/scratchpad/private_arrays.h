/* Stacks are small and have a fixed size. So a kernel's own arrays that are large, or whose lengths
   are parameters, get room in the arena beside each worker's results. */
#ifndef BACKENDS_SCRATCHPAD_PRIVATE_ARRAYS_H
#define BACKENDS_SCRATCHPAD_PRIVATE_ARRAYS_H

#include "ir/kernel.h"

/* A copy of the kernel whose local body no longer declares them. */
const Kernel *without_private_arrays(Arena *arena, const Kernel *kernel, Symbols *arrays);
/* The initialiser of its acc2mncl_private_array, or NULL if a length is not known at launch. */
const char *private_array_text(Arena *arena, const Kernel *kernel, const Symbol *array);

#endif
