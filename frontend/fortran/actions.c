/* Questions about parsed statements, and the recovery of structure from Fortran 77's jumps. The
   passes can distribute and mask structured code where they could not follow a goto. */
#include "frontend/fortran/syntax.h"

#include <string.h>

bool any_action(Actions actions, bool (*test)(const Action *action, const void *context),
                const void *context) {
  EACH (action, actions)
    if (test(*action, context) || any_action((*action)->body, test, context) ||
        any_action((*action)->otherwise, test, context))
      return true;
  return false;
}

bool is_loop(const Action *action) {
  return action->kind == ACTION_DO || action->kind == ACTION_WHILE ||
         action->kind == ACTION_CONCURRENT;
}

static bool is_rooted_in(const Node *node, const char *name) {
  const Node *root = root_name(node);
  return root && strcmp(root->text, name) == 0;
}

static bool counts_with(const Action *action, const char *name) {
  return action->kind == ACTION_DO && strcmp(action->subject->keyword, name) == 0;
}

static bool is_assignment_to(const Action *action, const void *name) {
  if (action->kind == ACTION_ASSIGN || action->kind == ACTION_POINT ||
      action->kind == ACTION_ASSOCIATE)
    EACH (operand, action->operands)
      if (is_rooted_in(*operand, name) &&
          (operand == action->operands.items || action->kind != ACTION_ASSIGN))
        return true;
  return counts_with(action, name);
}

bool assigns_name(Actions actions, const char *name) {
  return any_action(actions, is_assignment_to, name);
}

static bool is_association_of(const Action *action, const void *name) {
  return action->kind == ACTION_POINT && is_rooted_in(action->operands.items[0], name);
}

bool points_name(Actions actions, const char *name) {
  return any_action(actions, is_association_of, name);
}

static bool is_call_with(const Action *action, const void *name) {
  if (action->kind == ACTION_CALL)
    EACH (argument, action->subject->operands)
      if (is_rooted_in(*argument, name))
        return true;
  return false;
}

bool passes_name(Actions actions, const char *name) {
  return any_action(actions, is_call_with, name);
}

bool outlives_its_loops(Actions actions, const char *name) {
  EACH (each, actions) {
    const Action *action = *each;
    if (node_mentions(action->subject, name))
      return true;
    EACH (operand, action->operands)
      if (node_mentions(*operand, name))
        return true;
    if (!counts_with(action, name) &&
        (outlives_its_loops(action->body, name) || outlives_its_loops(action->otherwise, name)))
      return true;
  }
  return false;
}

static bool is_goto(const Action *action, const void *label) {
  return action->kind == ACTION_GOTO && action->label == *(const int *)label;
}

static bool is_label(const Action *action, const void *label) {
  return action->kind == ACTION_LABEL && action->label == *(const int *)label;
}

static void retarget(Actions actions, int label, ActionKind kind, Action *loop) {
  EACH (each, actions) {
    Action *action = *each;
    if (is_goto(action, &label)) {
      action->kind = kind;
      action->target = loop;
    }
    retarget(action->body, label, kind, loop);
    retarget(action->otherwise, label, kind, loop);
  }
}

/* The labels from `index` on, up to the next action of another kind. */
static Actions labels_at(Actions actions, int index) {
  Actions labels = {actions.items + index, 0};
  while (index + labels.count < actions.count && labels.items[labels.count]->kind == ACTION_LABEL)
    labels.count++;
  return labels;
}

static void recover_exits(Actions actions) {
  for (int index = 0; index < actions.count; index++) {
    Action *action = actions.items[index];
    recover_exits(action->body);
    recover_exits(action->otherwise);
    Action *loop = action->kind == ACTION_DIRECTIVE && action->body.count
                       ? action->body.items[action->body.count - 1]
                       : action;
    if (!is_loop(loop))
      continue;
    for (int last = loop->body.count; last-- && loop->body.items[last]->kind == ACTION_LABEL;)
      retarget(loop->body, loop->body.items[last]->label, ACTION_CYCLE, loop);
    const Statement *end = loop->last;
    if (loop->label && strcmp(end->text, "continue") == 0)
      retarget(loop->body, end->label, ACTION_CYCLE, loop);
    Actions labels = labels_at(actions, index + 1);
    EACH (label, labels)
      retarget(loop->body, (*label)->label, ACTION_EXIT, loop);
  }
}

static Action *last_of(Actions actions) {
  return actions.count ? actions.items[actions.count - 1] : NULL;
}

static bool ends_in_goto(Actions actions) {
  return actions.count && last_of(actions)->kind == ACTION_GOTO;
}

static void remove_range(Actions *actions, int begin, int end) {
  memmove(actions->items + begin, actions->items + end, (actions->count - end) * sizeof(Action *));
  actions->count -= end - begin;
}

/* `following` are the labels that control falls into after the last action. */
static void recover_branches(Arena *arena, Actions *actions, Actions following) {
  for (int index = 0; index < actions->count; index++) {
    Action *action = actions->items[index];
    int end = index + 1;
    if (action->kind == ACTION_IF && ends_in_goto(action->body))
      for (; end < actions->count && actions->items[end]->kind != ACTION_LABEL; end++)
        APPEND(arena, action->otherwise, actions->items[end]);
    remove_range(actions, index + 1, end);

    Actions next = labels_at(*actions, index + 1);
    if (index + 1 == actions->count)
      next = following;
    if (action->kind == ACTION_GOTO && any_action(next, is_label, &action->label)) {
      remove_range(actions, index, index + 1);
      index--;
    } else if (action->kind == ACTION_SELECT) {
      EACH (choice, action->body)
        recover_branches(arena, &(*choice)->body, next);
    } else {
      Actions inner = is_loop(action) ? (Actions){0} : next;
      recover_branches(arena, &action->body, inner);
      recover_branches(arena, &action->otherwise, inner);
    }
  }
}

static void drop_unused_labels(Actions *actions, const Actions *whole) {
  for (int index = actions->count; index--;) {
    Action *action = actions->items[index];
    drop_unused_labels(&action->body, whole);
    drop_unused_labels(&action->otherwise, whole);
    if (action->kind == ACTION_LABEL && !any_action(*whole, is_goto, &action->label))
      remove_range(actions, index, index + 1);
  }
}

static void check_targets(Attempt *attempt, Actions actions, Actions whole) {
  EACH (each, actions) {
    const Action *action = *each;
    if (action->kind == ACTION_GOTO && !any_action(whole, is_label, &action->label))
      refuse(attempt, action->at, "a branch cannot leave a compute region");
    check_targets(attempt, action->body, whole);
    check_targets(attempt, action->otherwise, whole);
  }
}

void structure_jumps(Attempt *attempt, Actions *actions) {
  recover_exits(*actions);
  drop_unused_labels(actions, actions);
  recover_branches(attempt->arena, actions, (Actions){0});
  drop_unused_labels(actions, actions);
  check_targets(attempt, *actions, *actions);
}
