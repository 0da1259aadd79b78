#include "backends/scratchpad/kernel_function.h"

#include "backends/scratchpad/paired_loop.h"
#include "backends/scratchpad/staged_body.h"
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

#include <string.h>

enum { MACRO_RANKS = 3 };

static bool is_reserved(const char *name) {
  static const char *const prefixes[] = {"acc2mncl", "ACC2MNCL", "chip_", "CHIP_",    "CELL",
                                         "COMMAND_", "TASK_",    "PLACE", "VIEW",     "e_",
                                         "E_",       "mppa_",    "MPPA_", "pthread_", "__"};
  static const char *const names[] = {"main",     "Task",           "Bounds",       "Copy",
                                      "Opcode",   "Mailbox",        "ChipSide",     "ChipPair",
                                      "select",   "pselect",        "uint",         "ulong",
                                      "ushort",   "KernelFunction", "SETTLED",      "NULL",
                                      "offsetof", "ARENA_BYTES",    "CORES_A_SIDE", "COPY_SLOTS"};
  for (int index = 0; index < COUNT_OF(prefixes); index++)
    if (strncmp(name, prefixes[index], strlen(prefixes[index])) == 0)
      return true;
  for (int index = 0; index < COUNT_OF(names); index++)
    if (strcmp(name, names[index]) == 0)
      return true;
  return strlen(name) > 2 && strcmp(name + strlen(name) - 2, "_t") == 0;
}

/* Epiphany's `long` has 32 bits. */
static const char *wide_type(TypeKind kind) {
  return kind == TYPE_LONG ? "long long" : kind == TYPE_UNSIGNED_LONG ? "unsigned long long" : NULL;
}

static bool bind_math_function(Printer *printer, const Function *function) {
  const char *name = math_generic_name(function);
  if (!name)
    return false;
  bool is_long = !strcmp(name, "labs") || !strcmp(name, "lrint") || !strcmp(name, "lround");
  bind_function_name(
      printer, function,
      format(printer_arena(printer), "__builtin_%s%s", is_long ? "l" : "", function->name));
  return true;
}

const char *cell_at(Arena *arena, const char *view, Strings subscripts) {
  if (subscripts.count == 0)
    return format(arena, "CELL_AT(%s, 0)", view);
  if (subscripts.count <= MACRO_RANKS)
    return format(arena, "CELL%d(%s, %s)", subscripts.count, view, join(arena, subscripts, ", "));
  for (int d = 0; d < subscripts.count; d++)
    subscripts.items[d] = format(arena, "CELL_STEP(%s, %d, %s)", view, d, subscripts.items[d]);
  return format(arena, "CELL_AT(%s, %s)", view, join(arena, subscripts, " + "));
}

const char *cell_text(Printer *printer, const Expr *access) {
  const DeviceFile *file = printer_context(printer);
  const Kernel *kernel = file->stages->kernel;
  const Operand *operand = &kernel->operands.items[access->access.operand];
  const char *view = file->views.items[access->access.operand];
  Arena *arena = printer_arena(printer);
  Strings subscripts = {0};
  for (int d = 0; d < operand->dimensions.count; d++) {
    const Dimension *dimension = &operand->dimensions.items[d];
    Expr *subscript = access->access.subscripts.items[d];
    long offset;
    bool is_fixed = is_constant(subscript, &offset), follows = dimension->kind == DIMENSION_FOLLOWS;
    if (follows)
      subscript = new_binary(arena, is_fixed && offset < 0 ? OP_SUBTRACT : OP_ADD,
                             new_variable(arena, kernel->axes.items[dimension->axis].range.counter),
                             is_fixed && offset < 0 ? new_integer(arena, -offset) : subscript);
    const char *text = operand_text(printer, subscript, OP_NONE);
    if (strchr(text, '{'))
      text = format(arena, "(%s)", text);
    if (follows && dimension->period)
      text = format(arena, "CELL_WRAP(%s, %s, %s)", view, text,
                    operand_text(printer, dimension->period, OP_NONE));
    APPEND(arena, subscripts, text);
  }
  return cell_at(arena, view, subscripts);
}

static bool stores_to_operand(const Expr *expr) {
  const Expr *target = stored_lvalue(expr);
  while (target &&
         (target->kind == EXPR_MEMBER || target->kind == EXPR_INDEX || target->kind == EXPR_UNARY))
    target = target->kind == EXPR_MEMBER  ? target->member.base
             : target->kind == EXPR_INDEX ? target->index.base
                                          : target->unary.operand;
  return target && target->kind == EXPR_ACCESS;
}

static const char *special_expr_text(Printer *printer, const Expr *expr) {
  DeviceFile *file = printer_context(printer);
  if (expr->kind == EXPR_ACCESS)
    return file->paired ? paired_cell_text(printer, expr) : cell_text(printer, expr);
  if (file->paired || expr == file->settling || !stores_to_operand(expr))
    return NULL;
  const Expr *outer = file->settling;
  file->settling = expr;
  const char *text = format(printer_arena(printer), "SETTLED(%s)", expr_text(printer, expr));
  file->settling = outer;
  return text;
}

