/* Moves rows of 4-byte cells between memory and arrays that the compiler keeps in registers, two
   cells at a time. The cell at `row` is 8-byte aligned, and the counts are constants. */
#ifndef ACC2MNCL_PAIRS_H
#define ACC2MNCL_PAIRS_H

#include <stdint.h>

typedef uint64_t __attribute__((may_alias)) ChipPair;
#define CHIP_PAIR_OF(cells) __typeof__((cells)[0]) __attribute__((vector_size(8), may_alias))

/* The empty asm keeps the compiler from splitting the load in two again. */
#define CHIP_LOAD_ROW(cells, row, first, count)                                                    \
  _Pragma("GCC unroll 32") for (int chip_cell = (first); chip_cell < (first) + (count);            \
                                chip_cell++) {                                                     \
    if (chip_cell % 2 == 0 && chip_cell + 1 < (first) + (count)) {                                 \
      uint64_t chip_bits = *(const ChipPair *)&(row)[chip_cell];                                   \
      __asm__("" : "+r"(chip_bits));                                                               \
      (cells)[chip_cell - (first)] = ((CHIP_PAIR_OF(cells))chip_bits)[0];                          \
      (cells)[chip_cell - (first) + 1] = ((CHIP_PAIR_OF(cells))chip_bits)[1];                      \
    } else if (chip_cell % 2 == 0 || chip_cell == (first)) {                                       \
      (cells)[chip_cell - (first)] = (row)[chip_cell];                                             \
    }                                                                                              \
  }

#define CHIP_STORE_ROW(row, cells, count)                                                          \
  _Pragma("GCC unroll 32") for (int chip_cell = 0; chip_cell < (count); chip_cell += 2) {          \
    *(CHIP_PAIR_OF(cells) *)&(row)[chip_cell] =                                                    \
        (CHIP_PAIR_OF(cells)){(cells)[chip_cell], (cells)[chip_cell + 1]};                         \
  }

#endif
