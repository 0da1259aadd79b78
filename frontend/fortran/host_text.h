/* Writes the user's statements, and ours between them, as a list of pieces. */
#ifndef FRONTEND_FORTRAN_HOST_TEXT_H
#define FRONTEND_FORTRAN_HOST_TEXT_H

#include "frontend/fortran/source.h"

typedef struct {
  Arena *arena;
  const Source *source;
  LIST(Piece) pieces;
  int next_line;   /* the first of the source that is neither copied nor dropped */
  Strings pending; /* lines that follow each other in one file, from `pending_at` on */
  Position pending_at;
} HostText;

/* Each of these first copies the comments that come before the statement. */
void keep_statement(HostText *host, const Statement *statement);
void drop_statements(HostText *host, const Statement *first, const Statement *last);
/* Adds a statement of our own, which is reported at `place`. A label of 0 is none. */
PRINTF_LIKE(4)
void add_statement_at(HostText *host, const Statement *place, int label, const char *pattern, ...);
void add_piece(HostText *host, const Statement *place, Piece piece);

void finish_host_text(HostText *host);

#endif
