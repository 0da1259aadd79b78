/* What a kernel's plain host function shares with its faster forms. */
#ifndef BACKENDS_BOX_FUNCTION_H
#define BACKENDS_BOX_FUNCTION_H

#include "backends/regions.h"

/* An acc2mncl_box_function that is being printed. */
typedef struct {
  Printer *printer;
  const Kernel *kernel;
  const char *arguments, *box, *partials; /* its parameters' names */
  Strings closing_lines;
} BoxFunction;

/* Declares the kernel's parameters. */
BoxFunction open_box_function(Printer *printer, const Kernel *kernel, const char *specifiers,
                              const char *name);
/* Declares the results, which closing the function stores. */
void load_results(BoxFunction *function);
void close_box_function(const BoxFunction *function);

/* Declares one end of the box, or of a triangular loop if that comes sooner; returns its name. */
const char *print_axis_end(const BoxFunction *function, int axis, bool is_low, const Type *type);
/* A plain loop, or with `vector_clauses` a vector loop. */
void open_axis(const BoxFunction *function, int axis, const char *vector_clauses);
/* Plain loops over the first axes. */
void open_axes(const BoxFunction *function, int count);
void close_braces(Printer *printer, int count);

const char *plain_function_name(Arena *arena, const Kernel *kernel);
bool mentions_axis(Arena *arena, const Kernel *kernel, const Expr *expr);
bool has_unit_step(const Range *range);

#endif
