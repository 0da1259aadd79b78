/* A kernel as a function of the device program, and the record of its tasks. */
#ifndef BACKENDS_SCRATCHPAD_KERNEL_FUNCTION_H
#define BACKENDS_SCRATCHPAD_KERNEL_FUNCTION_H

#include "backends/scratchpad/scratchpad.h"
#include "backends/stages.h"

typedef struct PairedLoop PairedLoop;

/* The printer's context. All but `unit` are for the kernel being printed. */
typedef struct {
  const Unit *unit;
  const Stages *stages;
  const char *task, *box;
  Strings views;            /* one for each operand */
  const PairedLoop *paired; /* while that loop's body is printed */
  const Expr *settling;     /* the store being printed */
} DeviceFile;

Printer *create_device_printer(const Unit *unit);
void print_kernel_function(Printer *printer, const Stages *stages);
/* The lvalue for an EXPR_ACCESS, through its operand's view. */
const char *cell_text(Printer *printer, const Expr *access);
const char *cell_at(Arena *arena, const char *view, Strings subscripts);

/* A tile's halo already wraps, so only an operand that is likely to be left untiled pays for a test
   at each periodic subscript. */
bool wraps_in_code(const Kernel *kernel, const Operand *operand);

bool takes_parameter(Arena *arena, const Stages *stages, const Symbol *parameter);
long task_record_bytes(Arena *arena, const Stages *stages);

#endif
