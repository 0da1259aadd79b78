/* Looking names up, and tying the dump's scopes to the source's procedures. */
#include "frontend/fortran/declarations.h"

#include <ctype.h>
#include <string.h>

/* A submodule is `parent.name` in the dump, and a procedure with entries `master.0.name`. */
static bool is_scope_of(const Scope *scope, const Procedure *procedure) {
  if (!scope->name)
    return false;
  const char *dot = strrchr(scope->name, '.');
  return strcmp(dot ? dot + 1 : scope->name, procedure->name) == 0;
}

/* gfortran leaves a module's own entities without the module's name. */
static void claim_entities(Scope *module) {
  EACH (entity, module->entities)
    if (!(*entity)->module)
      (*entity)->module = module->name;
}

/* The dump has only the polymorphic name of a `select type`, so each guard's is added. */
static void narrow_type(Arena *arena, Scope *scope, const char *name, const char *guard) {
  const Entity *wide = find_entity(scope, name);
  const Entity *type =
      find_derived_type(arena, scope, lower_case_name(arena, strchr(guard, '(') + 1));
  if (!wide || !type || !wide->is_polymorphic || wide->scope == scope)
    return;
  Entity *narrow = NEW(arena, Entity, name, name, .attributes = "VARIABLE ASSOCIATE-VAR",
                       .scope = scope, .type = {BASE_DERIVED, .derived = type->original},
                       .is_polymorphic = starts_with(guard, "class"), .shape = wide->shape,
                       .bounds = wide->bounds);
  HASH_ADD_KEYPTR(hh, scope->table, name, strlen(name), narrow);
}

static void narrow_types(Arena *arena, const Source *source) {
  LIST(Group) open = {0}; /* each `select`, with its name and guards if it selects a type */
  EACH (statement, source->statements) {
    const char *text = statement->text, *after_name = text + name_length(text);
    Scope *scope = statement->role == ROLE_DIRECTIVE ? statement_scope(statement) : NULL;
    for (int index = 0; scope && index < open.count; index++) {
      const Strings guards = open.items[index].members;
      if (guards.count && strchr(guards.items[guards.count - 1], '('))
        narrow_type(arena, scope, open.items[index].name, guards.items[guards.count - 1]);
    }
    if (statement->role != ROLE_ACTION || assignment_sign(text))
      continue;
    text = *after_name == ':' ? after_name + 1 : text;
    if (starts_with(text, "select") && strchr(text, '('))
      APPEND(arena, open, (Group){.name = lower_case_name(arena, strchr(text, '(') + 1)});
    else if (open.count && (starts_with(text, "typeis(") || starts_with(text, "class")))
      APPEND(arena, open.items[open.count - 1].members, text);
    else if (open.count && starts_with(text, "endselect"))
      open.count--;
  }
}

void attach_scopes(Arena *arena, Source *source, const Scope *root) {
  EACH (each, source->procedures) {
    Procedure *procedure = *each;
    const Scope *parent = procedure->parent ? procedure->parent->scope : root;
    if (!parent || procedure->kind == PROCEDURE_INTERFACE)
      continue;
    EACH (child, parent->children)
      if (is_scope_of(*child, procedure))
        procedure->scope = *child;
    if (procedure->scope && procedure->kind == PROCEDURE_MODULE)
      claim_entities(procedure->scope);
  }
  EACH (statement, source->statements)
    if (statement->role == ROLE_SPECIFICATION && statement->procedure->scope &&
        strcmp(statement->text, "save") == 0)
      statement->procedure->scope->saves_all = true;
  narrow_types(arena, source);
}

Scope *statement_scope(const Statement *statement) {
  const Procedure *procedure = statement->procedure;
  if (!procedure || !procedure->scope)
    return NULL;
  EACH (mark, procedure->scope->marks)
    if (mark->ordinal == statement - procedure->first)
      return mark->scope;
  return procedure->scope;
}

