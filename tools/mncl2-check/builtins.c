/* The builtins: their rules, their entries in the .param file, and their instructions. */
#include "tools/mncl2-check/flatten.h"

#include "runtime/layout/mncore2.h"

#include <stdlib.h>
#include <string.h>

enum { PES = MNCORE2_PES, MOST_ARGUMENTS = 5, FLOAT_BITS = 32 };
/* Data that leaves an L2B passes through a buffer in the PDM. */
enum { L2B_BITS = 9, SHIFT_BUFFER_WORDS = 576, LONGEST_NOP = 65535 };

typedef struct {
  Flattener *flattener;
  const Node *node;
  Value arguments[MOST_ARGUMENTS];
  Operation operation;
} Use;

static long constant_argument(const Use *use, int index, const char *name, long least,
                              long greatest) {
  long value = use->arguments[index].parts[0].constant.integer;
  if (!is_known(use->arguments[index]) || value < least || value > greatest)
    reject(use->flattener, use->node->children.items[index],
           "the %s of '%s' must be a constant from %ld to %ld", name, use->node->name, least,
           greatest);
  return value;
}

static const Entry *required_entry(const Use *use, EntryKind kind, long number) {
  const Entry *entry = find_entry(use->flattener->placement, kind, number);
  if (!entry)
    reject(use->flattener, use->node, "'%s' needs an entry (%s%s ...) in the .param file",
           use->node->name, entry_keyword(kind),
           kind <= ENTRY_IDENTIFY ? format(use->flattener->arena, " %ld", number) : "");
  return entry;
}

/* The address of `words` words, `start` words into an entry, which the kernel reads or writes. */
static long claim(const Use *use, const Entry *entry, long start, long words, bool writes) {
  long address = entry->address + start;
  if (words < MNCORE2_TRANSFER_WORDS
          ? address % MNCORE2_TRANSFER_WORDS + words > MNCORE2_TRANSFER_WORDS
          : address % MNCORE2_TRANSFER_WORDS != 0)
    reject(use->flattener, use->node, "the address %ld is not aligned for '%s'", address,
           use->node->name);
  if (address + words > MNCORE2_PDM_WORDS)
    reject(use->flattener, use->node, "'%s' runs past the end of the PDM", use->node->name);
  Image *header = &use->flattener->header;
  long tag = writes ? entry->receive_tag : entry->send_tag;
  if (tag)
    *(writes ? &header->raised_tags : &header->awaited_tags) |= 1UL << tag;
  return address;
}

static long claim_slot(const Use *use, const Slot *slot, long start, long words, bool writes) {
  return claim(use, required_entry(use, ENTRY_SLOT, slot->number), start, words, writes);
}

static void require_buffer(const Use *use, long words) {
  const Entry *buffer = required_entry(use, ENTRY_BUFFER, 0);
  if (buffer->size < words)
    reject(use->flattener, use->node, "'%s' needs a :buffer of %ld words", use->node->name, words);
  claim(use, buffer, 0, buffer->size, false);
}

static Slot *bare_slot(const Use *use, int index) {
  if (!use->arguments[index].slot || use->arguments[index].offset)
    reject(use->flattener, use->node->children.items[index],
           "'%s' takes a kernel argument itself, with no offset", use->node->name);
  return use->arguments[index].slot;
}

static Scalar transfer(const Use *use, Operation operation, long address, Holding holding,
                       const Scalar *value) {
  return add_instruction(&use->flattener->stream,
                         (Instruction){{.integer = address}, .operation = operation}, holding,
                         value != NULL, value);
}

static int words_in(Shape shape) {
  return shape.scalar == TYPE_FLOAT ? (shape.width + 1) / 2 : shape.width;
}

/* Word w is at address + w * step. A float is the upper half of its word. */
static Value read_words(const Use *use, long address, long step) {
  Value value = {.shape = use->node->shape};
  Holding holding = holding_of(value.shape);
  for (int word = 0; word < words_in(value.shape); word++) {
    Scalar read = transfer(use, use->operation, address + word * step, holding, NULL);
    if (value.shape.scalar != TYPE_FLOAT)
      value.parts[word] = read;
    for (int half = 0; value.shape.scalar == TYPE_FLOAT && half < 2; half++)
      value.parts[2 * word + half] = OPERATE(&use->flattener->stream, DO_UNPACK_FLOAT, holding,
                                             read, integer_scalar(half ? 0 : FLOAT_BITS));
  }
  return value;
}

