/* Kernels that store to a fixed row or column, as boundary conditions do. */
#ifndef PASSES_BOUNDARIES_H
#define PASSES_BOUNDARIES_H

#include "ir/kernel.h"
#include "passes/analysis/nest.h"

/* A subscript that all of a kernel's stores share. */
typedef struct {
  int dimension, rank;
  Polynomial value;
} Pin;

typedef LIST(Pin) Pins;

Pins pins_of(Nest *nest, const Kernel *kernel);
/* The bodies of the kernels into which this one should split, because its statements store to
   different rows or along different axes; or just its own. */
Stmts bodies_by_boundary(Arena *arena, const Kernel *kernel, ShapeHints hints);

#endif