static bool defines_statement_function(const Statement *statement) {
  const Scope *scope = statement->procedure->scope;
  Entity *entity = NULL;
  if (scope && assignment_sign(statement->text))
    HASH_FIND(hh, scope->table, statement->text, name_length(statement->text), entity);
  return entity && has_attribute(entity, "STATEMENT-PROC");
}

static bool is_executable(const Statement *statement) {
  if (statement->role == ROLE_DIRECTIVE)
    return !is_declarative(statement);
  return statement->role == ROLE_ACTION && !defines_statement_function(statement);
}

const Statement *first_executable(const Procedure *procedure) {
  const Statement *statement = procedure->first;
  while (statement < procedure->contains &&
         (statement->procedure != procedure || !is_executable(statement)))
    statement++;
  return statement;
}

Entity *find_own_entity(const Scope *scope, const char *name) {
  Entity *entity;
  HASH_FIND_STR(scope->table, name, entity);
  return entity;
}

Entity *find_entity(const Scope *scope, const char *name) {
  Entity *entity = NULL;
  for (; scope && !entity; scope = scope->parent)
    entity = find_own_entity(scope, name);
  return entity;
}

Entity *find_derived_type(Arena *arena, const Scope *scope, const char *name) {
  char *capitalised = format(arena, "%s", name);
  *capitalised = (char)toupper((unsigned char)*name);
  return find_entity(scope, capitalised);
}

Entity *find_original(const Scope *scope, const char *original, const char *attribute) {
  for (; scope; scope = scope->parent)
    EACH (entity, scope->entities)
      if (strcmp((*entity)->original, original) == 0 && has_attribute(*entity, attribute))
        return *entity;
  return NULL;
}

Entity *find_specific(const Scope *scope, const char *original) {
  Entity *function = find_original(scope, original, "FUNCTION");
  return function ? function : find_original(scope, original, "SUBROUTINE");
}

Entity *imply_entity(Arena *arena, Scope *scope, const char *name) {
  while (!scope->name)
    scope = scope->parent;
  TypeSpec type = islower((unsigned char)*name) ? scope->implicit[*name - 'a'] : (TypeSpec){0};
  if (type.base == BASE_NONE)
    return NULL;
  Entity *entity = NEW(arena, Entity, name, name, .attributes = "VARIABLE IMPLICIT-TYPE",
                       .scope = scope, .type = type);
  HASH_ADD_KEYPTR(hh, scope->table, name, strlen(name), entity);
  return entity;
}

const Group *find_group(Groups groups, const char *name) {
  EACH (group, groups)
    if (strcmp(group->name, name) == 0)
      return group;
  return NULL;
}

bool has_attribute(const Entity *entity, const char *word) {
  const char *attributes = entity->attributes;
  for (const char *found = attributes; (found = strstr(found, word)); found++)
    if ((found == attributes || strchr(" (", found[-1])) && strchr(" ()", found[strlen(word)]))
      return true;
  return false;
}

bool is_variable(const Entity *entity) {
  static const char *const others[] = {"PROCEDURE", "PARAMETER", "DERIVED", "MODULE",
                                       "PROGRAM",   "LABEL",     "NAMELIST"};
  for (int index = 0; index < COUNT_OF(others); index++)
    if (has_attribute(entity, others[index]))
      return false;
  return true;
}

bool is_equivalenced(const Entity *entity) {
  EACH (list, entity->scope->equivalences)
    if (mentions_name(*list, entity->original))
      return true;
  return false;
}

bool same_entity(const Entity *first, const Entity *second) {
  return first == second ||
         (first->module && second->module && strcmp(first->module, second->module) == 0 &&
          strcmp(first->original, second->original) == 0);
}

bool is_saved(const Entity *entity) {
  return has_attribute(entity, "EXPLICIT-SAVE") || has_attribute(entity, "IMPLICIT-SAVE") ||
         has_attribute(entity, "DATA") || has_attribute(entity, "IN-COMMON") ||
         (entity->scope->saves_all && !has_attribute(entity, "DUMMY"));
}
