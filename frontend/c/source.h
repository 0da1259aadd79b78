/* A C file in two forms: the lines that the user's preprocessor makes of it, which clang parses,
   and the passages that the user wrote, which host code keeps. */
#ifndef FRONTEND_C_SOURCE_H
#define FRONTEND_C_SOURCE_H

#include "frontend/c/table.h"
#include "frontend/directive_parser.h"
#include "frontend/frontend.h"

/* One reading of one file. */
typedef struct Inclusion Inclusion;
struct Inclusion {
  const char *path;
  Inclusion *parent;
  bool is_system;
  bool is_inlined; /* host code has its text, rather than an #include */
  int first_line, end_line;
};

typedef enum {
  LINE_CODE,
  LINE_MACRO, /* #define or #undef */
  LINE_INCLUDE,
  LINE_DIRECTIVE, /* #pragma acc */
  LINE_PRAGMA,    /* any other line that starts with # */
} LineKind;

typedef struct Marker Marker;

typedef struct {
  LineKind kind;
  const char *text; /* without indentation */
  Position at;
  Inclusion *file;
  Inclusion *entered;  /* what an #include read, if anything */
  Marker *marker;      /* what stands for a directive */
  int passage;         /* -1 in a file that is not inlined */
  int begin, end;      /* in the text that clang parses */
  Position *positions; /* of each byte, once asked for */
} Line;

/* Whole lines of the user's text, and the preprocessed lines that they became. */
typedef struct {
  const char *text; /* NULL if only the preprocessed form can be trusted */
  Position at;
  int first_line, end_line;
  bool affects_macros;
} Passage;

typedef struct {
  Unit *unit;
  Arena *arena;
  const HostCompiler *host;
  LIST(Line) lines;
  LIST(Passage) passages;
  Inclusion main_file;
  Table macros;     /* each name that is ever defined, to its last definition after the name */
  const char *text; /* what clang parses */
} Source;

/* preprocess.c */
/* Runs the command to its end. If it fails, its messages become ours. */
bool finish_host_command(Source *source, Command *command);
bool finish_preprocessing(Source *source, Command *command);
bool is_predefined(const Line *line);
bool is_command_line(const Line *line);

/* passages.c */
void cut_passages(Source *source);

/* expand_directives.c: one text for each directive's line, in order, with macros expanded. */
bool expand_directives(Source *source, Strings *texts);
/* What follows `#pragma acc`. */
const char *directive_text(const Line *line);

/* positions.c */
Line *line_at(const Source *source, int offset);
Position position_of(Source *source, int offset);
/* Where each byte of a directive's expanded text came from. */
DirectiveText locate_directive(Source *source, const Line *line, const char *text);

/* host_text.c: each goes on from where the last stopped, up to an offset in the parsed text. */
typedef struct {
  Source *source;
  int offset, passage;
  Strings parts; /* of the piece that is being gathered */
  Position at;
  int next_line;
} HostText;

void copy_host_text(HostText *text, int end);
/* Keeps only what defines macros. */
void skip_host_text(HostText *text, int end);

#endif
