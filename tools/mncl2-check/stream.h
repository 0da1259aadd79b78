/* The instructions of one kernel while it is flattened. Each has an outcome of its own, and rows
   are shared out at the end. */
#ifndef TOOLS_MNCL2_CHECK_STREAM_H
#define TOOLS_MNCL2_CHECK_STREAM_H

#include "ir/arena.h"
#include "runtime/emulators/mncore2/image.h"

/* A number that each PE has. Zeroed, it is the constant 0. */
typedef struct {
  enum { SCALAR_CONSTANT, SCALAR_OUTCOME } kind;
  int instruction;
  Word constant;
} Scalar;

/* What an outcome takes of a PE's registers. */
typedef enum { HOLDS_NOTHING, HOLDS_REAL, HOLDS_HALF, HOLDS_LONG } Holding;

typedef struct {
  Instruction instruction;
  int operand_count;
  Scalar operands[MOST_OPERANDS];
  Holding holding;
  int reads_row, writes_row; /* a persistent row, or -1 */
} Step;

typedef struct {
  Arena *arena;
  LIST(Step) steps;
  int operations; /* the steps, less those that only combine the flattener's masks */
} Stream;

Scalar integer_scalar(long value);
Scalar real_scalar(double value);
/* A PE's own operation, done at once if its operands are constants. */
Scalar operate(Stream *stream, Operation operation, Holding holding, int count,
               const Scalar *operands);
#define OPERATE(stream, operation, holding, ...)                                                   \
  operate(stream, operation, holding, COUNT_OF(((Scalar[]){__VA_ARGS__})), (Scalar[]){__VA_ARGS__})
Scalar add_instruction(Stream *stream, Instruction instruction, Holding holding, int count,
                       const Scalar *operands);
Scalar read_persistent(Stream *stream, int row);
void write_persistent(Stream *stream, int row, Scalar value);

typedef struct {
  int words, longs;
} Demand;

/* Drops what nothing uses, and gives rows to the rest. `header` has its persistent rows. */
Image *assemble(const Stream *stream, Image header, Demand *most_live);

#endif
