/* MN-Core 2, and the limits that its SDK documents (mncl-kit 0.3.5). A word has 64 bits. */
#ifndef RUNTIME_LAYOUT_MNCORE2_H
#define RUNTIME_LAYOUT_MNCORE2_H

#include "runtime/layout/machine.h"

enum {
  MNCORE2_PE_BITS = 12,
  MNCORE2_PES = 1 << MNCORE2_PE_BITS,
  MNCORE2_MEMORY_WORDS = 2048,  /* in each of LM0 and LM1 */
  MNCORE2_REGISTER_WORDS = 512, /* in GRF0 and GRF1 together */
  MNCORE2_PDM_WORDS = 512 * 1024,
  MNCORE2_TRANSFER_WORDS = 64, /* transfers to and from the PDM are aligned multiples of this */
  MNCORE2_PARTIALS = 4,        /* what a reduction leaves for the host to finish */
  MNCORE2_LONGEST_SHIFT_BITS = 5,
  MNCORE2_NEIGHBOUR_BUFFER_WORDS = 4160,
  MNCORE2_GREATEST_TAG = 63,
  /* Kernel arguments are numbered 8, 16, ... through a whole file. */
  MNCORE2_SLOT_STEP = 8,
  MNCORE2_SLOT_LIMIT = 8192,
  /* The size to which clang unrolls a loop under `#pragma unroll`. */
  MNCORE2_UNROLLED_OPERATIONS = 16384,
};

/* How our kernels use the PDM, in words. Data is planes of one word a PE. */
enum {
  MNCORE2_IDS_ADDRESS = 0,
  MNCORE2_FLAGS_ADDRESS = MNCORE2_PES,
  MNCORE2_BUFFER_ADDRESS = 2 * MNCORE2_PES,
  MNCORE2_DONE_ADDRESS = MNCORE2_BUFFER_ADDRESS + MNCORE2_NEIGHBOUR_BUFFER_WORDS,
  MNCORE2_SCALARS_ADDRESS = MNCORE2_DONE_ADDRESS + MNCORE2_TRANSFER_WORDS,
  MNCORE2_DATA_ADDRESS = 4 * MNCORE2_PES,
  MNCORE2_DATA_PLANES = (MNCORE2_PDM_WORDS - MNCORE2_DATA_ADDRESS) / MNCORE2_PES,
  MNCORE2_MOST_SCALARS = 512,
  MNCORE2_SCALARS_PER_AXIS = 3, /* a tile's first counter, and the bounds of its iterations */
  MNCORE2_LARGEST_PART = 16,    /* the planes that one launch moves into or out of an array */
  MNCORE2_DONE_TAG = 0x1e,
};

/* Whole numbers below this, and the sum of any two, are exact in a double. */
#define MNCORE2_EXACT_LIMIT 0x1p52

extern const Machine mncore2_machine;

/* Takes room for a persistent array from LM0, or else LM1. `used` starts at zero. */
bool place_persistent_array(long used[2], long words);
/* A PE's entry in the table that `get_neighbor` needs: the outermost unit at whose edge it lies. */
unsigned long boundary_flags(int pe);

#endif
