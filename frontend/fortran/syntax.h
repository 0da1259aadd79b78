/* The syntax of the expressions and statements that can stand in a region or a routine. */
#ifndef FRONTEND_FORTRAN_SYNTAX_H
#define FRONTEND_FORTRAN_SYNTAX_H

#include "frontend/fortran/source.h"

#include <setjmp.h>

/* One region or directive is given up at its first error, and the next one is still read. */
typedef struct {
  Arena *arena;
  jmp_buf *escape;
  Position at;
  const char *reason;
} Attempt;

PRINTF_LIKE(3) _Noreturn void refuse(Attempt *attempt, Position at, const char *pattern, ...);

/* False if the work was refused. An outer attempt goes on as before. */
bool try_to(Attempt *attempt, void (*work)(void *context), void *context);

typedef struct Node Node;
typedef LIST(Node *) Nodes;

typedef enum {
  NODE_INTEGER, /* for these three, `text` is the literal and `base` its kind, or NULL */
  NODE_REAL,
  NODE_LOGICAL,
  NODE_STRING,
  NODE_COMPLEX,
  NODE_NAME,
  NODE_APPLY,     /* base(operands): an element, a section, a call or a constructor */
  NODE_STRUCTURE, /* a constructor in the dump: `text` is the type, and an operand may be NULL */
  NODE_COMPONENT, /* base%text */
  NODE_OPERATION, /* `text` is the operator, in its symbolic spelling if it has one */
  NODE_GROUP,     /* (base) */
  NODE_TRIPLET,   /* three operands, of which any may be NULL */
  NODE_ARRAY,     /* [operands], or [base :: operands] */
  NODE_IMPLIED_DO /* (operands, base), where `base` is a triplet with a keyword */
} NodeKind;

struct Node {
  NodeKind kind;
  Position at;
  const char *text;
  Node *base;
  Nodes operands;
  const char *keyword; /* `dim` of `dim=1`; also the counter of a loop's triplet */
};

typedef struct {
  Attempt *attempt;
  const char *text, *next;
  const Position *positions; /* of each byte of `text`; if NULL, all are at `at` */
  Position at;
  int depth;
} Parser;

Position parser_position(const Parser *parser);
bool accept_token(Parser *parser, const char *token);
void expect_token(Parser *parser, const char *token);
const char *parse_name(Parser *parser);
Node *parse_expression(Parser *parser);
/* A name with any subscripts and components. */
Node *parse_designator(Parser *parser);
/* What follows an opening parenthesis, up to and including the closing one. */
Nodes parse_arguments(Parser *parser);
/* i = first, last [, step] */
Node *parse_loop_control(Parser *parser);
/* A whole expression, written with any blanks and capitals. */
Node *parse_expression_text(Attempt *attempt, const char *text, Position at);
/* The name that a designator starts with, or NULL. */
const Node *root_name(const Node *node);
bool node_mentions(const Node *node, const char *name);

typedef struct Action Action;
typedef LIST(Action *) Actions;

typedef enum {
  ACTION_ASSIGN, /* the operands are the target and the value */
  ACTION_POINT,  /* and of this, the pointer and its target */
  ACTION_CALL,
  ACTION_IF,
  ACTION_WHERE,      /* an `elsewhere` with a mask is a `where` in `otherwise` */
  ACTION_DO,         /* `subject` is its control */
  ACTION_WHILE,      /* `subject` may be NULL */
  ACTION_CONCURRENT, /* for these two the operands are controls, and `subject` a mask or NULL */
  ACTION_FORALL,
  ACTION_SELECT, /* its body holds cases */
  ACTION_CASE,   /* the default has no operands */
  ACTION_BLOCK,
  ACTION_ASSOCIATE,
  ACTION_EXIT,
  ACTION_CYCLE,
  ACTION_GOTO,
  ACTION_LABEL,
  ACTION_STOP,
  ACTION_DIRECTIVE,
} ActionKind;

/* `return` is a jump to this label, which follows a routine's last statement. */
enum { RETURN_LABEL = -1 };

struct Action {
  ActionKind kind;
  Position at;
  const Statement *first, *last;
  Node *subject;
  Nodes operands;
  Actions body, otherwise;
  const char *name; /* of a construct */
  int label;        /* of a goto or a label; for a loop, the one that ends it or 0 */
  Action *target;   /* of exit and cycle */
  Directive *directive;
};

/* The statements of a compute construct, without its directive. `last` gets the last of them, which
   may be the `end` directive. */
Actions parse_region(Attempt *attempt, const Statement *directive, const Statement **last);
Actions parse_routine(Attempt *attempt, const Statement *first, const Statement *end);

/* Turns the jumps that it can into exit, cycle and else, and drops labels that nothing needs. */
void structure_jumps(Attempt *attempt, Actions *actions);

/* Whether `test` holds for any action, at any depth. */
bool any_action(Actions actions, bool (*test)(const Action *action, const void *context),
                const void *context);
bool is_loop(const Action *action);
/* By an assignment or as a loop's counter. */
bool assigns_name(Actions actions, const char *name);
bool points_name(Actions actions, const char *name);
bool passes_name(Actions actions, const char *name);
/* Whether the name is used anywhere but in the loops that it counts. */
bool outlives_its_loops(Actions actions, const char *name);

#endif
