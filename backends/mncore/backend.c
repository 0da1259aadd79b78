/* The mncore target: STEM.cl, the header that it includes, and STEM_device.c. */
#include "backends/backend.h"
#include "backends/mncore/mncl.h"
#include "ir/process.h"
#include "runtime/layout/mncore.h"

#include <string.h>

static void print_macros(Printer *printer, Plans plans) {
  Strings printed = {0};
  EACH (plan, plans)
    EACH (macro, plan->macros) {
      bool is_new = true;
      EACH (name, printed)
        is_new &= strcmp(*name, (*macro)->name) != 0;
      if (!is_new)
        continue;
      if (!printed.count)
        print_comment(printer,
                      "Sizes that the runtime defines for each kernel, at its first launch.");
      APPEND(printer_arena(printer), printed, (*macro)->name);
      print_line(printer, "#ifndef %s", (*macro)->name);
      print_line(printer, "#define %s 1", (*macro)->name);
      print_line(printer, "#endif");
    }
  print_blank(printer);
}

static void print_mncl(MnclFile *file, Plans plans) {
  Printer *printer = file->printer;
  Unit *unit = file->unit;
  print_comment(printer, "The kernels of %s, for %s. Each is what one PE runs.", unit->source,
                unit->machine->name);
  print_line(printer, "#include \"mncl.h\"");
  print_blank(printer);
  print_macros(printer, plans);
  if (plans.count)
    print_movers(file, plans);
  EACH (function, unit->functions)
    if (exports_to_pes(unit->arena, *function))
      print_function_definitions(printer, *function);
  EACH (plan, plans) {
    remark_on_plan(unit, plan);
    APPEND(unit->arena, file->kernels, print_mncl_kernel(file, plan));
  }
}

static bool has_device_code(const Unit *unit) {
  EACH (function, unit->functions)
    if (exports_to_pes(unit->arena, *function))
      return true;
  return unit_kernels(unit).count > 0;
}

static void emit_mncore(Unit *unit, Output *output) {
  Arena *arena = unit->arena;
  Plans plans = plan_kernels(unit);
  if (unit->diagnostics->errors || !has_device_code(unit))
    return;
  MnclFile file = {.unit = unit, .name = format(arena, "%s.cl", unit->stem)};
  file.printer = printer_create(arena, &mncl_dialect, &file);
  print_mncl(&file, plans);
  const char *mncl = printed_text(file.printer);
  print_entries(&file);
  const char *entries = printed_text(file.printer) + strlen(mncl);

  const char *header =
      read_file(arena, format(arena, "%s/mncore/mncl.h", output->header_directory), NULL);
  if (!header)
    internal_fault("mncore/mncl.h is missing from %s", output->header_directory);
  OutputFile device = {.name = format(arena, "%s_device.c", unit->stem),
                       fold_lines(arena, entries + strspn(entries, "\n")),
                       FILE_GENERATED};
  APPEND_WORDS(arena, &device.flags, MNCL_FLAGS);
  APPEND(arena, output->files,
         (OutputFile){.name = file.name, fold_lines(arena, mncl), FILE_INCLUDED});
  APPEND(arena, output->files, (OutputFile){.name = "mncl.h", header, FILE_INCLUDED});
  APPEND(arena, output->files, device);
}

static void print_sdk_rules(const Unit *unit, Printer *makefile) {
  print_line(makefile,
             "$(error no compiler or host library for %s's MNCL has been published; build without "
             "SDK for the emulator)",
             unit->machine->name);
}

static const Machine *const machines[] = {&mncore_machine, &mncore_small_machine, NULL};

const Backend mncore_backend = {"mncore", machines, emit_mncore, print_sdk_rules};
