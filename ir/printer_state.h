/* Shared by the printer's own files. */
#ifndef IR_PRINTER_STATE_H
#define IR_PRINTER_STATE_H

#include "ir/printer.h"

/* The name of a symbol, function or record, or a name that is merely taken. */
typedef struct Name {
  const void *owner;
  const char *text;
  int depth;
  struct Name *older;                  /* all names, newest first */
  struct Name *same_owner, *same_text; /* hash chains, newest first */
} Name;

enum { NAME_BUCKETS = 1024 };

struct Printer {
  Arena *arena;
  Dialect dialect;
  void *context;
  Strings chunks;
  int indentation;
  bool wants_blank, after_opening, marks_source_lines;

  int depth;
  Name *newest;
  Name **by_owner, **by_text; /* NULL while names print as the user wrote them */
  LIST(const void *) defined;
};

const char *name_given_to(const Printer *printer, const void *owner);
/* Neither a keyword nor reserved. */
bool is_plain_name(const Printer *printer, const char *text);
const char *take_name(Printer *printer, const void *owner, const char *wanted);
/* Like an expression's text, but an aggregate is a bare list in braces. */
const char *initialiser_text(Printer *printer, const Expr *expr);
void mark_source_line(Printer *printer, Position at);

#endif
