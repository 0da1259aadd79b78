/* All PEs take each instruction together. Between instructions that pass data from PE to PE, a
   strip of PEs at a time runs ahead, so that its words stay in the host's cache. */
#include "runtime/emulators/mncore2/chip.h"

#include "runtime/core/services.h"

#include <stdlib.h>
#include <string.h>

enum { PES = MNCORE2_PES, STRIP = 256, RECORD_WORDS = 4 };
/* The cost model: a step of the PEs, and the words a cycle that pass through the PDM. */
enum { STEP_CYCLES = 4, PDM_WORDS_PER_CYCLE = 8 };

void poison_words(Word *words, size_t count) {
  for (size_t index = 0; index < count; index++)
    words[index].bits = 0x7ff8deadbeefdeadUL;
}

static const Instruction *instructions_of(const Image *image) {
  return (const Instruction *)(image + 1);
}

static long pdm_words_of(Operation operation) {
  switch (operation) {
  case DO_BROADCAST:
    return 1;
  case DO_DISTRIBUTE:
  case DO_COLLECT:
  case DO_READ_BOUNDARY_FLAGS:
    return PES;
  case DO_DISTRIBUTE_TRANSPOSED:
  case DO_COLLECT_TRANSPOSED:
    return RECORD_WORDS * (PES - 1) + 1;
  case DO_REDUCE_ADD:
  case DO_REDUCE_MAX:
  case DO_EMIT:
    return MNCORE2_TRANSFER_WORDS;
  default:
    return 0;
  }
}

static bool is_sound_instruction(const Instruction *instruction, unsigned rows) {
  int operation = instruction->operation;
  long words = pdm_words_of(operation), distance = instruction->distance;
  bool is_sound = operation >= 0 && operation <= DO_SWAP && (unsigned)instruction->outcome < rows;
  for (int index = 0; index < MOST_OPERANDS; index++)
    is_sound &= (unsigned)instruction->operands[index] < rows;
  if (words)
    is_sound &= instruction->immediate.bits <= (uint64_t)(MNCORE2_PDM_WORDS - words);
  if (operation == DO_SHIFT || operation == DO_SHIFT_PERIODIC)
    return is_sound && labs(distance) < instruction->segment && PES % instruction->segment == 0;
  return is_sound && distance >= 0 && distance <= PES - MNCORE2_TRANSFER_WORDS;
}

bool is_sound_image(const Image *image, size_t bytes) {
  bool is_sound = bytes >= sizeof *image && image->magic == IMAGE_MAGIC &&
                  image->instruction_count >= 0 &&
                  bytes == sizeof *image + image->instruction_count * sizeof(Instruction) &&
                  image->persistent_rows >= 0 && image->persistent_rows <= image->row_count &&
                  image->row_count <= MOST_ROWS;
  for (int index = 0; is_sound && index < image->instruction_count; index++)
    is_sound = is_sound_instruction(&instructions_of(image)[index], image->row_count);
  return is_sound;
}

#define RUN_OPERATION(name, member, value)                                                         \
  case DO_##name:                                                                                  \
    _Pragma("omp simd") for (int pe = 0; pe < STRIP; pe++) {                                       \
      __attribute__((unused)) const Word a = first[pe], b = second[pe], c = third[pe];             \
      outcome[pe].member = (value);                                                                \
    }                                                                                              \
    break;

#ifdef __x86_64__
__attribute__((target_clones("arch=x86-64-v3", "default")))
#endif
static void
run_on_strip(Chip *chip, const Instruction *instruction, int start) {
  Word *outcome = chip->rows[instruction->outcome] + start;
  const Word *first = chip->rows[instruction->operands[0]] + start;
  const Word *second = chip->rows[instruction->operands[1]] + start;
  const Word *third = chip->rows[instruction->operands[2]] + start;
  switch (instruction->operation) {
    PE_OPERATIONS(RUN_OPERATION) // NOLINT(bugprone-branch-clone): it cannot see into `omp simd`
  case DO_DISTRIBUTE:
    memcpy(outcome, &chip->pdm[instruction->immediate.bits + start], STRIP * sizeof *outcome);
    break;
  default: {
    Word same = instruction->operation == DO_CONSTANT ? instruction->immediate
                                                      : chip->pdm[instruction->immediate.bits];
    for (int pe = 0; pe < STRIP; pe++)
      outcome[pe] = same;
  }
  }
}

/* Where a PE's record lies in an array of records. */
static long record_of(int pe) {
  return RECORD_WORDS * (pe % RECORD_WORDS * (PES / RECORD_WORDS) + pe / RECORD_WORDS);
}

static void reduce(Word *partials, const Word *values, bool adds) {
  poison_words(partials, MNCORE2_TRANSFER_WORDS);
  memcpy(partials, values, MNCORE2_PARTIALS * sizeof *partials);
  for (int pe = MNCORE2_PARTIALS; pe < PES; pe++) {
    double *partial = &partials[pe % MNCORE2_PARTIALS].real;
    *partial = adds ? *partial + values[pe].real : fmax(*partial, values[pe].real);
  }
}

