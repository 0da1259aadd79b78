/* The mncore2 target: STEM.cl and STEM.param for the SDK's compiler, and STEM_device.c. */
#include "backends/mncore2/modules.h"
#include "runtime/layout/mncore2.h"

static const char *shape_text(Arena *arena, const long *numbers, int rank) {
  Strings texts = {0};
  for (int axis = 0; axis < rank; axis++)
    APPEND(arena, texts, format(arena, "%ld", numbers[axis]));
  return join(arena, texts, " x ");
}

static void remark_on_halo(Unit *unit, const Kernel *kernel, const Window *window,
                           const Halo *halo) {
  const char *widths = "";
  long total = 0;
  for (int axis = 0; axis < kernel->axes.count; axis++) {
    if (window->axes & 1U << axis)
      widths = format(unit->arena, "%s[%ld:%ld]", widths, halo->below[axis], halo->above[axis]);
    total += halo->below[axis] + halo->above[axis];
  }
  if (total)
    add_remark(unit, kernel->at, "%s: halo %s%s, exchanged when stale", kernel->name, window->name,
               widths);
}

static void remark_on_schedule(Unit *unit, const Schedule *schedule) {
  const Kernel *kernel = schedule->kernel;
  const Division *division = schedule->division;
  long words = schedule->kept.count * block_cells(division), tile[MAX_AXES] = {0};
  EACH (window, schedule->windows)
    words += (*window)->array ? array_words((*window)->array, true) : 0;
  for (int axis = 0; axis < division->rank; axis++)
    tile[axis] = division->parts[axis] * division->block[axis];
  add_remark(unit, kernel->at, "%s: tiles of %s over %s PEs, %ld bytes per PE", kernel->name,
             shape_text(unit->arena, tile, division->rank),
             shape_text(unit->arena, division->parts, division->rank),
             words * (long)sizeof(double));
  EACH (phase, schedule->phases)
    EACH (use, (*phase)->uses)
      remark_on_halo(unit, kernel, schedule->windows.items[use->window], &use->halo);
  if (schedule->has_host_loop)
    add_remark(unit, kernel->at, "%s: the host runs an inner loop, and launches its body",
               kernel->name);
}

static void emit_mncore2(Unit *unit, Output *output) {
  Modules modules = plan_modules(unit);
  if (unit->diagnostics->errors || !modules.count)
    return;
  EACH (module, modules) {
    emit_mncl(unit, module, output);
    EACH (schedule, module->schedules)
      remark_on_schedule(unit, *schedule);
  }
  emit_mncore2_host(unit, modules, output);
}

/* vsmlink writes a folder of kernels. They are assembled, and joined as the runtime expects. */
static void print_sdk_rules(const Unit *unit, Printer *makefile) {
  (void)unit;
  print_verbatim(
      makefile,
      "CFLAGS += -I$(SDK)/include\n"
      "%.kernels: %.cl %.param\n"
      "\trm -rf \"./$*.vsm\" && mkdir \"./$*.vsm\"\n"
      "\t$(SDK)/bin/clang -cc1 -O1 -triple=mncore2-unknown-unknown -target-cpu mncore2 \\\n"
      "\t  -cl-std=CL2.0 -fno-builtin -I$(ACC2MNCL_INCLUDE) \\\n"
      "\t  -include $(SDK)/include/mncl/opencl-c.h -S \"./$*.cl\" -o \"./$*.vsm/all._vsm\"\n"
      "\t$(SDK)/bin/vsmlink \"./$*.vsm/all._vsm\" \"./$*.param\" \"./$*.vsm/\"\n"
      "\tset -e; for vsm in \"./$*.vsm\"/all-*.vsm; do \\\n"
      "\t  built=$${vsm%.vsm}; \\\n"
      "\t  $(SDK)/bin/assemble3 \"$$vsm\" --output-file \"$$built\" --loader >&2; \\\n"
      "\t  echo \"$${built##*/all-} $$(wc -c < \"$$built.idma.dat\")\"; cat \"$$built.idma.dat\"; "
      "\\\n"
      "\tdone > \"./$*.kernels\"\n"
      "$(PROGRAM): $(HOST_OBJECTS)\n"
      "\t$(LINK) $(HOST_OBJECTS) -o $(PROGRAM) $(LDLIBS) -L$(SDK)/lib -lmnc2 -lgpfn3 \\\n"
      "\t  -L$(ACC2MNCL_LIB) -Xlinker -rpath -Xlinker $(ACC2MNCL_LIB) -lacc2mncl \\\n"
      "\t  -lstdc++ -lpthread -lm\n");
}

static const Machine *const machines[] = {&mncore2_machine, NULL};

const Backend mncore2_backend = {"mncore2", machines, emit_mncore2, print_sdk_rules};
