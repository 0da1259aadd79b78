/* An export is a dump of the module's declarations, a separator, and a free-form module that holds
   only routines and directives. It is read back like any other source. */
#include "frontend/fortran/modules.h"

#include "ir/fortran_text.h"
#include "ir/process.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char separator[] = "\n-- source\n";

static const char *export_name(Arena *arena, const char *module) {
  return format(arena, "acc2mncl_in_%.51s", module);
}

static Directive *routine_directive(const Source *source, const char *name) {
  EACH (each, source->declarative) {
    const Statement *statement = *each;
    if (!is_directive(statement, DIRECTIVE_ROUTINE))
      continue;
    Directive *directive = statement->parsed.directive;
    if (find_clause(directive, CLAUSE_SUBJECT)
            ? names_item(directive, name)
            : statement->procedure && strcmp(statement->procedure->name, name) == 0)
      return directive;
  }
  return NULL;
}

typedef struct Selection {
  LIST(const Procedure *) procedures;
  const Procedure *module;
} Selection;

static bool is_mentioned(const char *name, void *context) {
  const Selection *selection = context;
  EACH (procedure, selection->procedures)
    for (const Statement *each = (*procedure)->first; each <= (*procedure)->end; each++)
      if (mentions_name(each->text, name))
        return true;
  return false;
}

/* A call may reach a procedure through a generic name or an operator. */
static bool is_reached(Selection *selection, const char *name) {
  const Scope *scope = selection->module->scope;
  EACH (entity, scope->entities)
    EACH (specific, (*entity)->specifics)
      if (strcmp(*specific, name) == 0 && is_mentioned((*entity)->name, selection))
        return true;
  EACH (group, scope->operators)
    EACH (specific, group->members)
      if (strcmp(*specific, name) == 0 && selection->procedures.count)
        return true;
  return is_mentioned(name, selection);
}

static bool is_wanted(const char *name, void *context) {
  const Selection *selection = context;
  for (const Statement *each = selection->module->first; each < selection->module->contains; each++)
    if (each->role == ROLE_DIRECTIVE && mentions_name(each->text, name))
      return true;
  return is_reached(context, name);
}

static bool is_selected(const Selection *selection, const Procedure *procedure) {
  EACH (each, selection->procedures)
    if (*each == procedure)
      return true;
  return false;
}

static Selection select_routines(Arena *arena, const Source *source, Procedure *module) {
  if (module->routines)
    return *module->routines;
  Selection selection = {.module = module};
  for (int before = -1; before != selection.procedures.count;) {
    before = selection.procedures.count;
    EACH (each, source->procedures)
      if ((*each)->parent == module && !is_selected(&selection, *each) &&
          (routine_directive(source, (*each)->name) || is_reached(&selection, (*each)->name)))
        APPEND(arena, selection.procedures, *each);
  }
  module->routines = arena_copy(arena, &selection, sizeof selection);
  return selection;
}

static void write_statement(Arena *arena, const Statement *statement, Strings *lines) {
  const char *margin = statement->role == ROLE_DIRECTIVE ? "!$acc "
                       : statement->label                ? format(arena, "%d ", statement->label)
                                                         : "";
  int indent = statement->positions[0].column - 1 - (int)strlen(margin);
  APPEND(arena, *lines,
         format(arena, "%s%s%*s%s", fortran_line_marker(arena, statement->positions[0]), margin,
                indent > 0 ? indent : 0, "", statement->spelled));
}

static void write_procedures(Arena *arena, const Selection *selection, ProcedureKind kind,
                             Strings *lines) {
  EACH (procedure, selection->procedures)
    if ((*procedure)->kind == kind)
      for (const Statement *each = (*procedure)->first; each <= (*procedure)->end; each++)
        write_statement(arena, each, lines);
}

/* Leaves only bytes that stand for themselves in a character constant and in the dump. */
static const char *encode(Arena *arena, const char *text) {
  char *encoded = arena_allocate(arena, 3 * strlen(text) + 1), *end = encoded;
  for (const unsigned char *next = (const unsigned char *)text; *next; next++)
    end +=
        sprintf(end, *next < ' ' || *next >= '~' || strchr("'\\", *next) ? "~%02X" : "%c", *next);
  return encoded;
}

static char *decode(Arena *arena, const char *constant) {
  char *text = arena_allocate(arena, strlen(constant)), *end = text;
  for (const char *next = constant + 1; *next && *next != '\''; next++) {
    *end = *next;
    if (*next == '~' && next[1] && next[2]) {
      *end = (char)strtol((char[]){next[1], next[2], 0}, NULL, 16);
      next += 2;
    }
    end++;
  }
  return text;
}

static bool hides_by_default(const Statement *statement) {
  return statement->role == ROLE_SPECIFICATION && statement->procedure->kind == PROCEDURE_MODULE &&
         !statement->is_in_type && strcmp(statement->text, "private") == 0;
}

const char *export_declaration(Arena *arena, const Source *source, Procedure *module) {
  if (starts_with(module->first->text, "submodule"))
    return NULL;
  Selection selection = select_routines(arena, source, module);
  Strings lines = {0}, dump = {0};
  bool has_directive = false;
  for (const Statement *each = module->first; each < module->contains; each++) {
    bool is_own_directive = each->procedure == module && each->role == ROLE_DIRECTIVE;
    if (each == module->first || is_own_directive || hides_by_default(each))
      write_statement(arena, each, &lines);
    has_directive |= is_own_directive;
  }
  if (!has_directive && !selection.procedures.count)
    return NULL;
  APPEND(arena, lines, "interface");
  write_procedures(arena, &selection, PROCEDURE_INTERFACE, &lines);
  APPEND_WORDS(arena, &lines, "end interface", "contains");
  write_procedures(arena, &selection, PROCEDURE_SUBPROGRAM, &lines);
  APPEND(arena, lines, "end");
  write_dump(arena, module->scope, is_wanted, &selection, &dump);
  const char *text =
      format(arena, "%s%s%s", join(arena, dump, "\n"), separator, join(arena, lines, "\n"));
  return format(arena, "character(*), parameter, public :: %s = '%s'",
                export_name(arena, module->name), encode(arena, text));
}

