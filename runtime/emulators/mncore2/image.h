/* A kernel as mncl2-check leaves it for the emulator: like the chip's own code, one straight
   line of instructions that all PEs obey. An instruction works on rows, of one word a PE. */
#ifndef RUNTIME_EMULATORS_MNCORE2_IMAGE_H
#define RUNTIME_EMULATORS_MNCORE2_IMAGE_H

#include <math.h>
#include <stdint.h>

/* A float is held as the double of the same value, and a condition as 0 or 1. */
typedef union {
  double real;
  uint64_t bits;
  int64_t integer;
} Word;

typedef union {
  float real;
  uint32_t bits;
} HalfWord;

/* The chip's is good to five bits. */
static inline uint64_t rough_rsqrt(double value) {
  enum { DROPPED_BITS = 52 - 5 };
  Word exact = {1 / sqrt(value)};
  return (exact.bits + (1UL << (DROPPED_BITS - 1))) >> DROPPED_BITS << DROPPED_BITS;
}

/* The chip's is right only below 2^51, as this one is. */
static inline double long_to_double(uint64_t value) {
  const Word bias = {0x1.8p52};
  return (Word){.bits = bias.bits + value}.real - bias.real;
}

/* What stays within a PE: the name, the member of the outcome, and its value from a, b and c. */
#define PE_OPERATIONS(X)                                                                           \
  X(COPY, bits, a.bits)                                                                            \
  X(SELECT, bits, (b.bits & -a.bits) | (c.bits & (a.bits - 1)))                                    \
  X(ADD, real, a.real + b.real)                                                                    \
  X(SUBTRACT, real, a.real - b.real)                                                               \
  X(MULTIPLY, real, (a.real * b.real))                                                             \
  X(DIVIDE, real, a.real / b.real)                                                                 \
  X(NEGATE, real, -a.real)                                                                         \
  X(MAD, real, fma(a.real, b.real, c.real))                                                        \
  X(RSQRT, bits, rough_rsqrt(a.real))                                                              \
  X(SIN, real, sin(a.real))                                                                        \
  X(COS, real, cos(a.real))                                                                        \
  X(FLOOR, real, floor(a.real))                                                                    \
  X(ROUND_TO_FLOAT, real, (float)a.real)                                                           \
  X(UNPACK_FLOAT, real, (HalfWord){.bits = a.bits >> b.bits}.real)                                 \
  X(PACK_FLOATS, bits, (uint64_t)(HalfWord){a.real}.bits << 32 | (HalfWord){b.real}.bits)          \
  X(LESS, bits, a.real < b.real)                                                                   \
  X(LESS_EQUAL, bits, a.real <= b.real)                                                            \
  X(EQUAL, bits, a.real == b.real)                                                                 \
  X(NOT_EQUAL, bits, a.real != b.real)                                                             \
  X(LONG_ADD, bits, a.bits + b.bits)                                                               \
  X(LONG_SUBTRACT, bits, a.bits - b.bits)                                                          \
  X(AND, bits, (a.bits & b.bits))                                                                  \
  X(OR, bits, a.bits | b.bits)                                                                     \
  X(XOR, bits, a.bits ^ b.bits)                                                                    \
  X(SHIFT_LEFT, bits, a.bits << b.bits % 64)                                                       \
  X(SHIFT_RIGHT, integer, a.integer >> b.bits % 64)                                                \
  X(SHIFT_RIGHT_UNSIGNED, bits, a.bits >> b.bits % 64)                                             \
  X(LONG_EQUAL, bits, a.bits == b.bits)                                                            \
  X(LONG_NOT_EQUAL, bits, a.bits != b.bits)                                                        \
  X(LONG_TO_DOUBLE, real, long_to_double(a.bits))

#define NAME_OPERATION(name, ...) DO_##name,
typedef enum {
  PE_OPERATIONS(NAME_OPERATION) DO_CONSTANT,
  /* From here on, `immediate` is an address in the PDM. */
  DO_BROADCAST,
  DO_DISTRIBUTE,
  DO_DISTRIBUTE_TRANSPOSED,
  DO_COLLECT,
  DO_COLLECT_TRANSPOSED,
  DO_REDUCE_ADD,
  DO_REDUCE_MAX,
  DO_EMIT,                /* the 64 PEs from `distance` on */
  DO_READ_BOUNDARY_FLAGS, /* fails unless the host has sent them */
  /* These take from the PE `distance` further on, or at the edge of a segment from operand b. */
  DO_SHIFT,
  DO_SHIFT_PERIODIC,
  DO_SWAP, /* with the PE whose number differs in the bit `distance` */
} Operation;

enum { MOST_OPERANDS = 3, MOST_ROWS = 1 << 15 };

typedef struct {
  Word immediate;
  int32_t operation, distance, segment;
  int32_t outcome, operands[MOST_OPERANDS];
} Instruction;

#define IMAGE_MAGIC 0x31326c636e6d6361UL

/* The instructions follow. */
typedef struct {
  uint64_t magic;
  uint64_t source;                     /* a hash: only kernels of one file share persistent rows */
  uint64_t awaited_tags, raised_tags;  /* a bit a tag */
  int32_t persistent_rows, row_count;  /* the persistent ones come first */
  int32_t instruction_count, pe_words; /* the most that a PE holds at once */
} Image;

#endif
