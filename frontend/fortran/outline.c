/* Finds where program units start and end, and tells specifications from actions. */
#include "frontend/fortran/source.h"

#include <string.h>

static const char *const procedure_prefixes[] = {"recursive", "non_recursive", "pure", "impure",
                                                 "elemental", "module",        NULL};
static const char *const type_words[] = {"integer",       "real",    "doubleprecision",
                                         "doublecomplex", "complex", "logical",
                                         "character",     "byte",    "type",
                                         "class",         NULL};
static const char *const specification_words[] = {
    "use",         "import",      "implicit",   "parameter", "format",       "entry",
    "data",        "dimension",   "common",     "external",  "intrinsic",    "save",
    "equivalence", "allocatable", "pointer",    "target",    "optional",     "intent",
    "value",       "volatile",    "contiguous", "namelist",  "procedure",    "public",
    "private",     "protected",   "bind",       "enum",      "endenum",      "include",
    "codimension", "automatic",   "static",     "generic",   "asynchronous", NULL};
static const char *const unit_ends[] = {"endprogram",   "endsubroutine", "endfunction", "endmodule",
                                        "endsubmodule", "endprocedure",  NULL};

typedef struct {
  Procedure *procedure;
  int open_interfaces;
} Level;

typedef struct {
  Arena *arena;
  Source *source;
  LIST(Level) levels; /* the first stands for the file */
  bool in_type;
} Outliner;

static const char *after_any(const char *text, const char *const *words) {
  for (; *words; words++)
    if (starts_with(text, *words))
      return text + strlen(*words);
  return NULL;
}

static const char *after_prefix(const char *text) {
  const char *rest = after_any(text, type_words);
  if (!rest)
    return after_any(text, procedure_prefixes);
  if (*rest == '*')
    rest += 1 + strspn(rest + 1, "0123456789");
  return *rest == '(' ? skip_group(rest) : rest;
}

/* The text from the name on, if this heads a subroutine or a function. */
static const char *subprogram_name(const char *text) {
  for (; text; text = after_prefix(text)) {
    if (starts_with(text, "subroutine"))
      return text + strlen("subroutine");
    const char *name = starts_with(text, "function") ? text + strlen("function") : "";
    if (name_length(name) && name[name_length(name)] == '(')
      return name;
  }
  return NULL;
}

static void open_procedure(Outliner *outliner, Statement *first, ProcedureKind kind,
                           const char *name) {
  Arena *arena = outliner->arena;
  Procedure *parent = outliner->levels.items[outliner->levels.count - 1].procedure;
  Procedure *procedure = NEW(arena, Procedure, kind, arena_string(arena, name, name_length(name)),
                             parent, .first = first);
  APPEND(arena, outliner->source->procedures, procedure);
  APPEND(arena, outliner->levels, (Level){procedure, 0});
}

static bool open_outer_unit(Outliner *outliner, Statement *statement) {
  const char *text = statement->text;
  if (starts_with(text, "program"))
    open_procedure(outliner, statement, PROCEDURE_PROGRAM, text + strlen("program"));
  else if (starts_with(text, "module"))
    open_procedure(outliner, statement, PROCEDURE_MODULE, text + strlen("module"));
  else if (starts_with(text, "submodule("))
    open_procedure(outliner, statement, PROCEDURE_MODULE, skip_group(strchr(text, '(')));
  else if (starts_with(text, "blockdata"))
    open_procedure(outliner, statement, PROCEDURE_BLOCK_DATA, text + strlen("blockdata"));
  else
    return false;
  return true;
}

static bool open_unit(Outliner *outliner, Statement *statement, Level level) {
  if (!level.procedure && open_outer_unit(outliner, statement))
    return true;
  if (level.procedure && !level.procedure->contains && !level.open_interfaces)
    return false;
  const char *name = subprogram_name(statement->text);
  if (!level.open_interfaces && starts_with(statement->text, "moduleprocedure"))
    name = statement->text + strlen("moduleprocedure");
  if (name)
    open_procedure(outliner, statement,
                   level.open_interfaces ? PROCEDURE_INTERFACE : PROCEDURE_SUBPROGRAM, name);
  return name;
}

static bool starts_type_definition(const char *text) {
  return starts_with(text, "type") && !starts_with(text, "type(") && !starts_with(text, "typeis(");
}

static Role inner_role(Outliner *outliner, const char *text, Level *level) {
  if (outliner->in_type || starts_type_definition(text)) {
    outliner->in_type = !starts_with(text, "endtype");
    return ROLE_SPECIFICATION;
  }
  if (level->open_interfaces || starts_with(text, "interface") ||
      starts_with(text, "abstractinterface")) {
    level->open_interfaces += level->open_interfaces ? -starts_with(text, "endinterface") : 1;
    return ROLE_SPECIFICATION;
  }
  if (strcmp(text, "end") == 0 || after_any(text, unit_ends) ||
      (level->procedure->kind == PROCEDURE_BLOCK_DATA && starts_with(text, "endblockdata")))
    return ROLE_END;
  if (strcmp(text, "contains") == 0)
    return ROLE_CONTAINS;
  bool is_type_guard = starts_with(text, "typeis(") || starts_with(text, "classis(") ||
                       starts_with(text, "classdefault");
  return !is_type_guard && (after_any(text, type_words) || after_any(text, specification_words))
             ? ROLE_SPECIFICATION
             : ROLE_ACTION;
}

static bool has_keyword(const Statement *statement) {
  const char *after_name = statement->text + name_length(statement->text);
  bool names_construct = after_name[0] == ':' && after_name[1] != ':';
  return statement->role != ROLE_DIRECTIVE && !names_construct && !assignment_sign(statement->text);
}

static void place_statement(Outliner *outliner, Statement *statement) {
  Level *level = &outliner->levels.items[outliner->levels.count - 1];
  if (has_keyword(statement) && open_unit(outliner, statement, *level))
    statement->role = ROLE_HEADER;
  else if (!level->procedure && !is_directive(statement, DIRECTIVE_ROUTINE))
    open_procedure(outliner, statement, PROCEDURE_PROGRAM, "MAIN__");
  level = &outliner->levels.items[outliner->levels.count - 1];
  Procedure *procedure = statement->procedure = level->procedure;
  statement->is_in_type = outliner->in_type;
  if (procedure && statement->role == ROLE_ACTION && has_keyword(statement))
    statement->role = inner_role(outliner, statement->text, level);
  if (!procedure || (statement->role != ROLE_CONTAINS && statement->role != ROLE_END))
    return;
  if (!procedure->contains)
    procedure->contains = statement;
  if (statement->role == ROLE_END) {
    procedure->end = statement;
    outliner->levels.count--;
  }
}

bool outline_procedures(Arena *arena, Source *source) {
  Outliner outliner = {.arena = arena, .source = source};
  APPEND(arena, outliner.levels, (Level){0});
  EACH (statement, source->statements) {
    place_statement(&outliner, statement);
    if (is_declarative(statement))
      APPEND(arena, source->declarative, statement);
  }
  return outliner.levels.count == 1;
}
