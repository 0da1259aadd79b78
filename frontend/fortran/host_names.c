/* Makes sure that the host code of a directive can name the variables that it needs. */
#include "frontend/fortran/pieces.h"

static bool is_implied_scalar(const Entity *entity) {
  return is_variable(entity) && has_attribute(entity, "IMPLICIT-TYPE") && !entity->bounds.count &&
         !entity->module && !has_attribute(entity, "DUMMY") && !has_attribute(entity, "IN-COMMON");
}

/* Host code for a directive is a block, and gfortran makes an implicitly typed name local to the
   block that first mentions it. */
static void mention(Cutter *cutter, const Entity *entity, Strings *names) {
  if (is_implied_scalar(entity))
    APPEND(cutter->arena, *names, format(cutter->arena, "%s => %s", entity->name, entity->name));
}

static void write_mentions(Cutter *cutter, const Statement *place, Strings names) {
  if (!names.count)
    return;
  add_statement_at(&cutter->host, place, 0, "associate (%s)", join(cutter->arena, names, ", "));
  add_statement_at(&cutter->host, place, 0, "end associate");
}

static void mention_used(Cutter *cutter, const Statement *place, Values used) {
  Strings names = {0};
  EACH (value, used)
    if ((*value)->host_entity == (*value)->host_root)
      mention(cutter, (*value)->host_root, &names);
  write_mentions(cutter, place, names);
}

/* The statements of a host_data construct stand in its block too. */
void mention_enclosed(Cutter *cutter, const Statement *begin) {
  const Statement *end = begin;
  while (end < begin->procedure->contains &&
         !(end->parsed.is_end && is_directive(end, DIRECTIVE_HOST_DATA)))
    end++;
  Strings names = {0};
  EACH (entity, begin->procedure->scope->entities) {
    const Statement *each = begin;
    while (each < end && !mentions_name(each->text, (*entity)->name))
      each++;
    if (each < end)
      mention(cutter, *entity, &names);
  }
  write_mentions(cutter, begin, names);
}

void declare_pointer(Cutter *cutter, const Statement *place, const Entity *variable,
                     const char *name) {
  Arena *arena = cutter->arena;
  TypeSpec type = variable->type;
  Strings colons = {0};
  while (colons.count < variable->bounds.count)
    APPEND(arena, colons, ":");
  add_statement_at(&cutter->host, place, 0, "%s, pointer :: %s%s",
                   type.derived ? format(arena, "type(%s)", type.derived)
                                : format(arena, "%s(%d)", base_name(type.base), type.kind),
                   name, colons.count ? format(arena, "(%s)", join(arena, colons, ", ")) : "");
}

/* The argument has no `target` attribute, so the pointer is made from its address. */
static void point_to_argument(Cutter *cutter, const Statement *place, const Entity *dummy,
                              const char *alias) {
  Arena *arena = cutter->arena;
  HostText *host = &cutter->host;
  const char *name = dummy->name;
  /* `nullify` would leave the bounds undefined, and gfortran computes with them. */
  Strings zeros = {0};
  while (zeros.count < dummy->bounds.count)
    APPEND(arena, zeros, "0");
  add_statement_at(host, place, 0, "call acc2mncl_c_f_pointer(acc2mncl_as_pointer(0_8), %s%s)",
                   alias, zeros.count ? format(arena, ", [%s]", join(arena, zeros, ", ")) : "");
  if (has_attribute(dummy, "POINTER")) {
    add_statement_at(host, place, 0, "if (acc2mncl_is_present(%s)) %s => %s", name, alias, name);
    return;
  }
  Strings origins = {0};
  while (origins.count < dummy->bounds.count)
    APPEND(arena, origins, format(arena, "acc2mncl_lbound(%s, %d):", name, origins.count + 1));
  add_statement_at(host, place, 0, "if (acc2mncl_is_present(%s)) then", name);
  /* An array that is not allocated has no address, and its shape is undefined. */
  add_statement_at(host, place, 0, "if (acc2mncl_loc(%s) /= 0) then", name);
  add_statement_at(host, place, 0,
                   "call acc2mncl_c_f_pointer(acc2mncl_as_pointer(acc2mncl_loc(%s)), %s%s)", name,
                   alias, origins.count ? format(arena, ", acc2mncl_shape(%s)", name) : "");
  if (origins.count)
    add_statement_at(host, place, 0, "%s(%s) => %s", alias, join(arena, origins, ", "), alias);
  add_statement_at(host, place, 0, "end if");
  add_statement_at(host, place, 0, "end if");
}

static bool has_alias(const Value *value) {
  return value->host_entity == value->host_root && value->host_symbol->host_text;
}

static void use_variable(Cutter *cutter, const Statement *place, const Entity *variable,
                         const char *alias) {
  if (!variable->module)
    add_statement_at(&cutter->host, place, 0, "use acc2mncl");
  else if (is_private(&cutter->file->library, variable))
    add_statement_at(&cutter->host, place, 0, "use %s, only: %s", variable->module,
                     accessor_name(cutter->arena, variable));
  else
    add_statement_at(&cutter->host, place, 0, "use %s, only: %s => %s", variable->module, alias,
                     variable->original);
}

/* Opens a block that gives these variables the names that lowering chose for them. */
static void open_aliases(Cutter *cutter, const Statement *place, Values aliased) {
  Values pointers = {0};
  add_statement_at(&cutter->host, place, 0, "block");
  EACH (value, aliased) {
    const Entity *variable = (*value)->host_root;
    use_variable(cutter, place, variable, (*value)->host_text);
    if (!variable->module || is_private(&cutter->file->library, variable))
      APPEND(cutter->arena, pointers, *value);
  }
  EACH (value, pointers)
    declare_pointer(cutter, place, (*value)->host_root, (*value)->host_text);
  EACH (value, pointers) {
    const Entity *variable = (*value)->host_root;
    if (variable->module)
      add_statement_at(&cutter->host, place, 0, "call %s(%s)",
                       accessor_name(cutter->arena, variable), (*value)->host_text);
    else
      point_to_argument(cutter, place, variable, (*value)->host_text);
  }
}

void add_piece_using(Cutter *cutter, const Statement *place, Piece piece, Values used) {
  Values aliased = {0};
  EACH (value, used)
    if (has_alias(*value))
      APPEND(cutter->arena, aliased, *value);
  if (piece.function)
    mention_used(cutter, place, used);
  if (aliased.count)
    open_aliases(cutter, place, aliased);
  add_piece(&cutter->host, place, piece);
  if (aliased.count)
    add_statement_at(&cutter->host, place, 0, "end block");
}
