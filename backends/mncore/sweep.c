/* A sweep is a top-level inner loop, like the k of a matrix product, whose counter is the whole
   subscript of some read-only dimensions. Those need not fit at once: the statements before the
   loop run with the first chunk, those after it with the last, and variables are carried between.
 */
#include "backends/mncore/plan.h"

#include "ir/library.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

typedef struct {
  const Plan *plan;
  const Symbol *counter; /* NULL outside the loop */
  unsigned *excluded;    /* for each operand, a bit for each dimension with another subscript */
  bool *is_used;
} Uses;

static bool note_access(Expr **slot, void *context) {
  const Uses *uses = context;
  const Expr *expr = *slot;
  if (expr->kind != EXPR_ACCESS)
    return true;
  uses->is_used[expr->access.operand] = true;
  for (int d = 0; d < expr->access.subscripts.count; d++) {
    const Expr *subscript = expr->access.subscripts.items[d];
    if (subscript->kind != EXPR_VARIABLE || subscript->variable != uses->counter)
      uses->excluded[expr->access.operand] |= 1U << d;
  }
  return true;
}

static Uses new_uses(Arena *arena, const Plan *plan) {
  return (Uses){plan, NULL, arena_allocate(arena, plan->blocks.count * sizeof(unsigned)),
                arena_allocate(arena, plan->blocks.count * sizeof(bool))};
}

static void note_uses(Uses *uses, Stmt *stmt, const Symbol *counter) {
  uses->counter = counter;
  walk_stmt(&stmt, &(Visitor){note_access, .context = uses});
}

/* The one dimension of the operand that the loop runs along, or -1. */
static int swept_dimension(const Uses *uses, int index) {
  const Operand *operand = uses->plan->blocks.items[index].operand;
  for (int d = 0; d < operand->dimensions.count && !(operand->flags & OPERAND_WRITTEN); d++)
    if (operand->dimensions.items[d].kind == DIMENSION_WHOLE && !(uses->excluded[index] >> d & 1))
      return d;
  return -1;
}

static bool is_invariant(Arena *arena, const Kernel *kernel, const Expr *expr) {
  Symbols used = {0};
  collect_expr_symbols(arena, expr, &used);
  EACH (symbol, used)
    if (!(*symbol)->constant && !contains_symbol(kernel->parameters, *symbol))
      return false;
  return true;
}

static bool can_be_chunked(Arena *arena, const Kernel *kernel, const Stmt *loop) {
  const Range *range = &loop->loop.range;
  return loop->kind == STMT_LOOP && range->declares && range->least &&
         equals_constant(range->step, 1) && is_invariant(arena, kernel, range->first) &&
         is_invariant(arena, kernel, range->last) &&
         !(jumps_of(arena, loop->loop.body) & JUMPS_BREAK);
}

/* Its initialiser gives the same value in every chunk. */
static bool can_be_recomputed(Arena *arena, const Plan *plan, const Sweep *sweep,
                              Stmt *declaration) {
  const Expr *initial = declaration->declare.initial;
  const Stmt *body = plan->kernel->local_body;
  Symbols declared = declared_symbols(arena, body), used = {0};
  if (!initial || has_side_effects(initial) ||
      contains_symbol(assigned_symbols(arena, body), declaration->declare.symbol))
    return false;
  collect_expr_symbols(arena, initial, &used);
  EACH (symbol, used)
    if (contains_symbol(declared, *symbol) && !contains_symbol(sweep->recomputed, *symbol))
      return false;
  Uses uses = new_uses(arena, plan);
  note_uses(&uses, declaration, NULL);
  for (int o = 0; o < plan->blocks.count; o++)
    if (uses.is_used[o] && plan->blocks.items[o].operand->flags & OPERAND_WRITTEN)
      return false;
  return true;
}

/* The result's own cell is free until the end, unless another operand might be the same array. */
static int find_carrier(const Plan *plan, const Uses *before_end, const Symbol *symbol) {
  const Block *result = plan->blocks.items;
  unsigned flags = result->operand->flags & (OPERAND_COVERED | OPERAND_READ);
  EACH (block, plan->blocks)
    if (block != result && fills_grid(plan, block) &&
        block->dimensions.count == result->dimensions.count)
      return -1;
  return flags == OPERAND_COVERED && !before_end->is_used[0] &&
                 result->dimensions.count == plan->directions.count && fills_grid(plan, result) &&
                 same_type(result->operand->element, symbol->type)
             ? 0
             : -1;
}

static bool sort_variables(Arena *arena, const Plan *plan, Sweep *sweep) {
  Stmts statements = top_statements(plan->kernel);
  Uses before_end = new_uses(arena, plan);
  for (int s = 0; s <= sweep->place; s++)
    note_uses(&before_end, statements.items[s], NULL);
  for (int s = 0; s < sweep->place; s++) {
    if (statements.items[s]->kind != STMT_DECLARE)
      continue;
    Symbol *symbol = statements.items[s]->declare.symbol;
    bool is_live = false;
    for (int later = sweep->place; later < statements.count; later++)
      is_live |= stmt_mentions(statements.items[later], symbol);
    if (can_be_recomputed(arena, plan, sweep, statements.items[s]))
      APPEND(arena, sweep->recomputed, symbol);
    else if (is_indexable(symbol->type))
      return false;
    else if (is_live)
      APPEND(
          arena, sweep->carried,
          (Carried){symbol, sweep->carried.count ? -1 : find_carrier(plan, &before_end, symbol)});
  }
  return true;
}

static bool try_sweep(Arena *arena, Plan *plan, int place) {
  Stmts statements = top_statements(plan->kernel);
  const Stmt *loop = statements.items[place];
  Sweep sweep = {.place = place};
  if (!can_be_chunked(arena, plan->kernel, loop) || !sort_variables(arena, plan, &sweep))
    return false;
  Uses uses = new_uses(arena, plan);
  for (int s = 0; s < statements.count; s++)
    note_uses(&uses, statements.items[s], s == place ? loop->loop.range.counter : NULL);
  for (int o = 0; o < plan->blocks.count; o++)
    if (swept_dimension(&uses, o) >= 0) {
      plan->blocks.items[o].dimensions.items[swept_dimension(&uses, o)] =
          (LocalDimension){.lie = LIES_SWEPT};
      plan->sweep = sweep;
    }
  return plan->sweep.place >= 0;
}

void find_sweep(Arena *arena, Plan *plan) {
  const Stmt *body = plan->kernel->local_body;
  if (!plan->blocks.count || jumps_of(arena, body) || contains_stmt(body, STMT_LABEL))
    return;
  for (int place = 0; place < top_statements(plan->kernel).count; place++)
    if (try_sweep(arena, plan, place))
      return;
}
