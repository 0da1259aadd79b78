/* How a kernel uses its operands, and whether its body is a loop that the runtime may sweep in
   chunks, with a stage before and a stage after. */
#ifndef BACKENDS_STAGES_H
#define BACKENDS_STAGES_H

#include "ir/kernel.h"
#include "runtime/include/scratchpad/acc2mncl_program.h"

typedef struct {
  const Kernel *kernel;
  acc2mncl_access *accesses; /* one for each operand */
  Symbols private_arrays;    /* for a back end that takes their declarations out of the body */
  /* The rest is set only if there is such a loop. */
  Stmt *before, *loop, *after;
  Symbols carried; /* declared before the loop; they keep their values between tasks */
  Symbols scratch; /* declared before the loop, and only used later */
  bool is_jammed;  /* a copy of the loop takes JAMMED_LANES iterations of the last axis at once */
} Stages;

enum { JAMMED_LANES = 4 };

Stages find_stages(Arena *arena, const Kernel *kernel);
bool is_same_for_all_iterations(Arena *arena, const Kernel *kernel, const Expr *expr);

#endif
