/* Shared by the two halves of the Fortran host emitter. */
#ifndef BACKENDS_HOST_FORTRAN_H
#define BACKENDS_HOST_FORTRAN_H

#include "backends/backend.h"

typedef struct {
  Unit *unit;
  Arena *arena;
  Strings text;
  bool is_fixed_form, marks_source_lines;
  int indent;
  Position at;
} FortranFile;

PRINTF_LIKE(2) void fortran_statement(FortranFile *file, const char *pattern, ...);

/* An expression that describes the object to the runtime. `symbol` is NULL for a component. */
const char *fortran_view(Arena *arena, const char *text, const Type *type, const Symbol *symbol);
void note_fortran_clauses(FortranFile *file, const Directive *directive);
/* host_data has two blocks. The outer points pointers of ours at the device's copies, and the inner
   gives them the variables' names. */
void declare_device_pointers(FortranFile *file, const Directive *directive);
void point_to_device(FortranFile *file, const Directive *directive);
void rename_device_pointers(FortranFile *file, const Directive *directive);

#endif
