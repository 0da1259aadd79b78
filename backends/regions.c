/* Writes STEM_regions.c: the routines, each kernel's host function, and one function per region. */
#include "backends/regions.h"

#include "backends/check/check.h"
#include "ir/library.h"
#include "ir/process.h"
#include "ir/type.h"

#include <strings.h>

static bool is_reserved(const char *name) {
  return strncasecmp(name, "acc2mncl", 8) == 0 || strncasecmp(name, "__", 2) == 0;
}

static const char *special_expr_text(Printer *printer, const Expr *expr) {
  const RegionFile *file = printer_context(printer);
  const Expr *operand =
      expr->kind == EXPR_UNARY && expr->unary.op == OP_ADDRESS ? expr->unary.operand : NULL;
  if (operand && operand->kind == EXPR_VARIABLE && operand->type->kind == TYPE_ARRAY)
    return format(printer_arena(printer), "((%s)%s)", declaration_text(printer, expr->type, ""),
                  expr_text(printer, operand));
  return file->scope ? control_expr_text(printer, expr) : NULL;
}

static bool print_special_stmt(Printer *printer, const Stmt *stmt) {
  const RegionFile *file = printer_context(printer);
  return file->scope ? print_control_stmt(printer, stmt) : print_atomic(printer, stmt);
}

/* The file that defines a routine has a copy of it for device data, if we compiled that file. */
static void declare_external_routine(Printer *printer, const Function *function) {
  Arena *arena = printer_arena(printer);
  const char *copy = exported_routine_name(arena, function);
  bind_function_name(printer, function, function->name);
  print_prototype(printer, function, "", "");
  bind_function_name(printer, function, copy);
  print_prototype(printer, function, "", " __attribute__((weak))");
  bind_function_name(printer, function,
                     format(arena, "(%s ? %s : %s)", copy, copy, function->name));
}

static bool declare_special_function(Printer *printer, const Function *function) {
  if (is_math_function(function))
    bind_function_name(printer, function,
                       format(printer_arena(printer), "__builtin_%s", function->name));
  else if (function->routine && !function->body)
    declare_external_routine(printer, function);
  else
    return is_reserved(function->name) && strncasecmp(function->name, "__", 2) != 0;
  return true;
}

static void print_routine_globals(Printer *printer, const Unit *unit) {
  Symbols globals = routine_globals(unit);
  EACH (global, globals) {
    const char *address = global_address_name(unit, *global);
    const Type *type = (*global)->type;
    print_type_definitions(printer, type);
    print_line(printer, "extern void *%s;", address);
    bind_name(printer, *global,
              format(unit->arena, "(*(%s)acc2mncl_global(%s))",
                     declaration_text(printer, pointer_type(unit->arena, type), ""), address));
  }
}

static void print_exported_routines(Printer *printer, const Unit *unit) {
  EACH (function, unit->functions)
    if (is_exported_routine(*function)) {
      print_function_definitions(printer, *function);
      const char *own = function_name(printer, *function);
      print_line(printer, "__typeof__(%s) %s __attribute__((alias(\"%s\")));", own,
                 exported_routine_name(unit->arena, *function), own);
    }
}

void emit_regions(Unit *unit, Output *output) {
  static const Dialect dialect = {.is_reserved = is_reserved,
                                  .expr = special_expr_text,
                                  .stmt = print_special_stmt,
                                  .function = declare_special_function};
  Printer *printer =
      printer_create(unit->arena, &dialect, NEW(unit->arena, RegionFile, .unit = unit));
  if (output->marks_source_lines)
    print_source_lines(printer);
  const char *target = backend_of(unit->machine)->name;
  print_comment(
      printer,
      "The compute regions of %s: their control code, and their kernels as the host runs them.",
      unit->source);
  print_line(printer, "#include <acc2mncl_kernel.h>");
  print_blank(printer);
  print_line(printer, "extern const acc2mncl_target acc2mncl_%s_target;", target);
  print_line(printer,
             "const acc2mncl_unit %s = {&acc2mncl_%s_target, \"%s\", .require_offload = %d};",
             unit_object_name(unit), target, unit->machine->name, unit->require_offload);
  if (unit->checks)
    print_check_start(printer);
  print_routine_globals(printer, unit);
  print_exported_routines(printer, unit);
  Regions regions = unit_regions(unit);
  EACH (region, regions) {
    EACH (kernel, (*region)->kernels) {
      print_box_function(printer, *kernel);
      if (unit->checks)
        print_kernel_check(printer, *kernel);
      print_kernel_description(printer, *kernel);
    }
    print_region_function(printer, *region);
  }
  OutputFile file = {.name = format(unit->arena, "%s_regions.c", unit->stem),
                     printed_text(printer),
                     FILE_GENERATED};
  APPEND_WORDS(unit->arena, &file.flags, "-fopenmp", "-fno-math-errno", "-fno-trapping-math", "-w");
  APPEND(unit->arena, output->files, file);
}
