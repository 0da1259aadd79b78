/* Lowers statements other than loops. */
#include "frontend/fortran/lower.h"
#include "ir/printer.h"

#include <string.h>

static Stmt *new_stmt(Lowering *lowering, StmtKind kind) {
  return NEW(lowering->arena, Stmt, kind, .at = lowering->at);
}

static void emit_jump(Lowering *lowering, StmtKind kind, const char *label) {
  Stmt *stmt = new_stmt(lowering, kind);
  stmt->label = label;
  emit(lowering, stmt);
}

void emit_label(Lowering *lowering, const char *label) {
  if (label)
    emit_jump(lowering, STMT_LABEL, label);
}

static const char *label_name(Lowering *lowering, int label) {
  return label == RETURN_LABEL
             ? format(lowering->arena, "return_%d", lowering->body->serial)
             : format(lowering->arena, "label%d_%d", label, lowering->body->serial);
}

static void lower_departure(Lowering *lowering, const Action *action) {
  bool is_exit = action->kind == ACTION_EXIT, is_innermost = true;
  Target *target = lowering->target;
  for (; target->action != action->target; target = target->outer)
    is_innermost &= !is_loop(target->action);
  if (is_innermost && is_loop(target->action)) {
    emit(lowering, new_stmt(lowering, is_exit ? STMT_BREAK : STMT_CONTINUE));
    return;
  }
  const char **label = is_exit ? &target->exit_label : &target->cycle_label;
  if (!*label)
    *label = format(lowering->arena, "%s_%d", is_exit ? "exit" : "cycle", ++lowering->serials);
  emit_jump(lowering, STMT_GOTO, *label);
}

static void lower_assignment(Lowering *lowering, const Action *action, Value *mask) {
  Value *sides[] = {lower_value(lowering, action->operands.items[0]),
                    lower_value(lowering, action->operands.items[1])};
  if (sides[0]->host_symbol && has_attribute(sides[0]->host_entity, "ALLOCATABLE") &&
      sides[1]->rank && !lowering->target && !mask && !sides[0]->presence &&
      !lowering->body->routine)
    APPEND(lowering->arena, lowering->must_be_allocated, sides[0]);
  Value *nothing;
  if (mask || !call_operator(lowering, "=", (Values){sides, 2}, &nothing))
    assign(lowering, sides[0], sides[1], mask);
}

static Value *both_masks(Lowering *lowering, const Value *outer, const Value *inner, bool negates) {
  Expr *own = negates ? new_unary(lowering->arena, OP_NOT, inner->element) : inner->element;
  return with_element(lowering, inner,
                      new_conjunction(lowering->arena, outer ? outer->element : NULL, own));
}

static void lower_where(Lowering *lowering, const Action *where, Value *outer);

static void lower_masked(Lowering *lowering, Actions actions, Value *mask) {
  EACH (each, actions) {
    lowering->at = (*each)->at;
    if ((*each)->kind == ACTION_WHERE)
      lower_where(lowering, *each, mask);
    else if ((*each)->kind == ACTION_ASSIGN)
      lower_assignment(lowering, *each, mask);
  }
}

/* The mask is evaluated once, before assignments that may change what it reads. */
static void lower_where(Lowering *lowering, const Action *where, Value *outer) {
  Value *own = lower_value(lowering, where->subject);
  bool is_single = where->body.count == 1 && where->body.items[0]->kind == ACTION_ASSIGN &&
                   !where->otherwise.count;
  if (!is_single)
    own = materialise(lowering, "mask", both_masks(lowering, outer, own, false));
  lower_masked(lowering, where->body, is_single ? both_masks(lowering, outer, own, false) : own);
  lower_masked(lowering, where->otherwise, both_masks(lowering, outer, own, true));
}

/* A branch that cannot be taken may use an absent argument, or what the device lacks. */
static void lower_if(Lowering *lowering, const Action *action) {
  Expr *condition = lower_scalar(lowering, action->subject);
  long outcome;
  if (is_constant(condition, &outcome)) {
    lower_actions(lowering, outcome ? action->body : action->otherwise);
    return;
  }
  Stmt *then = lower_block(lowering, action->body);
  Stmt *otherwise = action->otherwise.count ? lower_block(lowering, action->otherwise) : NULL;
  if (otherwise && otherwise->block.count == 1 && otherwise->block.items[0]->kind == STMT_IF)
    otherwise = otherwise->block.items[0];
  Stmt *stmt =
      otherwise && !then->block.count
          ? new_if(lowering->arena, new_unary(lowering->arena, OP_NOT, condition), otherwise, NULL)
          : new_if(lowering->arena, condition, then, otherwise);
  stmt->at = action->at;
  emit(lowering, stmt);
}

static Expr *compared(Lowering *lowering, Operator op, const Value *selector, const Node *limit) {
  if (!limit)
    return NULL;
  return is_text(selector)
             ? compare_texts(lowering, operator_spelling(op), selector, lower_any(lowering, limit))
             : binary(lowering, op, selector->element, lower_scalar(lowering, limit));
}

