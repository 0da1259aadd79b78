/* What host code adds to a module: its export, accessors for its private variables, and its
   `declare` directives, of which the emitter makes subroutines that run before the program. */
#include "frontend/fortran/pieces.h"

static void write_accessor(Cutter *cutter, const Statement *place, const Entity *variable) {
  HostText *host = &cutter->host;
  add_statement_at(host, place, 0, "subroutine %s(acc2mncl_alias)",
                   accessor_name(cutter->arena, variable));
  declare_pointer(cutter, place, variable, "acc2mncl_alias");
  if (has_attribute(variable, "ALLOCATABLE")) {
    add_statement_at(host, place, 0, "nullify(acc2mncl_alias)");
    add_statement_at(host, place, 0, "if (.not. allocated(%s)) return", variable->name);
  }
  add_statement_at(host, place, 0, "acc2mncl_alias => %s", variable->name);
  add_statement_at(host, place, 0, "end subroutine");
}

/* Returns the variables that need accessors. */
static Entities write_specifications(Cutter *cutter, const Statement *place) {
  Procedure *module = place->procedure;
  Entities hidden = {0};
  const char *declaration = export_declaration(cutter->arena, cutter->source, module);
  if (!declaration)
    return hidden;
  add_statement_at(&cutter->host, place, 0, "%s", declaration);
  EACH (each, module->scope->entities) {
    Entity *variable = *each;
    if (has_attribute(variable, "USE-ASSOC") || !has_accessor(&cutter->file->library, variable))
      continue;
    APPEND(cutter->arena, hidden, variable);
    add_statement_at(&cutter->host, place, 0, "public :: %s",
                     accessor_name(cutter->arena, variable));
    if (!has_attribute(variable, "TARGET") && !has_attribute(variable, "POINTER"))
      add_statement_at(&cutter->host, place, 0, "target :: %s", variable->name);
  }
  return hidden;
}

bool write_module_part(Cutter *cutter, const Statement *statement) {
  const Procedure *module = statement->procedure;
  if (module->kind != PROCEDURE_MODULE || statement != module->contains)
    return false;
  Entities hidden = write_specifications(cutter, statement);
  LIST(const Directive *) declares = {0};
  for (const Statement *each = module->first; each < statement; each++)
    if (is_own_declare(each, module))
      APPEND(cutter->arena, declares, each->parsed.directive);
  if (statement->role == ROLE_CONTAINS)
    keep_statement(&cutter->host, statement);
  else if (hidden.count || declares.count)
    add_statement_at(&cutter->host, statement, 0, "contains");
  EACH (variable, hidden)
    write_accessor(cutter, statement, *variable);
  EACH (declare, declares)
    add_directive(cutter, statement, PIECE_DIRECTIVE, *declare, module->scope);
  return statement->role == ROLE_CONTAINS;
}
