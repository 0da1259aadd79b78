/* A kernel seen again as the loop nest that it came from. */
#ifndef PASSES_KERNEL_NEST_H
#define PASSES_KERNEL_NEST_H

#include "ir/kernel.h"
#include "passes/analysis/nest.h"

Nest *analyse_kernel(Arena *arena, const Kernel *kernel, ShapeHints hints);
/* The nest's copy of the kernel's body. */
Stmt *body_of_nest(const Nest *nest, const Kernel *kernel);
/* Sets the parameters to what the axes, the body and the results' lengths use. */
void collect_parameters(Arena *arena, Kernel *kernel);
/* A kernel with the same axes, another body and no results. */
Kernel *kernel_like(Arena *arena, const Kernel *model, const char *name, Stmt *body);
Stmt *new_launch(Arena *arena, Kernel *kernel);
/* For the counter of an axis that the source does not have. */
const char *dimension_name(int dimension, int rank);

#endif