static Expr *case_condition(Lowering *lowering, const Value *selector, Nodes choices) {
  Expr *condition = NULL;
  EACH (choice, choices) {
    Node *const *limits = (*choice)->operands.items;
    Expr *matches = (*choice)->kind != NODE_TRIPLET
                        ? compared(lowering, OP_EQUAL, selector, *choice)
                        : new_conjunction(lowering->arena,
                                          compared(lowering, OP_GREATER_EQUAL, selector, limits[0]),
                                          compared(lowering, OP_LESS_EQUAL, selector, limits[1]));
    matches = matches ? matches : integer(lowering, 1);
    condition = condition ? binary(lowering, OP_OR, condition, matches) : matches;
  }
  return condition;
}

/* A chain of conditions, since cases have ranges and `exit` must pass through. */
static void lower_select(Lowering *lowering, const Action *select) {
  const Value *selector = lower_value_or_text(lowering, select->subject);
  if (!is_text(selector) && selector->element->kind != EXPR_VARIABLE)
    selector = materialise(lowering, "selector", selector);
  Stmt *chain = NULL, **end = &chain, *fallback = NULL;
  EACH (choice, select->body) {
    Stmt *body = lower_block(lowering, (*choice)->body);
    if (!(*choice)->operands.count) {
      fallback = body;
      continue;
    }
    *end = new_if(lowering->arena, case_condition(lowering, selector, (*choice)->operands), body,
                  NULL);
    end = &(*end)->branch.otherwise;
  }
  *end = fallback;
  if (chain)
    emit(lowering, chain);
}

static Value *associated_value(Lowering *lowering, const Node *selector) {
  Value *value = lower_value(lowering, selector);
  return value->is_variable ? frozen_variable(lowering, value)
                            : materialise(lowering, selector->keyword, value);
}

static void lower_scoped(Lowering *lowering, const Action *action) {
  Values selectors = {0};
  EACH (selector, action->operands)
    APPEND(lowering->arena, selectors, associated_value(lowering, *selector));
  Scope *outer = lowering->scope, *inner = statement_scope(action->last);
  bool is_own = inner != outer && !inner->name;
  Frame frame;
  open_frame(lowering, &frame, is_own ? inner : NULL);
  lowering->scope = is_own ? inner : outer;
  for (int index = 0; index < selectors.count; index++)
    bind_entity(lowering, resolve_name(lowering, action->operands.items[index]->keyword),
                selectors.items[index]);
  close_frame(lowering, lower_block(lowering, action->body));
  lowering->scope = outer;
}

/* libgfortran's own procedures, so that the message and the status are the serial program's. */
static void lower_stop(Lowering *lowering, const Action *action) {
  Arena *arena = lowering->arena;
  const Node *code = action->subject;
  bool is_numeric = code && code->kind != NODE_STRING;
  Exprs arguments = {0};
  if (is_numeric) {
    APPEND(arena, arguments, new_cast(arena, basic_type(TYPE_INT), lower_scalar(lowering, code)));
  } else {
    const Type *type = pointer_type(arena, basic_type(TYPE_SIGNED_CHAR));
    const char *text = code ? arena_string(arena, code->text + 1, strlen(code->text) - 2) : "";
    APPEND(arena, arguments,
           code ? NEW(arena, Expr, EXPR_STRING, type, code->at, .spelling = quoted(arena, text))
                : new_cast(arena, type, integer(lowering, 0)));
    APPEND(arena, arguments,
           new_cast(arena, basic_type(TYPE_LONG), integer(lowering, (long)strlen(text))));
  }
  APPEND(arena, arguments, new_cast(arena, basic_type(TYPE_BOOL), integer(lowering, 0)));
  const char *name =
      format(arena, "_gfortran_%sstop_%s",
             starts_with(governed_text(action->first->text), "error") ? "error_" : "",
             is_numeric ? "numeric" : "string");
  emit(lowering,
       new_expr_stmt(arena, call_function(lowering, name, basic_type(TYPE_VOID), arguments)));
}

static void lower_subroutine_call(Lowering *lowering, const Node *call) {
  const Node *callee = call->kind == NODE_APPLY ? call->base : call;
  if (callee->kind == NODE_COMPONENT)
    lower_bound_call(lowering, lower_value(lowering, callee->base), callee->text, call->operands);
  else
    lower_call(lowering, callee, call->operands);
}

/* Temporaries stay outside the atomic statement, which keeps only the assignments. */
static Stmt *lower_atomic(Lowering *lowering, Actions assignments) {
  Stmts stores = {0};
  EACH (action, assignments) {
    lowering->at = (*action)->at;
    const Value *target = lower_value(lowering, (*action)->operands.items[0]);
    Expr *value = lower_scalar(lowering, (*action)->operands.items[1]);
    if (target->rank || !target->is_variable)
      REFUSE(lowering, "an atomic statement must assign a scalar variable");
    Stmts *outer = begin_output(lowering, &stores);
    emit_assignment(lowering, target->element, value);
    lowering->output = outer;
  }
  return stores.count == 1 ? stores.items[0] : new_block(lowering->arena, lowering->at, stores);
}

