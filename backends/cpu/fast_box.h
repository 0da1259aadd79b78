/* A kernel's fast host function. It is made from the local body, whose accesses say how memory is
   walked, and takes one of three forms. */
#ifndef BACKENDS_CPU_FAST_BOX_H
#define BACKENDS_CPU_FAST_BOX_H

#include "backends/box_function.h"

typedef enum {
  FORM_NONE,
  FORM_LANES,  /* a body without loops: neighbouring iterations fill the lanes of a vector */
  FORM_BLOCKS, /* a block of iterations goes through the inner loops together, in registers */
  FORM_INNER,  /* one iteration at a time, with its innermost loops as vector loops */
} Form;

/* A loop that a fast function steps through in its own way. */
typedef struct {
  int axis;           /* or -1 for a loop that was drawn out of the body */
  const Range *range; /* NULL if the form has no such loop */
  Symbol *position;   /* the counter as a long, for subscripts */
} Sweep;

/* Values that all rows of a block read, copied side by side once for many blocks. */
typedef struct {
  Symbol *cell; /* stands for the value in the body */
  Expr *source;
  const Range *loop;
} Panel;

/* The body accumulates into `share`, which begins at `start` and is then folded into the result. */
typedef struct {
  Symbol *share;
  Expr *start;
  Stmt *fold;
} Share;

/* Invariant limits on a counter, each NULL if there is none. */
typedef struct {
  Expr *least, *greatest;
} Interior;

typedef struct {
  Unit *unit;
  const Kernel *kernel;
  Form form;
  enum { PLAIN_OFTEN, PLAIN_RARELY, PLAIN_NEVER } plain_use;
  Stmt *body; /* its accesses have whole subscripts, not offsets */
  Sweep lanes, rows;
  long lane_bytes;
  Interior interior[MAX_AXES];
  bool has_edges;
  LIST(Share) shares;
  LIST(Panel) panels;
  Stmts shared_loads; /* of the lanes form: made once for a whole vector */
  Symbols broadcasts; /* declared in the body, with the same value in all lanes */
  int accumulators;   /* variables that a block's iterations carry through a loop */
  bool needs_distinct_operands, needs_mapped_operands;
} FastPlan;

const FastPlan *plan_fast_box(Unit *unit, const Kernel *kernel);
/* The function, if the plan has a form, and the kernel's acc2mncl_schedule. */
void print_fast_box(Printer *printer, const FastPlan *plan);

/* Hand a box to the plain function; or, on this condition, the whole box, and return. */
void print_plain_call(const BoxFunction *function, const char *box);
void print_plain_escape(const BoxFunction *function, const char *condition);

/* Returns whether the box has edges. */
bool find_interior(FastPlan *plan);
/* Runs them, and leaves the function with the interior as its box. */
void print_edges(BoxFunction *function, const FastPlan *plan);

void plan_lanes(FastPlan *plan);
/* Each changes the plan and returns true if its form suits the kernel. */
bool plan_blocks(FastPlan *plan);
bool plan_inner(FastPlan *plan);

void print_lanes(BoxFunction *function, const FastPlan *plan);
void print_blocks(BoxFunction *function, const FastPlan *plan);
void print_inner(BoxFunction *function, const FastPlan *plan);

#endif
