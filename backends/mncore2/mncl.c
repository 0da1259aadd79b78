/* A module's MNCL, and the .param file that places its kernels' arguments in the PDM. */
#include "backends/mncore2/modules.h"

#include "backends/mncore/mncl.h"
#include "ir/walk.h"
#include "runtime/layout/mncore2.h"

#include <string.h>

typedef struct {
  Arena *arena;
  Module *module;
  Printer *printer, *param;
  int last_slot;
  Strings cell_macros; /* one per array */
  const char *kept;

  const Schedule *schedule;
  const Phase *phase;
  const char *cells[MAX_AXES]; /* the counters of the loops over a block */
  Strings scalars;
} ModuleFile;

static bool is_reserved(const char *name) {
  static const char *const prefixes[] = {"fill_",      "drain_",        "exchange_",  "mncl_",
                                         "get_",       "load_neighbor", "distribute", "collect",
                                         "persistent", "emit_from",     "rsqrt",      "nop"};
  for (int index = 0; index < COUNT_OF(prefixes); index++)
    if (strncmp(name, prefixes[index], strlen(prefixes[index])) == 0)
      return true;
  return helper_operations(name) || mncl_dialect.is_reserved(name);
}

static const char *offset_text(Arena *arena, const char *base, long offset) {
  return offset ? format(arena, "%s %c %ld", base, offset < 0 ? '-' : '+',
                         offset < 0 ? -offset : offset)
                : base;
}

static const char *cell_text(const ModuleFile *file, const PeArray *array, const char *const *bases,
                             const long *offsets) {
  Strings subscripts = {0};
  for (int axis = 0; axis < array->division->rank; axis++)
    if (array->axes & 1U << axis)
      APPEND(file->arena, subscripts, offset_text(file->arena, bases[axis], offsets[axis]));
  return format(file->arena, "%s(%s)", file->cell_macros.items[array_index(file->module, array)],
                join(file->arena, subscripts, ", "));
}

static const char *phase_expr_text(Printer *printer, const Expr *expr) {
  const ModuleFile *file = printer_context(printer);
  if (expr->kind == EXPR_FETCH) {
    int index = 0;
    while (!same_expr(file->phase->scalars.items[index], expr->unary.operand))
      index++;
    return file->scalars.items[index];
  }
  if (expr->kind != EXPR_ACCESS)
    return NULL;
  long offsets[MAX_AXES] = {0};
  for (int axis = 0; axis < expr->access.subscripts.count; axis++)
    offsets[axis] = expr->access.subscripts.items[axis]->integer;
  return cell_text(file, file->schedule->windows.items[expr->access.operand]->array, file->cells,
                   offsets);
}

static const Dialect dialect = {is_reserved, .expr = phase_expr_text};

static void place_argument(ModuleFile *file, long address) {
  file->last_slot += MNCORE2_SLOT_STEP;
  print_line(file->param, " (:slot %d :place :pdm0 :addr %ld%s)", file->last_slot, address,
             address == MNCORE2_DONE_ADDRESS
                 ? format(file->arena, " :recv_wait_tag #x%x", MNCORE2_DONE_TAG)
                 : "");
}

/* Every kernel takes its scalars, then `count` arguments of `planes` planes each, then `done`. */
static void place_arguments(ModuleFile *file, const char *kernel, int count, int planes) {
  print_line(file->param, " ; %s", kernel);
  place_argument(file, MNCORE2_SCALARS_ADDRESS);
  for (long index = 0; index < count; index++)
    place_argument(file, MNCORE2_DATA_ADDRESS + index * planes * MNCORE2_PES);
  place_argument(file, MNCORE2_DONE_ADDRESS);
}

static void print_unrolled_loop(Printer *printer, const char *counter, long first, long end) {
  print_line(printer, "#pragma unroll");
  print_line(printer, "for (int %s = %ld; %s %s %ld; %s%s) {", counter, first, counter,
             end < first ? ">" : "<", end, counter, end < first ? "--" : "++");
}

static int bits_in(long power_of_two) {
  return __builtin_ctzl(power_of_two);
}

