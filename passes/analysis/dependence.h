/* Whether two trips of a loop touch the same element of an array, and one of them writes it. The
   dimensions are taken to be distinct. */
#ifndef PASSES_ANALYSIS_DEPENDENCE_H
#define PASSES_ANALYSIS_DEPENDENCE_H

#include "passes/analysis/nest.h"

typedef struct {
  const Access *store, *other; /* NULL if there is none */
} Dependence;

/* A pair that might conflict: what cannot be decided counts. */
Dependence possible_dependence(Nest *nest, const Loop *loop, const Symbol *pointer);
/* A pair that conflicts whenever the loops make more than a few trips. */
Dependence certain_dependence(Nest *nest, const Loop *loop, const Symbol *pointer);

#endif
