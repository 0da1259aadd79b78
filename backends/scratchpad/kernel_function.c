/* A kernel's function copies its task's record to variables, then loops over the box. */
#include "backends/scratchpad/kernel_function.h"

#include "backends/scratchpad/paired_loop.h"
#include "backends/scratchpad/staged_body.h"
#include "ir/build.h"
#include "ir/walk.h"

static bool has_unit_step(const Range *range) {
  return equals_constant(range->step, range->descending ? -1 : 1);
}

bool takes_parameter(Arena *arena, const Stages *stages, const Symbol *parameter) {
  const Kernel *kernel = stages->kernel;
  Symbols used = {0};
  EACH (axis, kernel->axes) {
    const Range *range = &axis->range;
    if (!has_unit_step(range) || !is_same_for_all_iterations(arena, kernel, range->first))
      collect_expr_symbols(arena, range->first, &used);
    if (!is_same_for_all_iterations(arena, kernel, range->last))
      collect_expr_symbols(arena, range->last, &used);
    collect_expr_symbols(arena, range->step, &used);
  }
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions)
      if (dimension->period && wraps_in_code(kernel, operand))
        collect_expr_symbols(arena, dimension->period, &used);
  EACH (result, kernel->results)
    collect_type_symbols(arena, result->symbol->type, &used);
  EACH (array, stages->private_arrays)
    collect_type_symbols(arena, (*array)->type, &used);
  return !is_indexable(parameter->type) &&
         (contains_symbol(used, parameter) || stmt_mentions(kernel->local_body, parameter));
}

static int view_rank(const Operand *operand) {
  return operand->dimensions.count ? operand->dimensions.count : 1;
}

static int bounds_count(const Stages *stages) {
  return stages->kernel->axes.count + (stages->loop != NULL);
}

static long padded(long bytes) {
  return (bytes + 7) / 8 * 8;
}

long task_record_bytes(Arena *arena, const Stages *stages) {
  const Kernel *kernel = stages->kernel;
  long bytes = sizeof(Task) + bounds_count(stages) * sizeof(Bounds) +
               stages->carried.count * (long)PLACE_BYTES(kernel->axes.count);
  EACH (operand, kernel->operands)
    bytes += PLACE_BYTES(view_rank(operand));
  EACH (parameter, kernel->parameters)
    bytes += takes_parameter(arena, stages, *parameter) ? padded(type_size((*parameter)->type)) : 0;
  return bytes;
}

static void print_record(Printer *printer, const Stages *stages, Strings carried_views) {
  const DeviceFile *file = printer_context(printer);
  const Kernel *kernel = stages->kernel;
  Arena *arena = printer_arena(printer);
  print_line(printer, "const struct {");
  print_line(printer, "Task chip_header;");
  print_line(printer, "Bounds chip_box[%d];", bounds_count(stages));
  for (int o = 0; o < kernel->operands.count; o++)
    print_line(printer, "PLACE(%d) %s;", view_rank(&kernel->operands.items[o]),
               file->views.items[o]);
  EACH (view, carried_views)
    print_line(printer, "PLACE(%d) %s;", kernel->axes.count, *view);
  EACH (parameter, kernel->parameters)
    if (takes_parameter(arena, stages, *parameter))
      print_line(printer, "%s __attribute__((%saligned(8)));",
                 declaration_text(printer, (*parameter)->type, symbol_name(printer, *parameter)),
                 type_size((*parameter)->type) > 1 ? "packed, " : "");
  print_line(printer, "} *%s = (const void *)chip_header;", file->task);
  print_line(printer, "_Static_assert(sizeof *%s == %ld, \"as the host packs it\");", file->task,
             task_record_bytes(arena, stages));
}

static void print_view(Printer *printer, const char *name, const Type *element, int rank) {
  const DeviceFile *file = printer_context(printer);
  Arena *arena = printer_arena(printer);
  Strings strides = {0};
  for (int d = 0; d < rank; d++)
    APPEND(arena, strides, format(arena, "%s->%s.stride[%d]", file->task, name, d));
  const char *type = declaration_text(printer, element, "");
  if (is_record(element))
    print_line(printer, "_Static_assert(sizeof(%s) == %ld, \"as on the host\");", type,
               type_size(element));
  if (is_record(element) && element->record.alignment > 8) {
    const char *loose = fresh_name(printer, "%s_cell", name);
    print_line(printer, "typedef %s %s __attribute__((aligned(8))); /* as tiles are */", type,
               loose);
    type = loose;
  }
  print_line(printer, "const VIEW(%s, %d) %s = VIEW_OF(%s->%s, %s);", type, rank, name, file->task,
             name, join(arena, strides, ", "));
}

/* Names the record's members, prints it, and copies it to variables. Returns the carried views. */
static Strings print_prologue(Printer *printer, const Stages *stages) {
  DeviceFile *file = printer_context(printer);
  const Kernel *kernel = stages->kernel;
  Arena *arena = printer_arena(printer);
  Strings carried_views = {0};
  file->views = (Strings){0};
  EACH (operand, kernel->operands)
    APPEND(arena, file->views, fresh_name(printer, "%s", operand->pointer->name));
  EACH (symbol, stages->carried)
    APPEND(arena, carried_views, fresh_name(printer, "%s_so_far", (*symbol)->name));
  EACH (parameter, kernel->parameters)
    if (takes_parameter(arena, stages, *parameter))
      declare_name(printer, *parameter);
  print_record(printer, stages, carried_views);
  for (int o = 0; o < file->views.count; o++)
    print_view(printer, file->views.items[o], kernel->operands.items[o].element,
               view_rank(&kernel->operands.items[o]));
  for (int c = 0; c < carried_views.count; c++)
    print_view(printer, carried_views.items[c], stages->carried.items[c]->type, kernel->axes.count);
  EACH (parameter, kernel->parameters) {
    const char *name = symbol_name(printer, *parameter);
    if (takes_parameter(arena, stages, *parameter))
      print_line(printer, "const %s = %s->%s;", declaration_text(printer, (*parameter)->type, name),
                 file->task, name);
  }
  print_line(printer, "const int32_t chip_flags __attribute__((unused)) = chip_header->flags;");
  return carried_views;
}