static Value distribute(const Use *use) {
  Slot *slot = bare_slot(use, 0);
  bool transposes = use->operation == DO_DISTRIBUTE_TRANSPOSED;
  *(transposes ? &slot->is_transposed : &slot->is_distributed) = true;
  long address = claim_slot(use, slot, 0, words_in(use->node->shape) * PES, false);
  return read_words(use, address, transposes ? 1 : PES);
}

static Value collect(const Use *use) {
  const Value *value = &use->arguments[1];
  long address = claim_slot(use, bare_slot(use, 0), 0, words_in(value->shape) * PES, true);
  for (int word = 0; word < words_in(value->shape); word++) {
    Scalar written =
        value->shape.scalar != TYPE_FLOAT
            ? value->parts[word]
            : OPERATE(&use->flattener->stream, DO_PACK_FLOATS, HOLDS_REAL, value->parts[2 * word],
                      value->shape.width > 1 ? value->parts[2 * word + 1] : real_scalar(NAN));
    transfer(use, use->operation, address + word * (use->operation == DO_COLLECT ? PES : 1),
             HOLDS_NOTHING, &written);
  }
  return (Value){0};
}

/* `&p[k]` has a slot of its own, numbered after those of all arguments. */
static Slot *broadcast_slot(const Use *use) {
  Flattener *flattener = use->flattener;
  const Value *pointer = &use->arguments[0];
  if (!pointer->offset || !pointer->slot)
    return bare_slot(use, 0);
  EACH (known, flattener->offset_slots)
    if ((*known)->source == pointer->slot && (*known)->offset == pointer->offset)
      return *known;
  flattener->last_offset_slot += MNCORE2_SLOT_STEP;
  Slot *slot = NEW(flattener->arena, Slot, flattener->last_offset_slot, .source = pointer->slot,
                   pointer->offset);
  APPEND(flattener->arena, flattener->offset_slots, slot);
  return slot;
}

static Value broadcast(const Use *use) {
  Slot *slot = broadcast_slot(use);
  int words = words_in(use->node->shape) + (use->node->shape.width == 3);
  long address = claim_slot(use, slot, slot->streamed_words, words, false);
  slot->streamed_words += words;
  return read_words(use, address, 1);
}

static Value reduce(const Use *use) {
  transfer(use, use->operation, claim_slot(use, bare_slot(use, 0), 0, MNCORE2_TRANSFER_WORDS, true),
           HOLDS_NOTHING, use->arguments[1].parts);
  return (Value){0};
}

static Value emit_from(const Use *use) {
  enum { WORDS = MNCORE2_TRANSFER_WORDS };
  Slot *slot = bare_slot(use, 2);
  Instruction emit = {{.integer = claim_slot(use, slot, slot->streamed_words, WORDS, true)},
                      DO_EMIT,
                      .distance = (int)constant_argument(use, 1, "PE", 0, PES - 1) / WORDS * WORDS};
  slot->streamed_words += WORDS;
  add_instruction(&use->flattener->stream, emit, HOLDS_NOTHING, 1, use->arguments[3].parts);
  return (Value){0};
}

static Value get_global_id(const Use *use) {
  const Entry *table =
      required_entry(use, ENTRY_IDENTIFY, constant_argument(use, 0, "dimension", 0, 2));
  return read_words(use, claim(use, table, 0, PES, false), 0);
}

static Value shifted(const Use *use, Value value, long distance, long segment) {
  Instruction instruction = {.operation = use->operation, (int)distance, (int)segment};
  const char *name = use->node->name;
  if (strstr(name, "_periodic"))
    instruction.operation = DO_SHIFT_PERIODIC;
  Value edge = strstr(name, "_boundary") ? use->arguments[use->node->children.count - 1] : value;
  for (int part = 0; part < value.shape.width; part++)
    value.parts[part] =
        add_instruction(&use->flattener->stream, instruction, holding_of(value.shape), 2,
                        (Scalar[]){value.parts[part], edge.parts[part]});
  return value;
}

static Value from_neighbour(const Use *use, Value value) {
  long offset = constant_argument(use, 1, "offset", -1, 1);
  if (!offset)
    return value;
  long table = claim(use, required_entry(use, ENTRY_BOUNDARY_FLAGS, 0), 0, PES, false);
  require_buffer(use, MNCORE2_NEIGHBOUR_BUFFER_WORDS);
  if (!use->flattener->has_read_boundary_flags)
    transfer(use, DO_READ_BOUNDARY_FLAGS, table, HOLDS_NOTHING, NULL);
  use->flattener->has_read_boundary_flags = true;
  return shifted(use, value, offset, PES);
}

