/* Device data that begins and ends with a variable. `declare` has no place among the executable
   statements, so it is carried out around a procedure's body, or at `allocate`. For a module's, see
   module_text.c. */
#include "frontend/fortran/pieces.h"

#include <string.h>

enum { LARGEST_LABEL = 99999 };

bool is_own_declare(const Statement *statement, const Procedure *procedure) {
  return statement->procedure == procedure && is_directive(statement, DIRECTIVE_DECLARE);
}

static const Entity *named_entity(Cutter *cutter, const Scope *scope, const char *text) {
  return find_entity(scope, lower_case_name(cutter->arena, text));
}

/* The directive with only its static variables, which outlive the procedure, or only the others. */
static Directive *select_items(Cutter *cutter, const Statement *declare, bool wants_static) {
  const Directive *written = declare->parsed.directive;
  Directive *directive =
      NEW(cutter->arena, Directive, wants_static ? DIRECTIVE_DECLARE : DIRECTIVE_DATA, written->at,
          .text = written->text);
  EACH (each, written->clauses) {
    Clause clause = {each->kind, each->at, each->modifiers, .layer = each->layer};
    bool can_last =
        each->kind != CLAUSE_COPY && each->kind != CLAUSE_COPYOUT && each->kind != CLAUSE_PRESENT;
    EACH (item, each->items) {
      const char *text = item->designator.text;
      const Entity *variable = named_entity(cutter, declare->procedure->scope, text);
      bool lasts = can_last && (*text == '/' || (variable && is_saved(variable)));
      if (lasts == wants_static)
        APPEND(cutter->arena, clause.items, *item);
    }
    if (clause.items.count)
      APPEND(cutter->arena, directive->clauses, clause);
  }
  return directive->clauses.count ? directive : NULL;
}

static int unused_label(const Procedure *procedure) {
  int label = LARGEST_LABEL;
  for (const Statement *each = procedure->first; each <= procedure->end; each++)
    if (each->label == label) {
      label--;
      each = procedure->first;
    }
  return label;
}

static void open_declares(Cutter *cutter, const Statement *place) {
  const Procedure *procedure = place->procedure;
  for (const Statement *each = procedure->first; each < procedure->contains; each++) {
    if (!is_own_declare(each, procedure))
      continue;
    const Directive *lasting = select_items(cutter, each, true);
    const Directive *local = select_items(cutter, each, false);
    if (each > place)
      report_error(cutter->file->unit->diagnostics, each->positions[0],
                   "`declare` must come before the procedure's first executable statement");
    else if (lasting)
      add_directive(cutter, place, PIECE_DIRECTIVE, lasting, procedure->scope);
    if (local && each < place)
      cutter->open_declares +=
          add_directive(cutter, place, PIECE_BEGIN, local, procedure->scope) != NULL;
  }
}

static void follow_allocation(Cutter *cutter, const Statement *place, const char *name,
                              bool is_allocation) {
  Arena *arena = cutter->arena;
  Position at = place->positions[0];
  Directive *directive = NEW(
      arena, Directive, is_allocation ? DIRECTIVE_ENTER_DATA : DIRECTIVE_EXIT_DATA, at,
      .text = format(
          arena, is_allocation ? "enter data create(%s)" : "exit data delete(%s) finalize", name));
  Clause clause = {is_allocation ? CLAUSE_CREATE : CLAUSE_DELETE, at,
                   .modifiers = is_allocation ? 0 : MODIFIER_IMPLICIT};
  APPEND(arena, clause.items, (Item){at, .designator.text = name});
  APPEND(arena, directive->clauses, clause);
  if (!is_allocation)
    APPEND(arena, directive->clauses, (Clause){CLAUSE_FINALIZE, .at = at});
  add_directive(cutter, place, PIECE_DIRECTIVE, directive, statement_scope(place));
}

static bool enters(const Statement *statement, const char *name) {
  if (is_directive(statement, DIRECTIVE_ENTER_DATA))
    return names_item(statement->parsed.directive, name);
  const char *text = governed_text(statement->text), *routine_end = text + name_length(text);
  return starts_with(text, "callacc_") && *routine_end == '(' &&
         (memmem(text, routine_end - text, "copyin", 6) ||
          memmem(text, routine_end - text, "create", 6)) &&
         name_length(routine_end + 1) == strlen(name) && starts_with(routine_end + 1, name);
}

static bool is_entered(const Procedure *procedure, const Entity *variable) {
  for (const Statement *each = procedure->first; each < procedure->contains; each++)
    if (enters(each, variable->name))
      return true;
  return false;
}

