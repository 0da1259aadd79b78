/* A Fortran file as lines, statements and program units, before any declaration is understood. */
#ifndef FRONTEND_FORTRAN_SOURCE_H
#define FRONTEND_FORTRAN_SOURCE_H

#include "frontend/directive_parser.h"

typedef struct Procedure Procedure;

enum { FIXED_MARGIN = 6 };

typedef struct {
  bool is_fixed;
  int fixed_width;      /* the last column that counts, or 0 for all */
  bool has_openmp;      /* `!$ ` lines are code */
  bool has_debug_lines; /* so are lines with D in column 1 */
} SourceForm;

typedef struct {
  const char *text; /* without its line end */
  Position at;
} Line;
typedef LIST(Line) Lines;

typedef enum {
  ROLE_ACTION, /* executable, or a statement function */
  ROLE_DIRECTIVE,
  ROLE_SPECIFICATION,
  ROLE_HEADER,
  ROLE_CONTAINS,
  ROLE_END,
} Role;

typedef struct {
  const char *spelled; /* the lines joined, without label, sentinels and comments */
  /* Outside character constants it has no blanks and no capitals, so both forms read alike. A
     directive's is as spelled. */
  const char *text;
  const Position *positions; /* of each byte of `text`, and of its end */
  int label;                 /* or 0 */
  int first_line, last_line; /* indices into the source's lines */
  bool shares_line;
  bool is_in_type; /* in the definition of one */
  Role role;
  Procedure *procedure;
  ParsedDirective parsed; /* has no directive if that had an error */
} Statement;

typedef enum {
  PROCEDURE_PROGRAM,
  PROCEDURE_MODULE,
  PROCEDURE_BLOCK_DATA,
  PROCEDURE_SUBPROGRAM,
  PROCEDURE_INTERFACE, /* the body of one */
} ProcedureKind;

/* Any program unit. Its statements run from `first` to `end`; its own stop at `contains`. */
struct Procedure {
  ProcedureKind kind;
  const char *name;
  Procedure *parent;
  Statement *first, *contains, *end; /* `contains` is `end` if there is none */
  struct Selection *routines;        /* of a module, once they have been asked for */
  struct Scope *scope;               /* once the declarations have been read */
};

typedef struct {
  SourceForm form;
  Lines lines;
  LIST(Statement) statements;
  LIST(Procedure *) procedures;
  LIST(const Statement *) declarative; /* `routine` and `declare` */
} Source;

const char *source_directory(const Unit *unit);
/* Follows line markers, and replaces `include` lines by files that it finds in `directories`. */
bool split_lines(Unit *unit, Source *source, const char *text, size_t bytes, Strings directories);
/* Joins continued lines, and parses directives. */
bool join_statements(Unit *unit, Source *source);
/* Gives each statement its role and procedure. False if the units do not nest. */
bool outline_procedures(Arena *arena, Source *source);

/* Questions about a statement's `text`. */
bool starts_with(const char *text, const char *prefix);
bool is_name_character(char character);
size_t name_length(const char *text);
/* The name that the text starts with. */
char *lower_case_name(Arena *arena, const char *text);
/* What follows the brackets or the character constant that `text` starts with. */
const char *skip_group(const char *text);
/* The `=` of an assignment, or NULL. */
const char *assignment_sign(const char *text);
/* The statement that a logical `if` governs, or else the text itself. */
const char *governed_text(const char *text);
/* May be true of a name that only ends a keyword and the name after it. */
bool mentions_name(const char *text, const char *name);
/* The label that ends the loop which this statement starts, or 0. */
int terminal_label(const char *text);

bool is_directive(const Statement *statement, DirectiveKind kind);
bool is_declarative(const Statement *statement);
bool names_item(const Directive *directive, const char *name);
bool changes_allocation(const Statement *statement);

#endif
