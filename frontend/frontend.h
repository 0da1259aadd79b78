/* Front ends fill a unit's tag, pieces and functions from `unit->source`, or report errors. */
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "ir/process.h"
#include "ir/unit.h"

typedef struct {
  Strings compiler;    /* the user's compiler: the program and any words of its own */
  Strings flags;       /* -I, -D, -std and the like, with -D_OPENACC and our header folder */
  const char *scratch; /* a folder for temporary files, which the caller removes */
} HostCompiler;

/* The user's compiler, with the user's flags and `option`, on the unit's file. */
Command host_c_command(const Unit *unit, const HostCompiler *host, const char *option);
void start_c_preprocessor(const Unit *unit, const HostCompiler *host, Command *preprocessor);
/* Finishes the preprocessor's run. */
bool read_c(Unit *unit, const HostCompiler *host, Command *preprocessor);
bool read_fortran(Unit *unit, const HostCompiler *host);

#endif
