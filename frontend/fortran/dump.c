/* Reads and writes gfortran's dump, line by line. The format is a debugging aid, so whatever is not
   recognised is passed over; the tests pin the parts that matter. */
#include "frontend/fortran/declarations.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char mark_prefix[] = "acc2mncl mark ";

typedef struct {
  Arena *arena;
  Scope *scope;
  Entity *entity; /* whose record is being read */
  int entity_indent;
  bool in_operators; /* lines like `dot: specific` follow */
} DumpReader;

const char *mark_statement(Arena *arena, int ordinal) {
  return format(arena, "error stop '%s%d'", mark_prefix, ordinal);
}

static const char *after(const char *text, const char *prefix) {
  return starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

static const char *text_until(Arena *arena, const char *text, const char *stops) {
  return arena_string(arena, text, strcspn(text, stops));
}

static Strings split_words(Arena *arena, const char *text) {
  Strings words = {0};
  for (; *(text += strspn(text, " ,")); text += strcspn(text, " ,"))
    APPEND(arena, words, text_until(arena, text, " ,"));
  return words;
}

/* (REAL 8), (DERIVED name) or (CHARACTER 5 1) */
static TypeSpec read_type(Arena *arena, const char *text) {
  static const char *const names[] = {"(UNKNOWN ", "(INTEGER ",   "(REAL ",   "(COMPLEX ",
                                      "(LOGICAL ", "(CHARACTER ", "(DERIVED "};
  TypeSpec type = {.base = starts_with(text, "(CLASS ") ? BASE_DERIVED : BASE_OTHER};
  for (int base = 0; base < COUNT_OF(names); base++)
    if (starts_with(text, names[base]))
      type.base = base;
  const char *rest = text + strcspn(text, " ");
  rest += *rest == ' ';
  if (type.base == BASE_DERIVED) {
    type.derived = text_until(arena, rest, " )");
  } else if (type.base == BASE_CHARACTER) {
    type.length = strtol(rest, NULL, 10);
    type.kind = starts_with(skip_group(text) - 3, " 4)") ? 4 : 1;
  } else {
    type.kind = (int)strtol(rest, NULL, 10);
  }
  return type;
}

/* A-H: (REAL 4) I-N: (INTEGER 4) */
static void read_implicit_rules(Arena *arena, Scope *scope, const char *text) {
  for (const char *type; (type = strstr(text, ": (")); text = skip_group(type + 2)) {
    text += strspn(text, " ");
    for (char letter = *text; letter >= 'A' && letter <= type[-1] && letter <= 'Z'; letter++)
      scope->implicit[letter - 'A'] = read_type(arena, type + 2);
  }
}

static const char *read_bound(Arena *arena, const char **text) {
  const char *start = *text + strspn(*text, " "), *end = start;
  while (*end && *end != ')' && (*end != ' ' || starts_with(end, " % ")))
    end = *end == ' ' ? end + strlen(" % ") : skip_group(end);
  *text = end;
  return starts_with(start, "()") ? NULL : arena_string(arena, start, end - start);
}

/* (2 [0] AS_EXPLICIT 1 s:n 0 9 ) */
static void read_shape(Arena *arena, Entity *entity, const char *text) {
  long rank = strtol(text + 1, NULL, 10);
  const char *rest = strstr(text, "AS_");
  if (!rest)
    return;
  if (rank < 0)
    entity->type.base = BASE_OTHER;
  entity->shape = starts_with(rest, "AS_ASSUMED_SIZE")    ? SHAPE_ASSUMED_SIZE
                  : starts_with(rest, "AS_ASSUMED_SHAPE") ? SHAPE_ASSUMED
                  : starts_with(rest, "AS_DEFERRED")      ? SHAPE_DEFERRED
                                                          : SHAPE_EXPLICIT;
  rest += strcspn(rest, " ");
  while (entity->bounds.count < rank) {
    const char *lower = read_bound(arena, &rest);
    APPEND(arena, entity->bounds, (Bounds){lower, read_bound(arena, &rest)});
  }
}

/* (name (REAL 8) ALLOCATABLE DIMENSION (1 [0] AS_DEFERRED () () )) */
static void read_component(DumpReader *reader, const char *text) {
  Arena *arena = reader->arena;
  const char *name = text_until(arena, text + 1, " "), *type = strchr(text + 1, '(');
  if (!type)
    return;
  const char *attributes = skip_group(type);
  Entity *component = NEW(arena, Entity, name, name, .scope = reader->scope,
                          .attributes = text_until(arena, attributes, "("));
  component->type = read_type(arena, type);
  component->is_polymorphic = starts_with(type, "(CLASS ");
  read_shape(arena, component, attributes + strlen(component->attributes));
  APPEND(arena, reader->entity->components, component);
}

static void read_entity_line(DumpReader *reader, const char *text) {
  Arena *arena = reader->arena;
  Entity *entity = reader->entity;
  const char *rest;
  if ((rest = after(text, "type spec : "))) {
    entity->type = read_type(arena, rest);
    entity->is_polymorphic = starts_with(rest, "(CLASS ");
  } else if ((rest = after(text, "attributes: "))) {
    entity->attributes = rest;
    const char *module = strstr(rest, "USE-ASSOC(");
    if (module)
      entity->module = text_until(arena, strchr(module, '(') + 1, ")");
  } else if ((rest = after(text, "value: "))) {
    entity->value = rest;
  } else if ((rest = after(text, "Array spec:"))) {
    read_shape(arena, entity, rest);
  } else if ((rest = after(text, "result: "))) {
    entity->result = rest;
  } else if ((rest = after(text, "Formal arglist:"))) {
    entity->formals = split_words(arena, rest);
  } else if ((rest = after(text, "Generic interfaces:"))) {
    entity->specifics = split_words(arena, rest);
  } else if (starts_with(text, "PROCEDURE") || starts_with(text, "GENERIC")) {
    APPEND(arena, entity->bindings, text);
  } else if (*text == '(') {
    read_component(reader, text);
  }
}

static const char *quoted_after(Arena *arena, const char *text, const char *label) {
  const char *found = strstr(text, label);
  return found ? text_until(arena, found + strlen(label), "'") : NULL;
}

/* symtree: 'wp' || symbol: 'dp' */
static void start_entity(DumpReader *reader, const char *text) {
  Arena *arena = reader->arena;
  Scope *scope = reader->scope;
  Entity *entity = reader->entity =
      NEW(arena, Entity, quoted_after(arena, text, "symtree: '"),
          quoted_after(arena, text, "symbol: '"), .attributes = "", .scope = scope,
          .binding = quoted_after(arena, text, "binding_label: '"));
  if (!entity->name || !entity->original || strstr(text, "from namespace"))
    return;
  HASH_ADD_KEYPTR(hh, scope->table, entity->name, strlen(entity->name), entity);
  APPEND(arena, scope->entities, entity);
}

static void open_scope(DumpReader *reader, Scope *parent, int indent) {
  reader->scope = NEW(reader->arena, Scope, .parent = parent, .indent = indent);
  APPEND(reader->arena, parent->children, reader->scope);
}

static void add_group(Arena *arena, Groups *groups, const char *text, const char *name_end) {
  const char *name = text_until(arena, text, name_end);
  APPEND(arena, *groups, (Group){name, split_words(arena, text + strlen(name) + 1)});
}

static void add_mark(DumpReader *reader, const char *number) {
  Scope *procedure = reader->scope;
  while (!procedure->name && procedure->parent)
    procedure = procedure->parent;
  APPEND(reader->arena, procedure->marks, (Mark){(int)strtol(number, NULL, 10), reader->scope});
}

/* False for a line of code. */
static bool read_scope_line(DumpReader *reader, const char *text, int indent) {
  Arena *arena = reader->arena;
  Scope *scope = reader->scope;
  const char *rest;
  reader->in_operators &=
      text[name_length(text)] == ':' && islower((unsigned char)*text) && strcmp(text, "code:") != 0;
  if ((rest = after(text, "Namespace:"))) {
    while (scope->parent && (scope->indent >= indent || !scope->name))
      scope = scope->parent;
    open_scope(reader, scope, indent);
    read_implicit_rules(arena, reader->scope, rest);
  } else if ((rest = after(text, "procedure name = "))) {
    scope->name = rest;
  } else if (starts_with(text, "BLOCK ") || starts_with(text, "ASSOCIATE ")) {
    open_scope(reader, scope, indent);
  } else if ((rest = after(text, "common: /")) && strchr(rest, '/')) {
    add_group(arena, &scope->commons, rest, "/");
  } else if ((rest = after(text, "Operator interfaces for ")) && strchr(rest, ':')) {
    add_group(arena, &scope->operators, rest, ":");
  } else if (strcmp(text, "User operators:") == 0) {
    reader->in_operators = true;
  } else if (reader->in_operators) {
    add_group(arena, &scope->operators,
              format(arena, ".%.*s.%s", (int)strcspn(text, ":"), text, strchr(text, ':')), ":");
  } else if ((rest = after(text, "Equivalence: "))) {
    APPEND(arena, scope->equivalences, rest);
  } else if ((rest = after(text, "ERROR STOP '")) && (rest = after(rest, mark_prefix))) {
    add_mark(reader, rest);
  } else {
    return false;
  }
  return true;
}

static void read_line(DumpReader *reader, const char *line) {
  int indent = (int)strspn(line, " ");
  const char *text = line + indent;
  if (isdigit((unsigned char)*line))
    text += strspn(text, "0123456789 ");
  if (!*text)
    return;
  if (starts_with(text, "symtree: ")) {
    start_entity(reader, text);
    reader->entity_indent = indent;
  } else if (reader->entity && indent > reader->entity_indent) {
    read_entity_line(reader, text);
  } else {
    reader->entity = NULL;
  }
  if (reader->entity)
    APPEND(reader->arena, reader->entity->record, line);
  else if (starts_with(text, "END BLOCK") || starts_with(text, "END ASSOCIATE"))
    reader->scope = reader->scope->name ? reader->scope : reader->scope->parent;
  else if (read_scope_line(reader, text, indent))
    APPEND(reader->arena, reader->scope->record, line);
}

/* gfortran describes a polymorphic variable as a container, whose `_data` is the variable. */
static void open_containers(Arena *arena, Scope *scope) {
  EACH (each, scope->entities) {
    Entity *entity = *each;
    const Entity *container =
        entity->is_polymorphic ? find_original(scope, entity->type.derived, "DERIVED") : NULL;
    if (!container || !container->components.count)
      continue;
    const Entity *data = container->components.items[0];
    entity->type = data->type;
    entity->shape = data->shape;
    entity->bounds = data->bounds;
    entity->attributes = format(arena, "%s POINTER", entity->attributes);
  }
  EACH (child, scope->children)
    open_containers(arena, *child);
}

Scope *read_dump(Arena *arena, const char *dump) {
  Scope *root = NEW(arena, Scope, .name = "", .indent = -1);
  DumpReader reader = {arena, .scope = root};
  while (*dump) {
    const char *line = text_until(arena, dump, "\n");
    read_line(&reader, line);
    dump += strlen(line);
    dump += *dump == '\n';
  }
  open_containers(arena, root);
  return root;
}

void release_scope(Scope *scope) {
  HASH_CLEAR(hh, scope->table);
  EACH (child, scope->children)
    release_scope(*child);
}

static void write_lines(Arena *arena, Strings *lines, Strings more) {
  EACH (line, more)
    APPEND(arena, *lines, *line);
}

void write_dump(Arena *arena, const Scope *scope, bool (*wants)(const char *name, void *context),
                void *context, Strings *lines) {
  write_lines(arena, lines, scope->record);
  EACH (each, scope->entities) {
    const Entity *entity = *each;
    bool is_type = has_attribute(entity, "DERIVED") && !starts_with(entity->original, "__vtype");
    if (is_type || wants(entity->name, context) || wants(entity->original, context))
      write_lines(arena, lines, entity->record);
  }
  EACH (child, scope->children)
    if (!(*child)->name || wants((*child)->name, context))
      write_dump(arena, *child, wants, context, lines);
  if (!scope->name)
    APPEND(arena, *lines, "END BLOCK");
}
