/* A loop can be swept if it counts up by one at the top of the body, and some operand is read only
   inside it, always at the counter plus a constant in one dimension. */
#include "backends/stages.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/rewrite.h"

#include <limits.h>

typedef struct {
  unsigned dimensions; /* those that have followed the counter in every access so far */
  long least[MAX_RANK], greatest[MAX_RANK];
  int plain_stores, uses;
} Sighting;

typedef struct {
  acc2mncl_access *accesses;
  Sighting *sightings;
  unsigned stage;
  const Symbol *counter; /* NULL outside the loop's body */
} AccessSurvey;

static bool is_counter_plus(const Expr *expr, const Symbol *counter, long *offset) {
  long term;
  *offset = 0;
  if (expr->kind == EXPR_VARIABLE)
    return expr->variable == counter;
  if (expr->kind == EXPR_CAST)
    return type_size(expr->type) >= type_size(expr->unary.operand->type) &&
           is_integer(expr->type) && is_counter_plus(expr->unary.operand, counter, offset);
  if (expr->kind != EXPR_BINARY || (expr->binary.op != OP_ADD && expr->binary.op != OP_SUBTRACT))
    return false;
  if (is_constant(expr->binary.right, &term) && is_counter_plus(expr->binary.left, counter, offset))
    *offset += expr->binary.op == OP_ADD ? term : -term;
  else if (expr->binary.op == OP_ADD && is_constant(expr->binary.left, &term) &&
           is_counter_plus(expr->binary.right, counter, offset))
    *offset += term;
  else
    return false;
  return true;
}

static bool note_access(Expr **slot, void *context) {
  const AccessSurvey *survey = context;
  const Expr *expr = *slot;
  if (expr->kind == EXPR_ASSIGN && expr->binary.op == OP_NONE &&
      expr->binary.left->kind == EXPR_ACCESS)
    survey->sightings[expr->binary.left->access.operand].plain_stores++;
  if (expr->kind != EXPR_ACCESS)
    return true;
  Sighting *sighting = &survey->sightings[expr->access.operand];
  survey->accesses[expr->access.operand].stages |= survey->stage;
  if (!sighting->uses++)
    sighting->dimensions = UINT_MAX;
  for (int d = 0; d < expr->access.subscripts.count; d++) {
    long offset;
    if (!is_counter_plus(expr->access.subscripts.items[d], survey->counter, &offset))
      sighting->dimensions &= ~(1U << d);
    if (sighting->uses == 1 || offset < sighting->least[d])
      sighting->least[d] = offset;
    if (sighting->uses == 1 || offset > sighting->greatest[d])
      sighting->greatest[d] = offset;
  }
  return true;
}

static void survey_stage(AccessSurvey *survey, Stmt *stmt, unsigned stage, const Symbol *counter) {
  survey->stage = stage;
  survey->counter = counter;
  walk_stmt(&stmt, &(Visitor){note_access, .context = survey});
}

/* Returns how many operands are swept. */
static int survey_accesses(Arena *arena, Stages *stages) {
  const Kernel *kernel = stages->kernel;
  int count = kernel->operands.count, swept = 0;
  AccessSurvey survey = {.accesses = arena_allocate(arena, count * sizeof(acc2mncl_access)),
                         .sightings = arena_allocate(arena, count * sizeof(Sighting))};
  stages->accesses = survey.accesses;
  if (stages->loop) {
    const Range *range = &stages->loop->loop.range;
    survey_stage(&survey, stages->before, TASK_BEFORE, NULL);
    survey_stage(&survey, new_expr_stmt(arena, range->first), TASK_LOOP, NULL);
    survey_stage(&survey, new_expr_stmt(arena, range->last), TASK_LOOP, NULL);
    survey_stage(&survey, stages->loop->loop.body, TASK_LOOP, range->counter);
    survey_stage(&survey, stages->after, TASK_AFTER, NULL);
  } else {
    survey_stage(&survey, kernel->local_body, TASK_STAGES, NULL);
  }
  for (int o = 0; o < count; o++) {
    const Operand *operand = &kernel->operands.items[o];
    const Sighting *sighting = &survey.sightings[o];
    acc2mncl_access *access = &survey.accesses[o];
    access->is_loaded = sighting->uses > sighting->plain_stores;
    access->swept = -1;
    for (int d = 0; d < operand->dimensions.count; d++)
      if (sighting->dimensions >> d & 1 && !(operand->flags & OPERAND_WRITTEN) &&
          operand->dimensions.items[d].kind == DIMENSION_WHOLE)
        *access = (acc2mncl_access){
            .stages = access->stages, true, d, -sighting->least[d], sighting->greatest[d]};
    swept += access->swept >= 0;
  }
  return swept;
}