/* A copy that outlived its variable would pass for that of the next one at the same address. */
static Entities dying_variables(Cutter *cutter, const Procedure *procedure) {
  Entities dying = {0};
  if (procedure->kind == PROCEDURE_PROGRAM)
    return dying;
  EACH (each, procedure->scope->entities) {
    Entity *entity = *each;
    if (!is_variable(entity) || is_saved(entity) || entity->module ||
        has_attribute(entity, "DUMMY") || has_attribute(entity, "RESULT") ||
        has_attribute(entity, "POINTER"))
      continue;
    if ((has_attribute(entity, "ALLOCATABLE") && is_declared(&cutter->file->library, entity)) ||
        is_entered(procedure, entity))
      APPEND(cutter->arena, dying, entity);
  }
  return dying;
}

static void end_procedure(Cutter *cutter, const Statement *place) {
  const Procedure *procedure = place->procedure;
  if (procedure->end->label)
    add_statement_at(&cutter->host, place, procedure->end->label, "continue");
  if (cutter->exit_label)
    add_statement_at(&cutter->host, place, cutter->exit_label, "continue");
  EACH (variable, cutter->dying)
    follow_allocation(cutter, place, (*variable)->name, false);
  cutter->dying.count = 0;
  for (; cutter->open_declares; cutter->open_declares--)
    add_piece(&cutter->host, place, (Piece){PIECE_END, .function = procedure->name});
  cutter->exit_label = 0;
  /* Its label has moved. */
  procedure->end->shares_line |= procedure->end->label != 0;
  procedure->end->label = 0;
}

bool write_declare_scope(Cutter *cutter, const Statement *statement) {
  const Procedure *procedure = statement->procedure;
  if (procedure->kind != PROCEDURE_SUBPROGRAM && procedure->kind != PROCEDURE_PROGRAM)
    return false;
  if (statement == procedure->first)
    cutter->first_executable = first_executable(procedure);
  if (statement == cutter->first_executable) {
    open_declares(cutter, statement);
    cutter->dying = dying_variables(cutter, procedure);
  }
  if (!cutter->open_declares && !cutter->dying.count)
    return false;
  if (statement == procedure->contains)
    end_procedure(cutter, statement);
  const char *text = statement->text, *action = governed_text(text);
  bool returns =
      statement->role == ROLE_ACTION && starts_with(action, "return") && !assignment_sign(action);
  bool is_alternate = returns && strcmp(action, "return") != 0;
  if (cutter->open_declares &&
      (is_alternate || (statement->role == ROLE_SPECIFICATION && starts_with(text, "entry"))))
    report_error(cutter->file->unit->diagnostics, statement->positions[0],
                 "a procedure with `declare` cannot have entries or alternate returns");
  if (!returns || is_alternate)
    return false;
  cutter->exit_label = cutter->exit_label ? cutter->exit_label : unused_label(procedure);
  drop_statements(&cutter->host, statement, statement);
  add_statement_at(&cutter->host, statement, statement->label, "%.*sgo to %d", (int)(action - text),
                   text, cutter->exit_label);
  return true;
}

static Strings declared_objects(Cutter *cutter, const Statement *statement, const char *list) {
  Strings names = {0};
  for (const char *next = list; *next; next = skip_group(next)) {
    bool starts_object = next == list || next[-1] == ',' || next[-1] == ':';
    char after = next[name_length(next)];
    const Entity *entity = starts_object && after != '=' && after != '%'
                               ? named_entity(cutter, statement_scope(statement), next)
                               : NULL;
    if (entity && is_indirect(entity) && is_declared(&cutter->file->library, entity))
      APPEND(cutter->arena, names, entity->name);
  }
  return names;
}

bool write_allocation(Cutter *cutter, const Statement *statement) {
  const char *text = statement->text, *action = governed_text(text);
  if (!changes_allocation(statement))
    return false;
  bool is_allocation = starts_with(action, "allocate");
  Strings names = declared_objects(cutter, statement, strchr(action, '(') + 1);
  if (!names.count)
    return false;
  HostText *host = &cutter->host;
  drop_statements(host, statement, statement);
  if (statement->label)
    add_statement_at(host, statement, statement->label, "continue");
  if (action > text)
    add_statement_at(host, statement, 0, "%.*s then", (int)(action - text), text);
  if (is_allocation)
    add_statement_at(host, statement, 0, "%s", action);
  EACH (name, names)
    follow_allocation(cutter, statement, *name, is_allocation);
  if (!is_allocation)
    add_statement_at(host, statement, 0, "%s", action);
  if (action > text)
    add_statement_at(host, statement, 0, "end if");
  return true;
}
