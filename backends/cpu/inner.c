/* The form for bodies whose own inner loops walk along memory, as in a product of a matrix and a
   vector, or a row of a stencil with some work before and after it. */
#include "backends/cpu/accesses.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/reduction.h"

static bool walks_memory(const FastPlan *plan, Exprs accesses) {
  EACH (access, accesses)
    EACH (dimension, operand_of(plan, *access)->dimensions)
      if (dimension->kind == DIMENSION_IRREGULAR)
        return false;
  return true;
}

/* Whether each trip stores to cells of its own, which no other trip uses through that operand. */
static bool has_own_cells(const FastPlan *plan, const Stmt *loop, Exprs accesses) {
  Arena *arena = plan->unit->arena;
  Symbols own = declared_symbols(arena, loop->loop.body);
  Exprs stores = stores_in(arena, loop->loop.body);
  EACH (store, stores) {
    const Expr *cell = access_of(*store);
    if (mentions_any(cell, own) || !steps_with(plan, cell, loop->loop.range.counter))
      return false;
    EACH (access, accesses)
      if ((*access)->access.operand == cell->access.operand && !same_expr(*access, cell))
        return false;
  }
  return true;
}

static Symbols carried_symbols(Arena *arena, const Stmt *body) {
  Symbols assigned = assigned_symbols(arena, body), own = declared_symbols(arena, body);
  Symbols carried = {0};
  EACH (symbol, assigned)
    if (!contains_symbol(own, *symbol))
      APPEND(arena, carried, *symbol);
  return carried;
}

static bool is_vector_loop(const FastPlan *plan, const Stmt *loop) {
  Arena *arena = plan->unit->arena;
  const Stmt *body = loop->loop.body;
  if (!has_unit_step(&loop->loop.range) || contains_stmt(body, STMT_LOOP) ||
      jumps_of(arena, body) & ~JUMPS_CONTINUE)
    return false;
  Symbols carried = carried_symbols(arena, body);
  EACH (symbol, carried) {
    Operator op = reduction_operator(body, *symbol);
    if (op == OP_NONE || op == OP_PICK || (*symbol)->type->kind == TYPE_BOOL)
      return false;
  }
  Exprs accesses = accesses_in(arena, body);
  return walks_memory(plan, accesses) && has_own_cells(plan, loop, accesses);
}

static bool has_vector_loop(const FastPlan *plan, const Stmt *stmt) {
  if (stmt->kind == STMT_LOOP)
    return stmt->loop.range.declares &&
           (is_vector_loop(plan, stmt) || has_vector_loop(plan, stmt->loop.body));
  if (stmt->kind == STMT_BLOCK)
    EACH (inner, stmt->block)
      if (has_vector_loop(plan, *inner))
        return true;
  return false;
}

static void find_store_in_loop(Stmt **slot, void *context) {
  FastPlan *plan = context;
  plan->needs_distinct_operands |=
      (*slot)->kind == STMT_LOOP && stores_in(plan->unit->arena, *slot).count > 0;
}

bool plan_inner(FastPlan *plan) {
  Arena *arena = plan->unit->arena;
  FastPlan trial = *plan;
  trial.body = copy_stmt(arena, plan->body);
  keep_in_variables(&trial, stores_in_loops(arena, trial.body));
  if (!has_vector_loop(&trial, trial.body))
    return false;
  walk_stmt(&trial.body, &(Visitor){.after_stmt = find_store_in_loop, .context = &trial});
  *plan = trial;
  return true;
}

static void print_vector_directive(Printer *printer, const FastPlan *plan, const Stmt *loop) {
  Arena *arena = plan->unit->arena;
  Symbols carried = carried_symbols(arena, loop->loop.body);
  const char *clauses = "";
  EACH (symbol, carried)
    clauses = format(arena, "%s reduction(%s:%s)", clauses,
                     operator_spelling(reduction_operator(loop->loop.body, *symbol)),
                     symbol_name(printer, *symbol));
  print_line(printer, "#pragma omp simd%s", clauses);
  add_remark(plan->unit, loop->at, "%s: vector %s over %s", plan->kernel->name,
             carried.count ? "reduction" : "loop", loop->loop.range.counter->name);
}

static void print_nested(Printer *printer, const FastPlan *plan, const Stmt *stmt) {
  if (!has_vector_loop(plan, stmt)) {
    Stmts alone = {(Stmt **)&stmt, 1};
    print_lowered(printer, plan, new_block(plan->unit->arena, stmt->at, alone));
  } else if (stmt->kind == STMT_BLOCK) {
    print_line(printer, "{");
    EACH (inner, stmt->block)
      print_nested(printer, plan, *inner);
    print_line(printer, "}");
  } else {
    if (is_vector_loop(plan, stmt))
      print_vector_directive(printer, plan, stmt);
    open_inner_loop(printer, plan, &stmt->loop.range);
    print_nested(printer, plan, stmt->loop.body);
    print_line(printer, "}");
  }
}

void print_inner(BoxFunction *function, const FastPlan *plan) {
  Printer *printer = function->printer;
  Arena *arena = printer_arena(printer);
  load_results(function);
  EACH (share, plan->shares)
    print_stmt(printer, new_declare(arena, share->share, share->start));
  open_axes(function, plan->kernel->axes.count);
  bind_name(printer, plan->lanes.position,
            format(arena, "((long)%s)", symbol_name(printer, plan->lanes.range->counter)));
  print_nested(printer, plan, plan->body);
  close_braces(printer, plan->kernel->axes.count);
  EACH (share, plan->shares)
    print_stmt(printer, share->fold);
}
