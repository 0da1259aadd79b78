/* What `--check` adds to STEM_regions.c. */
#ifndef BACKENDS_CHECK_CHECK_H
#define BACKENDS_CHECK_CHECK_H

#include "backends/regions.h"

/* Once, ahead of the kernels. */
void print_check_start(Printer *printer);
/* After the kernel's box function: a serial copy of it, and its `struct acc2mncl_check`. */
void print_kernel_check(Printer *printer, const Kernel *kernel);
const char *kernel_check_name(Arena *arena, const Kernel *kernel);

#endif
