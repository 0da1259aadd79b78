/* The host's side of an emulated MN-Core: memory in the PEs, and launches of compiled MNCL. The
   emulator knows nothing of arrays or their layouts. */
#ifndef RUNTIME_EMULATORS_MNCORE_BOARD_H
#define RUNTIME_EMULATORS_MNCORE_BOARD_H

#include "runtime/layout/division.h"

#pragma GCC visibility push(default)

/* The same number of bytes in each PE, which stay from one launch to the next. */
typedef struct PeBlock PeBlock;

/* PEs are numbered along the grid, last dimension fastest. Those from `first` to
   `first + count - 1` take part in a launch. */
typedef struct {
  int rank;
  long size[MAX_GRID_RANK], first[MAX_GRID_RANK], count[MAX_GRID_RANK];
  long layer_parts[MAX_LAYERS][MAX_GRID_RANK]; /* how the grid lies on the tree */
} PeGrid;

/* With a block, each PE gets the address `offset` bytes into its own part; else `pointer`. */
typedef struct {
  PeBlock *block;
  long offset;
  const void *pointer;
} BoardArgument;

typedef struct {
  const char *file; /* of the MNCL, for messages; may be NULL */
  void (*entry)(void *const *arguments);
  PeGrid grid;
  int argument_count;
  const BoardArgument *arguments;
  long private_bytes;       /* of the kernel's own variables */
  double arithmetic_cycles; /* of its instruction stream, which the emulator cannot see */
} BoardLaunch;

void acc2mncl_board_open(const Machine *machine);
long acc2mncl_board_free_bytes(void);
/* For PEs 0 to `pes - 1`. It holds rubbish. Asking for more than is free stops the program. */
PeBlock *acc2mncl_board_allocate(long bytes, long pes);
void acc2mncl_board_free(PeBlock *block);
void acc2mncl_board_run(const BoardLaunch *launch);

#pragma GCC visibility pop

static inline long grid_pes(int rank, const long *counts) {
  long pes = 1;
  for (int d = 0; d < rank; d++)
    pes *= counts[d];
  return pes;
}

#endif
