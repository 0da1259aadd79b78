/* Checks every kernel of a file against the restrictions of mncl-kit 0.3.5, and translates those
   that pass for the emulator. */
#ifndef TOOLS_MNCL2_CHECK_MODULE_H
#define TOOLS_MNCL2_CHECK_MODULE_H

#include "tools/mncl2-check/placement.h"
#include "tools/mncl2-check/syntax.h"

typedef struct {
  const char *name;
  Image *image;
} CheckedKernel;

typedef LIST(CheckedKernel) CheckedKernels;

/* Reports the first error of each kernel. */
CheckedKernels check_module(Arena *arena, Diagnostics *diagnostics, Nodes definitions,
                            Placement placement);

#endif
