/* What has to be known about host code, which is otherwise passed through unread. */
#include "frontend/fortran/pieces.h"

#include <stdlib.h>
#include <string.h>

static bool has_label(const Statement *begin, const Statement *end, int label) {
  while (begin < end && begin->label != label)
    begin++;
  return begin < end;
}

static bool opens_construct(const Statement *begin, const Statement *end, const char *name) {
  size_t length = strlen(name);
  while (begin < end && !(starts_with(begin->text, name) && begin->text[length] == ':'))
    begin++;
  return begin < end;
}

static bool leaves(const Statement *begin, const Statement *end, const char *action,
                   int open_loops) {
  if (starts_with(action, "goto"))
    return name_length(action + 4) == 0 && action[4] != '(' &&
           !has_label(begin, end, (int)strtol(action + 4, NULL, 10));
  if (!starts_with(action, "exit") && !starts_with(action, "cycle"))
    return starts_with(action, "return");
  const char *name = action + strlen(*action == 'e' ? "exit" : "cycle");
  return *name ? !strchr(name, ':') && !opens_construct(begin, end, name) : open_loops == 0;
}

void check_branches(Cutter *cutter, const Statement *begin, const Statement *end) {
  LIST(int) loops = {0}; /* the label that ends each, or 0 */
  for (const Statement *each = begin; each < end; each++) {
    const char *action = governed_text(each->text), *after_name = action + name_length(action);
    action = *after_name == ':' ? after_name + 1 : action;
    if (each->role == ROLE_ACTION && !assignment_sign(action)) {
      if (leaves(begin, end, action, loops.count))
        report_error(cutter->file->unit->diagnostics, each->positions[action - each->text],
                     "a branch cannot leave the `%s` construct of line %d",
                     directive_name(begin->parsed.directive->kind), begin->positions[0].line);
      if (starts_with(action, "do"))
        APPEND(cutter->arena, loops, terminal_label(action));
      else if (starts_with(action, "enddo") && loops.count && !loops.items[loops.count - 1])
        loops.count--;
    }
    while (each->label && loops.count && loops.items[loops.count - 1] == each->label)
      loops.count--;
  }
}

static bool is_reachable_elsewhere(const Entity *entity) {
  return entity->module || !is_variable(entity) || has_attribute(entity, "DUMMY") ||
         has_attribute(entity, "RESULT") || has_attribute(entity, "IN-COMMON") ||
         has_attribute(entity, "IN-NAMELIST") || has_attribute(entity, "TARGET") ||
         has_attribute(entity, "POINTER") || has_attribute(entity, "ASSOCIATE-VAR");
}

static bool is_named_by_host(const Cutter *cutter, const Entity *entity) {
  const Scope *scope = entity->scope;
  while (!scope->name)
    scope = scope->parent;
  EACH (procedure, cutter->source->procedures)
    for (const Statement *each = (*procedure)->first;
         (*procedure)->scope == scope && each < (*procedure)->end; each++)
      if (!cutter->is_in_region[each - cutter->source->statements.items] &&
          (each->role != ROLE_SPECIFICATION || each->procedure != *procedure) &&
          mentions_name(each->text, entity->name))
        return true;
  return false;
}

void find_host_reads(Cutter *cutter) {
  EACH (value, cutter->file->host_values)
    (*value)->host_symbol->read_by_host = (*value)->rank ||
                                          is_reachable_elsewhere((*value)->host_root) ||
                                          is_named_by_host(cutter, (*value)->host_root);
}
