#ifndef BACKENDS_CPU_UNROLL_H
#define BACKENDS_CPU_UNROLL_H

#include "ir/tree.h"

/* Unrolls short loops, and splits the local arrays that they walked into scalars. */
void unroll_short_loops(Arena *arena, Stmt **body);

#endif