/* Declares the results and the private arrays, which lie one after another in the worker's own
   memory. Returns the statements that store the scalars back. */
static Strings print_own_variables(Printer *printer, const Stages *stages, const char *own) {
  Arena *arena = printer_arena(printer);
  Strings stores = {0};
  Symbols symbols = {0};
  EACH (result, stages->kernel->results)
    APPEND(arena, symbols, result->symbol);
  EACH (array, stages->private_arrays)
    APPEND(arena, symbols, *array);
  if (!symbols.count)
    print_line(printer, "(void)%s;", own);
  Expr *offset = new_integer(arena, 0);
  EACH (symbol, symbols) {
    const Type *type = (*symbol)->type;
    const char *name = declare_name(printer, *symbol);
    const char *address =
        equals_constant(offset, 0)
            ? own
            : format(arena, "(%s + %s)", own, operand_text(printer, offset, OP_ADD));
    if (type->kind == TYPE_ARRAY) {
      print_line(printer, "%s = (void *)%s;",
                 declaration_text(printer, pointer_type(arena, type->array.element), name),
                 address);
    } else {
      const char *partial = format(
          arena, "*(%s)%s", declaration_text(printer, pointer_type(arena, type), ""), address);
      print_line(printer, "%s = %s;", declaration_text(printer, type, name), partial);
      APPEND(arena, stores, format(arena, "%s = %s;", partial, name));
    }
    Expr *bytes = new_binary(arena, OP_ADD, new_size_of(arena, type), new_integer(arena, 7));
    offset = new_binary(arena, OP_ADD, offset,
                        new_binary(arena, OP_BIT_AND, bytes, new_integer(arena, -8)));
  }
  return stores;
}

static const char *print_end(Printer *printer, int axis, bool is_first) {
  const DeviceFile *file = printer_context(printer);
  const Kernel *kernel = file->stages->kernel;
  const Range *range = &kernel->axes.items[axis].range;
  Arena *arena = printer_arena(printer);
  bool is_low = is_first != range->descending;
  const Expr *own = is_first ? range->first : range->last;
  const char *name =
      fresh_name(printer, "%s_%s", range->counter->name, is_first ? "first" : "last");
  const char *value = format(arena, "%s[%d].%s", file->box, axis, is_low ? "least" : "greatest");
  if (!is_same_for_all_iterations(arena, kernel, own))
    value = format(arena, "chip_%s(%s, %s)", is_low ? "max" : "min", value,
                   operand_text(printer, own, OP_NONE));
  print_line(printer, "%s = %s;", declaration_text(printer, range->counter->type, name), value);
  return name;
}

/* Opens the axis's loop, and returns the name of its counter's last value. */
static const char *print_axis(Printer *printer, int axis) {
  const Range *range =
      &((const DeviceFile *)printer_context(printer))->stages->kernel->axes.items[axis].range;
  const char *first = print_end(printer, axis, true), *last = print_end(printer, axis, false);
  const char *step = operand_text(printer, range->step, OP_REMAINDER);
  if (!has_unit_step(range))
    print_line(printer, "%s += (%s - (%s - %s) %% %s) %% %s;", first, step, first,
               operand_text(printer, range->first, OP_SUBTRACT), step, step);
  const char *counter = declare_name(printer, range->counter);
  print_line(printer, "for (%s = %s; %s %s %s; %s += %s) {",
             declaration_text(printer, range->counter->type, counter), first, counter,
             range->descending ? ">=" : "<=", last, counter, step);
  return last;
}

void print_kernel_function(Printer *printer, const Stages *stages) {
  DeviceFile *file = printer_context(printer);
  const Kernel *kernel = stages->kernel;
  print_blank(printer);
  print_kernel_dependencies(printer, kernel, kernel->local_body);
  EACH (array, stages->private_arrays)
    print_type_definitions(printer, (*array)->type);
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions)
      if (dimension->period && wraps_in_code(kernel, operand))
        print_dependencies(printer, new_expr_stmt(printer_arena(printer), dimension->period));

  open_names(printer);
  file->stages = stages;
  file->task = fresh_name(printer, "task");
  file->box = fresh_name(printer, "box");
  const char *own = fresh_name(printer, "own"), *last = NULL;
  print_comment(printer, "%s:%d", kernel->at.file, kernel->at.line);
  print_line(printer,
             "static void acc2mncl_%s(const Task *chip_header, const Bounds *%s, char *%s) {",
             kernel->name, file->box, own);
  Strings carried_views = print_prologue(printer, stages);
  Strings stores = print_own_variables(printer, stages, own);
  print_blank(printer);
  for (int axis = 0; axis < kernel->axes.count; axis++)
    last = print_axis(printer, axis);
  const PairedLoop *paired = find_paired_loop(file->unit, kernel);
  if (paired)
    print_paired_loop(printer, paired, last);
  if (stages->loop)
    print_staged_body(printer, stages, carried_views, last);
  else
    print_contents(printer, kernel->local_body);
  for (int axis = 0; axis < kernel->axes.count; axis++)
    print_line(printer, "}");
  EACH (store, stores)
    print_line(printer, "%s", *store);
  print_line(printer, "}");
  close_names(printer);
  file->stages = NULL;
}
