#include "ir/unit.h"

Regions unit_regions(const Unit *unit) {
  Regions regions = {0};
  EACH (piece, unit->pieces)
    if (piece->kind == PIECE_REGION)
      APPEND(unit->arena, regions, piece->region);
  return regions;
}

Kernels unit_kernels(const Unit *unit) {
  Kernels kernels = {0};
  Regions regions = unit_regions(unit);
  EACH (region, regions)
    EACH (kernel, (*region)->kernels)
      APPEND(unit->arena, kernels, *kernel);
  return kernels;
}

void add_remark(Unit *unit, Position at, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *text = format_list(unit->arena, pattern, arguments);
  va_end(arguments);
  APPEND(unit->arena, unit->remarks, (Remark){at, text});
}

void fall_back_to_host(Unit *unit, Kernel *kernel, const char *reason) {
  if (kernel->fallback_reason)
    return;
  kernel->fallback_reason = reason;
  add_remark(unit, kernel->at, "runs on the host: %s", reason);
  if (unit->require_offload)
    report_error(unit->diagnostics, kernel->at, "this code cannot run on %s: %s",
                 unit->machine->name, reason);
  else
    report_warning(unit->diagnostics, kernel->at, "this code runs on the host, not on %s: %s",
                   unit->machine->name, reason);
}
