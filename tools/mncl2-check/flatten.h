/* Flattening runs a kernel with the data unknown: loops unroll, calls are followed, both arms of a
   branch are taken under a mask, and what is left is the instruction stream. A restriction is
   broken wherever that cannot be done as the reference says. */
#ifndef TOOLS_MNCL2_CHECK_FLATTEN_H
#define TOOLS_MNCL2_CHECK_FLATTEN_H

#include "tools/mncl2-check/placement.h"
#include "tools/mncl2-check/stream.h"
#include "tools/mncl2-check/syntax.h"

#include <setjmp.h>

/* A slot of the .param file, as one kernel has used it so far. */
typedef struct Slot {
  int number;
  long streamed_words; /* by `broadcast` or `emit_from` */
  bool is_distributed, is_transposed;
  const struct Slot *source; /* the argument within which it starts `offset` elements on, or NULL */
  long offset;
} Slot;

typedef struct {
  Shape shape;
  Scalar parts[WIDEST_VECTOR];
  enum { NO_CONDITION, REAL_CONDITION, LONG_CONDITION } condition; /* not known until run time */
  Slot *slot;                                                      /* what a pointer points into */
  long offset;                                                     /* in elements */
} Value;

typedef struct Variable {
  Scalar *parts; /* NULL if it is persistent, or `whole` holds it */
  Value whole;   /* a pointer or a bool */
  int first_row;
  Scalar mask; /* under which it was declared */
  bool is_scalar_argument;
} Variable;

typedef enum { FLOW_ON, FLOW_CONTINUE, FLOW_BREAK, FLOW_RETURN } Flow;

typedef struct Call {
  const Node *function;
  struct Call *caller;
  Value result;
  Scalar entry_mask, returned; /* the PEs that came in, and those that have left */
  Scalar loop_mask;            /* under which the innermost loop started */
} Call;

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  Placement placement;
  int last_offset_slot;
  jmp_buf on_error;

  /* Of the kernel in hand. */
  Stream stream;
  Image header;
  LIST(Slot *) offset_slots;
  Scalar mask; /* the PEs that take this arm */
  Call *call;
  long nodes_run;
  bool has_branch, has_read_boundary_flags;
} Flattener;

/* Reports an error and abandons the kernel. */
PRINTF_LIKE(3)
_Noreturn void reject(Flattener *flattener, const Node *node, const char *pattern, ...);

/* statements.c */
Variable *declare_variable(Flattener *flattener, Node *declaration);
Value call_function(Flattener *flattener, const Node *function, const Node *call);
Value run_body(Flattener *flattener, const Node *function);

/* expressions.c */
Value value_of(Flattener *flattener, const Node *node);
Scalar condition_of(Flattener *flattener, const Node *node);
void initialise(Flattener *flattener, const Node *declaration, Value value);
void run_initialiser(Flattener *flattener, const Node *declaration);

/* operators.c */
Holding holding_of(Shape shape);
bool is_known(Value value);
Value converted(Flattener *flattener, const Node *node, Value value, Shape shape);
Value unary_value(Flattener *flattener, const Node *node, Operator op, Value operand);
Value binary_value(Flattener *flattener, const Node *node, Operator op, Value left, Value right);
Value chosen(Flattener *flattener, const Node *node, Scalar condition, Value then, Value otherwise);
Scalar both(Flattener *flattener, Scalar first, Scalar second);
Scalar negated(Flattener *flattener, Scalar condition);
bool same_scalar(Scalar first, Scalar second);

/* builtins.c */
Value call_builtin(Flattener *flattener, const Node *call);

#endif
