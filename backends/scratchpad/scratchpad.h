/* The back end of every chip whose units have a scratchpad and DMA. It writes STEM_device.c, the
   kernels round a dispatcher, and STEM_board.c, which describes them to the runtime. The headers
   that bind the vendor's calls are copied out beside them. */
#ifndef BACKENDS_SCRATCHPAD_SCRATCHPAD_H
#define BACKENDS_SCRATCHPAD_SCRATCHPAD_H

#include "backends/backend.h"
#include "runtime/layout/chips.h"

/* An operation that the hardware lacks, or a library function. */
typedef struct {
  const char *name;
  int bytes, cycles, stack_bytes;
  const int *shared_bytes[8]; /* of code that other routines use too; each counts once */
} SoftwareRoutine;

typedef struct {
  const char *device_header, *board_header;
  const char *setting;               /* a #define that the device's header needs */
  Strings device_flags, board_flags; /* for the emulator's build */
  long reserved_bytes;               /* of a unit's memory, for the dispatcher and the system */
  long worker_stack_bytes; /* if stacks have a fixed size, within `reserved_bytes`; else 0 */
  bool has_short_pointers;
  const SoftwareRoutine *software; /* ends with an unnamed entry; NULL if size does not matter */
} ChipBinding;

void emit_scratchpad(Unit *unit, Output *output, const ChipBinding *binding);

#endif
