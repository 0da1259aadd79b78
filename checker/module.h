/* Checks every kernel of a file against the restrictions of mncl-kit 0.3.5, and translates those
   that pass for the emulator. */
#ifndef CHECKER_MODULE_H
#define CHECKER_MODULE_H

#include "checker/placement.h"
#include "checker/syntax.h"

typedef struct {
  const char *name;
  Image *image;
} CheckedKernel;

typedef LIST(CheckedKernel) CheckedKernels;

/* Reports the first error of each kernel. */
CheckedKernels check_module(Arena *arena, Diagnostics *diagnostics, Nodes definitions,
                            Placement placement);

#endif
