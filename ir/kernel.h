/* A kernel is one loop nest of a region: an iteration box, a body, and a summary of the memory
   that it touches. "Invariant" expressions mention only the kernel's parameters. */
#ifndef IR_KERNEL_H
#define IR_KERNEL_H

#include "ir/tree.h"

enum { MAX_AXES = 6, MAX_RANK = 10 };

/* A loop whose iterations may run anywhere, in any order. Its `first` and `last` may mention
   outer axes; `least` and `greatest` are always known. A kernel with no axes runs once. */
typedef struct {
  Range range; /* the counter is a signed integer that the kernel declares */
  Position at;
  /* Not a loop of the source: one iteration that stands for a fixed subscript, as in a boundary
     row, so that the row's owners do the work. */
  bool is_pinned;
} Axis;

typedef enum {
  DIMENSION_FOLLOWS,   /* subscript = counter + shift + offset, with offset in -below..above */
  DIMENSION_WHOLE,     /* any iteration may use any subscript in lower..upper */
  DIMENSION_IRREGULAR, /* any subscript within `extent`, or within the mapping if that is NULL */
} DimensionKind;

/* An element lies at pointer + sum(stride * subscript) bytes. All expressions are invariant. */
typedef struct {
  DimensionKind kind;
  Expr *stride;        /* negative where the subscript runs against its axis */
  Expr *extent;        /* as declared, or NULL for a recovered dimension or a pointer's first */
  Expr *lower, *upper; /* no access of the launch lies outside; NULL if irregular */
  int axis;            /* this and the rest only if the dimension follows */
  Expr *shift, *below, *above;
  Expr *period; /* NULL, or subscripts wrap into 0..period-1; `shift` is then 0 */
} Dimension;

enum {
  OPERAND_READ = 1 << 0, /* may read a value from before the launch */
  OPERAND_WRITTEN = 1 << 1,
  /* Each axis is followed by one dimension and every store has offset 0, so a PE writes only
     cells that it owns. */
  OPERAND_OWNED = 1 << 2,
  /* Every cell within the dimensions' bounds is stored, whole. */
  OPERAND_COVERED = 1 << 3,
  OPERAND_DIAGONAL = 1 << 4, /* some access is offset in two dimensions at once */
  OPERAND_ATOMIC = 1 << 5,
  /* No access follows a store of the same iteration to another operand, so a copy made before
     the launch serves even if the two overlap. */
  OPERAND_SNAPSHOT = 1 << 6,
};

/* Accesses through one pointer that differ only in their offsets. A pointer may have several
   operands: `a[i][j]` and `a[j][i]` are two. */
typedef struct {
  Symbol *pointer; /* a parameter of pointer or array type */
  const Type *element;
  unsigned flags;
  LIST(Dimension) dimensions; /* slowest first */
} Operand;

/* Both bodies use `symbol` as a variable that starts at the operator's identity; the partial
   values are combined, then combined into the region's variable (OP_PICK overwrites it). */
typedef struct {
  Symbol *symbol; /* a scalar, or an array whose length is invariant */
  Operator op;
} Result;

/* What a kernel asks of a machine. */
enum {
  /* Follows pointers that no operand describes. There is then no local body. */
  NEEDS_POINTERS = 1 << 0,
  NEEDS_HOST_CALL = 1 << 1,        /* printf, say. There is then no local body. */
  NEEDS_EXTERNAL_ROUTINE = 1 << 2, /* a routine of another file that takes and returns scalars */
  NEEDS_DIVERGENCE = 1 << 3,       /* has an inner loop with no invariant bound on its trips */
  NEEDS_ATOMICS = 1 << 4,
  /* Results are repeatable only if iterations run in order: an atomic capture, say. */
  NEEDS_ORDER = 1 << 5,
  NEEDS_VARIABLE_ARRAYS = 1 << 6, /* has a local or result array of run-time length */
  NEEDS_LONG_DOUBLE = 1 << 7,
  NEEDS_COMPLEX = 1 << 8,
};

struct Kernel {
  const char *name; /* main_kernel0; unique in the unit */
  Position at;
  LIST(Axis) axes; /* outermost first */
  /* Variables of the region's control code. Pointers and arrays are passed as device addresses,
     the rest by value. No body assigns one. */
  Symbols parameters;
  LIST(Result) results;
  /* One iteration, on global memory. It ends by falling off its end or by `continue`. */
  Stmt *body;
  /* The same iteration with EXPR_ACCESS for all memory but locals and symbols with a constant. */
  Stmt *local_body;
  LIST(Operand) operands;
  unsigned needs;
  /* An invariant condition under which the operands are a true summary, or NULL if always. */
  Expr *assumption;
  /* Some axis is independent only if `assumption` holds, written operands overlap no other
     pointer's, and their dimensions do not overlap each other. Each launch checks this. */
  bool is_speculative;
  /* Why the host must run it on the unit's machine, or NULL. */
  const char *fallback_reason;
  /* With --mpi, while the unit is emitted: the same kernel for one node's blocks, or NULL. */
  Kernel *node_kernel;
};

#endif
