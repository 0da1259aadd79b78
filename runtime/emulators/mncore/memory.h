/* The PEs' memories. Each block is one host allocation, in which a PE's part follows its
   neighbour's, so that a launch streams through the host's caches. */
#ifndef RUNTIME_EMULATORS_MNCORE_MEMORY_H
#define RUNTIME_EMULATORS_MNCORE_MEMORY_H

#include "runtime/emulators/mncore/board.h"

struct PeBlock {
  char *start;
  long bytes, pes;
  long host_bytes;
};

extern const Machine *board_machine;

/* Stops the program unless each PE has room for this much beside its blocks. */
void require_local_bytes(long bytes);

#endif