/* Fetches `cell` from the next PE along an axis. A stride above 32 takes several shifts. */
static void print_shift(const ModuleFile *file, const Division *division, int axis, int direction,
                        const char *cell) {
  Printer *printer = file->printer;
  long stride = axis_stride(division, axis), hops = stride >> MNCORE2_LONGEST_SHIFT_BITS;
  int segment_bits = bits_in(stride * division->parts[axis]);
  print_line(printer, "double mncl_value = %s;", cell);
  if (hops > 1)
    print_unrolled_loop(printer, "mncl_hop", 0, hops);
  if (stride == 1 && segment_bits == MNCORE2_PE_BITS)
    print_line(printer, "mncl_value = get_neighbor(mncl_value, %+d);", direction);
  else
    print_line(printer, "mncl_value = get_eoshift(mncl_value, %+d, %d, %d);", direction,
               hops > 1 ? MNCORE2_LONGEST_SHIFT_BITS : bits_in(stride), segment_bits);
  if (hops > 1)
    print_line(printer, "}");
}

/* Outwards, so that a halo wider than a block is passed on; and with the halos of earlier axes,
   so that corners are. */
static void print_face(const ModuleFile *file, const PeArray *array, int across, int direction) {
  static const char *const counters[MAX_AXES] = {"mncl_i", "mncl_j", "mncl_k",
                                                 "mncl_l", "mncl_m", "mncl_n"};
  const Halo *halo = &array->halo;
  const long *block = array->division->block;
  long offsets[MAX_AXES] = {0};
  if (!(direction < 0 ? halo->below : halo->above)[across])
    return;
  print_unrolled_loop(file->printer, counters[across], direction < 0 ? -1 : block[across],
                      direction < 0 ? -1 - halo->below[across]
                                    : block[across] + halo->above[across]);
  for (int axis = 0; axis < array->division->rank; axis++)
    if (axis != across && array->axes & 1U << axis)
      print_unrolled_loop(file->printer, counters[axis], axis < across ? -halo->below[axis] : 0,
                          block[axis] + (axis < across ? halo->above[axis] : 0));
  const char *target = cell_text(file, array, counters, offsets);
  offsets[across] = -direction * block[across];
  print_shift(file, array->division, across, direction, cell_text(file, array, counters, offsets));
  print_line(file->printer, "%s = mncl_value;", target);
  for (int loop = 0; loop < __builtin_popcount(array->axes); loop++)
    print_line(file->printer, "}");
}

static void print_exchange(ModuleFile *file, const PeArray *array, const char *name) {
  print_blank(file->printer);
  print_line(file->printer, "__kernel void exchange_%s(__global double *mncl_done) {", name);
  for (int axis = 0; axis < array->division->rank; axis++) {
    print_face(file, array, axis, -1);
    print_face(file, array, axis, +1);
  }
  print_line(file->printer, "MNCL_FINISH(mncl_done);");
  print_line(file->printer, "}");
  print_line(file->param, " ; exchange_%s", name);
  place_argument(file, MNCORE2_DONE_ADDRESS);
}

/* NAME_at gives a cell by its place in the block, and NAME_word the block's cells in order. */
static const char *print_cell_macros(ModuleFile *file, const PeArray *array, const char *name) {
  Arena *arena = file->arena;
  Strings parameters = {0}, terms = {0}, digits = {0};
  long stride = array_words(array, true), own_stride = array_words(array, false), start = 0;
  for (int axis = 0; axis < array->division->rank; axis++) {
    if (!(array->axes & 1U << axis))
      continue;
    stride /= array_width(array, axis, true);
    own_stride /= array_width(array, axis, false);
    start += array->halo.below[axis] * stride;
    APPEND(arena, parameters, format(arena, "_%d", axis));
    APPEND(arena, terms, format(arena, "(_%d) * %ld", axis, stride));
    APPEND(arena, digits,
           format(arena, "(_n) / %ld %% %ld", own_stride, array_width(array, axis, false)));
  }
  APPEND(arena, terms, format(arena, "%ld", start));
  const char *at = fresh_name(file->printer, "%s_at", name);
  const char *word = fresh_name(file->printer, "%s_word", name);
  print_line(file->printer, "#define %s(%s) %s[%s]", at, join(arena, parameters, ", "), name,
             join(arena, terms, " + "));
  print_line(file->printer, "#define %s(_n) %s(%s)", word, at, join(arena, digits, ", "));
  APPEND(arena, file->cell_macros, at);
  return word;
}

static void print_array(ModuleFile *file, const PeArray *array) {
  Arena *arena = file->arena;
  const char *name = fresh_name(file->printer, "%s", array->name);
  APPEND(arena, file->module->array_names, name);
  print_blank(file->printer);
  print_line(file->printer, "persistent double %s[%ld];", name, array_words(array, true));
  print_line(file->printer, "MNCL_MOVERS(%s, %s, %ld, %d)", name,
             print_cell_macros(file, array, name), array_words(array, false), part_words(array));
  int arguments = (int)ceiling_divide(part_words(array), 4);
  place_arguments(file, format(arena, "fill_%s", name), arguments, 4);
  place_arguments(file, format(arena, "drain_%s", name), arguments, 4);
  if (array_words(array, true) > array_words(array, false))
    print_exchange(file, array, name);
}

