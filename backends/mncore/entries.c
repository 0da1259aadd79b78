/* STEM_device.c compiles the MNCL file for the emulator, and describes its kernels to the runtime.
 */
#include "backends/backend.h"
#include "backends/mncore/mncl.h"
#include "ir/build.h"
#include "ir/callees.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

#include <string.h>

const char *pe_routine_name(Arena *arena, const Function *function) {
  return format(arena, "acc2mncl_mncore_routine_%s", function->name);
}

bool exports_to_pes(Arena *arena, const Function *function) {
  return is_exported_routine(function) && is_pure_function(arena, function);
}

/* A routine that `bind` names may be hand-written, and is called as it is. */
static const char *called_name(Arena *arena, const Function *routine) {
  return find_clause(routine->routine, CLAUSE_BIND) ? routine->name
                                                    : pe_routine_name(arena, routine);
}

static void print_routines_of(const MnclFile *file, const Kernel *kernel) {
  Printer *printer = file->printer;
  Arena *arena = printer_arena(printer);
  Functions callees = functions_called_by(arena, kernel->local_body);
  int count = 0;
  print_line(printer, ".routines = (const acc2mncl_mncore_routine[]){");
  EACH (callee, callees) {
    if (!is_external_routine(*callee))
      continue;
    print_line(printer, "{\"%s\", (void (*)(void))%s, (void (*)(void))%s, (void (*)(void))%s},",
               function_name(printer, *callee), called_name(arena, *callee),
               exported_routine_name(arena, *callee), pe_routine_name(arena, *callee));
    count++;
  }
  print_line(printer, "},");
  print_line(printer, ".routine_count = %d,", count);
}

static void print_inclusion(const MnclFile *file) {
  Printer *printer = file->printer;
  Arena *arena = printer_arena(printer);
  print_line(printer, "#include <mncore/emulated_mncl.h>");
  print_line(printer, "#include <mncore/kernels.h>");
  print_blank(printer);
  EACH (routine, file->external_routines)
    print_line(printer, "#define %s %s", function_name(printer, *routine),
               called_name(arena, *routine));
  print_line(printer, "#include \"%s\"", file->name);
  EACH (routine, file->external_routines) {
    print_line(printer, "#undef %s", function_name(printer, *routine));
    print_line(printer, "__attribute__((weak)) __typeof__(%s) %s, %s;",
               called_name(arena, *routine), exported_routine_name(arena, *routine),
               pe_routine_name(arena, *routine));
  }
  EACH (function, file->unit->functions)
    if (exports_to_pes(arena, *function))
      print_line(printer, "__typeof__(%s) %s __attribute__((alias(\"%s\")));",
                 function_name(printer, *function), pe_routine_name(arena, *function),
                 function_name(printer, *function));
  print_blank(printer);
}

/* Returns its name. */
static const char *print_entry(Printer *printer, const char *name, const char *first_argument,
                               const char *call) {
  const char *entry = format(printer_arena(printer), "acc2mncl_run_%s", name);
  print_line(printer, "static void %s(void *const *argument) {", entry);
  print_line(printer, "const acc2mncl_mncore_%s *%s = argument[0];", first_argument,
             first_argument);
  print_line(printer, "%s", call);
  print_line(printer, "}");
  print_blank(printer);
  return entry;
}

static const char *print_mover_entry(Printer *printer, const char *verb, const char *word,
                                     const char *arguments) {
  Arena *arena = printer_arena(printer);
  const char *name = format(arena, "%s_%s", verb, word);
  return print_entry(printer, name, "move", format(arena, "%s(argument[1], %s);", name, arguments));
}

static const char *print_movers_entries(const MnclFile *file, int size) {
  static const char rows[] = "argument[2], move->rows, move->pitch, move->length, move->parts";
  Printer *printer = file->printer;
  Arena *arena = printer_arena(printer);
  const char *load = print_mover_entry(printer, "load", word_name(size), rows);
  const char *store = print_mover_entry(printer, "store", word_name(size), rows);
  const char *share = file->broadcasts[size]
                          ? print_mover_entry(printer, "share", word_name(size),
                                              format(arena, "%s, move->shared", rows))
                          : "0";
  return format(arena, ".movers[%d] = {%s, %s, %s, %ld},", size, load, store, share,
                chunk_words(file->unit->machine, size));
}