static Value get_neighbor(const Use *use) {
  return from_neighbour(use, use->arguments[0]);
}

static Value load_neighbor(const Use *use) {
  const Slot *slot = bare_slot(use, 0);
  if (!slot->is_distributed || slot->is_transposed)
    reject(use->flattener, use->node, "'%s' must follow a plain 'distribute' of the same argument",
           use->node->name);
  Use own = *use;
  own.operation = DO_DISTRIBUTE;
  return from_neighbour(use, distribute(&own));
}

static Value get_eoshift(const Use *use) {
  long direction = constant_argument(use, 1, "direction", -1, 1);
  long distance_bits = constant_argument(use, 2, "N", 0, MNCORE2_LONGEST_SHIFT_BITS);
  long segment_bits = constant_argument(use, 3, "M", distance_bits + 1, MNCORE2_PE_BITS);
  if (!direction)
    reject(use->flattener, use->node, "the direction of '%s' must be -1 or +1", use->node->name);
  if (segment_bits > L2B_BITS)
    require_buffer(use, SHIFT_BUFFER_WORDS);
  return shifted(use, use->arguments[0], direction * (1L << distance_bits), 1L << segment_bits);
}

static Value get_hypercube_neighbor(const Use *use) {
  long bit = constant_argument(use, 2, "depth", 0, MNCORE2_PE_BITS - 1);
  if (bit >= L2B_BITS)
    require_buffer(use, PES);
  return shifted(use, use->arguments[0], 1L << bit, PES);
}

static Value nop(const Use *use) {
  constant_argument(use, 0, "length", 0, LONGEST_NOP);
  return (Value){0};
}

static Value calculate(const Use *use) {
  const Value *arguments = use->arguments;
  Value value = {.shape = use->node->shape};
  for (int part = 0; part < value.shape.width; part++)
    value.parts[part] = operate(
        &use->flattener->stream, use->operation, HOLDS_REAL, use->node->children.count,
        (Scalar[]){arguments[0].parts[part], arguments[1].parts[part], arguments[2].parts[part]});
  return value;
}

/* A name stands for its variants too; the first that fits is taken. */
static const struct {
  const char *name;
  Value (*run)(const Use *use);
  Operation operation;
} builtins[] = {
    {"distribute4_aos2soa", distribute, DO_DISTRIBUTE_TRANSPOSED},
    {"distribute", distribute, DO_DISTRIBUTE},
    {"collect4_soa2aos", collect, DO_COLLECT_TRANSPOSED},
    {"collect", collect, DO_COLLECT},
    {"broadcast", broadcast, DO_BROADCAST},
    {"reduce_add", reduce, DO_REDUCE_ADD},
    {"reduce_max", reduce, DO_REDUCE_MAX},
    {"emit_from", emit_from, DO_EMIT},
    {"get_global_id", get_global_id, DO_DISTRIBUTE},
    {"get_neighbor", get_neighbor, DO_SHIFT},
    {"load_neighbor", load_neighbor, DO_SHIFT},
    {"get_eoshift", get_eoshift, DO_SHIFT},
    {"get_hypercube_neighbor", get_hypercube_neighbor, DO_SWAP},
    {"nop", nop, DO_COPY},
    {"mad", calculate, DO_MAD},
    {"rsqrt", calculate, DO_RSQRT},
    {"sin", calculate, DO_SIN},
    {"cos", calculate, DO_COS},
    {"floor", calculate, DO_FLOOR},
};

Value call_builtin(Flattener *flattener, const Node *call) {
  int found = 0;
  while (found < COUNT_OF(builtins) &&
         strncmp(call->name, builtins[found].name, strlen(builtins[found].name)) != 0)
    found++;
  if (!call->is_builtin || found == COUNT_OF(builtins))
    reject(flattener, call, "'%s' is neither a builtin nor defined in this file", call->name);
  Use use = {flattener, call, .operation = builtins[found].operation};
  if (use.operation >= DO_COLLECT && flattener->mask.kind != SCALAR_CONSTANT)
    reject(flattener, call, "'%s' cannot be under a run-time condition", call->name);
  /* The first argument of `emit_from` is a label for the vendor's listing. */
  for (int index = use.operation == DO_EMIT; index < call->children.count; index++)
    use.arguments[index] = value_of(flattener, call->children.items[index]);
  return builtins[found].run(&use);
}
