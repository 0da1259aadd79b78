#ifndef RUNTIME_LAYOUT_MNCORE_H
#define RUNTIME_LAYOUT_MNCORE_H

#include "runtime/layout/machine.h"

enum { MNCORE_L2B, MNCORE_L1B, MNCORE_MAB, MNCORE_PE };

extern const Machine mncore_machine;
/* 64 PEs with 8 KiB each, so that small programs exercise streaming. No such chip exists. */
extern const Machine mncore_small_machine;

/* How MNCL is compiled for the emulator. Arithmetic is the serial program's, bit for bit. */
#define MNCL_FLAGS                                                                                 \
  "-O3", "-march=native", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math",            \
      "-fno-strict-aliasing", "-w"

#endif