static void check_boundary_flags(const Word *table) {
  for (int pe = 0; pe < PES; pe++)
    if (table[pe].bits != boundary_flags(pe))
      fail_at(NULL, 0, "mncore2: a kernel needs the boundary flags, and PE %d's are wrong", pe);
}

static void shift(Word *outcome, const Word *values, const Word *boundary,
                  const Instruction *instruction) {
  int segment = instruction->segment, edge = abs(instruction->distance), rest = segment - edge;
  bool is_from_above = instruction->distance > 0;
  for (int start = 0; start < PES; start += segment) {
    int edge_start = start + (is_from_above ? rest : 0);
    const Word *edge_values = instruction->operation == DO_SHIFT
                                  ? boundary + edge_start
                                  : values + start + (is_from_above ? 0 : rest);
    memcpy(outcome + start + (is_from_above ? 0 : edge),
           values + start + (is_from_above ? edge : 0), rest * sizeof *outcome);
    memcpy(outcome + edge_start, edge_values, edge * sizeof *outcome);
  }
}

static void run_across_pes(Chip *chip, const Instruction *instruction) {
  Operation operation = instruction->operation;
  Word *outcome = chip->rows[instruction->outcome];
  const Word *values = chip->rows[instruction->operands[0]];
  Word *pdm = chip->pdm + (pdm_words_of(operation) ? instruction->immediate.bits : 0);
  switch (operation) {
  case DO_DISTRIBUTE_TRANSPOSED:
    for (int pe = 0; pe < PES; pe++)
      outcome[pe] = pdm[record_of(pe)];
    break;
  case DO_COLLECT:
    memcpy(pdm, values, PES * sizeof *pdm);
    break;
  case DO_COLLECT_TRANSPOSED:
    for (int pe = 0; pe < PES; pe++)
      pdm[record_of(pe)] = values[pe];
    break;
  case DO_REDUCE_ADD:
  case DO_REDUCE_MAX:
    reduce(pdm, values, operation == DO_REDUCE_ADD);
    break;
  case DO_EMIT:
    memcpy(pdm, values + instruction->distance, MNCORE2_TRANSFER_WORDS * sizeof *pdm);
    break;
  case DO_READ_BOUNDARY_FLAGS:
    check_boundary_flags(pdm);
    break;
  case DO_SWAP:
    for (int pe = 0; pe < PES; pe++)
      outcome[pe] = values[pe ^ instruction->distance];
    break;
  default:
    shift(outcome, values, chip->rows[instruction->operands[1]], instruction);
  }
}

/* A shift pays at every layer whose units its segments span. */
static double shift_cycles(long segment, long distance) {
  double cycles = 0;
  for (int layer = 0; layer < mncore2_machine.layer_count; layer++) {
    const Layer *own = &mncore2_machine.layers[layer];
    long unit = pes_from_layer(&mncore2_machine, layer) / own->fan_out;
    if (segment > unit)
      cycles += own->cycles_per_byte * sizeof(Word) * (double)(distance < unit ? distance : unit);
  }
  return cycles;
}

static void count(const Instruction *instruction) {
  Operation operation = instruction->operation;
  long words = pdm_words_of(operation) < PES ? pdm_words_of(operation) : PES;
  long distance = labs(instruction->distance);
  device_counts.modelled_cycles += STEP_CYCLES + (double)words / PDM_WORDS_PER_CYCLE;
  if (operation >= DO_SHIFT) {
    device_counts.halo_bytes += PES * sizeof(Word);
    device_counts.modelled_cycles +=
        shift_cycles(operation == DO_SWAP ? 2 * distance : instruction->segment, distance);
  } else if (operation >= DO_COLLECT && operation <= DO_EMIT) {
    device_counts.store_bytes += words * (long)sizeof(Word);
  } else {
    device_counts.load_bytes += words * (long)sizeof(Word);
  }
}

static void prepare_rows(Chip *chip, const Image *image) {
  if (image->row_count > chip->row_count) {
    chip->rows = realloc(chip->rows, image->row_count * sizeof(Row)); // NOLINT(*-realloc-usage)
    if (!chip->rows)
      fail_at(NULL, 0, "out of memory");
    chip->row_count = image->row_count;
  }
  for (int row = 0; image->source != chip->source && row < image->persistent_rows; row++)
    poison_words(chip->rows[row], PES);
  chip->source = image->source;
}

void run_image(Chip *chip, const Image *image) {
  prepare_rows(chip, image);
  const Instruction *next = instructions_of(image), *end = next + image->instruction_count;
  for (const Instruction *instruction = next; instruction < end; instruction++)
    count(instruction);
  while (next < end) {
    const Instruction *stop = next;
    while (stop < end && stop->operation <= DO_DISTRIBUTE)
      stop++;
    for (int start = 0; start < PES; start += STRIP)
      for (const Instruction *instruction = next; instruction < stop; instruction++)
        run_on_strip(chip, instruction, start);
    for (next = stop; next < end && next->operation > DO_DISTRIBUTE; next++)
      run_across_pes(chip, next);
  }
  device_counts.pes_used = PES;
  if (device_counts.peak_local_bytes < image->pe_words * (long)sizeof(Word))
    device_counts.peak_local_bytes = image->pe_words * (long)sizeof(Word);
}