/* A declaration that later stages need moves out, and leaves its initial value as a store. */
static bool place_declaration(Arena *arena, Stages *stages, Stmt *stmt, Symbols assigned) {
  Symbol *symbol = stmt->declare.symbol;
  if (!stmt_mentions(stages->loop, symbol) && !stmt_mentions(stages->after, symbol)) {
    APPEND(arena, stages->before->block, stmt);
    return true;
  }
  bool is_counter = symbol == stages->loop->loop.range.counter;
  bool has_value = !is_counter && (stmt->declare.initial || contains_symbol(assigned, symbol));
  APPEND(arena, *(has_value ? &stages->carried : &stages->scratch), symbol);
  if (!is_arithmetic(symbol->type) || (is_counter && stmt_mentions(stages->after, symbol)))
    return false;
  if (stmt->declare.initial)
    APPEND(arena, stages->before->block, new_store(arena, symbol, stmt->declare.initial));
  return true;
}

static bool split_at(Arena *arena, Stages *stages, Stmts body, int index) {
  Stmt *loop = stages->loop = body.items[index];
  if (loop->kind != STMT_LOOP || !equals_constant(loop->loop.range.step, 1) ||
      jumps_of(arena, loop->loop.body) & ~JUMPS_CONTINUE)
    return false;
  stages->before = new_block(arena, loop->at, (Stmts){0});
  stages->after =
      new_block(arena, loop->at, (Stmts){body.items + index + 1, body.count - index - 1});
  Symbols assigned =
      assigned_symbols(arena, new_block(arena, loop->at, (Stmts){body.items, index + 1}));
  for (int earlier = 0; earlier < index; earlier++)
    if (body.items[earlier]->kind != STMT_DECLARE)
      APPEND(arena, stages->before->block, body.items[earlier]);
    else if (!place_declaration(arena, stages, body.items[earlier], assigned))
      return false;
  return survey_accesses(arena, stages) > 0;
}

static bool find_access(Expr **slot, void *found) {
  *(bool *)found |= (*slot)->kind == EXPR_ACCESS;
  return true;
}

bool is_same_for_all_iterations(Arena *arena, const Kernel *kernel, const Expr *expr) {
  bool varies = false;
  Symbols used = {0};
  walk_expr((Expr **)&expr, &(Visitor){find_access, .context = &varies});
  collect_expr_symbols(arena, expr, &used);
  EACH (symbol, used)
    varies |= !(*symbol)->constant && !contains_symbol(kernel->parameters, *symbol);
  return !varies;
}

/* One statement, such as a product added to a sum, spends most of its time waiting. */
static bool is_worth_jamming(Arena *arena, const Stages *stages) {
  const Kernel *kernel = stages->kernel;
  const Range *range = &stages->loop->loop.range;
  const Stmt *body = unwrapped(stages->loop->loop.body);
  return body->kind == STMT_EXPR && !contains_call(body->expr) &&
         equals_constant(kernel->axes.items[kernel->axes.count - 1].range.step, 1) &&
         is_same_for_all_iterations(arena, kernel, range->first) &&
         is_same_for_all_iterations(arena, kernel, range->last);
}

Stages find_stages(Arena *arena, const Kernel *kernel) {
  Stmt *whole = unwrapped(kernel->local_body);
  Stmts body = whole->kind == STMT_BLOCK ? whole->block : (Stmts){&whole, 1};
  bool may_split = kernel->axes.count &&
                   !(kernel->needs & (NEEDS_ORDER | NEEDS_ATOMICS | NEEDS_VARIABLE_ARRAYS)) &&
                   !jumps_of(arena, whole) && !contains_stmt(whole, STMT_LABEL);
  for (int index = 0; may_split && index < body.count; index++) {
    Stages stages = {.kernel = kernel};
    if (split_at(arena, &stages, body, index)) {
      stages.is_jammed = is_worth_jamming(arena, &stages);
      return stages;
    }
  }
  Stages stages = {.kernel = kernel};
  survey_accesses(arena, &stages);
  return stages;
}