/* Returns the names of the tallies' arguments. */
static Strings print_heading(ModuleFile *file, const char *name) {
  Arena *arena = file->arena;
  Strings outputs = {0}, arguments = {0};
  APPEND(arena, arguments, "__global const double *mncl_scalars");
  EACH (tally, file->phase->tallies) {
    APPEND(arena, outputs, fresh_name(file->printer, "_arg_%s", tally->total->name));
    APPEND(arena, arguments,
           format(arena, "__global double *%s", outputs.items[outputs.count - 1]));
  }
  APPEND(arena, arguments, "__global double *mncl_done");
  print_line(file->printer, "__kernel void %s(%s) {", name, join(arena, arguments, ", "));
  place_arguments(file, name, outputs.count, 1);
  return outputs;
}

static const char *print_broadcast(Printer *printer, const char *name, const char *suffix) {
  name = fresh_name(printer, "%s%s", name, suffix);
  print_line(printer, "const double %s = broadcast(mncl_scalars);", name);
  return name;
}

typedef struct {
  const char *own, *least, *greatest;
} AxisNames;

static AxisNames print_axis(const ModuleFile *file, int axis) {
  Printer *printer = file->printer;
  const Division *division = file->schedule->division;
  const char *counter = file->schedule->counters[axis]->name;
  const char *corner = print_broadcast(printer, counter, "_corner");
  AxisNames names = {.own = fresh_name(printer, "%s_own", counter)};
  names.least = print_broadcast(printer, counter, "_least");
  names.greatest = print_broadcast(printer, counter, "_greatest");
  print_line(printer, "const double %s = %s + %ld.0 * (double)(mncl_pe >> %d & %ld);", names.own,
             corner, division->block[axis], bits_in(axis_stride(division, axis)),
             division->parts[axis] - 1);
  return names;
}

static void print_scalars(ModuleFile *file) {
  file->scalars = (Strings){0};
  EACH (scalar, file->phase->scalars) {
    const Expr *plain = *scalar;
    while (plain->kind == EXPR_CAST)
      plain = plain->unary.operand;
    APPEND(file->arena, file->scalars,
           print_broadcast(file->printer,
                           plain->kind == EXPR_VARIABLE ? plain->variable->name : "scalar", ""));
  }
}

/* Returns the number of the cell in hand, and of loops opened. */
static const char *open_block(ModuleFile *file, const AxisNames *axes, int *loops) {
  Printer *printer = file->printer;
  const Schedule *schedule = file->schedule;
  const Division *division = schedule->division;
  const char *inside = NULL;
  Strings terms = {0};
  long stride = block_cells(division);
  for (int axis = 0; axis < division->rank; axis++) {
    const Symbol *counter = schedule->counters[axis];
    bool is_loop = division->block[axis] > 1;
    const char *cell = file->cells[axis] =
        is_loop ? fresh_name(printer, "c%s", counter->name) : "0";
    stride /= division->block[axis];
    if (is_loop) {
      print_unrolled_loop(printer, cell, 0, division->block[axis]);
      APPEND(file->arena, terms,
             stride > 1 ? format(file->arena, " + %s * %ld", cell, stride)
                        : format(file->arena, " + %s", cell));
    }
    const char *name = declare_name(printer, counter), *outer = inside;
    print_line(printer, "const double %s = %s + %s;", name, axes[axis].own, cell);
    inside = axis == division->rank - 1 ? declare_name(printer, schedule->inside)
                                        : fresh_name(printer, "%s_inside", name);
    print_line(printer, "const double %s = %s%swithin(%s, %s, %s);", inside, outer ? outer : "",
               outer ? " * " : "", name, axes[axis].least, axes[axis].greatest);
  }
  *loops = terms.count;
  return join(file->arena, terms, "");
}

static void print_lines(const ModuleFile *file, const char *cell) {
  Printer *printer = file->printer;
  Symbols kept = file->schedule->kept;
  for (int index = 0; index < kept.count; index++)
    bind_name(printer, kept.items[index],
              format(file->arena, "%s[%ld%s]", file->kept,
                     index * block_cells(file->schedule->division), cell));
  EACH (line, file->phase->lines) {
    if ((*line)->kind != STMT_DECLARE) {
      print_stmt(printer, *line);
      continue;
    }
    const Symbol *symbol = (*line)->declare.symbol;
    const char *value = expr_text(printer, (*line)->declare.initial);
    if (contains_symbol(kept, symbol))
      print_line(printer, "%s = %s;", symbol_name(printer, symbol), value);
    else
      print_line(printer, "const double %s = %s;", declare_name(printer, symbol), value);
  }
}

