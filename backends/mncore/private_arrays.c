/* Private and reduced arrays take PE memory beside the blocks. MNCL needs their lengths as
   constants, so one that depends on the launch becomes a macro. */
#include "backends/mncore/plan.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

typedef struct {
  const Symbol *variable;
  Expr *value;
} Definition;

static bool find_definition(Stmt **slot, void *context) {
  Definition *definition = context;
  if ((*slot)->kind == STMT_DECLARE && (*slot)->declare.symbol == definition->variable)
    definition->value = (*slot)->declare.initial;
  return true;
}

static bool find_access(Expr **slot, void *found) {
  *(bool *)found |= (*slot)->kind == EXPR_ACCESS || (*slot)->kind == EXPR_CALL;
  return true;
}

/* Nothing assigns a length again. NULL if it may differ between iterations. */
static Expr *invariant_value(Arena *arena, const Kernel *kernel, Symbol *variable) {
  Definition definition = {variable, new_variable(arena, variable)};
  bool reads = false;
  walk_stmt((Stmt **)&kernel->local_body,
            &(Visitor){.stmt = find_definition, .context = &definition});
  walk_expr(&definition.value, &(Visitor){find_access, .context = &reads});
  return !reads && is_launch_invariant(arena, kernel, definition.value) ? definition.value : NULL;
}

static void add_length(Unit *unit, Plan *plan, Symbol *variable) {
  if (is_length(plan, variable))
    return;
  Expr *value = invariant_value(unit->arena, plan->kernel, variable);
  if (value)
    APPEND(
        unit->arena, plan->lengths,
        (Length){variable, new_macro(unit->arena, plan, "CELLS", variable->name, -1).macro, value});
  else
    fall_back_to_host(unit, plan->kernel,
                      "the length of a private array may differ between iterations");
}

static void add_array(Unit *unit, Plan *plan, const Symbol *symbol) {
  if (is_scalar(symbol->type))
    return; /* it lives in a register */
  Symbols used = {0};
  collect_type_symbols(unit->arena, symbol->type, &used);
  EACH (variable, used)
    if (!(*variable)->constant)
      add_length(unit, plan, *variable);
  plan->private_bytes = new_binary(unit->arena, OP_ADD, plan->private_bytes,
                                   copy_expr(unit->arena, new_size_of(unit->arena, symbol->type)));
}

void find_private_arrays(Unit *unit, Plan *plan) {
  Symbols locals = declared_symbols(unit->arena, plan->kernel->local_body);
  plan->private_bytes = new_integer(unit->arena, 0);
  EACH (local, locals)
    add_array(unit, plan, *local);
  EACH (result, plan->kernel->results)
    add_array(unit, plan, result->symbol);
  EACH (length, plan->lengths)
    substitute_in_expr(unit->arena, &plan->private_bytes, length->variable, length->value);
}

bool is_length(const Plan *plan, const Symbol *variable) {
  EACH (length, plan->lengths)
    if (length->variable == variable)
      return true;
  return false;
}
