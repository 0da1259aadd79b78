#include "tools/mncl2-check/stream.h"

#include <string.h>

Scalar integer_scalar(long value) {
  return (Scalar){.constant.integer = value};
}

Scalar real_scalar(double value) {
  return (Scalar){.constant.real = value};
}

#define FOLD_OPERATION(name, member, value)                                                        \
  case DO_##name:                                                                                  \
    return (Word){.member = (value)};

static Word fold(Operation operation, Word a, Word b, Word c) {
  switch (operation) {
    PE_OPERATIONS(FOLD_OPERATION)
  default:
    return a;
  }
}

Scalar add_instruction(Stream *stream, Instruction instruction, Holding holding, int count,
                       const Scalar *operands) {
  Step step = {instruction, count, .holding = holding, -1, -1};
  for (int index = 0; index < count; index++)
    step.operands[index] = operands[index];
  APPEND(stream->arena, stream->steps, step);
  stream->operations += holding || instruction.operation < DO_AND || instruction.operation > DO_XOR;
  return (Scalar){SCALAR_OUTCOME, .instruction = stream->steps.count - 1};
}

Scalar operate(Stream *stream, Operation operation, Holding holding, int count,
               const Scalar *operands) {
  if (operation == DO_SELECT && operands[0].kind == SCALAR_CONSTANT)
    return operands[operands[0].constant.bits ? 1 : 2];
  Word constants[MOST_OPERANDS] = {0};
  for (int index = 0; index < count; index++) {
    if (operands[index].kind != SCALAR_CONSTANT)
      return add_instruction(stream, (Instruction){.operation = operation}, holding, count,
                             operands);
    constants[index] = operands[index].constant;
  }
  return (Scalar){.constant = fold(operation, constants[0], constants[1], constants[2])};
}

Scalar read_persistent(Stream *stream, int row) {
  Scalar copy = add_instruction(stream, (Instruction){.operation = DO_COPY}, HOLDS_REAL, 0, NULL);
  stream->steps.items[copy.instruction].reads_row = row;
  return copy;
}

void write_persistent(Stream *stream, int row, Scalar value) {
  Scalar copy =
      add_instruction(stream, (Instruction){.operation = DO_COPY}, HOLDS_NOTHING, 1, &value);
  stream->steps.items[copy.instruction].writes_row = row;
}

typedef struct {
  int last_use; /* 0 if there is none */
  int row;
  bool is_in_place; /* a persistent row that nothing changes before the last use */
} Lifetime;

typedef struct {
  Word value;
  int row;
} Constant;

typedef struct {
  const Stream *stream;
  Lifetime *lifetimes;
  LIST(Instruction) instructions;
  LIST(Constant) constants;
  LIST(int) spare_rows;
  int row_count;
  int live[HOLDS_LONG + 1];
} Assembler;

static bool is_effect(const Step *step) {
  int operation = step->instruction.operation;
  return step->writes_row >= 0 || (operation >= DO_COLLECT && operation <= DO_READ_BOUNDARY_FLAGS);
}

static Lifetime *find_lifetimes(const Stream *stream, int persistent_rows) {
  Lifetime *lifetimes = arena_allocate(stream->arena, stream->steps.count * sizeof *lifetimes);
  int *next_writes = arena_allocate(stream->arena, persistent_rows * sizeof *next_writes);
  for (int index = stream->steps.count - 1; index >= 0; index--) {
    const Step *step = &stream->steps.items[index];
    if (!is_effect(step) && !lifetimes[index].last_use)
      continue;
    if (step->writes_row >= 0)
      next_writes[step->writes_row] = index;
    if (step->reads_row >= 0)
      lifetimes[index].is_in_place =
          !next_writes[step->reads_row] || next_writes[step->reads_row] > lifetimes[index].last_use;
    for (const Scalar *used = step->operands; used < step->operands + step->operand_count; used++)
      if (used->kind == SCALAR_OUTCOME && !lifetimes[used->instruction].last_use)
        lifetimes[used->instruction].last_use = index;
  }
  return lifetimes;
}

