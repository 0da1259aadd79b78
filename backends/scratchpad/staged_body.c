#include "backends/scratchpad/staged_body.h"

#include "ir/build.h"
#include "ir/walk.h"

/* `n - 1` must be -1 for an unsigned n of 0. */
static const char *wide_end_text(Printer *printer, const Expr *end) {
  if (end->kind == EXPR_BINARY && end->binary.op == OP_SUBTRACT && is_unsigned(end->type) &&
      equals_constant(end->binary.right, 1))
    return format(printer_arena(printer), "(int64_t)%s - 1",
                  operand_text(printer, end->binary.left, OP_NEGATE));
  return operand_text(printer, end, OP_NONE);
}

/* Opens two braces. */
static void open_chunk(Printer *printer, const Stages *stages) {
  const DeviceFile *file = printer_context(printer);
  const Range *range = &stages->loop->loop.range;
  int axis = stages->kernel->axes.count;
  const char *least = fresh_name(printer, "%s_least", range->counter->name);
  const char *greatest = fresh_name(printer, "%s_greatest", range->counter->name);
  const char *type = declaration_text(printer, range->counter->type, "");
  print_line(printer, "int64_t %s = chip_max(%s[%d].least, %s);", least, file->box, axis,
             operand_text(printer, range->first, OP_NONE));
  print_line(printer, "int64_t %s = chip_min(%s[%d].greatest, %s);", greatest, file->box, axis,
             wide_end_text(printer, range->last));
  print_line(printer, "if (%s <= %s) {", least, greatest);
  const char *counter = declare_name(printer, range->counter);
  print_line(printer, "for (%s %s = %s; %s <= (%s)%s; %s++) {", type, counter, least, counter, type,
             greatest, counter);
}

static void close_chunk(Printer *printer) {
  print_line(printer, "}");
  print_line(printer, "}");
}

static void print_carrying(Printer *printer, const Stages *stages, Strings views, bool loads) {
  Arena *arena = printer_arena(printer);
  for (int c = 0; c < views.count; c++) {
    Strings counters = {0};
    EACH (axis, stages->kernel->axes)
      APPEND(arena, counters, symbol_name(printer, axis->range.counter));
    const char *cell = cell_at(arena, views.items[c], counters);
    const char *name = symbol_name(printer, stages->carried.items[c]);
    print_line(printer, "%s = %s;", loads ? name : cell, loads ? cell : name);
  }
}

/* A task without this stage takes the carried variables from their tiles, or leaves them there. */
static void print_stage(Printer *printer, const Stages *stages, Strings views, bool is_before) {
  print_line(printer, "if (chip_flags & TASK_%s) {", is_before ? "BEFORE" : "AFTER");
  print_contents(printer, is_before ? stages->before : stages->after);
  if (views.count)
    print_line(printer, "} else {");
  print_carrying(printer, stages, views, is_before);
  print_line(printer, "}");
}

static Symbol *innermost_counter(const Stages *stages) {
  return stages->kernel->axes.items[stages->kernel->axes.count - 1].range.counter;
}

/* Until its brace closes, the counter and the carried variables are those of one lane. */
static void open_lanes(Printer *printer, const Stages *stages) {
  Arena *arena = printer_arena(printer);
  Symbol *counter = innermost_counter(stages);
  print_line(printer, "#pragma GCC unroll %d", JAMMED_LANES);
  print_line(printer, "for (int chip_lane = 0; chip_lane < %d; chip_lane++) {", JAMMED_LANES);
  bind_name(printer, counter, format(arena, "(%s + chip_lane)", symbol_name(printer, counter)));
  EACH (symbol, stages->carried)
    bind_name(printer, *symbol, format(arena, "%s[chip_lane]", symbol_name(printer, *symbol)));
}

static void print_carrying_lanes(Printer *printer, const Stages *stages, Strings views,
                                 bool loads) {
  if (!views.count)
    return;
  open_lanes(printer, stages);
  print_carrying(printer, stages, views, loads);
  print_line(printer, "}");
}

/* Several iterations go through a chunk side by side. They share loads, and each one's sum is
   added to while the others' additions are still in the pipeline. */
static void print_jammed_chunk(Printer *printer, const Stages *stages, Strings views,
                               const char *last) {
  const char *counter = symbol_name(printer, innermost_counter(stages));
  print_line(printer, "if ((chip_flags & TASK_STAGES) == TASK_LOOP && %s - %s >= %d) {", last,
             counter, JAMMED_LANES - 1);
  EACH (symbol, stages->carried)
    print_line(printer, "%s[%d];",
               declaration_text(printer, (*symbol)->type, declare_name(printer, *symbol)),
               JAMMED_LANES);
  print_carrying_lanes(printer, stages, views, true);
  open_chunk(printer, stages);
  open_lanes(printer, stages);
  print_contents(printer, stages->loop->loop.body);
  print_line(printer, "}");
  close_chunk(printer);
  print_carrying_lanes(printer, stages, views, false);
  print_line(printer, "%s += %d;", counter, JAMMED_LANES - 1);
  print_line(printer, "continue;");
  print_line(printer, "}");
}

void print_staged_body(Printer *printer, const Stages *stages, Strings views, const char *last) {
  Arena *arena = printer_arena(printer);
  if (stages->is_jammed)
    print_jammed_chunk(printer, stages, views, last);
  EACH (symbol, stages->carried)
    print_stmt(printer, new_declare(arena, *symbol, new_integer(arena, 0)));
  EACH (symbol, stages->scratch)
    print_stmt(printer, new_declare(arena, *symbol, NULL));
  print_stage(printer, stages, views, true);
  print_line(printer, "if (chip_flags & TASK_LOOP) {");
  open_chunk(printer, stages);
  print_contents(printer, stages->loop->loop.body);
  close_chunk(printer);
  print_line(printer, "}");
  print_stage(printer, stages, views, false);
}
