/* The user's compiler and its flags: preprocessing, checking a file, and dumping declarations. */
#ifndef FRONTEND_FORTRAN_GFORTRAN_H
#define FRONTEND_FORTRAN_GFORTRAN_H

#include "frontend/fortran/declarations.h"
#include "frontend/frontend.h"

typedef struct {
  Unit *unit;
  const HostCompiler *host;
  SourceForm form;
  bool preprocesses;
  Strings directories; /* for included files and modules */
  Strings check_flags; /* the flags that affect what a program means */
} Gfortran;

Gfortran read_flags(Unit *unit, const HostCompiler *host);
/* The unit's text, preprocessed if its name or the flags ask for that. NULL after an error. */
const char *load_text(const Gfortran *gfortran, size_t *bytes);

/* Checks the source and reports its errors, or returns its scopes. One more scope has the default
   kinds, as the constants `acc2mncl_integer`, `acc2mncl_real` and `acc2mncl_double`. */
Scope *dump_source(const Gfortran *gfortran, const Source *source);

/* The value of a module's constant, in the dump's notation, or NULL if there is none. */
const char *dump_constant(const Gfortran *gfortran, const char *module, const char *name);

#endif
