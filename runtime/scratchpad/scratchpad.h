/* The runtime of every chip whose units have a scratchpad and DMA.

   A launch becomes a Job (job.h), which runs in the first way that suits it: on blocks that stay on
   the chip (resident.h), with its inner loop swept past held tiles (sweep.h), or streamed tile by
   tile, perhaps with the launches that follow it (queue.h, stream.h). These plan in terms of tiles
   and tasks (transfer.h, task.h), which become lists of commands for the units (board.h). */
#ifndef RUNTIME_SCRATCHPAD_SCRATCHPAD_H
#define RUNTIME_SCRATCHPAD_SCRATCHPAD_H

#include "runtime/core/target.h"
#include "runtime/layout/chips.h"

const Machine *scratchpad_open(const Chip *chip);
const char *scratchpad_run(const Launch *launch);
void scratchpad_yield(Buffer *buffer, size_t offset, size_t bytes, Intent intent);
void scratchpad_release(Buffer *buffer);
void scratchpad_drain(void);

#define SCRATCHPAD_TARGET(opener)                                                                  \
  {                                                                                                \
    .open = (opener), .run = scratchpad_run, .yield = scratchpad_yield,                            \
    .release = scratchpad_release, .drain = scratchpad_drain                                       \
  }

#endif
