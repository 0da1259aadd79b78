#include "backends/backend.h"

#include "ir/walk.h"

#include <string.h>

#define BACKEND(name) extern const Backend name##_backend;
#include "backends.def"
#undef BACKEND

#define BACKEND(name) &name##_backend,
const Backend *const backends[] = {
#include "backends.def"
    NULL};

const Machine *find_machine(const char *name) {
  for (const Backend *const *backend = backends; *backend; backend++)
    for (const Machine *const *machine = (*backend)->machines; *machine; machine++)
      if (strcmp((*machine)->name, name) == 0)
        return *machine;
  return NULL;
}

const Backend *backend_of(const Machine *wanted) {
  for (const Backend *const *backend = backends; *backend; backend++)
    for (const Machine *const *machine = (*backend)->machines; *machine; machine++)
      if (*machine == wanted)
        return *backend;
  internal_fault("no back end has the machine %s", wanted->name);
}

const char *unit_object_name(const Unit *unit) {
  return format(unit->arena, "acc2mncl_%s", unit->tag);
}

const char *region_function_name(const Unit *unit, const Region *region) {
  int number = 0;
  for (const Piece *piece = unit->pieces.items;
       piece->kind != PIECE_REGION || piece->region != region; piece++)
    number += piece->kind == PIECE_REGION;
  return format(unit->arena, "%s_region%d", unit_object_name(unit), number);
}

const char *device_kernel_name(const Unit *unit, const Kernel *kernel) {
  return format(unit->arena, "%s_%s", unit_object_name(unit), kernel->name);
}

const char *global_address_name(const Unit *unit, const Symbol *global) {
  return format(unit->arena, "%s_address_of_%s", unit_object_name(unit), global->name);
}

const char *exported_routine_name(Arena *arena, const Function *function) {
  return format(arena, "acc2mncl_routine_%s", function->name);
}

bool is_exported_routine(const Function *function) {
  return function->routine && function->is_exported && function->body;
}

typedef struct {
  Arena *arena;
  LIST(const Function *) reached;
  Symbols globals;
} Reach;

static bool reach_callee(Expr **slot, void *reach);

static void reach_function(Reach *reach, const Function *function) {
  EACH (reached, reach->reached)
    if (*reached == function)
      return;
  APPEND(reach->arena, reach->reached, function);
  Symbols used = free_symbols(reach->arena, function->body);
  EACH (symbol, used)
    if ((*symbol)->storage == STORAGE_GLOBAL && !(*symbol)->constant)
      add_symbol(reach->arena, &reach->globals, *symbol);
  walk_stmt((Stmt **)&function->body, &(Visitor){reach_callee, .context = reach});
}

static bool reach_callee(Expr **slot, void *reach) {
  if ((*slot)->kind == EXPR_CALL)
    reach_function(reach, (*slot)->call.function);
  return true;
}

Symbols routine_globals(const Unit *unit) {
  Reach reach = {.arena = unit->arena};
  EACH (function, unit->functions)
    if (is_exported_routine(*function))
      reach_function(&reach, *function);
  Kernels kernels = unit_kernels(unit);
  EACH (kernel, kernels)
    walk_stmt(&(*kernel)->body, &(Visitor){reach_callee, .context = &reach});
  return reach.globals;
}

bool emit_unit(Unit *unit, Output *output) {
  const Backend *backend = backend_of(unit->machine);
  if (unit->spans_nodes)
    add_node_kernels(unit);
  if (backend->emit)
    backend->emit(unit, output);
  if (unit->diagnostics->errors)
    return false;
  emit_regions(unit, output);
  (unit->language == LANGUAGE_C ? emit_c_host : emit_fortran_host)(unit, output);
  return !unit->diagnostics->errors;
}
