/* What a module tells the files that use it: the source of its routines, so that they can be
   inlined there, and which variables it `declare`s. This travels in the .mod file as a character
   constant, so build tools recompile the users when it changes. */
#ifndef FRONTEND_FORTRAN_MODULES_H
#define FRONTEND_FORTRAN_MODULES_H

#include "frontend/fortran/gfortran.h"

typedef struct {
  const char *name;
  const Source *source;
  Scope *root;
} Import;

/* The file being translated, and the modules of other files that have been asked about. */
typedef struct {
  const Gfortran *gfortran;
  const Source *source;
  LIST(Import) imports;
} Library;

/* The constant's declaration, or NULL if the module has nothing to tell. */
const char *export_declaration(Arena *arena, const Source *source, Procedure *module);
void release_library(Library *library);

/* The definition of a procedure, else its interface body, else NULL. */
const Procedure *find_procedure(Library *library, const Entity *entity);
/* The `routine` directive for a procedure, or NULL. */
Directive *find_routine_directive(Library *library, const Entity *entity);
/* Whether a `declare` directive keeps the variable on the device. */
bool is_declared(Library *library, const Entity *variable);

/* Other files cannot name a private variable. If a routine uses one, the module gets a public
   subroutine that points its argument at it. */
bool is_private(Library *library, const Entity *variable);
bool has_accessor(Library *library, const Entity *variable);
const char *accessor_name(Arena *arena, const Entity *variable);

#endif
