/* What gfortran knows about each name: the symbol records of -fdump-fortran-original. */
#ifndef FRONTEND_FORTRAN_DECLARATIONS_H
#define FRONTEND_FORTRAN_DECLARATIONS_H

#include "frontend/fortran/syntax.h"

#include <uthash.h>

typedef struct Entity Entity;
typedef struct Scope Scope;
typedef LIST(Entity *) Entities;

typedef enum {
  BASE_NONE,
  BASE_INTEGER,
  BASE_REAL,
  BASE_COMPLEX,
  BASE_LOGICAL,
  BASE_CHARACTER,
  BASE_DERIVED,
  BASE_OTHER,
} BaseType;

typedef struct {
  BaseType base;
  int kind;
  long length;         /* of a character type, or 0 if not a constant */
  const char *derived; /* the type's own name */
} TypeSpec;

/* In the dump's notation; NULL where the declaration leaves one open. */
typedef struct {
  const char *lower, *upper;
} Bounds;

typedef enum { SHAPE_EXPLICIT, SHAPE_ASSUMED_SIZE, SHAPE_ASSUMED, SHAPE_DEFERRED } ShapeKind;

/* A variable, a constant, a procedure, a derived type or a component of one. */
struct Entity {
  const char *name;     /* in its scope; a derived type's starts with a capital */
  const char *original; /* before `use` renamed it */
  const char *module;   /* that declares it, or NULL */
  const char *binding;  /* its C name, or NULL */
  const char *attributes;
  Scope *scope;
  TypeSpec type;
  bool is_polymorphic;
  ShapeKind shape;
  LIST(Bounds) bounds;
  const char *value; /* in the dump's notation, or NULL */
  const char *result;
  Strings formals, specifics;
  Entities components;
  Strings bindings; /* type-bound procedures, as the dump lists them */
  Strings record;   /* its lines of the dump */

  /* What lowering has made of it, so that the whole unit shares them. */
  Type *layout;
  int field; /* of a component, in its type's layout */
  struct Value *host_value;
  UT_hash_handle hh;
};

/* A name or an operator, and the names that it stands for. */
typedef struct {
  const char *name;
  Strings members;
} Group;
typedef LIST(Group) Groups;

/* The scope of the procedure's statement with this number, counting from its first. */
typedef struct {
  int ordinal;
  Scope *scope;
} Mark;

struct Scope {
  const char *name; /* NULL for a block or an associate construct */
  Scope *parent;
  LIST(Scope *) children;
  Entity *table;
  Entities entities;
  TypeSpec implicit['z' - 'a' + 1];
  Groups commons, operators;
  Strings equivalences; /* as the dump lists them */
  bool saves_all;       /* it has a `save` without a list, which the dump does not show */
  LIST(Mark) marks;
  Strings record; /* its lines of the dump, but for entities, children and code */
  int indent;
};

/* A statement that the dump shows as a mark. It is allowed wherever a directive is. */
const char *mark_statement(Arena *arena, int ordinal);

/* Returns a scope whose children are the program units. */
Scope *read_dump(Arena *arena, const char *dump);
/* Frees the tables of the scope and of those inside it. */
void release_scope(Scope *scope);
/* The scope's part of a dump, with the entities and inner scopes that `wants` accepts by name. */
void write_dump(Arena *arena, const Scope *scope, bool (*wants)(const char *name, void *context),
                void *context, Strings *lines);

/* Gives each procedure of the source its scope, if the dump has one. */
void attach_scopes(Arena *arena, Source *source, const Scope *root);
/* The innermost scope of a marked statement; for others, the procedure's. */
Scope *statement_scope(const Statement *statement);
/* The first executable statement, or `contains`. */
const Statement *first_executable(const Procedure *procedure);

Entity *find_own_entity(const Scope *scope, const char *name);
Entity *find_entity(const Scope *scope, const char *name);
Entity *find_derived_type(Arena *arena, const Scope *scope, const char *name);
/* By its name before renaming, which is how the dump refers to it. `attribute` must be set. */
Entity *find_original(const Scope *scope, const char *original, const char *attribute);
/* The procedure that a generic name, an operator or a binding lists under this name. */
Entity *find_specific(const Scope *scope, const char *original);
/* Declares a variable by the implicit rules. NULL under `implicit none`. */
Entity *imply_entity(Arena *arena, Scope *scope, const char *name);
const Group *find_group(Groups groups, const char *name);
bool has_attribute(const Entity *entity, const char *word);
bool is_variable(const Entity *entity);
bool is_saved(const Entity *entity);
bool is_equivalenced(const Entity *entity);
bool same_entity(const Entity *first, const Entity *second);

/* Reads a bound or a value. Its nodes get the position `at`. */
Node *parse_dumped(Attempt *attempt, const char *text, Position at);

#endif
