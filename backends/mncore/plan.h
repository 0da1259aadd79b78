/* How a kernel lies on the PEs, whatever dialect it is then written in. */
#ifndef BACKENDS_MNCORE_PLAN_H
#define BACKENDS_MNCORE_PLAN_H

#include "ir/unit.h"
#include "runtime/layout/division.h"

/* A literal, or a macro that the runtime defines at first launch. */
typedef struct {
  long value;
  Symbol *macro;
} Size;

typedef enum {
  LIES_ALONG_GRID,
  LIES_FIXED,  /* whole in every PE, from subscript `first` */
  LIES_PLACED, /* whole in every PE, from a subscript that each launch gives */
  LIES_SWEPT,  /* in every PE, a chunk at a time */
} Lie;

typedef struct {
  Lie lie;
  int direction;     /* along the grid: its dimension */
  Size below, above; /* the room for halos, or the reach beyond a chunk */
  Size cells;        /* fixed or placed */
  long first;
  bool is_single; /* a launch uses one subscript */
} LocalDimension;

/* An operand's share of a PE's memory. */
typedef struct {
  const Operand *operand;
  LIST(LocalDimension) dimensions; /* one even for a scalar */
  bool reads_halo;
} Block;

/* A dimension of the grid of PEs. Directions are in the order of the main array's dimensions, so
   that the order of the loops does not change the layout. */
typedef struct {
  int axis;
  int operand, dimension; /* what the blocks are aligned to; `operand` is -1 if nothing */
  Size block;
} Direction;

/* A variable that lasts from one chunk of a sweep to the next. */
typedef struct {
  Symbol *symbol;
  bool waits_in_result; /* in operand 0, rather than in a block of its own */
} Carried;

/* An inner loop that runs along its operands, and can do so a chunk at a time. */
typedef struct {
  const Stmt *loop; /* NULL if there is none */
  int place;        /* among the local body's statements */

  Symbols recomputed;
  LIST(Carried) carried;
  Size chunk;
} Sweep;

/* A variable that gives a private array its length, and the macro that stands for it. */
typedef struct {
  Symbol *variable, *macro;
  Expr *value; /* invariant */
} Length;

enum { MOST_RESHAPED_RANK = 3 };

typedef struct {
  Kernel *kernel;
  bool is_reshaped; /* a second version of the next plan's kernel */

  bool over_blocks;
  const char *in_order_reason; /* why it has a version for one PE, or NULL */
  bool is_copy;
  Expr *private_bytes;
  LIST(Length) lengths;
  LIST(Direction) directions;
  LIST(Block) blocks;
  Sweep sweep;
  Symbols macros;

  /* The rest is known only if there are no macros. */
  DivisionRequest request;
  const Item *division_clause;
  Division division;
  long local_bytes;
  bool is_streamed;
} Plan;

typedef LIST(Plan) Plans;

/* For the kernels that are not left to the host. It may leave more, and report errors. */
Plans plan_kernels(Unit *unit);
void remark_on_plan(Unit *unit, const Plan *plan);

/* The steps of planning. */

/* May leave the kernel to the host. */
void find_private_arrays(Unit *unit, Plan *plan);
bool is_length(const Plan *plan, const Symbol *variable);
bool can_be_reshaped(const Plan *plan);
Kernel *reshaped_kernel(Arena *arena, const Kernel *flat, int rank);
/* Changes nothing unless the kernel has such a loop. */
void find_sweep(Arena *arena, Plan *plan);
void share_padding(Unit *unit, Plans plans);
void choose_plan_sizes(Unit *unit, Plans plans);

/* With the sizes of `--size`. */
bool known_value(const Unit *unit, const Expr *expr, long *value);
/* Mentions only parameters and constants. */
bool is_launch_invariant(Arena *arena, const Kernel *kernel, const Expr *expr);
Size new_macro(Arena *arena, Plan *plan, const char *kind, const char *name, int dimension);
/* With macros, sizes count as 1. */
double plan_local_bytes(Arena *arena, const Plan *plan, const Division *division, long chunk);
/* Whether it follows every direction, of which there is at least one. */
bool fills_grid(const Plan *plan, const Block *block);
/* Whether its version for one PE can run a part of the outermost loop at a time. */
bool runs_in_parts(const Kernel *kernel);
Stmts statements_of(Stmt *const *body);

#endif
