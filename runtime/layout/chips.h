/* Chips whose units have a scratchpad and DMA. The outermost layer of each is its units. */
#ifndef RUNTIME_LAYOUT_CHIPS_H
#define RUNTIME_LAYOUT_CHIPS_H

#include "runtime/layout/division.h"

enum { MAX_UNITS = 64 };

typedef struct {
  Machine machine;
  int units, workers; /* a unit's workers share its scratchpad */
  long window_bytes;  /* the global memory that DMA reaches */
  long staging_bytes; /* of the window, for data that has no place of its own there */
  bool loads_pairs;   /* two 4-byte cells at once, if they are aligned */
  /* For planning: the link that all units share, and fixed costs in bytes' worth of that link. */
  double cycles_per_window_byte;
  double bytes_per_row, bytes_per_task;
} Chip;

extern const Chip epiphany_chip, epiphany64_chip, coolidge_chip, bostan_chip;

/* The machine must be one of theirs. */
static inline const Chip *chip_of(const Machine *machine) {
  return (const Chip *)machine;
}

/* Leaves each unit's workers to share its block. */
Division divide_among_units(const Chip *chip, const DivisionRequest *request);

#endif