static int take_row(Assembler *assembler) {
  return assembler->spare_rows.count ? assembler->spare_rows.items[--assembler->spare_rows.count]
                                     : assembler->row_count++;
}

/* The chip has constants in its instructions. Here the latest few have rows, filled once. */
static int constant_row(Assembler *assembler, Word value) {
  enum { KEPT_CONSTANTS = 64 };
  Arena *arena = assembler->stream->arena;
  int found = 0;
  while (found < assembler->constants.count &&
         assembler->constants.items[found].value.bits != value.bits)
    found++;
  bool is_new = found == assembler->constants.count;
  if (is_new && found < KEPT_CONSTANTS)
    APPEND(arena, assembler->constants, (Constant){.row = take_row(assembler)});
  else if (is_new)
    found--;
  Constant *latest = assembler->constants.items, constant = {value, latest[found].row};
  memmove(latest + 1, latest, found * sizeof *latest);
  *latest = constant;
  if (is_new)
    APPEND(arena, assembler->instructions,
           (Instruction){value, DO_CONSTANT, .outcome = constant.row});
  return constant.row;
}

static void free_operands(Assembler *assembler, int index) {
  const Step *steps = assembler->stream->steps.items, *step = &steps[index];
  for (const Scalar *used = step->operands; used < step->operands + step->operand_count; used++) {
    Lifetime *lifetime = &assembler->lifetimes[used->instruction];
    if (used->kind == SCALAR_OUTCOME && lifetime->last_use == index && !lifetime->is_in_place) {
      lifetime->last_use = 0;
      assembler->live[steps[used->instruction].holding]--;
      APPEND(assembler->stream->arena, assembler->spare_rows, lifetime->row);
    }
  }
}

static void assemble_step(Assembler *assembler, int index) {
  const Step *step = &assembler->stream->steps.items[index];
  Lifetime *lifetime = &assembler->lifetimes[index];
  Instruction instruction = step->instruction;
  if (lifetime->is_in_place) {
    lifetime->row = step->reads_row;
    return;
  }
  if (step->reads_row >= 0)
    instruction.operands[0] = step->reads_row;
  for (int operand = 0; operand < step->operand_count; operand++) {
    const Scalar *used = &step->operands[operand];
    instruction.operands[operand] = used->kind == SCALAR_CONSTANT
                                        ? constant_row(assembler, used->constant)
                                        : assembler->lifetimes[used->instruction].row;
  }
  if (step->writes_row >= 0) {
    instruction.outcome = step->writes_row;
  } else if (lifetime->last_use) {
    instruction.outcome = lifetime->row = take_row(assembler);
    assembler->live[step->holding]++;
  }
  APPEND(assembler->stream->arena, assembler->instructions, instruction);
  free_operands(assembler, index);
}

Image *assemble(const Stream *stream, Image header, Demand *most_live) {
  Assembler assembler = {stream, find_lifetimes(stream, header.persistent_rows),
                         .row_count = header.persistent_rows};
  *most_live = (Demand){0};
  for (int index = 0; index < stream->steps.count; index++) {
    if (is_effect(&stream->steps.items[index]) || assembler.lifetimes[index].last_use)
      assemble_step(&assembler, index);
    const int *live = assembler.live;
    int words = live[HOLDS_REAL] + (live[HOLDS_HALF] + 1) / 2 + live[HOLDS_LONG];
    most_live->words = words > most_live->words ? words : most_live->words;
    most_live->longs = live[HOLDS_LONG] > most_live->longs ? live[HOLDS_LONG] : most_live->longs;
  }
  header.row_count = assembler.row_count + 1;
  header.instruction_count = assembler.instructions.count;
  size_t bytes = header.instruction_count * sizeof(Instruction);
  Image *image = arena_allocate(stream->arena, sizeof header + bytes);
  *image = header;
  if (bytes)
    memcpy(image + 1, assembler.instructions.items, bytes);
  return image;
}
