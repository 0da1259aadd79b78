/* The emulated chip: its PDM, its PEs' memories, and the running of one kernel. */
#ifndef RUNTIME_EMULATORS_MNCORE2_CHIP_H
#define RUNTIME_EMULATORS_MNCORE2_CHIP_H

#include "runtime/emulators/mncore2/image.h"
#include "runtime/layout/mncore2.h"

#include <stddef.h>

/* Padded, so that the same PE's words of different rows do not compete for a cache set. */
typedef Word Row[MNCORE2_PES + 72];

typedef struct {
  Word pdm[MNCORE2_PDM_WORDS];
  Row *rows;
  int row_count;
  uint64_t source; /* of the last kernel */
} Chip;

/* Fills words with a value that no computation survives. */
void poison_words(Word *words, size_t count);
/* Whether `bytes` of a file are a kernel that stays within the chip's memories. */
bool is_sound_image(const Image *image, size_t bytes);
void run_image(Chip *chip, const Image *image);

#endif
