#include "backends/check/check.h"

#include "backends/box_function.h"
#include "backends/check/instrument.h"
#include "ir/type.h"

void print_check_start(Printer *printer) {
  print_blank(printer);
  print_line(printer, "#include <acc2mncl_check.h>");
  print_blank(printer);
  print_comment(printer, "Ahead of the constructors that map declared variables.");
  print_line(printer, "__attribute__((constructor(101))) static void acc2mncl_start(void) {");
  print_line(printer, "acc2mncl_start_checking();");
  print_line(printer, "}");
}

const char *kernel_check_name(Arena *arena, const Kernel *kernel) {
  return format(arena, "acc2mncl_%s_check", kernel->name);
}

static void print_site(Printer *printer, const AccessSite *site) {
  Arena *arena = printer_arena(printer);
  const char *action = !site->stores ? "ACC2MNCL_LOADS"
                       : site->loads ? "ACC2MNCL_LOADS | ACC2MNCL_STORES"
                                     : "ACC2MNCL_STORES";
  print_line(printer, "static const acc2mncl_site %s = {%s, %d, %s, %d, %ld, ACC2MNCL_%s, %s%s};",
             site->name, quoted(arena, site->at.file), site->at.line, quoted(arena, site->element),
             site->rank, type_size(site->type), runtime_type_name(site->type), action,
             site->is_atomic ? " | ACC2MNCL_ATOMICALLY" : "");
}

static void print_serial_copy(Printer *printer, const Kernel *kernel, const Stmt *body,
                              const char *name) {
  Arena *arena = printer_arena(printer);
  BoxFunction function = open_box_function(printer, kernel, "", name);
  load_results(&function);
  open_axes(&function, kernel->axes.count);
  const char *counters = "";
  EACH (axis, kernel->axes)
    counters = format(arena, "%s, (long)%s", counters, symbol_name(printer, axis->range.counter));
  print_line(printer, "acc2mncl_check_iteration(%d%s);", kernel->axes.count, counters);
  print_contents(printer, body);
  close_braces(printer, kernel->axes.count);
  close_box_function(&function);
}

void print_kernel_check(Printer *printer, const Kernel *kernel) {
  const Unit *unit = ((const RegionFile *)printer_context(printer))->unit;
  Arena *arena = unit->arena;
  Instrumented copy = instrument_kernel(unit, kernel);
  print_blank(printer);
  EACH (site, copy.sites)
    print_site(printer, site);
  print_dependencies(printer, copy.body);
  const char *name = format(arena, "acc2mncl_%s_serial", kernel->name);
  print_serial_copy(printer, kernel, copy.body, name);

  Strings counters = {0};
  EACH (axis, kernel->axes)
    APPEND(arena, counters, axis->is_pinned ? "0" : quoted(arena, axis->range.counter->name));
  print_blank(printer);
  print_line(printer, "static const struct acc2mncl_check %s = {%s, %d, {%s}};",
             kernel_check_name(arena, kernel), name, copy.calls_outside,
             counters.count ? join(arena, counters, ", ") : "0");
}
