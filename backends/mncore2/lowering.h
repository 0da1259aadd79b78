/* Lowering runs a kernel's local body with its data unknown. Short loops unroll, calls are
   followed, branches and jumps become masks, and each assignment makes a new variable. */
#ifndef BACKENDS_MNCORE2_LOWERING_H
#define BACKENDS_MNCORE2_LOWERING_H

#include "backends/mncore2/schedule.h"
#include "ir/build.h"

#include <setjmp.h>

/* A number of a C type. Either the host works it out, in that type, or the PEs do, as a double.
   Neither does for a variable that has not been assigned. */
typedef struct {
  const Type *type;
  Expr *host, *pe;
  bool is_mask; /* 0 or 1 */
} Value;

/* A number within a struct or an array. */
typedef struct {
  const char *suffix; /* for names */
  long offset;
  const Type *type;
} Leaf;

typedef LIST(Leaf) Leaves;

typedef struct {
  const Symbol *symbol;
  Leaves leaves;
  Value *values;
  Value mask;      /* under which it was declared */
  bool is_control; /* a jump assigns it */
} Local;

/* Where jumps land. */
typedef struct {
  const char *label;
  Local *waiting; /* the mask of the iterations that have jumped here */
  int jumps;
} Landing;

/* What a jump or a name can reach from the statement in hand. */
typedef struct {
  Landing *on_break, *on_continue, *on_return;
  Local *returned;
  int first_label, depth;
  long unrolled; /* the trips of the unrolled loops around it */
} Reach;

typedef struct {
  Arena *arena;
  Schedule *schedule;
  jmp_buf on_refusal;
  const char *refusal;

  Phase *phase;
  LIST(int) stored_windows; /* in this phase */
  Value active;             /* the mask of the iterations that run the statement in hand */
  LIST(Local *) locals;     /* in scope, innermost last */
  LIST(Local *) parameters;
  LIST(Landing *) labels;
  int open_jumps; /* that have not landed */
  Reach reach;
  long effort;
} Lowering;

/* phases.c */
PRINTF_LIKE(2) _Noreturn void give_up(Lowering *lowering, const char *pattern, ...);
void end_phase(Lowering *lowering);
/* Each gives an expression that can be used more than once. */
Value named(Lowering *lowering, Value value, const char *name);
Value copy_of(Lowering *lowering, Value value, const char *name);
Value host_result(Lowering *lowering, Step step, const char *name, const Type *type);
void add_store(Lowering *lowering, Expr *target, Expr *value);
Value inside_mask(const Lowering *lowering);
/* Raises a flag for the host if `mask` is 1 in some active iteration. */
void raise_flag(Lowering *lowering, int flag, Value mask);

/* values.c */
int count_nodes(Expr *expr);
Value integer_value(Lowering *lowering, long value);
Value host_value(Lowering *lowering, Expr *expr);
Value pe_value(const Type *type, Expr *expr);
Expr *real_literal(Arena *arena, double value);
bool is_known(Value value, double *known);
bool is_exactly(Value value, double wanted);
bool same_value(Value first, Value second);
Expr *on_pe(Lowering *lowering, Value value);
Expr *select_on_pe(Lowering *lowering, Value mask, Expr *then, Expr *otherwise);
Value mask_of(Lowering *lowering, Value value);
Value both(Lowering *lowering, Value first, Value second);
Value either(Lowering *lowering, Value first, Value second);
Value opposite(Lowering *lowering, Value mask);
Value choose(Lowering *lowering, Value mask, Value then, Value otherwise);

/* arithmetic.c */
Value convert_value(Lowering *lowering, Value value, const Type *type);
Value binary_operation(Lowering *lowering, Operator op, Value left, Value right);
Value unary_operation(Lowering *lowering, Operator op, Value operand);
/* Voids the launch where the magnitude of a value reaches `limit`. */
Value bounded(Lowering *lowering, Value value, double limit);

/* library.c */
Expr *call_helper(Lowering *lowering, const char *name, int count, Expr *const *arguments);
#define HELPER(lowering, name, ...)                                                                \
  call_helper(lowering, name, COUNT_OF(((Expr *[]){__VA_ARGS__})), (Expr *[]){__VA_ARGS__})
Value call_library(Lowering *lowering, Function *function, const Value *arguments);

/* places.c */
typedef struct {
  Value when;
  long offset;
  Exprs subscripts; /* of an operand; the host knows them */
} Choice;

/* An lvalue. If the PEs work out a subscript, there is a choice for each value that it can have. */
typedef struct {
  const Type *type;
  const char *suffix;
  Local *local; /* or NULL for an operand */
  int operand;
  LIST(Choice) choices;
} Place;

Leaves leaves_of(Lowering *lowering, const Type *type);
Local *add_local(Lowering *lowering, const Symbol *symbol);
Local *local_of(Lowering *lowering, const Symbol *symbol);
Place whole_local(Lowering *lowering, Local *local);
Place place_of(Lowering *lowering, const Expr *lvalue);
Place member_place(Lowering *lowering, Place whole, const Leaf *part);
Value read_place(Lowering *lowering, Place place);
/* In the active iterations. Returns the value, converted. */
Value write_place(Lowering *lowering, Place place, Value value);

/* windows.c */
Value read_cell(Lowering *lowering, Place place, const Choice *choice);
void write_cell(Lowering *lowering, Place place, const Choice *choice, Value value);

/* expressions.c */
Value value_of(Lowering *lowering, const Expr *expr);
/* The same for an expression that may store, and whose value may be unused. */
Value effect_of(Lowering *lowering, const Expr *expr, bool is_used);
/* Any type. */
void assign_place(Lowering *lowering, Place place, const Expr *source);
/* The variable that holds what the function returns, or NULL. */
Local *inline_call(Lowering *lowering, const Expr *call);

/* statements.c */
void flatten_stmt(Lowering *lowering, const Stmt *stmt);
Local *hidden_local(Lowering *lowering, const char *name, Value value);
Landing *new_landing(Lowering *lowering, const char *name);
void jump_if(Lowering *lowering, Landing *landing, Value mask);
void land(Lowering *lowering, Landing *landing);

/* loops.c */
void flatten_loop(Lowering *lowering, const Stmt *loop);
/* Whether `counter` is among the values that the range gives it. */
Value is_in_range(Lowering *lowering, const Range *range, Value counter);

#endif