static void lower_directed(Lowering *lowering, const Action *action) {
  Directive *directive = lower_directive(lowering, action->directive);
  if (action->directive->kind == DIRECTIVE_LOOP) {
    lower_actions(lowering, (Actions){action->body.items, action->body.count - 1});
    lower_loop(lowering, action->body.items[action->body.count - 1], directive);
  } else if (directive) {
    Stmt *body = action->body.count ? lower_atomic(lowering, action->body) : NULL;
    emit(lowering,
         NEW(lowering->arena, Stmt, STMT_DIRECTIVE, action->at, .directed = {directive, body}));
  }
}

static void lower_construct(Lowering *lowering, const Action *action) {
  Target target = {lowering->target, .action = action};
  lowering->target = &target;
  if (action->kind == ACTION_IF)
    lower_if(lowering, action);
  else if (action->kind == ACTION_SELECT)
    lower_select(lowering, action);
  else if (action->body.count)
    lower_scoped(lowering, action);
  lowering->target = target.outer;
  emit_label(lowering, target.exit_label);
}

static void lower_action(Lowering *lowering, const Action *action) {
  switch (action->kind) {
  case ACTION_ASSIGN:
    lower_assignment(lowering, action, NULL);
    break;
  case ACTION_CALL:
    lower_subroutine_call(lowering, action->subject);
    break;
  case ACTION_WHERE:
    lower_where(lowering, action, NULL);
    break;
  case ACTION_DO:
  case ACTION_WHILE:
  case ACTION_CONCURRENT:
    lower_loop(lowering, action, NULL);
    break;
  case ACTION_FORALL:
    lower_forall(lowering, action);
    break;
  case ACTION_EXIT:
  case ACTION_CYCLE:
    lower_departure(lowering, action);
    break;
  case ACTION_GOTO:
  case ACTION_LABEL:
    emit_jump(lowering, action->kind == ACTION_GOTO ? STMT_GOTO : STMT_LABEL,
              label_name(lowering, action->label));
    break;
  case ACTION_STOP:
    lower_stop(lowering, action);
    break;
  case ACTION_DIRECTIVE:
    lower_directed(lowering, action);
    break;
  default:
    lower_construct(lowering, action);
  }
}

static bool declares_array(Stmts statements) {
  EACH (stmt, statements)
    if ((*stmt)->kind == STMT_DECLARE && (*stmt)->declare.symbol->type->kind == TYPE_ARRAY)
      return true;
  return false;
}

static bool is_label(const Action *action, const void *context) {
  (void)context;
  return action->kind == ACTION_LABEL;
}

void refuse_association(Lowering *lowering, Position at) {
  refuse(&lowering->attempt, at,
         "on the device, `=>` can only set a local pointer of a parallel loop or a routine, for "
         "the statements that follow it; do anything else before the region");
}

/* The pointer becomes another name for its target, for the rest of the statements. */
static void lower_association(Lowering *lowering, const Action *action, Actions rest) {
  const Node *pointer = action->operands.items[0];
  Entity *entity = pointer->kind == NODE_NAME ? resolve_name(lowering, pointer->text) : NULL;
  bool is_conditional = false;
  EACH (later, rest)
    is_conditional |= entity && (points_name((*later)->body, entity->name) ||
                                 points_name((*later)->otherwise, entity->name));
  bool is_private = lowering->directive_depth || lowering->body->routine;
  if (!entity || !is_private || has_attribute(entity, "DUMMY") || entity->module ||
      is_conditional || any_action(rest, is_label, NULL))
    refuse_association(lowering, action->at);
  Value *target = lower_value(lowering, action->operands.items[1]);
  if (!target->is_variable)
    refuse_association(lowering, action->at);
  target = frozen_variable(lowering, target);
  APPEND(lowering->arena, lowering->associations, (Association){entity, action->at});
  Frame frame;
  open_frame(lowering, &frame, NULL);
  bind_entity(lowering, entity, target);
  lower_actions(lowering, rest);
  lowering->frame = frame.outer;
}

/* A statement's temporary arrays end with it, so that no jump passes their declarations. */
void lower_actions(Lowering *lowering, Actions actions) {
  Position outer_at = lowering->at;
  EACH (action, actions) {
    lowering->at = (*action)->at;
    if ((*action)->kind == ACTION_POINT) {
      lower_association(lowering, *action,
                        (Actions){action + 1, actions.count - (int)(action + 1 - actions.items)});
      break;
    }
    Stmts statements = {0}, *outer = begin_output(lowering, &statements);
    lower_action(lowering, *action);
    Stmt *block = end_output(lowering, outer);
    if (declares_array(statements))
      emit(lowering, block);
    else
      EACH (stmt, statements)
        emit(lowering, *stmt);
  }
  lowering->at = outer_at;
}

Stmt *lower_block(Lowering *lowering, Actions actions) {
  Stmts statements = {0}, *outer = begin_output(lowering, &statements);
  lower_actions(lowering, actions);
  return end_output(lowering, outer);
}
