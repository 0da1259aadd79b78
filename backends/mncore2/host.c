/* STEM_device.c: the built kernels, and for each loop nest the host's steps for one tile. */
#include "backends/mncore2/modules.h"

#include "backends/mncore/mncl.h"
#include "backends/regions.h"
#include "ir/type.h"
#include "ir/walk.h"

#include <string.h>

#define PREFIX "acc2mncl_mncore2_"

typedef struct {
  Arena *arena;
  Printer *printer;
  const Module *module;
  const Schedule *schedule;
  const char *tile;
} HostFile;

static const char *window_text(const HostFile *file, const Window *window) {
  Strings places = {0};
  EACH (place, window->places)
    APPEND(file->arena, places, operand_text(file->printer, *place, OP_NONE));
  return format(file->arena, "{%d, %ld, ACC2MNCL_%s, {%s}}", window->operand, window->offset,
                runtime_type_name(window->type),
                places.count ? join(file->arena, places, ", ") : "0");
}

static const char *widths_text(Arena *arena, const long *widths, int rank) {
  Strings texts = {0};
  for (int axis = 0; axis < rank; axis++)
    APPEND(arena, texts, format(arena, "%ld", widths[axis]));
  return join(arena, texts, ", ");
}

static void print_uses(const HostFile *file, const Phase *phase) {
  int rank = file->schedule->division->rank;
  print_line(file->printer, ".uses = (const " PREFIX "use[]){");
  EACH (use, phase->uses) {
    const Window *window = file->schedule->windows.items[use->window];
    print_line(file->printer, "{%d /* %s */, %s%s%s, %s, {%s}, {%s}},",
               array_index(file->module, window->array), window->name,
               use->is_read ? "ACC2MNCL_READ" : "", use->is_read && use->is_written ? " | " : "",
               use->is_written ? "ACC2MNCL_WRITTEN" : "", window_text(file, window),
               widths_text(file->arena, use->halo.below, rank),
               widths_text(file->arena, use->halo.above, rank));
  }
  print_line(file->printer, "},");
}

static void print_scalars(const HostFile *file, const Phase *phase) {
  Strings texts = {0};
  EACH (scalar, phase->scalars) {
    const char *text = operand_text(file->printer, *scalar, OP_NONE);
    bool is_wide = is_integer((*scalar)->type) && (*scalar)->type->kind >= TYPE_LONG;
    APPEND(file->arena, texts,
           is_wide ? format(file->arena, PREFIX "exact(%s, %s)", file->tile, text) : text);
  }
  print_line(file->printer, ".scalars = (const double[]){%s},", join(file->arena, texts, ", "));
}

static void print_tallies(const HostFile *file, const Phase *phase) {
  print_line(file->printer, ".tallies = (const " PREFIX "tally[]){");
  EACH (tally, phase->tallies)
    print_line(file->printer, "{%s, %ld, ACC2MNCL_%s, .is_collected = %d, .is_negated = %d},",
               tally->result == FLAG_INEXACT   ? "ACC2MNCL_MNCORE2_INEXACT"
               : tally->result == FLAG_GOES_ON ? "ACC2MNCL_MNCORE2_GOES_ON"
                                               : format(file->arena, "%d", tally->result),
               tally->offset, runtime_type_name(tally->type),
               strcmp(tally->builtin, "collect") == 0, tally->is_negated);
  print_line(file->printer, "},");
}

static void print_phase(const HostFile *file, const Phase *phase) {
  print_line(file->printer, PREFIX "run(%s, &(const " PREFIX "phase){", file->tile);
  print_line(file->printer, "\"%s\", .use_count = %d, .scalar_count = %d, .tally_count = %d,",
             phase->name, phase->uses.count, phase->scalars.count, phase->tallies.count);
  long trips = batched_trips(file->schedule, phase);
  if (trips > 1)
    print_line(file->printer, ".batch_name = \"%s\", .batch_trips = %ld,", phase->batch_name,
               trips);
  if (phase->uses.count)
    print_uses(file, phase);
  if (phase->scalars.count)
    print_scalars(file, phase);
  if (phase->tallies.count)
    print_tallies(file, phase);
  print_line(file->printer, "});");
}

static void print_variable(const HostFile *file, const Step *step) {
  Printer *printer = file->printer;
  const char *name = declare_name(printer, step->symbol);
  const char *declaration = declaration_text(printer, step->symbol->type, name);
  if (step->kind == STEP_VALUE) {
    print_line(printer, "const %s = %s;", declaration, operand_text(printer, step->value, OP_NONE));
    return;
  }
  print_line(printer, "%s;", declaration);
  if (step->kind == STEP_READ)
    print_line(printer, PREFIX "read(%s, &%s, &(const " PREFIX "window)%s);", file->tile, name,
               window_text(file, step->window));
  else
    print_line(printer, PREFIX "argument(%s, &%s, %d, %ld, sizeof %s);", file->tile, name,
               step->argument.parameter, step->argument.offset, name);
}

