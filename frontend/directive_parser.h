/* Parses one directive of either language. It only cuts expressions out: every Argument gets its
   `text`, and the language's front end adds `expr` and Item.type.

   Fortran's lists of dimensions are reversed, so that the slowest comes first, and a Section's
   `length` holds the upper bound as written. A single subscript `i` is the section `i:1` in C and
   `i:i` in Fortran. The item for a common block is its name between slashes. */
#ifndef FRONTEND_DIRECTIVE_PARSER_H
#define FRONTEND_DIRECTIVE_PARSER_H

#include "ir/unit.h"

typedef struct {
  const char *text; /* what follows the sentinel, on one line, without comments */
  Position at;
  const Position *positions; /* of each byte of the text and of its end, or NULL */
} DirectiveText;

typedef struct {
  Directive *directive;
  Directive *loop; /* of a combined construct, else NULL */
  bool is_end;     /* Fortran's `end ...`; the directives then have no clauses */
} ParsedDirective;

/* Reports the first error and returns false. The language is the unit's. */
bool parse_directive(Unit *unit, const DirectiveText *source, ParsedDirective *parsed);

bool is_compute_construct(DirectiveKind kind);
/* It applies to the statement or block that follows. */
bool governs_statement(DirectiveKind kind);
/* Whether the word is one of our own clause names, which a user's macro must not replace. */
bool is_extension_clause(const char *word, size_t length);

typedef struct {
  Argument *argument;
  Position at;
  Item *item; /* if the argument is this item's designator, else NULL */
} DirectiveExpression;
typedef LIST(DirectiveExpression) DirectiveExpressions;

/* Adds the arguments that are expressions: not omitted ones, `*`, or names of routines and of
   device types. The directive may be NULL. */
void collect_directive_expressions(Arena *arena, Directive *directive, DirectiveExpressions *found);

#endif
