/* The operands that a sweep runs along need not fit at once. The statements before the loop then
   run with the first chunk, those after it with the last, and variables are carried between. */
#include "backends/mncore/plan.h"

#include "backends/stages.h"
#include "ir/library.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

typedef struct {
  const Kernel *kernel;
  bool found;
} Search;

static bool find_written_operand(Expr **slot, void *context) {
  Search *search = context;
  search->found |= (*slot)->kind == EXPR_ACCESS &&
                   search->kernel->operands.items[(*slot)->access.operand].flags & OPERAND_WRITTEN;
  return true;
}

/* Its initialiser gives the same value in every chunk. */
static bool can_be_recomputed(Arena *arena, const Plan *plan, Stmt *declaration) {
  const Expr *initial = declaration->declare.initial;
  const Stmt *body = plan->kernel->local_body;
  Symbols declared = declared_symbols(arena, body), used = {0};
  if (!initial || has_side_effects(initial) ||
      contains_symbol(assigned_symbols(arena, body), declaration->declare.symbol))
    return false;
  collect_expr_symbols(arena, initial, &used);
  EACH (symbol, used)
    if (contains_symbol(declared, *symbol) && !contains_symbol(plan->sweep.recomputed, *symbol))
      return false;
  Search search = {.kernel = plan->kernel};
  walk_stmt(&declaration, &(Visitor){find_written_operand, .context = &search});
  return !search.found;
}

/* The result's own cell is free until the end, unless another operand might be the same array. */
static bool result_can_carry(const Plan *plan, const Stages *stages, const Symbol *symbol) {
  const Block *result = plan->blocks.items;
  EACH (block, plan->blocks)
    if (block != result && fills_grid(plan, block) &&
        block->dimensions.count == result->dimensions.count)
      return false;
  return (result->operand->flags & (OPERAND_COVERED | OPERAND_READ)) == OPERAND_COVERED &&
         stages->accesses[0].stages == TASK_AFTER && !plan->sweep.carried.count &&
         result->dimensions.count == plan->directions.count &&
         same_type(result->operand->element, symbol->type);
}

static void sort_variable(Arena *arena, Plan *plan, const Stages *stages, Stmt *declaration) {
  Symbol *symbol = declaration->declare.symbol;
  if (contains_symbol(stages->scratch, symbol) || can_be_recomputed(arena, plan, declaration))
    APPEND(arena, plan->sweep.recomputed, symbol);
  else if (contains_symbol(stages->carried, symbol))
    APPEND(arena, plan->sweep.carried, (Carried){symbol, result_can_carry(plan, stages, symbol)});
}

void find_sweep(Arena *arena, Plan *plan) {
  const Kernel *kernel = plan->kernel;
  Stages stages = find_stages(arena, kernel);
  const Range *range = stages.loop ? &stages.loop->loop.range : NULL;
  if (!range || !range->least || !is_launch_invariant(arena, kernel, range->first) ||
      !is_launch_invariant(arena, kernel, range->last))
    return;
  Stmts statements = statements_of(&kernel->local_body);
  plan->sweep.loop = stages.loop;
  for (; statements.items[plan->sweep.place] != stages.loop; plan->sweep.place++)
    if (statements.items[plan->sweep.place]->kind == STMT_DECLARE)
      sort_variable(arena, plan, &stages, statements.items[plan->sweep.place]);
  for (int o = 0; o < plan->blocks.count; o++) {
    const acc2mncl_access *access = &stages.accesses[o];
    if (access->swept >= 0)
      plan->blocks.items[o].dimensions.items[access->swept] =
          (LocalDimension){LIES_SWEPT, .below.value = access->below, .above.value = access->above};
  }
}
