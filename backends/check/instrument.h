/* Copies a kernel's body, and the routines that it calls, with a call of acc2mncl_check_access
   round each use of memory that is not the iteration's own. */
#ifndef BACKENDS_CHECK_INSTRUMENT_H
#define BACKENDS_CHECK_INSTRUMENT_H

#include "ir/unit.h"

/* What becomes an acc2mncl_site called `name`. */
typedef struct {
  const char *name;
  Position at;
  const char *element;
  int rank;
  const Type *type;
  bool loads, stores, is_atomic;
} AccessSite;

typedef struct {
  Stmt *body;
  LIST(AccessSite) sites;
  bool calls_outside;
} Instrumented;

Instrumented instrument_kernel(const Unit *unit, const Kernel *kernel);

#endif
