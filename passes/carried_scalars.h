/* The scalars that a loop's body assigns but does not declare. */
#ifndef PASSES_CARRIED_SCALARS_H
#define PASSES_CARRIED_SCALARS_H

#include "passes/analysis/flow.h"

typedef struct {
  LIST(Result) results;
  Stmts before, after;   /* must go around the loop */
  const Symbol *carried; /* one that keeps the loop in order, or NULL */
  bool is_certain;       /* it is read before anything in the trip could have written it */
} CarriedScalars;

/* Rewrites `candidate`, a copy of the directed loop at `place`, so that its trips share nothing
   but results. */
CarriedScalars separate_scalars(Unit *unit, const Region *region, const Place *place,
                                Stmt *candidate, bool is_promised);

#endif
