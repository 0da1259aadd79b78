/* A time loop may reset and reduce a variable in every trip, as Himeno does, though only the last
   value is used. The earlier trips then launch a twin of the kernel that has no results. Nothing
   waits for such a launch, so on a machine with caches it can be tiled across time steps. */
#include "passes/unused_results.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/flow.h"
#include "passes/kernel_nest.h"
#include "passes/rewrite.h"

typedef struct {
  Unit *unit;
  Region *region;
} Skipping;

typedef LIST(Stmt **) Slots;

/* The statements that run one after the other, however blocks group them. */
static void list_steps(Arena *arena, Stmt **slot, Slots *steps) {
  if ((*slot)->kind != STMT_BLOCK)
    APPEND(arena, *steps, slot);
  else
    EACH (inner, (*slot)->block)
      list_steps(arena, inner, steps);
}

static bool has_unused_results(Arena *arena, const Stmt *loop, Slots steps, int index) {
  const Kernel *kernel = (*steps.items[index])->kernel;
  EACH (result, kernel->results) {
    if (!is_arithmetic(result->symbol->type) ||
        first_use(arena, loop->loop.body, result->symbol) != USE_KILLS)
      return false;
    for (int later = index + 1; later < steps.count; later++)
      if (stmt_mentions(*steps.items[later], result->symbol))
        return false;
  }
  return kernel->results.count > 0;
}

static Kernel *twin_without_results(Arena *arena, const Kernel *kernel) {
  Kernel *twin = kernel_like(arena, kernel, format(arena, "%s_early", kernel->name),
                             copy_stmt(arena, kernel->body));
  twin->is_speculative = kernel->is_speculative;
  EACH (result, kernel->results) {
    Symbol *own = twin_of(arena, result->symbol);
    rename_symbol(arena, &twin->body, result->symbol, own);
    twin->body = new_sequence(arena, new_declare(arena, own, new_integer(arena, 0)), twin->body);
  }
  return twin;
}

static void skip_in_loop(Stmt **slot, void *context) {
  const Skipping *skipping = context;
  Arena *arena = skipping->unit->arena;
  Stmt *loop = *slot;
  if (loop->kind != STMT_LOOP || jumps_of(arena, loop->loop.body))
    return;
  const Range *range = &loop->loop.range;
  Slots steps = {0};
  list_steps(arena, &loop->loop.body, &steps);
  for (int index = 0; index < steps.count; index++) {
    Stmt *launch = *steps.items[index];
    if (launch->kind != STMT_LAUNCH || !has_unused_results(arena, loop, steps, index) ||
        !is_pure(range->first) || !is_pure(range->last) || may_change(arena, loop, range->first))
      continue;
    Kernel *twin = twin_without_results(arena, launch->kernel);
    Expr *is_last = new_binary(arena, OP_EQUAL, new_variable(arena, range->counter),
                               final_counter(arena, range));
    *steps.items[index] = new_if(arena, is_last, launch, new_launch(arena, twin));
    APPEND(arena, skipping->region->kernels, twin);
    add_remark(skipping->unit, twin->at, "%s: reduces only in the last trip of the loop over %s",
               launch->kernel->name, range->counter->name);
  }
}

void skip_unused_results(Unit *unit) {
  if (unit->machine->local_bytes)
    return;
  Regions regions = unit_regions(unit);
  EACH (region, regions)
    walk_stmt(&(*region)->body,
              &(Visitor){.after_stmt = skip_in_loop, .context = &(Skipping){unit, *region}});
}
