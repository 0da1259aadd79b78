/* The preprocessed text as libclang parsed it, with a marker in place of each directive. */
#ifndef FRONTEND_C_SYNTAX_H
#define FRONTEND_C_SYNTAX_H

#include "frontend/c/source.h"

#include <clang-c/Index.h>

typedef LIST(CXCursor) Cursors;

/* `if (marker(0, (a), (n))) {} else` has clang type a directive's expressions, and makes the
   governed statement its third child. It takes no `else`, `break` or `continue` from the user. */
struct Marker {
  Directive *directive, *loop;
  DirectiveExpressions expressions;
  LIST(int) expression_offsets;
  int begin, end;
  int statement_end; /* `end` if it governs nothing */
  bool is_found;
  CXCursor call;
  CXCursor statement;   /* for `routine`, the declaration that follows */
  const char *function; /* NULL at file scope */
  bool is_lowered;
};

typedef struct {
  int offset;
  const char *message;
} SyntaxError;

typedef struct {
  Source *source;
  Arena *arena;
  CXIndex index;
  CXTranslationUnit tree;
  LIST(Marker *) markers;
  Cursors declarations; /* at file scope, in the user's own files */
  Table functions;      /* from a name to the cursor of a declaration */
  /* Code that the user's compiler accepts and clang does not. The tree has gaps there. */
  LIST(SyntaxError) errors;
} Syntax;

/* markers.c */
bool parse_directives(Syntax *syntax);
/* Sets the source's text and its lines' offsets. */
void write_marked_text(Syntax *syntax);
bool find_markers(Syntax *syntax);
/* The marker that this statement is, or NULL. */
Marker *marker_of(const Syntax *syntax, CXCursor statement);

/* nesting.c */
enum { MAX_PARSED_NESTING = 10000 };
bool check_nesting(Source *source);
void run_on_large_stack(void *(*task)(void *), void *context);

/* syntax.c */
bool parse_marked_text(Syntax *syntax);
void note_function(Syntax *syntax, CXCursor declaration);
const SyntaxError *error_between(const Syntax *syntax, int begin, int end);
Position position_in_marker(const Marker *marker, int offset);

Cursors children_of(const Syntax *syntax, CXCursor cursor);
CXCursor last_child(const Syntax *syntax, CXCursor cursor);
/* Where a declaration's name stands. */
int offset_of(CXCursor cursor);
int begin_of(CXCursor cursor);
int end_of(CXCursor cursor);
/* With the semicolon. */
int statement_end(const Syntax *syntax, CXCursor statement);
/* A number that all declarations of one thing share. */
int identity_of(CXCursor declaration);
const char *spelling_of(const Syntax *syntax, CXCursor cursor);
const char *text_of(const Syntax *syntax, CXCursor cursor);
const char *take_string(const Syntax *syntax, CXString string);
bool is_implicit_conversion(const Syntax *syntax, CXCursor cursor);
/* Without parentheses and implicit conversions. */
CXCursor bare_expression(const Syntax *syntax, CXCursor cursor);
bool is_array(CXType type);
bool is_function_type(CXType type);

/* Absent parts are null cursors. */
typedef struct {
  CXCursor start, condition, advance, body;
} ForParts;
ForParts parts_of_for(const Syntax *syntax, CXCursor statement);

#endif
