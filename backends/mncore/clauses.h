/* What the unit's directives say about each array. */
#ifndef BACKENDS_MNCORE_CLAUSES_H
#define BACKENDS_MNCORE_CLAUSES_H

#include "ir/unit.h"

#include <uthash.h>

typedef struct {
  const Symbol *symbol;
  long section_length; /* the longest that is mapped, in its first dimension; 0 if not all known */
  bool has_unknown_section;
  const Item *shadow;
  LIST(const Directive *) divisions;
  UT_hash_handle hh;
} ArrayClauses;

typedef struct {
  ArrayClauses *arrays;
  bool has_divisions;
} Clauses;

Clauses gather_clauses(const Unit *unit);
void free_clauses(Clauses *clauses);
/* Never NULL. */
const ArrayClauses *clauses_of(const Clauses *clauses, const Symbol *symbol);
/* In dimension d of the array, rather than of what the loops touch. 0 if unknown. */
long array_extent(const Unit *unit, const Clauses *clauses, const Operand *operand, int d);

#endif
