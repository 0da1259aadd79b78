/* Plans the form in which a block of iterations, some rows by some vectors, runs through the inner
   loops together. Each iteration still does its own arithmetic in the source's order. That suits
   products of matrices, all-pairs forces and stencils of run-time width. Every load in a loop must
   become a broadcast, a value loaded before the loop, a packed panel, or a plain vector load. */
#include "backends/cpu/accesses.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/rewrite.h"

typedef struct {
  FastPlan *plan;
  Arena *arena;
  Symbols variables; /* that the body declares, but for loop counters */
  Symbols counters;  /* of the loops around the current place */
  const Range *outermost;
  Stmts before_loop, before_run;
  bool is_conditional, fails;
} Blocking;

static bool bounds_mention(const Range *range, Symbols symbols) {
  return mentions_any(range->first, symbols) || mentions_any(range->last, symbols) ||
         mentions_any(range->step, symbols);
}

/* The same for the whole launch. */
static bool is_fixed_range(const FastPlan *plan, const Range *range) {
  Arena *arena = plan->unit->arena;
  return has_unit_step(range) && is_pure(range->first) && is_pure(range->last) &&
         !bounds_mention(range, declared_symbols(arena, plan->body)) &&
         !mentions_axis(arena, plan->kernel, range->first) &&
         !mentions_axis(arena, plan->kernel, range->last);
}

static void splice_blocks(Stmt **slot, void *arena) {
  if ((*slot)->kind == STMT_LOOP)
    (*slot)->loop.body = new_sequence(arena, (*slot)->loop.body, NULL);
  if ((*slot)->kind != STMT_BLOCK)
    return;
  Stmts statements = {0};
  EACH (inner, (*slot)->block)
    if ((*inner)->kind == STMT_BLOCK && contains_stmt(*inner, STMT_LOOP))
      EACH (nested, (*inner)->block)
        APPEND(arena, statements, *nested);
    else
      APPEND(arena, statements, *inner);
  (*slot)->block = statements;
}

/* Drawing a loop out: in `for k { for j c[i][j] += ... }` the loop over j can be the lanes. */
typedef struct {
  FastPlan *plan;
  const Range *range;
  bool fails;
} Drawing;

static bool walks_own_cells(const FastPlan *plan, const Stmt *loop) {
  Exprs stores = stores_in(plan->unit->arena, loop);
  EACH (store, stores) {
    const Expr *access = access_of(*store);
    int rank = access->access.subscripts.count;
    const Expr *last = rank ? access->access.subscripts.items[rank - 1] : NULL;
    if (!last || last->kind != EXPR_VARIABLE || last->variable != loop->loop.range.counter)
      return false;
  }
  return stores.count > 0;
}

static bool draw_out_loop(Stmt **slot, void *context) {
  Drawing *drawing = context;
  Arena *arena = drawing->plan->unit->arena;
  Stmt *stmt = *slot;
  if (stmt->kind == STMT_BLOCK ||
      (stmt->kind == STMT_LOOP && !walks_own_cells(drawing->plan, stmt)))
    return true;
  if (stmt->kind != STMT_LOOP) {
    drawing->fails |= stores_in(arena, stmt).count > 0;
    return false;
  }
  const Range *range = &stmt->loop.range;
  drawing->range = drawing->range ? drawing->range : range;
  Symbols assigned = assigned_symbols(arena, stmt), own = declared_symbols(arena, stmt);
  EACH (symbol, assigned)
    drawing->fails |= !contains_symbol(own, *symbol);
  drawing->fails |= !range->declares || range->descending || jumps_of(arena, stmt->loop.body) ||
                    !is_fixed_range(drawing->plan, range) ||
                    !same_expr(range->first, drawing->range->first) ||
                    !same_expr(range->last, drawing->range->last) ||
                    !same_type(range->counter->type, drawing->range->counter->type);
  *slot = stmt->loop.body;
  rename_symbol(arena, slot, range->counter, drawing->range->counter);
  return false;
}

static bool draw_out_lanes(FastPlan *plan) {
  Arena *arena = plan->unit->arena;
  Drawing drawing = {.plan = plan};
  Stmt *body = copy_stmt(arena, plan->body);
  walk_stmt(&body, &(Visitor){.stmt = draw_out_loop, .context = &drawing});
  if (drawing.fails || !drawing.range || plan->shares.count || !contains_stmt(body, STMT_LOOP))
    return false;
  plan->body = body;
  plan->rows = plan->lanes;
  plan->lanes = sweep_along(arena, -1, drawing.range);
  use_position(plan, &plan->lanes);
  return keep_in_variables(plan, stores_in(arena, plan->body));
}