/* Returns the step after it, or after the whole of the loop that it starts. */
static const Step *print_step(const HostFile *file, const Step *step) {
  Printer *printer = file->printer;
  if (step->kind == STEP_PHASE)
    print_phase(file, step->phase);
  else if (step->kind == STEP_READ || step->kind == STEP_VALUE)
    print_variable(file, step);
  if (step->kind != STEP_LOOP && step->kind != STEP_REPEAT)
    return step + 1;
  const Range *range = &step->range;
  open_names(printer);
  if (step->kind == STEP_LOOP) {
    const char *counter = declare_name(printer, range->counter);
    print_line(printer, "for (%s = %s; %s %s %s; %s += %s) {",
               declaration_text(printer, range->counter->type, counter),
               operand_text(printer, range->first, OP_NONE), counter,
               range->descending ? ">=" : "<=", operand_text(printer, range->last, OP_LESS),
               counter, operand_text(printer, range->step, OP_NONE));
  } else {
    print_line(printer, "for (;;) {");
  }
  for (step++; step->kind < STEP_END;)
    step = print_step(file, step);
  if (step->kind == STEP_END_IF_IDLE) {
    print_line(printer, "if (!" PREFIX "goes_on(%s))", file->tile);
    print_line(printer, "  break;");
  }
  print_line(printer, "}");
  close_names(printer);
  return step + 1;
}

static void print_schedule(HostFile *file, const Unit *unit, const char *module) {
  Printer *printer = file->printer;
  const Schedule *schedule = file->schedule;
  const Division *division = schedule->division;
  print_blank(printer);
  print_line(printer, "static void acc2mncl_%s_tile(" PREFIX "tile *%s) {", schedule->kernel->name,
             file->tile);
  EACH (step, schedule->steps)
    if (step->kind == STEP_ARGUMENT)
      print_variable(file, step);
  for (const Step *step = schedule->steps.items;
       step && step < schedule->steps.items + schedule->steps.count;)
    step = print_step(file, step);
  print_line(printer, "}");
  print_blank(printer);
  print_line(printer, "const " PREFIX "kernel %s = {", device_kernel_name(unit, schedule->kernel));
  print_line(printer, "&%s, acc2mncl_%s_tile, .may_be_inexact = %d, .axis_count = %d, .axes = {",
             module, schedule->kernel->name, schedule->may_be_inexact, division->rank);
  Halo margin = margin_of(schedule);
  for (int axis = 0; axis < division->rank; axis++)
    print_line(printer, "{.parts = %ld, .block = %ld, .below = %ld, .above = %ld},",
               division->parts[axis], division->block[axis], margin.below[axis],
               margin.above[axis]);
  print_line(printer, "},");
  print_line(printer, "};");
}

static void print_module(const HostFile *file, const char *name) {
  Arena *arena = file->arena;
  Printer *printer = file->printer;
  const Module *module = file->module;
  print_blank(printer);
  print_line(printer, "extern const char %s_start[], %s_end[];", name, name);
  print_line(
      printer, "__asm__(%s);",
      quoted(arena, format(arena,
                           ".pushsection .rodata\n.hidden %s_start, %s_end\n%s_start: .incbin "
                           "\"%s.kernels\"\n%s_end:\n.popsection",
                           name, name, name, module->stem, name)));
  print_line(printer, "static const " PREFIX "file %s = {", name);
  print_line(printer, "ACC2MNCL_MNCORE2_API, %s_start, %s_end, .array_count = %d,", name, name,
             module->arrays.count);
  if (module->arrays.count)
    print_line(printer, ".arrays = (const " PREFIX "array[]){");
  EACH (array, module->arrays) {
    const char *own = module->array_names.items[array - module->arrays.items];
    bool has_halo = array_words(*array, true) > array_words(*array, false);
    print_line(printer, "{\"fill_%s\", \"drain_%s\", %s, %d},", own, own,
               has_halo ? format(arena, "\"exchange_%s\"", own) : "0", part_words(*array));
  }
  if (module->arrays.count)
    print_line(printer, "},");
  print_line(printer, "};");
}

/* Library calls are spelled as builtins, so that no header can clash with a user's name. */
static const char *host_expr_text(Printer *printer, const Expr *expr) {
  if (expr->kind != EXPR_CALL)
    return NULL;
  Arena *arena = printer_arena(printer);
  Strings arguments = {0};
  EACH (argument, expr->call.arguments)
    APPEND(arena, arguments, operand_text(printer, *argument, OP_NONE));
  return format(arena, "__builtin_%s(%s)", expr->call.function->name, join(arena, arguments, ", "));
}

void emit_mncore2_host(Unit *unit, Modules modules, Output *output) {
  Arena *arena = unit->arena;
  const Dialect dialect = {mncl_dialect.is_reserved, .expr = host_expr_text};
  HostFile file = {.arena = arena, printer_create(arena, &dialect, NULL)};
  file.tile = fresh_name(file.printer, "tile");
  print_comment(file.printer, "The host's part of the kernels of %s, for MN-Core 2.", unit->source);
  print_line(file.printer, "#include <mncore2/kernels.h>");
  EACH (module, modules) {
    const char *name =
        format(arena, "%s_file%d", unit_object_name(unit), (int)(module - modules.items));
    file.module = module;
    print_module(&file, name);
    EACH (schedule, module->schedules) {
      file.schedule = *schedule;
      print_schedule(&file, unit, name);
    }
  }
  OutputFile device = {.name = format(arena, "%s_device.c", unit->stem),
                       fold_lines(arena, printed_text(file.printer)),
                       FILE_GENERATED};
  /* Values of branches that no iteration takes are worked out too, and may overflow. */
  APPEND(arena, device.flags, "-fwrapv");
  APPEND(arena, device.flags, "-w");
  APPEND(arena, output->files, device);
}
