/* Integer expressions as sums of products of atoms. An atom is any expression that is not itself a
   sum or a product: a variable, `i / 2`, `column[e]`. Arithmetic is taken not to overflow. */
#ifndef PASSES_ANALYSIS_POLYNOMIAL_H
#define PASSES_ANALYSIS_POLYNOMIAL_H

#include "ir/tree.h"

enum { MAX_DEGREE = 8 };

typedef struct {
  long coefficient;
  int degree;
  int atoms[MAX_DEGREE]; /* ascending indices into the algebra's atoms */
} Term;

/* Terms of higher degree come first, and none is zero. Values are never changed in place. */
typedef LIST(Term) Polynomial;

typedef struct {
  Arena *arena;
  Exprs atoms;
} Algebra;

Polynomial polynomial_of(Algebra *algebra, const Expr *expr);
/* What is not negative exactly when an ordering comparison has this truth value. */
Polynomial comparison_margin(Algebra *algebra, const Expr *test, bool holds);
Polynomial constant_polynomial(Algebra *algebra, long value);
Polynomial term_polynomial(Algebra *algebra, Term term);
/* With `is_wide`, products are formed in long. */
Expr *polynomial_expr(const Algebra *algebra, Polynomial polynomial, bool is_wide);

/* left + factor * right */
Polynomial add_scaled(Algebra *algebra, Polynomial left, long factor, Polynomial right);
Polynomial difference(Algebra *algebra, Polynomial left, Polynomial right);
Polynomial plus_constant(Algebra *algebra, Polynomial polynomial, long value);
Polynomial scaled(Algebra *algebra, Polynomial polynomial, long factor);
Polynomial product(Algebra *algebra, Polynomial left, Polynomial right);
/* Leaves the remainder in `dividend`. A term goes into the quotient only if it divides exactly. */
Polynomial divide_exactly(Algebra *algebra, Polynomial *dividend, Polynomial divisor);

bool is_constant_polynomial(Polynomial polynomial, long *value);
long constant_part(Polynomial polynomial);
/* Whether left - right is a constant, and which. */
bool differ_by_constant(Algebra *algebra, Polynomial left, Polynomial right, long *gap);
bool same_polynomial(Polynomial left, Polynomial right);
/* The atom that the polynomial is, or NULL. */
const Expr *sole_atom(const Algebra *algebra, Polynomial polynomial);
bool term_has_atom(const Term *term, int atom);
bool has_atom(Polynomial polynomial, int atom);
/* The polynomial that multiplies the atom. */
Polynomial coefficient_of(Algebra *algebra, Polynomial polynomial, int atom);
Polynomial replace_atom(Algebra *algebra, Polynomial polynomial, int atom, Polynomial value);

#endif
