/* Writing Fortran statements in either source form, for the front end and the host emitter. */
#ifndef IR_FORTRAN_TEXT_H
#define IR_FORTRAN_TEXT_H

#include "ir/unit.h"

/* The statement on as many lines as it needs, with no newline at the end. A label of 0 is none. */
const char *fortran_lines(Arena *arena, bool is_fixed_form, int label, int indent,
                          const char *statement);
/* A character constant. Bytes that source text cannot hold become question marks. */
const char *fortran_string(Arena *arena, const char *text);

/* `real(8)` or `type(name)`. The front end makes logical types the unsigned ones. */
const char *fortran_type(Arena *arena, const Type *type);

/* A Fortran unit's first piece is this comment, whose first character gives the source form. */
const char *fortran_banner(bool is_fixed_form);
bool is_fixed_form_unit(const Unit *unit);

/* Makes gfortran report the next line at this position. */
const char *fortran_line_marker(Arena *arena, Position at);

#endif
