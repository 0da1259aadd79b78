/* How a kernel uses its operands, and whether its body is a loop that the runtime may sweep in
   chunks, with a stage before and a stage after. */
#ifndef BACKENDS_SCRATCHPAD_STAGES_H
#define BACKENDS_SCRATCHPAD_STAGES_H

#include "ir/kernel.h"
#include "runtime/include/scratchpad/acc2mncl_program.h"

typedef struct {
  const Kernel *kernel;
  acc2mncl_access *accesses; /* one for each operand */
  /* The rest is set only if there is such a loop. */
  Stmt *before, *loop, *after;
  Symbols carried; /* declared before the loop; they keep their values between tasks */
  Symbols scratch; /* declared before the loop, and only used later */
} Stages;

Stages find_stages(Arena *arena, const Kernel *kernel);

#endif
