#include "passes/passes.h"

#include "ir/verify.h"
#include "passes/interchange.h"
#include "passes/placement.h"
#include "passes/steps.h"
#include "passes/unused_results.h"

#include <string.h>

static const struct {
  const char *name;
  void (*run)(Unit *unit);
} passes[] = {
    {"inline", inline_routines},
    {"loops", count_loops},
    {"periodic", wrap_periodic_subscripts},
    {"attributes", assign_data_attributes},
    {"privatise", privatise_scalars},
    {"parallelise", parallelise_loops},
    {"outline", outline_kernels},
    {"unused-results", skip_unused_results},
    {"summarise", summarise_kernels},
    {"interchange", interchange_axes},
    {"divide", divide_data},
    {"lock-step", enforce_lock_step},
};

Strings pass_names(Arena *arena) {
  Strings names = {0};
  for (int index = 0; index < COUNT_OF(passes); index++)
    APPEND(arena, names, passes[index].name);
  return names;
}

static int passes_through(const char *name) {
  int index = 0;
  while (index < COUNT_OF(passes) - 1 && strcmp(passes[index].name, name) != 0)
    index++;
  return index + 1;
}

bool run_passes(Unit *unit, const char *last) {
  int end = last ? passes_through(last) : COUNT_OF(passes);
  for (int index = unit->last_pass ? passes_through(unit->last_pass) : 0; index < end; index++) {
    passes[index].run(unit);
    if (unit->diagnostics->errors)
      return false;
    unit->last_pass = passes[index].name;
    const char *fault = verify_unit(unit);
    if (fault)
      internal_fault("after the pass '%s': %s", unit->last_pass, fault);
  }
  return true;
}