/* Each of several trips takes the next scalars. */
static void print_phase(ModuleFile *file, const char *name, long trips) {
  Printer *printer = file->printer;
  const Phase *phase = file->phase;
  open_names(printer);
  Strings outputs = print_heading(file, name);
  print_line(printer, "const long mncl_pe = get_global_id(0);");
  if (trips > 1)
    print_unrolled_loop(printer, "mncl_trip", 0, trips);
  AxisNames axes[MAX_AXES] = {0};
  for (int axis = 0; axis < file->schedule->division->rank; axis++)
    axes[axis] = print_axis(file, axis);
  print_scalars(file);
  EACH (tally, phase->tallies)
    print_line(printer, "double %s = %s;", declare_name(printer, tally->total),
               expr_text(printer, tally->start));
  int loops;
  print_lines(file, open_block(file, axes, &loops));
  for (loops += trips > 1; loops; loops--)
    print_line(printer, "}");
  EACH (output, outputs) {
    const Tally *tally = &phase->tallies.items[output - outputs.items];
    print_line(printer, "%s(%s, %s%s);", tally->builtin, *output, tally->is_negated ? "-" : "",
               symbol_name(printer, tally->total));
  }
  print_line(printer, "MNCL_FINISH(mncl_done);");
  print_line(printer, "}");
  close_names(printer);
}

static void print_batch(ModuleFile *file, Phase *phase) {
  long trips = batched_trips(file->schedule, phase);
  if (trips == 1)
    return;
  phase->batch_name = fresh_name(file->printer, "%s_times%ld", phase->name, trips);
  print_blank(file->printer);
  print_phase(file, phase->batch_name, trips);
}

static void print_tables(Printer *param) {
  print_line(param, "((:version :0.1)");
  print_line(param, " (:reserved_wait_tag #x%x)", MNCORE2_GREATEST_TAG);
  print_line(param, " (:identify 0 :place :pdm0 :addr %d)", MNCORE2_IDS_ADDRESS);
  print_line(param, " (:boundary_flags bf0 :place :pdm0 :addr %d)", MNCORE2_FLAGS_ADDRESS);
  print_line(param, " (:buffer nbuf0 :place :pdm0 :addr %d :buf_size %d)", MNCORE2_BUFFER_ADDRESS,
             MNCORE2_NEIGHBOUR_BUFFER_WORDS);
}

void emit_mncl(Unit *unit, Module *module, Output *output) {
  Arena *arena = unit->arena;
  ModuleFile file = {arena, module, .param = printer_create(arena, NULL, NULL)};
  Printer *printer = file.printer = printer_create(arena, &dialect, &file);
  print_tables(file.param);
  print_comment(printer, "Kernels of %s, for MN-Core 2. Each is what one PE runs.", unit->source);
  print_line(printer, "#include \"mncore2/support.cl\"");
  EACH (schedule, module->schedules)
    EACH (phase, (*schedule)->phases)
      (*phase)->name = fresh_name(printer, "%s", (*phase)->name);
  if (kept_words(module)) {
    print_blank(printer);
    print_comment(printer, "Variables that last from one phase of a loop nest to the next.");
    file.kept = fresh_name(printer, "kept");
    print_line(printer, "persistent double %s[%ld];", file.kept, kept_words(module));
  }
  EACH (array, module->arrays)
    print_array(&file, *array);
  EACH (schedule, module->schedules)
    EACH (phase, (*schedule)->phases) {
      file.schedule = *schedule;
      file.phase = *phase;
      print_blank(printer);
      print_comment(printer, "From line %d.", (*schedule)->kernel->at.line);
      print_phase(&file, (*phase)->name, 1);
      print_batch(&file, *phase);
    }
  print_line(file.param, ")");
  APPEND(arena, output->files,
         (OutputFile){.name = format(arena, "%s.cl", module->stem),
                      fold_lines(arena, printed_text(printer)),
                      FILE_DEVICE_PROGRAM});
  APPEND(arena, output->files,
         (OutputFile){.name = format(arena, "%s.param", module->stem),
                      printed_text(file.param),
                      FILE_INCLUDED});
}
