/* Cutting a directive's text into parts, with regard for brackets and strings. */
#ifndef FRONTEND_DIRECTIVE_SCANNER_H
#define FRONTEND_DIRECTIVE_SCANNER_H

#include "frontend/directive_parser.h"

typedef struct {
  Unit *unit;
  const DirectiveText *source;
  bool is_fortran;
  int *partner; /* for each bracket or quote, the offset of the other one of its pair; else -1 */
} Scanner;

/* Offsets into the text, with no space at either end. */
typedef struct {
  int begin, end;
} Span;

/* Reports stray characters and unbalanced brackets, so that no later step meets them. */
bool start_scanner(Scanner *scanner, Unit *unit, const DirectiveText *source, Span *whole);

Position position_at(const Scanner *scanner, int offset);
/* Reports an error and returns false. */
PRINTF_LIKE(3) bool reject(const Scanner *scanner, int offset, const char *pattern, ...);

static inline bool is_empty(Span span) {
  return span.begin >= span.end;
}
char *span_text(const Scanner *scanner, Span span);
/* In Fortran, in any letter case. */
bool span_is(const Scanner *scanner, Span span, const char *text);

/* Each `take` removes what it finds from one end of `rest`. */
Span take_word(const Scanner *scanner, Span *rest);
/* Words or punctuation; a space in `phrase` is optional in Fortran. */
bool take_phrase(const Scanner *scanner, Span *rest, const char *phrase);
bool take_group(const Scanner *scanner, Span *rest, char opening, Span *inside);
bool take_last_group(const Scanner *scanner, Span *rest, char closing, Span *inside);
/* Up to the first of `separators` outside brackets. Returns that one, or 0 if it took all. */
char take_until(const Scanner *scanner, Span *rest, const char *separators, Span *part);
/* The `word` of `word:`, or an empty span. */
Span take_label(const Scanner *scanner, Span *rest);

#endif
