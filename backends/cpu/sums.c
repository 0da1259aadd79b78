/* The form for bodies whose inner loops reduce along memory, as in a product of a matrix and a
   vector. */
#include "backends/cpu/accesses.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/reduction.h"

static bool walks_memory(const FastPlan *plan, const Stmt *loop) {
  Exprs accesses = accesses_in(plan->unit->arena, loop->loop.body);
  EACH (access, accesses)
    EACH (dimension, operand_of(plan, *access)->dimensions)
      if (dimension->kind == DIMENSION_IRREGULAR)
        return false;
  return true;
}

/* The reduction clauses of a loop that does nothing but reduce. Empty for any other. */
static Strings reductions_of(const FastPlan *plan, const Stmt *loop, Printer *printer) {
  Arena *arena = plan->unit->arena;
  if (!has_unit_step(&loop->loop.range))
    return (Strings){0};
  const Stmt *body = loop->loop.body;
  if (contains_stmt(body, STMT_LOOP) || stores_in(arena, body).count ||
      jumps_of(arena, body) & ~JUMPS_CONTINUE || !walks_memory(plan, loop))
    return (Strings){0};
  Strings clauses = {0};
  Symbols assigned = assigned_symbols(arena, body), own = declared_symbols(arena, body);
  EACH (symbol, assigned) {
    if (contains_symbol(own, *symbol))
      continue;
    Operator op = reduction_operator(body, *symbol);
    if (op == OP_NONE || op == OP_PICK || (*symbol)->type->kind == TYPE_BOOL)
      return (Strings){0};
    APPEND(arena, clauses,
           format(arena, "reduction(%s:%s)", operator_spelling(op),
                  printer ? symbol_name(printer, *symbol) : ""));
  }
  return clauses;
}

static bool has_vector_loop(const FastPlan *plan, const Stmt *stmt) {
  if (stmt->kind == STMT_LOOP)
    return stmt->loop.range.declares &&
           (reductions_of(plan, stmt, NULL).count || has_vector_loop(plan, stmt->loop.body));
  if (stmt->kind == STMT_BLOCK)
    EACH (inner, stmt->block)
      if (has_vector_loop(plan, *inner))
        return true;
  return false;
}

bool plan_sums(FastPlan *plan) {
  Arena *arena = plan->unit->arena;
  FastPlan trial = *plan;
  trial.body = copy_stmt(arena, plan->body);
  keep_in_variables(&trial, stores_in_loops(arena, trial.body));
  if (!has_vector_loop(&trial, trial.body))
    return false;
  *plan = trial;
  return true;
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
    Strings clauses = reductions_of(plan, stmt, printer);
    if (clauses.count) {
      print_line(printer, "#pragma omp simd %s", join(plan->unit->arena, clauses, " "));
      add_remark(plan->unit, stmt->at, "%s: vector reduction over %s", plan->kernel->name,
                 stmt->loop.range.counter->name);
    }
    open_inner_loop(printer, plan, &stmt->loop.range);
    print_nested(printer, plan, stmt->loop.body);
    print_line(printer, "}");
  }
}

void print_sums(BoxFunction *function, const FastPlan *plan) {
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
