/* Lowers a region's body, more than once where the first result shows something worth knowing. */
#include "frontend/fortran/lower.h"

#include <stdlib.h>

typedef struct {
  Arena *arena;
  Symbols chosen;  /* integers that a condition or a remainder gives their value */
  Symbols origins; /* unknown lower bounds */
  int conditions;
  bool wraps;
} Survey;

static bool find_choice(Expr **slot, void *found) {
  const Expr *expr = *slot;
  *(bool *)found |= expr->kind == EXPR_CONDITIONAL ||
                    (expr->kind == EXPR_BINARY && expr->binary.op == OP_REMAINDER);
  return expr->kind != EXPR_INDEX;
}

static bool is_choice(const Survey *survey, Expr *expr) {
  bool found = false;
  walk_expr(&expr, &(Visitor){find_choice, .context = &found});
  EACH (symbol, survey->chosen)
    found |= expr_mentions(expr, *symbol);
  return found;
}

static void note_element(Survey *survey, const Expr *element) {
  const Symbol *array = root_symbol(element);
  if (!array)
    return;
  EACH (origin, array->origins)
    if ((*origin)->kind == EXPR_VARIABLE && (*origin)->variable->is_host_value &&
        expr_mentions(element->index.subscript, (*origin)->variable)) {
      add_symbol(survey->arena, &survey->origins, (*origin)->variable);
      survey->wraps |= is_choice(survey, element->index.subscript);
    }
}

static bool note_expr(Expr **slot, void *context) {
  Survey *survey = context;
  const Expr *expr = *slot, *stored = stored_lvalue(expr);
  if (expr->kind == EXPR_INDEX)
    note_element(survey, expr);
  if (expr->kind == EXPR_ASSIGN && stored->kind == EXPR_VARIABLE && is_integer(stored->type) &&
      (survey->conditions || is_choice(survey, expr->binary.right)))
    add_symbol(survey->arena, &survey->chosen, stored->variable);
  return true;
}

static bool enter_stmt(Stmt **slot, void *survey) {
  ((Survey *)survey)->conditions += (*slot)->kind == STMT_IF;
  return true;
}

static void leave_stmt(Stmt **slot, void *survey) {
  ((Survey *)survey)->conditions -= (*slot)->kind == STMT_IF;
}

static bool is_do(const Action *action, const void *context) {
  (void)context;
  return action->kind == ACTION_DO;
}

/* The literal start of the first loop that has a directive or holds no other: not a time loop. */
static long first_count(Actions actions, bool is_directed) {
  EACH (action, actions) {
    const Node *first = (*action)->kind == ACTION_DO ? (*action)->subject->operands.items[0] : NULL;
    if (first && first->kind == NODE_INTEGER &&
        (!any_action((*action)->body, is_do, NULL) || is_directed))
      return strtol(first->text, NULL, 10);
    if (any_action((*action)->body, is_do, NULL))
      return first_count((*action)->body, (*action)->kind == ACTION_DIRECTIVE);
  }
  return 1;
}

static Stmt *lower_once(Lowering *lowering) {
  lowering->body->serial = ++lowering->serials;
  return copy_stmt(lowering->arena, lower_block(lowering, lowering->body->actions));
}

static bool note_store(Expr **slot, void *context) {
  Lowering *lowering = context;
  const Expr *changed = changed_object(*slot);
  if (changed && changed->kind == EXPR_VARIABLE)
    add_symbol(lowering->arena, &lowering->assigned, changed->variable);
  return true;
}

static bool note_counter(Stmt **slot, void *context) {
  Lowering *lowering = context;
  if ((*slot)->kind == STMT_LOOP)
    add_symbol(lowering->arena, &lowering->assigned, (*slot)->loop.range.counter);
  return true;
}

static Stmt *lower_soundly(Lowering *lowering) {
  Stmt *body = lower_once(lowering);
  EACH (association, lowering->associations) {
    const Value *on_host = association->pointer->host_value;
    if (on_host && stmt_mentions(body, on_host->host_symbol))
      refuse_association(lowering, association->at);
  }
  walk_stmt(&body, &(Visitor){note_store, .stmt = note_counter, .context = lowering});
  EACH (symbol, lowering->trusted)
    if (contains_symbol(lowering->assigned, *symbol))
      return lower_once(lowering);
  return body;
}

/* The passes find a periodic halo in `a(mod(i, n) + 1)` only if they know that the array starts at
   1, and an allocatable array's bounds are not known. So such a region has two versions: for lower
   bounds equal to where its loops start, and for any others. */
Stmt *lower_region_body(Lowering *lowering) {
  Arena *arena = lowering->arena;
  Stmt *body = lower_soundly(lowering);
  Survey survey = {.arena = arena};
  walk_stmt(&body, &(Visitor){note_expr, .stmt = enter_stmt, .after_stmt = leave_stmt,
                              .context = &survey});
  if (!survey.wraps)
    return body;
  Expr *holds = NULL;
  EACH (origin, survey.origins) {
    Expr *start = integer(lowering, first_count(lowering->body->actions, false));
    holds = new_conjunction(arena, holds,
                            binary(lowering, OP_EQUAL, new_variable(arena, *origin), start));
    substitute_in_stmt(arena, &body, *origin, start);
  }
  return new_sequence(arena, NULL, new_if(arena, holds, body, lower_once(lowering)));
}
