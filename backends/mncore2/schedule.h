/* A kernel in the form that MN-Core 2 can run. The chip has no loops and no subscripts, so an
   iteration becomes straight-line phases of arithmetic on doubles, and steps for the host, which
   runs the loops between phases and works out all that is the same for every iteration. */
#ifndef BACKENDS_MNCORE2_SCHEDULE_H
#define BACKENDS_MNCORE2_SCHEDULE_H

#include "ir/unit.h"
#include "runtime/layout/division.h"

typedef struct {
  long below[MAX_AXES], above[MAX_AXES];
} Halo;

/* A persistent array: a PE's block of cells, and room for its halo. */
typedef struct {
  const char *name;
  const Division *division;
  unsigned axes; /* those that it follows, a bit each */
  Halo halo;
} PeArray;

/* One number of each element of an operand, for the cells of a tile. */
typedef struct {
  const char *name;
  int operand;
  long offset; /* within the element */
  const Type *type;
  /* The host's value, per dimension, of the subscript or of its distance from the own cell. */
  Exprs places;
  unsigned axes;
  PeArray *array;
} Window;

typedef struct {
  int window;
  bool is_read, is_written; /* a store that skips some iterations reads too */
  Halo halo;
} WindowUse;

enum { FLAG_INEXACT = -1, FLAG_GOES_ON = -2 };

/* A value that a phase gathers over a PE's cells, and the host over the PEs. */
typedef struct {
  int result; /* or a flag */
  long offset;
  const Type *type;
  Symbol *total;
  Expr *start;
  const char *builtin; /* that sends it to the PDM */
  bool is_negated;
} Tally;

/* In a phase's lines, an EXPR_ACCESS is a window's cell, at constant offsets along the axes, and
   an EXPR_FETCH is a value that the host broadcasts. */
typedef struct {
  const char *name, *batch_name;
  Stmts lines;
  LIST(Tally) tallies;
  LIST(WindowUse) uses;
  Exprs scalars;
  long operations; /* for one cell, at most */
  /* It is all that a host loop launches, and only the scalars change from trip to trip. */
  bool can_batch;
} Phase;

typedef enum {
  STEP_ARGUMENT, /* symbol = a number of the kernel's parameter */
  STEP_READ,     /* symbol = the number in a window that follows no axis */
  STEP_VALUE,    /* symbol = value */
  STEP_PHASE,
  STEP_LOOP, /* over a range */
  STEP_REPEAT,
  STEP_END,         /* of either */
  STEP_END_IF_IDLE, /* the same, but the loop stops once no PE goes on */
} StepKind;

typedef struct {
  StepKind kind;
  Symbol *symbol;
  union {
    struct {
      int parameter;
      long offset;
    } argument;
    const Window *window;
    Expr *value;
    Phase *phase;
    Range range;
  };
} Step;

typedef struct {
  Kernel *kernel;
  Division *division; /* a kernel with no axes has one here */
  bool has_known_size;
  Symbol *counters[MAX_AXES];
  Symbol *inside; /* 1 in the cells that are iterations of the launch */
  LIST(Window *) windows;
  LIST(Step) steps;
  LIST(Phase *) phases;
  Symbols kept; /* variables that pass from one phase to another */
  bool has_host_loop, may_be_inexact;
} Schedule;

typedef LIST(Schedule *) Schedules;

/* Fills in a schedule that has its kernel and division. Returns why that is impossible, or NULL. */
const char *lower_kernel(Arena *arena, Schedule *schedule);
/* Drops what nothing uses, and finds what each phase reads, writes and keeps. */
void finish_phases(Arena *arena, Schedule *schedule);
void widen_halo(Halo *halo, const Halo *other);

/* At most this many operations, if `name` is a function of arithmetic.cl or a builtin; else 0. */
int helper_operations(const char *name);

#endif
