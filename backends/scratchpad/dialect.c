/* C as a device program spells it: operands through views, and the host's types. */
#include "backends/scratchpad/kernel_function.h"

#include "backends/scratchpad/paired_loop.h"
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

bool wraps_in_code(const Kernel *kernel, const Operand *operand) {
  bool may_be_untiled = kernel->needs & NEEDS_ORDER || operand->flags & OPERAND_ATOMIC;
  EACH (other, kernel->operands)
    may_be_untiled |= other->pointer == operand->pointer && other->flags & OPERAND_WRITTEN;
  EACH (dimension, operand->dimensions)
    may_be_untiled |= dimension->kind != DIMENSION_FOLLOWS;
  return may_be_untiled;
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
    if (follows && dimension->period && !(is_fixed && offset == 0) &&
        wraps_in_code(kernel, operand))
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