static void print_file_description(const MnclFile *file) {
  Printer *printer = file->printer;
  Arena *arena = printer_arena(printer);
  Strings members = {0};
  for (int size = 0; size < WORD_SIZES; size++)
    if (file->moves[size])
      APPEND(arena, members, print_movers_entries(file, size));
  const char *copy =
      print_mover_entry(printer, "copy", "block",
                        "argument[2], move->rows, move->pitch, move->source_pitch, move->length");
  const char *clear = print_mover_entry(printer, "clear", "block", "move->length");
  bool is_specialised = false;
  EACH (kernel, file->kernels)
    is_specialised |= kernel->plan->macros.count > 0;
  if (is_specialised) {
    const char *text = format(arena, "%s_mncl", unit_object_name(file->unit));
    const char *assembly = format(
        arena, ".pushsection .rodata\n%s: .incbin \"%s\"\n.byte 0\n.popsection", text, file->name);
    print_comment(printer, "The text, to compile again once the sizes are known.");
    print_line(printer, "__asm__(%s);", quoted(arena, assembly));
    print_line(printer, "extern const char %s[] __attribute__((visibility(\"hidden\")));", text);
    print_blank(printer);
    APPEND(arena, members, format(arena, ".text = %s,", text));
  }
  print_line(printer, "static const acc2mncl_mncore_file acc2mncl_file = {");
  print_line(printer, ".name = %s,", quoted(arena, file->name));
  EACH (member, members)
    print_line(printer, "%s", *member);
  print_line(printer, ".copy = %s,", copy);
  print_line(printer, ".clear = %s,", clear);
  print_line(printer, "};");
  print_blank(printer);
}

static void print_measure(Printer *printer, const Plan *plan) {
  Arena *arena = printer_arena(printer);
  const Kernel *kernel = plan->kernel;
  const Range *sweep = plan->sweep.loop ? &plan->sweep.loop->loop.range : NULL;
  Expr *halves = half_cycles(arena, kernel);
  print_line(printer,
             "static void acc2mncl_measure_%s(void *const *parameters, acc2mncl_mncore_measures "
             "*measures) {",
             kernel->name);
  for (int p = 0; p < kernel->parameters.count; p++) {
    const Symbol *symbol = kernel->parameters.items[p];
    if (!is_indexable(symbol->type))
      bind_name(
          printer, symbol,
          format(arena, "(*(%s)parameters[%d])", declaration_text(printer, symbol->type, "*"), p));
  }
  print_line(printer, "measures->cycles = 0.5 * %s;", operand_text(printer, halves, OP_MULTIPLY));
  if (!equals_constant(plan->private_bytes, 0))
    print_line(printer, "measures->private_bytes = %s;", expr_text(printer, plan->private_bytes));
  for (int l = 0; l < plan->lengths.count; l++)
    print_line(printer, "measures->lengths[%d] = %s;", l,
               expr_text(printer, plan->lengths.items[l].value));
  if (sweep) {
    print_line(printer, "measures->sweep_first = %s;", expr_text(printer, sweep->first));
    print_line(printer, "measures->sweep_last = %s;", expr_text(printer, sweep->last));
  }
  print_line(printer, "}");
  print_blank(printer);
}

static const char *size_text(Arena *arena, Size size) {
  return size.macro ? format(arena, "{.macro = %s}", quoted(arena, size.macro->name))
                    : format(arena, "{%ld}", size.value);
}

static void print_directions(Printer *printer, const Plan *plan, int layer_count) {
  Arena *arena = printer_arena(printer);
  print_line(printer, ".rank = %d,", plan->directions.count);
  print_line(printer, ".directions = (const acc2mncl_mncore_direction[]){");
  for (int g = 0; g < plan->directions.count; g++) {
    const Direction *direction = &plan->directions.items[g];
    Strings parts = {0};
    for (int layer = 0; layer < layer_count; layer++)
      APPEND(arena, parts, format(arena, "%ld", plan->division.layer_parts[layer][g]));
    print_line(printer, "{.axis = %d, .operand = %d, .dimension = %d, .block = %s%s},",
               direction->axis, direction->operand, direction->dimension,
               size_text(arena, direction->block),
               plan->macros.count ? ""
                                  : format(arena, ", .used = %ld, .layer_parts = {%s}",
                                           plan->division.used[g], join(arena, parts, ", ")));
  }
  print_line(printer, "},");
}