static bool print_locked(Printer *printer, const Stmt *stmt) {
  const DeviceFile *file = printer_context(printer);
  if (!directive_of(stmt, DIRECTIVE_ATOMIC) || !file->stages ||
      file->stages->kernel->needs & NEEDS_ORDER)
    return false;
  print_line(printer, "chip_lock();");
  print_stmt(printer, stmt->directed.body);
  print_line(printer, "chip_unlock();");
  return true;
}

Printer *create_device_printer(const Unit *unit) {
  static const Dialect dialect = {.is_reserved = is_reserved,
                                  .basic_type = wide_type,
                                  .expr = special_expr_text,
                                  .stmt = print_locked,
                                  .function = bind_math_function,
                                  .packs_records = true};
  return printer_create(unit->arena, &dialect, NEW(unit->arena, DeviceFile, .unit = unit));
}

bool takes_parameter(const Kernel *kernel, const Symbol *parameter) {
  bool is_used = stmt_mentions(kernel->local_body, parameter);
  EACH (axis, kernel->axes)
    is_used |= expr_mentions(axis->range.first, parameter) ||
               expr_mentions(axis->range.last, parameter) ||
               expr_mentions(axis->range.step, parameter);
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions)
      is_used |= expr_mentions(dimension->period, parameter);
  EACH (result, kernel->results)
    is_used |= type_size(result->symbol->type) < 0;
  return is_used && !is_indexable(parameter->type);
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

long task_record_bytes(const Stages *stages) {
  const Kernel *kernel = stages->kernel;
  long bytes = sizeof(Task) + bounds_count(stages) * sizeof(Bounds) +
               stages->carried.count * (long)PLACE_BYTES(kernel->axes.count);
  EACH (operand, kernel->operands)
    bytes += PLACE_BYTES(view_rank(operand));
  EACH (parameter, kernel->parameters)
    bytes += takes_parameter(kernel, *parameter) ? padded(type_size((*parameter)->type)) : 0;
  return bytes;
}

static void print_record(Printer *printer, const Stages *stages, Strings carried_views) {
  const DeviceFile *file = printer_context(printer);
  const Kernel *kernel = stages->kernel;
  print_line(printer, "const struct {");
  print_line(printer, "Task chip_header;");
  print_line(printer, "Bounds chip_box[%d];", bounds_count(stages));
  for (int o = 0; o < kernel->operands.count; o++)
    print_line(printer, "PLACE(%d) %s;", view_rank(&kernel->operands.items[o]),
               file->views.items[o]);
  EACH (view, carried_views)
    print_line(printer, "PLACE(%d) %s;", kernel->axes.count, *view);
  EACH (parameter, kernel->parameters)
    if (takes_parameter(kernel, *parameter))
      print_line(printer, "%s __attribute__((packed, aligned(8)));",
                 declaration_text(printer, (*parameter)->type, symbol_name(printer, *parameter)));
  print_line(printer, "} *%s = (const void *)chip_header;", file->task);
  print_line(printer, "_Static_assert(sizeof *%s == %ld, \"as the host packs it\");", file->task,
             task_record_bytes(stages));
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
    if (takes_parameter(kernel, *parameter))
      declare_name(printer, *parameter);
  print_record(printer, stages, carried_views);
  for (int o = 0; o < kernel->operands.count; o++)
    print_view(printer, file->views.items[o], kernel->operands.items[o].element,
               view_rank(&kernel->operands.items[o]));
  for (int c = 0; c < carried_views.count; c++)
    print_view(printer, carried_views.items[c], stages->carried.items[c]->type, kernel->axes.count);
  EACH (parameter, kernel->parameters) {
    const char *name = symbol_name(printer, *parameter);
    if (takes_parameter(kernel, *parameter))
      print_line(printer, "const %s = %s->%s;", declaration_text(printer, (*parameter)->type, name),
                 file->task, name);
  }
  print_line(printer, "const int32_t chip_flags = chip_header->flags;");
  return carried_views;
}

/* Returns the statements that store the scalars back. */
static Strings print_results(Printer *printer, const Kernel *kernel, const char *partials) {
  Arena *arena = printer_arena(printer);
  Strings stores = {0};
  Expr *offset = new_integer(arena, 0);
  EACH (result, kernel->results) {
    const Type *type = result->symbol->type;
    const char *name = declare_name(printer, result->symbol);
    const char *address =
        format(arena, "(%s + %s)", partials, operand_text(printer, offset, OP_ADD));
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
  if (!equals_constant(range->step, range->descending ? -1 : 1))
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
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions)
      if (dimension->period)
        print_dependencies(printer, new_expr_stmt(printer_arena(printer), dimension->period));

  open_names(printer);
  file->stages = stages;
  file->task = fresh_name(printer, "task");
  file->box = fresh_name(printer, "box");
  const char *partials = fresh_name(printer, "partials"), *last = NULL;
  print_comment(printer, "%s:%d", kernel->at.file, kernel->at.line);
  print_line(printer,
             "static void acc2mncl_%s(const Task *chip_header, const Bounds *%s, char *%s) {",
             kernel->name, file->box, partials);
  Strings carried_views = print_prologue(printer, stages);
  Strings stores = print_results(printer, kernel, partials);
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
