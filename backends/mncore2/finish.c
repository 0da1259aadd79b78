/* Lowering makes masks and copies that may never be used. What stores and tallies need is marked,
   and the rest goes. */
#include "backends/mncore2/schedule.h"

#include "ir/walk.h"

#include <uthash.h>

typedef struct {
  const Symbol *symbol;
  Exprs values;      /* that lines give it */
  const Phase *home; /* that declares it, or NULL */
  bool is_needed, is_kept;
  UT_hash_handle hh;
} Variable;

typedef struct {
  Arena *arena;
  Schedule *schedule;
  Variable *variables;
  Exprs unvisited;
  Phase *phase;
} Finisher;

/* NULL for a counter or the mask of the launch, which every phase works out. */
static Variable *find_variable(const Finisher *finisher, const Symbol *symbol) {
  Variable *variable;
  HASH_FIND_PTR(finisher->variables, &symbol, variable);
  return variable;
}

static Variable *variable_for(Finisher *finisher, const Symbol *symbol) {
  Variable *variable = find_variable(finisher, symbol);
  if (!variable) {
    variable = NEW(finisher->arena, Variable, .symbol = symbol);
    HASH_ADD_PTR(finisher->variables, symbol, variable);
  }
  return variable;
}

/* NULL if the line stores to a window. */
static Variable *target_of(Finisher *finisher, const Stmt *line) {
  if (line->kind == STMT_DECLARE)
    return variable_for(finisher, line->declare.symbol);
  const Expr *target = line->expr->binary.left;
  return target->kind == EXPR_VARIABLE ? variable_for(finisher, target->variable) : NULL;
}

static Expr *value_of_line(const Stmt *line) {
  return line->kind == STMT_DECLARE ? line->declare.initial : line->expr->binary.right;
}

static void need(Finisher *finisher, Variable *variable) {
  if (!variable || variable->is_needed)
    return;
  variable->is_needed = true;
  EACH (value, variable->values)
    APPEND(finisher->arena, finisher->unvisited, *value);
}

static bool need_variables(Expr **slot, void *finisher) {
  if ((*slot)->kind == EXPR_VARIABLE)
    need(finisher, find_variable(finisher, (*slot)->variable));
  return (*slot)->kind != EXPR_FETCH;
}

static void note_lines(Finisher *finisher, const Phase *phase) {
  EACH (line, phase->lines) {
    Variable *target = target_of(finisher, *line);
    if (!target) {
      APPEND(finisher->arena, finisher->unvisited, value_of_line(*line));
      continue;
    }
    APPEND(finisher->arena, target->values, value_of_line(*line));
    target->home = (*line)->kind == STMT_DECLARE ? phase : NULL;
  }
  EACH (tally, phase->tallies) {
    variable_for(finisher, tally->total)->home = phase;
    need(finisher, variable_for(finisher, tally->total));
  }
}

void widen_halo(Halo *halo, const Halo *other) {
  for (int axis = 0; axis < MAX_AXES; axis++) {
    halo->below[axis] =
        other->below[axis] > halo->below[axis] ? other->below[axis] : halo->below[axis];
    halo->above[axis] =
        other->above[axis] > halo->above[axis] ? other->above[axis] : halo->above[axis];
  }
}

static WindowUse *use_of(Finisher *finisher, const Expr *cell) {
  Phase *phase = finisher->phase;
  phase->operations++;
  EACH (use, phase->uses)
    if (use->window == cell->access.operand)
      return use;
  APPEND(finisher->arena, phase->uses, (WindowUse){.window = cell->access.operand});
  return &phase->uses.items[phase->uses.count - 1];
}

static void note_read(Finisher *finisher, const Expr *cell) {
  WindowUse *use = use_of(finisher, cell);
  Halo reach = {0};
  for (int axis = 0; axis < cell->access.subscripts.count; axis++)
    reach.below[axis] = -(reach.above[axis] = cell->access.subscripts.items[axis]->integer);
  widen_halo(&use->halo, &reach);
  use->is_read = true;
}

static void note_scalar(Finisher *finisher, Expr *scalar) {
  EACH (known, finisher->phase->scalars)
    if (same_expr(*known, scalar))
      return;
  APPEND(finisher->arena, finisher->phase->scalars, scalar);
}