static void print_array(Printer *printer, const Block *block) {
  Arena *arena = printer_arena(printer);
  print_comment(printer, "%s", block->operand->pointer->name);
  print_line(printer, "{.reads_halo = %d, .dimensions = (const acc2mncl_mncore_dimension[]){",
             block->reads_halo);
  EACH (local, block->dimensions)
    if (local->lie == LIES_ALONG_GRID)
      print_line(printer, "{.direction = %d, .below = %s, .above = %s},", local->direction,
                 size_text(arena, local->below), size_text(arena, local->above));
    else if (local->lie == LIES_SWEPT)
      print_line(printer, "{ACC2MNCL_MNCORE_SWEPT, .below = {%ld}, .above = {%ld}},",
                 local->below.value, local->above.value);
    else
      print_line(printer, "{ACC2MNCL_MNCORE_%s, .cells = %s, .first = %ld},",
                 local->lie == LIES_FIXED ? "FIXED" : "PLACED", size_text(arena, local->cells),
                 local->first);
  print_line(printer, "}},");
}

static void print_sweep(Printer *printer, const Sweep *sweep) {
  Arena *arena = printer_arena(printer);
  Strings bytes = {0};
  EACH (carried, sweep->carried)
    if (!carried->waits_in_result)
      APPEND(arena, bytes, format(arena, "%ld", type_size(carried->symbol->type)));
  print_line(printer, ".chunk = %s,", size_text(arena, sweep->chunk));
  if (bytes.count)
    print_line(printer, ".carried_count = %d, .carried_bytes = (const long[]){%s},", bytes.count,
               join(arena, bytes, ", "));
}

static void print_layout(const MnclFile *file, const Plan *plan) {
  Printer *printer = file->printer;
  if (plan->directions.count)
    print_directions(printer, plan, file->unit->machine->layer_count);
  if (plan->blocks.count) {
    print_line(printer, ".arrays = (const acc2mncl_mncore_array[]){");
    EACH (block, plan->blocks)
      print_array(printer, block);
    print_line(printer, "},");
  }
  if (plan->sweep.loop)
    print_sweep(printer, &plan->sweep);
  if (plan->is_copy)
    print_line(printer, ".is_copy = 1,");
}

static void print_kernel_entries(const MnclFile *file, const PrintedKernel *printed) {
  Printer *printer = file->printer;
  Arena *arena = printer_arena(printer);
  const Plan *plan = printed->plan;
  const Kernel *kernel = plan->kernel;
  bool is_literal = printed->call && !plan->macros.count;
  const char *entry = is_literal ? print_entry(printer, kernel->name, "tile", printed->call) : NULL;
  const char *in_order = printed->in_order_call
                             ? print_entry(printer, format(arena, "%s_in_order", kernel->name),
                                           "tile", printed->in_order_call)
                             : NULL;
  print_measure(printer, plan);
  print_line(printer, "const acc2mncl_mncore_kernel %s = {",
             device_kernel_name(file->unit, kernel));
  print_line(printer, ".file = &acc2mncl_file,");
  if (entry)
    print_line(printer, ".entry = %s,", entry);
  else if (printed->call)
    print_line(printer, ".call = %s,", quoted(arena, printed->call));
  if (in_order)
    print_line(printer, ".in_order = %s, .runs_in_parts = %d,", in_order, runs_in_parts(kernel));
  if (printed > file->kernels.items && printed[-1].plan->is_reshaped)
    print_line(printer, ".reshaped = &%s,",
               device_kernel_name(file->unit, printed[-1].plan->kernel));
  print_line(printer, ".measure = acc2mncl_measure_%s,", kernel->name);
  Strings lengths = {0};
  EACH (length, plan->lengths)
    APPEND(arena, lengths, quoted(arena, length->macro->name));
  if (lengths.count)
    print_line(printer, ".length_count = %d, .length_macros = (const char *const[]){%s},",
               lengths.count, join(arena, lengths, ", "));
  print_layout(file, plan);
  if (kernel->needs & NEEDS_EXTERNAL_ROUTINE)
    print_routines_of(file, kernel);
  print_line(printer, "};");
  print_blank(printer);
}

void print_entries(MnclFile *file) {
  Printer *printer = file->printer;
  print_comment(printer, "Compiles %s for the emulator, and describes its kernels to the runtime.",
                file->name);
  print_inclusion(file);
  if (!file->kernels.count)
    return;
  print_file_description(file);

  EACH (kernel, file->kernels)
    print_kernel_entries(file, kernel);
}
