/* How a back end lays a kernel out, where its sizes are known. `--report` draws it. */
#ifndef IR_KERNEL_LAYOUT_H
#define IR_KERNEL_LAYOUT_H

#include "ir/kernel.h"
#include "runtime/layout/division.h"

typedef struct {
  const Kernel *kernel;
  Division division;
  int axes[MAX_GRID_RANK]; /* the kernel's axis that each dimension of the division cuts */
  long local_bytes, capacity;
  bool is_streamed;
} KernelLayout;

#endif
