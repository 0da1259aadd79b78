/* OpenACC directives and MN-Core's extensions, after parsing. */
#ifndef IR_DIRECTIVE_H
#define IR_DIRECTIVE_H

#include "ir/tree.h"

/* A combined construct is its compute construct around a DIRECTIVE_LOOP, which takes the loop
   clauses, `private` and `reduction`. */
typedef enum {
  DIRECTIVE_PARALLEL,
  DIRECTIVE_KERNELS,
  DIRECTIVE_SERIAL,
  DIRECTIVE_LOOP,
  DIRECTIVE_DATA,
  DIRECTIVE_ENTER_DATA,
  DIRECTIVE_EXIT_DATA,
  DIRECTIVE_HOST_DATA,
  DIRECTIVE_UPDATE,
  DIRECTIVE_WAIT,
  DIRECTIVE_ATOMIC,
  DIRECTIVE_CACHE,
  DIRECTIVE_DECLARE,
  DIRECTIVE_ROUTINE,
  DIRECTIVE_INIT,
  DIRECTIVE_SHUTDOWN,
  DIRECTIVE_SET,
  DIRECTIVE_REFLECT,
} DirectiveKind;

/* Older names (`pcopy`, `host`) are read as the current ones. Clauses that follow a `device_type`
   which does not name our devices are dropped. */
typedef enum {
  CLAUSE_COPY,
  CLAUSE_COPYIN,
  CLAUSE_COPYOUT,
  CLAUSE_CREATE,
  CLAUSE_NO_CREATE,
  CLAUSE_PRESENT,
  CLAUSE_DELETE,
  CLAUSE_ATTACH,
  CLAUSE_DETACH,
  CLAUSE_DEVICEPTR,
  CLAUSE_DEVICE_RESIDENT,
  CLAUSE_LINK,
  CLAUSE_UPDATE_SELF,
  CLAUSE_UPDATE_DEVICE,
  CLAUSE_USE_DEVICE,
  CLAUSE_PRIVATE,
  CLAUSE_FIRSTPRIVATE,
  CLAUSE_REDUCTION,
  CLAUSE_DEFAULT_NONE,
  CLAUSE_DEFAULT_PRESENT,
  CLAUSE_IF,
  CLAUSE_SELF,
  CLAUSE_IF_PRESENT,
  CLAUSE_FINALIZE,
  CLAUSE_ASYNC,
  CLAUSE_WAIT, /* also the arguments of the wait directive */
  CLAUSE_NUM_GANGS,
  CLAUSE_NUM_WORKERS,
  CLAUSE_VECTOR_LENGTH,
  CLAUSE_GANG,
  CLAUSE_WORKER,
  CLAUSE_VECTOR,
  CLAUSE_SEQ,
  CLAUSE_INDEPENDENT,
  CLAUSE_AUTO,
  CLAUSE_COLLAPSE,
  CLAUSE_TILE, /* `*` is an argument with no `expr` */
  CLAUSE_READ,
  CLAUSE_WRITE,
  CLAUSE_UPDATE,
  CLAUSE_CAPTURE,
  CLAUSE_BIND, /* the argument's text is the name, without quotes */
  CLAUSE_NOHOST,
  CLAUSE_DEVICE_TYPE, /* on init, shutdown and set */
  CLAUSE_DEVICE_NUM,
  CLAUSE_DEFAULT_ASYNC,
  CLAUSE_SUBJECT, /* the list that follows `cache`, `routine` or `reflect` */
  CLAUSE_DIVISION,
  CLAUSE_SHADOW,
  CLAUSE_ORTHOGONAL,
} ClauseKind;

enum {
  MODIFIER_ZERO = 1 << 0,
  MODIFIER_READONLY = 1 << 1,
  MODIFIER_FORCE = 1 << 2,
  MODIFIER_IMPLICIT = 1 << 3, /* the compiler added the clause */
};

/* Host code evaluates `text`, which is in the source language. Passes read `expr`, which is NULL
   if the IR cannot express it. Both are NULL for an omitted argument. */
typedef struct {
  const char *text;
  Expr *expr;
} Argument;

typedef struct {
  Argument lower, length;
} Section;

typedef struct {
  Argument below, above;
  bool is_periodic;
} Width;

/* A variable in a clause. Its lists have one entry per dimension, slowest first. */
typedef struct {
  Position at;
  Argument designator; /* `s->a` of `s->a[0:n]` */
  const Type *type;    /* of the designator */
  LIST(Section) sections;
  LIST(Argument) parts; /* CLAUSE_DIVISION */
  LIST(Width) widths;   /* CLAUSE_SHADOW, and the subjects of `reflect` */
} Item;

typedef struct {
  ClauseKind kind;
  Position at;
  unsigned modifiers;
  Operator op;       /* CLAUSE_REDUCTION */
  const char *layer; /* CLAUSE_DIVISION: "L2", "L1", "mab", "pe" or "node" */
  LIST(Item) items;
  LIST(Argument) arguments;
} Clause;

struct Directive {
  DirectiveKind kind;
  Position at;
  const char *text; /* as written, on one line, without the sentinel */
  LIST(Clause) clauses;
};

const char *directive_name(DirectiveKind kind);
const char *clause_name(ClauseKind kind);

/* The directive may be NULL. */
Clause *find_clause(const Directive *directive, ClauseKind kind);
/* The variable that the item names, or NULL for a member or an element. */
Symbol *item_symbol(const Item *item);
/* The first item for `symbol` in any clause of this kind. */
Item *find_item(const Directive *directive, ClauseKind kind, const Symbol *symbol);

#endif
