/* A fast path through the innermost axis, for chips that load and store two 4-byte cells at once.
   It takes a strip of iterations at a time: it loads the rows that they read into variables, runs
   the body on those, and stores the rows that they wrote. The plain loop does what is left. */
#ifndef BACKENDS_SCRATCHPAD_PAIRED_LOOP_H
#define BACKENDS_SCRATCHPAD_PAIRED_LOOP_H

#include "backends/scratchpad/kernel_function.h"

/* NULL if the kernel or the chip does not suit. */
const PairedLoop *find_paired_loop(const Unit *unit, const Kernel *kernel);
long paired_loop_bytes(const PairedLoop *loop);
/* At the top of the innermost loop's body. `last` names its counter's last value. */
void print_paired_loop(Printer *printer, const PairedLoop *loop, const char *last);
const char *paired_cell_text(Printer *printer, const Expr *access);

#endif
