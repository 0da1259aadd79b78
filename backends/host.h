/* What the host code of both languages says about a directive. The runtime's constants and the
   OpenACC API are spelt alike in C and Fortran. */
#ifndef BACKENDS_HOST_H
#define BACKENDS_HOST_H

#include "ir/unit.h"

/* NULL for text and for the end of a construct. */
const Directive *piece_directive(const Piece *piece);
/* The text of the clause's first argument, or `otherwise`. */
const char *argument_of(const Directive *directive, ClauseKind kind, const char *otherwise);

/* The acc2mncl_lifetime of a directive that maps or moves data, else NULL. */
const char *lifetime_of(DirectiveKind kind);
/* The acc2mncl_action of a data clause, else NULL. */
const char *action_of(ClauseKind kind);
/* The action and its flags, with `joint` between them. */
const char *action_text(Arena *arena, const Directive *directive, const Clause *clause,
                        bool is_implicit, const char *joint);
bool has_noted_clauses(const Directive *directive);

/* The API calls that init, shutdown, set or wait stands for. `as_int` is a format that turns an
   argument's text into a C int. */
Strings api_calls(Arena *arena, const Directive *directive, const char *as_int);

#endif