static void note_variable(Finisher *finisher, Variable *variable) {
  if (!variable || variable->home == finisher->phase)
    return;
  if (!variable->is_kept)
    APPEND(finisher->arena, finisher->schedule->kept, (Symbol *)variable->symbol);
  variable->is_kept = true;
  finisher->phase->operations++;
}

static bool survey_expr(Expr **slot, void *context) {
  Finisher *finisher = context;
  Expr *expr = *slot;
  if (expr->kind == EXPR_ACCESS)
    note_read(finisher, expr);
  else if (expr->kind == EXPR_FETCH)
    note_scalar(finisher, expr->unary.operand);
  else if (expr->kind == EXPR_VARIABLE)
    note_variable(finisher, find_variable(finisher, expr->variable));
  else if (expr->kind == EXPR_CALL)
    finisher->phase->operations += helper_operations(expr->call.function->name);
  else
    finisher->phase->operations += expr->kind != EXPR_FLOAT;
  return expr->kind != EXPR_ACCESS && expr->kind != EXPR_FETCH;
}

/* The value of a store is `mask != 0.0 ? new : old`. */
static Expr *survey_store(Finisher *finisher, const Expr *store) {
  enum { SELECT_OPERATIONS = 3 };
  Expr *select = store->binary.right;
  const Expr *mask = select->conditional.condition->binary.left;
  use_of(finisher, store->binary.left)->is_written = true;
  if (mask->kind != EXPR_VARIABLE || mask->variable != finisher->schedule->inside)
    return select;
  finisher->phase->operations += SELECT_OPERATIONS;
  return select->conditional.then;
}

static void survey_phase(Finisher *finisher, Phase *phase) {
  const Visitor survey = {survey_expr, .context = finisher};
  finisher->phase = phase;
  int count = 0;
  EACH (line, phase->lines) {
    Variable *target = target_of(finisher, *line);
    if (target && !target->is_needed)
      continue;
    phase->lines.items[count++] = *line;
    note_variable(finisher, target);
    Expr *value = target ? value_of_line(*line) : survey_store(finisher, (*line)->expr);
    walk_expr(&value, &survey);
  }
  phase->lines.count = count;
  EACH (tally, phase->tallies)
    walk_expr(&tally->start, &survey);
}

static bool changes_window(const Schedule *schedule, const Phase *phase, const Symbol *symbol) {
  EACH (use, phase->uses)
    EACH (place, schedule->windows.items[use->window]->places)
      if (use->is_written || expr_mentions(*place, symbol))
        return true;
  return false;
}

static void find_batch(const Schedule *schedule, const Step *loop) {
  const Step *last = loop + 1;
  while (last->kind < STEP_PHASE)
    last++;
  if (last->kind != STEP_PHASE || last[1].kind != STEP_END || last->phase->tallies.count)
    return;
  last->phase->can_batch = !changes_window(schedule, last->phase, loop->range.counter);
  for (const Step *step = loop + 1; step < last; step++)
    last->phase->can_batch &= !changes_window(schedule, last->phase, step->symbol);
}

void finish_phases(Arena *arena, Schedule *schedule) {
  Finisher finisher = {.arena = arena, schedule};
  EACH (step, schedule->steps)
    if (step->kind == STEP_PHASE)
      note_lines(&finisher, step->phase);
  while (finisher.unvisited.count) {
    Expr *value = finisher.unvisited.items[--finisher.unvisited.count];
    walk_expr(&value, &(Visitor){need_variables, .context = &finisher});
  }
  int count = 0;
  EACH (step, schedule->steps) {
    if (step->kind == STEP_PHASE)
      survey_phase(&finisher, step->phase);
    if (step->kind == STEP_PHASE && step->phase->lines.count)
      APPEND(arena, schedule->phases, step->phase);
    if (step->kind != STEP_PHASE || step->phase->lines.count)
      schedule->steps.items[count++] = *step;
  }
  schedule->steps.count = count;
  HASH_CLEAR(hh, finisher.variables);
  EACH (step, schedule->steps)
    if (step->kind == STEP_LOOP)
      find_batch(schedule, step);
  EACH (phase, schedule->phases) {
    const char *name = schedule->kernel->name;
    int number = (int)(phase - schedule->phases.items);
    (*phase)->name = schedule->phases.count == 1 ? name : format(arena, "%s_phase%d", name, number);
    /* Each value that this phase leaves for a later one is a store. */
    (*phase)->operations += schedule->kept.count;
  }
}
