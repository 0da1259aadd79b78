/* Turns copy-back loops into swaps. When a queued launch copies one array to another, and the
   source is next overwritten, the two can trade memory instead: only the cells that the loops leave
   out, the array's rim, have to move. Buffers then live in each other's memory until the host
   looks. */
#ifndef RUNTIME_CPU_SWAPS_H
#define RUNTIME_CPU_SWAPS_H

#include "runtime/core/launch_copy.h"

enum { MOST_COPIES = 8 };

/* Writes the launches that have the same effect as `queued[0]`, on the memory where its buffers
   now are, and returns their number, which is at most MOST_COPIES. It takes over `queued[0]`. */
int relocate_launch(LaunchCopy *const *queued, int count, LaunchCopy **relocated);

/* Any buffer, if it is NULL. */
bool is_swapped(const Buffer *buffer);
/* Moves every buffer's contents back to its own memory. No launch may be waiting. */
void undo_swaps(void);

#endif