static bool rows_share_loads(const FastPlan *plan, const Sweep *rows) {
  EACH (stmt, plan->body->block) {
    Exprs accesses = accesses_in(plan->unit->arena, *stmt);
    EACH (access, accesses)
      if ((*stmt)->kind == STMT_LOOP && varies_along(&plan->lanes, *access) &&
          !varies_along(rows, *access) && expr_mentions(*access, (*stmt)->loop.range.counter))
        return true;
  }
  return false;
}

static void choose_rows(FastPlan *plan) {
  int axis = plan->lanes.axis - 1;
  if (axis < 0)
    return;
  Sweep rows = sweep_along(plan->unit->arena, axis, &plan->kernel->axes.items[axis].range);
  if (!is_fixed_range(plan, rows.range) || !rows_share_loads(plan, &rows))
    return;
  plan->rows = rows;
  use_position(plan, &plan->rows);
}

/* A load that is made whether or not the source would have made it stays within the bounds. */
static void clamp_subscripts(Blocking *blocking, Expr *access) {
  Arena *arena = blocking->arena;
  Expr **subscript = access->access.subscripts.items;
  EACH (dimension, operand_of(blocking->plan, access)->dimensions) {
    Expr *above = new_binary(arena, OP_MAX, new_cast(arena, basic_type(TYPE_LONG), *subscript),
                             copy_expr(arena, dimension->lower));
    *subscript++ = new_binary(arena, OP_MIN, above, copy_expr(arena, dimension->upper));
  }
  blocking->plan->needs_mapped_operands = true;
}

static bool is_regular(const Blocking *blocking, const Expr *load) {
  const Expr *access = access_of(load);
  EACH (dimension, operand_of(blocking->plan, access)->dimensions)
    if (dimension->kind == DIMENSION_IRREGULAR)
      return false;
  while (load->kind == EXPR_MEMBER)
    load = load->member.base;
  return load == access && !mentions_any(load, blocking->variables);
}

static Symbol *move_load(Blocking *blocking, Expr **slot, bool is_speculative) {
  Expr *load = *slot, *access = access_of(load);
  const char *name = load->kind == EXPR_MEMBER
                         ? load->member.base->type->record.fields.items[load->member.field].name
                         : operand_of(blocking->plan, access)->pointer->name;
  Symbol *value =
      new_local(blocking->arena, format(blocking->arena, "%s_value", name), load->type, load->at);
  if (is_speculative)
    clamp_subscripts(blocking, access);
  *slot = new_variable(blocking->arena, value);
  return value;
}

static bool place_load(Expr **slot, void *context) {
  Blocking *blocking = context;
  FastPlan *plan = blocking->plan;
  Arena *arena = blocking->arena;
  Expr *load = *slot;
  if (!access_of(load))
    return true;
  if (!is_regular(blocking, load) || !is_arithmetic(load->type)) {
    blocking->fails = true;
  } else if (!varies_along(&plan->lanes, load)) {
    Symbol *value = move_load(blocking, slot, blocking->is_conditional);
    APPEND(arena, plan->broadcasts, value);
    APPEND(arena, blocking->before_run, new_declare(arena, value, load));
  } else if (!mentions_any(load, blocking->counters)) {
    APPEND(arena, blocking->before_loop, new_declare(arena, move_load(blocking, slot, true), load));
  } else if (plan->rows.range && !varies_along(&plan->rows, load) &&
             blocking->counters.count == 1 && !blocking->outermost->descending &&
             is_fixed_range(plan, blocking->outermost)) {
    APPEND(arena, plan->panels,
           (Panel){move_load(blocking, slot, blocking->is_conditional), load, blocking->outermost});
  } else {
    blocking->fails |= !is_contiguous(plan, &plan->lanes, load);
  }
  return false;
}

static void find_choice(Expr **slot, void *found) {
  *(bool *)found |= is_choice(*slot);
}

static bool is_uniform(const Blocking *blocking, const Stmt *loop) {
  const FastPlan *plan = blocking->plan;
  const Range *range = &loop->loop.range;
  const Expr *bounds[] = {range->first, range->last, range->step};
  for (int index = 0; index < COUNT_OF(bounds); index++)
    if (!is_pure(bounds[index]) || varies_along(&plan->lanes, bounds[index]) ||
        varies_along(&plan->rows, bounds[index]))
      return false;
  unsigned allowed = contains_stmt(loop->loop.body, STMT_LOOP) ? 0 : JUMPS_CONTINUE;
  return range->declares && !bounds_mention(range, blocking->variables) &&
         !(jumps_of(blocking->arena, loop->loop.body) & ~allowed);
}