static Import import_module(const Gfortran *gfortran, const char *module) {
  Unit *unit = gfortran->unit;
  Source *source = NEW(unit->arena, Source, 0);
  const char *constant = dump_constant(gfortran, module, export_name(unit->arena, module));
  char *dump = constant ? decode(unit->arena, constant) : NULL;
  char *text = dump ? strstr(dump, separator) : NULL;
  if (!text)
    return (Import){module, source, NULL};
  *text = 0;
  text += strlen(separator);
  Scope *root = read_dump(unit->arena, dump);
  if (split_lines(unit, source, text, strlen(text), (Strings){0}) &&
      join_statements(unit, source) && outline_procedures(unit->arena, source))
    attach_scopes(unit->arena, source, root);
  else
    *source = (Source){0};
  return (Import){module, source, root};
}

static Procedure *find_module(const Source *source, const char *name) {
  EACH (procedure, source->procedures)
    if ((*procedure)->kind == PROCEDURE_MODULE && strcmp((*procedure)->name, name) == 0)
      return *procedure;
  return NULL;
}

/* The source that declares the entity, as much of it as is known. */
static const Source *source_of(Library *library, const Entity *entity) {
  if (!entity->module || find_module(library->source, entity->module))
    return library->source;
  EACH (import, library->imports)
    if (strcmp(import->name, entity->module) == 0)
      return import->source;
  Import import = import_module(library->gfortran, entity->module);
  APPEND(library->gfortran->unit->arena, library->imports, import);
  return import.source;
}

void release_library(Library *library) {
  EACH (import, library->imports)
    if (import->root)
      release_scope(import->root);
}

static bool defines(const Procedure *procedure, const Entity *entity) {
  const Procedure *parent = procedure->parent;
  if (procedure->kind != PROCEDURE_SUBPROGRAM || strcmp(procedure->name, entity->original) != 0)
    return false;
  if (!parent)
    return has_attribute(entity, "EXTERNAL") ||
           !(has_attribute(entity, "MODULE-PROC") || has_attribute(entity, "INTERNAL-PROC"));
  return parent->scope == entity->scope ||
         (entity->module && strcmp(parent->name, entity->module) == 0);
}

static const Procedure *find_definition(const Source *source, const Entity *entity) {
  EACH (procedure, source->procedures)
    if (defines(*procedure, entity) && (*procedure)->scope)
      return *procedure;
  return NULL;
}

static const Procedure *find_interface(const Source *source, const Entity *entity) {
  EACH (procedure, source->procedures)
    if ((*procedure)->kind == PROCEDURE_INTERFACE &&
        strcmp((*procedure)->name, entity->original) == 0)
      return *procedure;
  return NULL;
}

/* An entity without a module may belong to an imported routine, as its internal procedure. */
const Procedure *find_procedure(Library *library, const Entity *entity) {
  const Source *source = source_of(library, entity);
  const Procedure *found = find_definition(library->source, entity);
  EACH (import, library->imports)
    found = found ? found : find_definition(import->source, entity);
  return found ? found : find_interface(source, entity);
}

Directive *find_routine_directive(Library *library, const Entity *entity) {
  Directive *found = routine_directive(source_of(library, entity), entity->original);
  EACH (import, library->imports)
    found = found || entity->module ? found : routine_directive(import->source, entity->original);
  return found ? found : routine_directive(library->source, entity->name);
}

static bool declares(const Statement *statement, const Entity *variable) {
  const Procedure *procedure = statement->procedure;
  if (!is_directive(statement, DIRECTIVE_DECLARE) || !procedure->scope)
    return false;
  EACH (clause, statement->parsed.directive->clauses) {
    if (clause->kind == CLAUSE_LINK || clause->kind == CLAUSE_DEVICEPTR)
      continue;
    EACH (item, clause->items) {
      const Entity *named = strcasecmp(item->designator.text, variable->original) == 0
                                ? find_entity(procedure->scope, variable->original)
                                : NULL;
      if (named && same_entity(named, variable))
        return true;
    }
  }
  return false;
}

bool is_declared(Library *library, const Entity *variable) {
  const Source *source = source_of(library, variable);
  EACH (statement, source->declarative)
    if (declares(*statement, variable))
      return true;
  return false;
}

bool is_private(Library *library, const Entity *variable) {
  const Procedure *module = find_module(source_of(library, variable), variable->module);
  const Entity *own =
      module && module->scope ? find_own_entity(module->scope, variable->original) : NULL;
  if (!own || has_attribute(own, "PUBLIC"))
    return false;
  for (const Statement *each = module->first; each < module->contains; each++)
    if (hides_by_default(each))
      return true;
  return has_attribute(own, "PRIVATE");
}

bool has_accessor(Library *library, const Entity *variable) {
  if (!is_variable(variable) || variable->type.base == BASE_NONE ||
      variable->type.base > BASE_LOGICAL || !is_private(library, variable) ||
      is_equivalenced(variable))
    return false;
  const Source *source = source_of(library, variable);
  Selection selection = select_routines(library->gfortran->unit->arena, source,
                                        find_module(source, variable->module));
  return is_mentioned(variable->original, &selection);
}

const char *accessor_name(Arena *arena, const Entity *variable) {
  return format(arena, "acc2mncl_%.22s_%.31s", variable->module, variable->original);
}
