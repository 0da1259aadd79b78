/* The memory accesses of a statement, with subscripts as polynomials in its loops' counters.
   Variables that the statement neither declares nor assigns are its invariants. */
#ifndef PASSES_ANALYSIS_NEST_H
#define PASSES_ANALYSIS_NEST_H

#include "passes/analysis/polynomial.h"

/* Constant offsets beyond this are taken for another part of the array, not for neighbours. */
enum { WIDEST_HALO = 32 };

typedef struct {
  Polynomial low, high;
} Interval;

typedef struct Loop {
  const struct Loop *outer;
  Stmt *stmt;
  int depth;   /* 0 for the outermost */
  int counter; /* an atom */
  Interval bounds;
  long step; /* 0 if not a constant */
} Loop;

/* Something that the conditions around a place say: `value >= 0`, or `value != 0`. */
typedef struct Fact {
  const struct Fact *older;
  Polynomial value;
  bool is_nonzero;
} Fact;

typedef struct {
  const Loop *loop; /* the innermost counted loop, or NULL */
  const Fact *facts;
  bool is_conditional;        /* not reached once in every trip of the counted loops */
  const Stmt *uncounted_loop; /* the outermost `while` or the like, or NULL */
} Context;

typedef struct {
  Polynomial stride; /* in bytes */
  Polynomial value;
  const Expr *extent; /* NULL unless declared */
} Subscript;

typedef LIST(Subscript) Subscripts;

typedef struct {
  Expr **slot;        /* of the element; members of it stay outside */
  const Expr *source; /* the element, with temporaries replaced by their values */
  Symbol *pointer;
  Subscripts subscripts; /* all accesses through a pointer have the same strides */
  bool reads, writes, is_partial, is_atomic;
  Context context;
} Access;

/* A `T **` whose rows are taken to be evenly spaced. */
typedef struct {
  Symbol *table;
  Symbol *rows;  /* stands for the first row */
  Symbol *pitch; /* in elements */
} RowTable;

/* Strides, in elements, that other kernels use for a pointer of this name. */
typedef struct {
  const char *pointer;
  Exprs strides;
} ShapeHint;

typedef LIST(ShapeHint) ShapeHints;

typedef struct {
  Algebra algebra;
  Stmt *root;  /* a copy, in which pointer temporaries are replaced by their values */
  Symbols own; /* declared here, or reduced */
  Symbols reduced;
  Symbols variants;
  LIST(Loop *) loops;
  LIST(Access) accesses; /* in order of execution within a trip */
  LIST(RowTable) row_tables;
  Symbols guessed;            /* pointers whose dimensions are recovered, and so might overlap */
  const Expr *unknown_access; /* one through a pointer that could not be followed, or NULL */
  const Expr *unknown_call;   /* one of a function that may have effects, or NULL */
} Nest;

/* Accesses to `reduced` arrays are private, like those to the statement's own. */
Nest *analyse_nest(Arena *arena, const Stmt *stmt, Symbols reduced, ShapeHints hints);
const Loop *find_loop(const Nest *nest, const Symbol *counter);
Symbols accessed_pointers(const Nest *nest);

bool is_variant_expr(const Nest *nest, const Expr *expr);
bool is_variant_atom(const Nest *nest, int atom);
bool is_invariant(const Nest *nest, Polynomial polynomial);
/* The loop around the context that the atom counts, or NULL. */
const Loop *loop_of_atom(const Context *context, int atom);

/* The context in which `condition` has this truth value. */
Context assuming(Nest *nest, Context context, const Expr *condition, bool holds);

/* For nest.c: fills in the pointer and the declared dimensions. False if it cannot be followed. */
bool read_address(Nest *nest, Access *access);
/* Leaves one dimension, which counts `element`s. False if the offset is not a whole number. */
bool flatten(Nest *nest, Access *access, const Type *element);
void recover_dimensions(Nest *nest, ShapeHints hints);

#endif