/* A variable that lives across a loop becomes an array, with a cell for each iteration. */
static void check_statement(Blocking *blocking, const Stmt *stmt, bool is_beside_loop) {
  blocking->fails |=
      contains_stmt(stmt, STMT_LOOP) || contains_stmt(stmt, STMT_FOR) ||
      contains_stmt(stmt, STMT_DO) || contains_stmt(stmt, STMT_SWITCH) ||
      (is_beside_loop && stmt->kind == STMT_DECLARE && !is_arithmetic(stmt->declare.symbol->type));
}

static void plan_loop(Blocking *blocking, Stmt *loop) {
  Arena *arena = blocking->arena;
  blocking->fails |= !is_uniform(blocking, loop);
  APPEND(arena, blocking->counters, loop->loop.range.counter);
  Stmt *body = loop->loop.body;
  Stmts statements = {0};
  EACH (stmt, body->block) {
    if ((*stmt)->kind == STMT_LOOP) {
      plan_loop(blocking, *stmt);
    } else {
      check_statement(blocking, *stmt, contains_stmt(body, STMT_LOOP));
      blocking->is_conditional = contains_stmt(*stmt, STMT_IF) || jumps_of(arena, body);
      walk_stmt(stmt, &(Visitor){.after_expr = find_choice, .context = &blocking->is_conditional});
      blocking->before_run = (Stmts){0};
      walk_stmt(stmt, &(Visitor){place_load, .context = blocking});
      EACH (load, blocking->before_run)
        APPEND(arena, statements, *load);
    }
    APPEND(arena, statements, *stmt);
  }
  body->block = statements;
  blocking->counters.count--;
}

static void list_variable(Stmt **slot, void *context) {
  Blocking *blocking = context;
  if ((*slot)->kind == STMT_DECLARE)
    APPEND(blocking->arena, blocking->variables, (*slot)->declare.symbol);
}

static void count_accumulators(FastPlan *plan, const Stmt *loop) {
  Symbols assigned = assigned_symbols(plan->unit->arena, loop);
  Symbols own = declared_symbols(plan->unit->arena, loop);
  int count = 0;
  EACH (symbol, assigned)
    count += !contains_symbol(own, *symbol);
  plan->accumulators = count > plan->accumulators ? count : plan->accumulators;
}

static bool plan_loops(FastPlan *plan) {
  Blocking blocking = {.plan = plan, .arena = plan->unit->arena};
  walk_stmt(&plan->body, &(Visitor){.after_stmt = list_variable, .context = &blocking});
  Stmts statements = {0};
  EACH (stmt, plan->body->block) {
    if ((*stmt)->kind == STMT_LOOP) {
      blocking.outermost = &(*stmt)->loop.range;
      blocking.before_loop = (Stmts){0};
      plan_loop(&blocking, *stmt);
      count_accumulators(plan, *stmt);
      EACH (load, blocking.before_loop)
        APPEND(blocking.arena, statements, *load);
    } else {
      check_statement(&blocking, *stmt, true);
    }
    APPEND(blocking.arena, statements, *stmt);
  }
  plan->body->block = statements;
  return !blocking.fails && plan->accumulators > 0;
}

/* Stores must come after the loops, where a block can leave out iterations that it repeats. */
static bool move_stores_to_end(FastPlan *plan) {
  Arena *arena = plan->unit->arena;
  FastPlan drawn = *plan;
  if (draw_out_lanes(&drawn)) {
    *plan = drawn;
    return true;
  }
  if (!keep_in_variables(plan, stores_in_loops(arena, plan->body)))
    return false;
  EACH (share, plan->shares)
    plan->body = new_sequence(
        arena, new_sequence(arena, new_declare(arena, share->share, share->start), plan->body),
        share->fold);
  return true;
}

bool plan_blocks(FastPlan *plan) {
  Arena *arena = plan->unit->arena;
  FastPlan trial = *plan;
  trial.body = copy_stmt(arena, plan->body);
  Visitor splicer = {.after_stmt = splice_blocks, .context = arena};
  walk_stmt(&trial.body, &splicer);
  if (jumps_of(arena, trial.body) || !is_fixed_range(&trial, trial.lanes.range) ||
      !move_stores_to_end(&trial))
    return false;
  walk_stmt(&trial.body, &splicer);
  if (!trial.rows.range)
    choose_rows(&trial);
  if (!plan_loops(&trial))
    return false;
  *plan = trial;
  return true;
}
