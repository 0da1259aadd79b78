/* Moving cells between global memory and blocks, with a file's mover kernels. */
#ifndef RUNTIME_MNCORE_TRANSFER_H
#define RUNTIME_MNCORE_TRANSFER_H

#include "mncore/kernels.h"
#include "runtime/mncore/layout.h"

/* A window of a buffer in the PEs, and the means to move it. */
typedef struct {
  Buffer *buffer;
  Layout layout;
  PeBlock *block;
  const acc2mncl_mncore_file *file;
} Window;

/* In lock-step all PEs move the same part of their blocks, so more moves than was asked for. */
typedef struct {
  PeGrid grid;
  Box local;
  Box cells; /* all that move */
} Patch;

/* The least patch that reaches the box in its owners or, `with_halos`, in every PE that holds it.
 */
Patch patch_around(const Layout *layout, const Box *box, bool with_halos);

/* Those of the patch's cells that are outside the box arrive as rubbish. `periods` may be NULL. */
void load_patch(const Window *window, const Patch *patch, const Box *box, const long *periods);
void store_cells(const Window *window, const Box *box);
void clear_block(const Window *window);
/* Within each PE, between windows that have the same owners. */
void copy_block(const Window *target, const Window *source);

#endif
