/* Front ends fill a unit's tag, pieces and functions from `unit->source`, or report errors. */
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "ir/unit.h"

typedef struct {
  Strings compiler;    /* the user's compiler: the program and any words of its own */
  Strings flags;       /* -I, -D, -std and the like, with -D_OPENACC and our header folder */
  const char *scratch; /* a folder for temporary files, which the caller removes */
} HostCompiler;

bool read_c(Unit *unit, const HostCompiler *host);
bool read_fortran(Unit *unit, const HostCompiler *host);

#endif
