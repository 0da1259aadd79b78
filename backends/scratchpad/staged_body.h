/* The body of a kernel whose inner loop may be swept. A task runs any of its three stages. */
#ifndef BACKENDS_SCRATCHPAD_STAGED_BODY_H
#define BACKENDS_SCRATCHPAD_STAGED_BODY_H

#include "backends/scratchpad/kernel_function.h"

/* Inside the innermost axis's loop, whose counter ends at `last`. There is a view for each carried
   variable. */
void print_staged_body(Printer *printer, const Stages *stages, Strings views, const char *last);

#endif
