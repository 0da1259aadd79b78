/* Branches and forward jumps as masks. A jump moves iterations from the active mask to its
   landing's, and the landing moves them back. */
#include "backends/mncore2/lowering.h"

#include "ir/walk.h"

#include <string.h>

Local *hidden_local(Lowering *lowering, const char *name, Value value) {
  Local *local = add_local(lowering, new_local(lowering->arena, name, value.type, (Position){0}));
  local->values[0] = value;
  local->is_control = true;
  return local;
}

Landing *new_landing(Lowering *lowering, const char *name) {
  return NEW(lowering->arena, Landing,
             .waiting = hidden_local(lowering, name, integer_value(lowering, 0)));
}

void jump_if(Lowering *lowering, Landing *landing, Value mask) {
  if (!landing)
    give_up(lowering, "it jumps backwards or into a block, and a PE runs straight-line code");
  if (is_exactly(mask, 0))
    return;
  mask = named(lowering, mask, "jumps");
  Value *waiting = landing->waiting->values;
  *waiting = named(lowering, either(lowering, *waiting, both(lowering, lowering->active, mask)),
                   landing->waiting->symbol->name);
  lowering->active =
      named(lowering, both(lowering, lowering->active, opposite(lowering, mask)), "mask");
  landing->jumps++;
  lowering->open_jumps++;
}

void land(Lowering *lowering, Landing *landing) {
  if (landing->jumps)
    lowering->active =
        named(lowering, either(lowering, lowering->active, landing->waiting->values[0]), "mask");
  lowering->open_jumps -= landing->jumps;
  *landing = (Landing){0};
}

static void jump(Lowering *lowering, Landing *landing) {
  jump_if(lowering, landing, integer_value(lowering, 1));
}

static Landing *find_label(const Lowering *lowering, const char *label) {
  for (int index = lowering->labels.count - 1; index >= lowering->reach.first_label; index--) {
    Landing *landing = lowering->labels.items[index];
    if (landing->label && strcmp(landing->label, label) == 0)
      return landing;
  }
  return NULL;
}

/* `cases` has a landing for each case of a switch's block, in order. */
static void lower_block(Lowering *lowering, Stmts block, Landing *const *cases) {
  int scope = lowering->locals.count, labels = lowering->labels.count;
  EACH (stmt, block) {
    if ((*stmt)->kind != STMT_LABEL)
      continue;
    APPEND(lowering->arena, lowering->labels, new_landing(lowering, "waiting"));
    lowering->labels.items[lowering->labels.count - 1]->label = (*stmt)->label;
  }
  int next_label = labels;
  EACH (stmt, block) {
    if ((*stmt)->kind == STMT_LABEL)
      land(lowering, lowering->labels.items[next_label++]);
    else if ((*stmt)->kind == STMT_CASE && cases)
      land(lowering, *cases++);
    else
      flatten_stmt(lowering, *stmt);
  }
  lowering->locals.count = scope;
  lowering->labels.count = labels;
}

static bool count_case(Stmt **slot, void *count) {
  *(int *)count += (*slot)->kind == STMT_CASE;
  return (*slot)->kind != STMT_SWITCH;
}

static void lower_switch(Lowering *lowering, const Stmt *stmt) {
  Stmt *body = stmt->repeat.body;
  Stmts block = body->kind == STMT_BLOCK ? body->block : (Stmts){&body, 1};
  Value subject = named(lowering, value_of(lowering, stmt->repeat.condition), "subject");
  Landing *outer = lowering->reach.on_break, *end = new_landing(lowering, "broken");
  Landing *otherwise = end;
  LIST(Landing *) cases = {0};
  EACH (mark, block) {
    if ((*mark)->kind != STMT_CASE)
      continue;
    Landing *landing = new_landing(lowering, "matches");
    APPEND(lowering->arena, cases, landing);
    if ((*mark)->expr)
      jump_if(lowering, landing,
              binary_operation(lowering, OP_EQUAL, subject, value_of(lowering, (*mark)->expr)));
    else
      otherwise = landing;
  }
  int all_cases = 0;
  walk_stmt(&body, &(Visitor){.stmt = count_case, .context = &all_cases});
  jump(lowering, all_cases == cases.count ? otherwise : NULL);
  lowering->reach.on_break = end;
  lower_block(lowering, block, cases.items);
  lowering->reach.on_break = outer;
  land(lowering, end);
}

/* Returns the mask of the iterations that reach its end. */
static Value lower_arm(Lowering *lowering, Value outer, Value mask, const Stmt *arm) {
  lowering->active = named(lowering, both(lowering, outer, mask), "mask");
  if (arm)
    flatten_stmt(lowering, arm);
  return lowering->active;
}

static void lower_if(Lowering *lowering, const Stmt *stmt) {
  Value mask =
      named(lowering, mask_of(lowering, value_of(lowering, stmt->branch.condition)), "holds");
  Value outer = lowering->active;
  Value after_then = lower_arm(lowering, outer, mask, stmt->branch.then);
  Value after_else = lower_arm(lowering, outer, opposite(lowering, mask), stmt->branch.otherwise);
  lowering->active = named(lowering, either(lowering, after_then, after_else), "mask");
}

static void lower_declaration(Lowering *lowering, const Stmt *stmt) {
  Local *local = add_local(lowering, stmt->declare.symbol);
  if (stmt->declare.initial && !is_exactly(lowering->active, 0))
    assign_place(lowering, whole_local(lowering, local), stmt->declare.initial);
}

static void lower_reached_stmt(Lowering *lowering, const Stmt *stmt) {
  const Reach *reach = &lowering->reach;
  switch (stmt->kind) {
  case STMT_EXPR:
    effect_of(lowering, stmt->expr, false);
    break;
  case STMT_BLOCK:
    lower_block(lowering, stmt->block, NULL);
    break;
  case STMT_IF:
    lower_if(lowering, stmt);
    break;
  case STMT_LOOP:
  case STMT_FOR:
  case STMT_DO:
    flatten_loop(lowering, stmt);
    break;
  case STMT_SWITCH:
    lower_switch(lowering, stmt);
    break;
  case STMT_BREAK:
  case STMT_CONTINUE:
    jump(lowering, stmt->kind == STMT_BREAK ? reach->on_break : reach->on_continue);
    break;
  case STMT_RETURN:
    if (stmt->expr && reach->returned)
      assign_place(lowering, whole_local(lowering, reach->returned), stmt->expr);
    jump(lowering, reach->on_return);
    break;
  case STMT_GOTO:
    jump(lowering, find_label(lowering, stmt->label));
    break;
  case STMT_DIRECTIVE:
    if (stmt->directed.body)
      flatten_stmt(lowering, stmt->directed.body);
    break;
  default:
    break;
  }
}

void flatten_stmt(Lowering *lowering, const Stmt *stmt) {
  if (stmt->kind == STMT_DECLARE) {
    lower_declaration(lowering, stmt);
    return;
  }
  Value before = lowering->active;
  int open_jumps = lowering->open_jumps, scope = lowering->locals.count;
  if (!is_exactly(before, 0))
    lower_reached_stmt(lowering, stmt);
  lowering->locals.count = scope;
  if (lowering->open_jumps == open_jumps)
    lowering->active = before;
}
