#include "tools/mncl2-check/module.h"

#include "runtime/layout/mncore2.h"
#include "tools/mncl2-check/flatten.h"

enum { MOST_LIVE_LONGS = 32, REGISTER_FILE_WORDS = MNCORE2_REGISTER_WORDS / 2 };

typedef struct {
  Flattener flattener;
  int persistent_rows, last_slot;
  long register_words, memory_words[2]; /* that persistent variables take */
  CheckedKernels kernels;
} Module;

static bool can_persist(Shape shape) {
  if (shape.is_pointer || shape.rank > 1)
    return false;
  if (shape.scalar == TYPE_FLOAT)
    return shape.rank && (shape.width == 2 || shape.width == WIDEST_VECTOR);
  return shape.scalar == TYPE_DOUBLE && shape.width <= (shape.rank ? 1 : 4);
}

/* Arrays go to LM0 and LM1, the rest to GRF0. */
static void declare_persistent(Module *module, Node *node) {
  Flattener *flattener = &module->flattener;
  Shape shape = node->shape;
  if (!can_persist(shape))
    reject(flattener, node,
           "a persistent variable is a double, double2, double3 or double4, or a 1-D array of "
           "double, float2 or float8");
  if (node->children.count)
    reject(flattener, node, "a persistent variable cannot be initialised");
  long words = shape.elements * shape.width / (shape.scalar == TYPE_FLOAT ? 2 : 1);
  if (shape.rank ? !place_persistent_array(module->memory_words, words)
                 : (module->register_words += words) > REGISTER_FILE_WORDS)
    reject(flattener, node, "there is no room for '%s' among the persistent variables", node->name);
  node->variable = NEW(flattener->arena, Variable, .whole = {.shape = shape},
                       .first_row = module->persistent_rows, flattener->mask);
  module->persistent_rows += (int)shape.elements * shape.width;
}

static void declare_at_file_scope(Module *module, Node *node) {
  if (node->is_persistent) {
    declare_persistent(module, node);
    return;
  }
  if (!node->is_constant)
    reject(&module->flattener, node, "a variable at file scope must be persistent or constant");
  declare_variable(&module->flattener, node);
  run_initialiser(&module->flattener, node);
}

static void check_capacity(Module *module, const Node *kernel, Demand live, Image *image) {
  Flattener *flattener = &module->flattener;
  long in_memory = module->memory_words[0] + module->memory_words[1];
  long room = MNCORE2_REGISTER_WORDS - module->register_words;
  if (!flattener->has_branch)
    room += 2 * MNCORE2_MEMORY_WORDS - 1 - in_memory;
  if (live.longs > MOST_LIVE_LONGS)
    reject(flattener, kernel, "%d longs are live at once, but there are registers for %d",
           live.longs, MOST_LIVE_LONGS);
  if (live.words > room)
    reject(flattener, kernel, "%d words are live at once, but there is room for %ld%s", live.words,
           room, flattener->has_branch ? " in a kernel that has an 'if'" : "");
  /* Registers fill first. */
  long spilled = live.words + module->register_words - MNCORE2_REGISTER_WORDS;
  image->pe_words = (int)(in_memory + (spilled > 0 ? spilled : 0));
}

static void check_kernel(Module *module, Node *kernel) {
  Flattener *flattener = &module->flattener;
  int slot = module->last_slot;
  module->last_slot += (kernel->children.count - 1) * MNCORE2_SLOT_STEP;
  flattener->header = (Image){IMAGE_MAGIC, .persistent_rows = module->persistent_rows};
  for (int index = 0; index < kernel->children.count - 1; index++) {
    Variable *argument = declare_variable(flattener, kernel->children.items[index]);
    argument->is_scalar_argument = !argument->whole.shape.is_pointer;
    argument->whole.slot = NEW(flattener->arena, Slot, .number = slot += MNCORE2_SLOT_STEP);
  }
  run_body(flattener, kernel);
  Demand live;
  Image *image = assemble(&flattener->stream, flattener->header, &live);
  check_capacity(module, kernel, live, image);
  APPEND(flattener->arena, module->kernels, (CheckedKernel){kernel->name, image});
}

static void check_afresh(Module *module, Node *node, void (*check)(Module *module, Node *node)) {
  Flattener *flattener = &module->flattener;
  *flattener = (Flattener){flattener->arena,
                           flattener->diagnostics,
                           flattener->placement,
                           flattener->last_offset_slot,
                           .stream.arena = flattener->arena,
                           .mask = integer_scalar(1)};
  if (!setjmp(flattener->on_error))
    check(module, node);
}

CheckedKernels check_module(Arena *arena, Diagnostics *diagnostics, Nodes definitions,
                            Placement placement) {
  Module module = {.flattener = {.arena = arena, diagnostics, placement}};
  EACH (node, definitions) {
    if ((*node)->kind == NODE_VARIABLE)
      check_afresh(&module, *node, declare_at_file_scope);
    else if ((*node)->is_kernel)
      module.flattener.last_offset_slot += ((*node)->children.count - 1) * MNCORE2_SLOT_STEP;
  }
  if (diagnostics->errors)
    return module.kernels;
  EACH (node, definitions)
    if ((*node)->is_kernel)
      check_afresh(&module, *node, check_kernel);
  return module.kernels;
}
