/* A command line: our own options, and the host compiler's flags sorted by what they are for. */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "ir/unit.h"

typedef enum {
  FLAG_SOURCE = 1 << 0,       /* about the user's text: -I, -D, -std, -W, and any that is unknown */
  FLAG_OPTIMISATION = 1 << 1, /* about machine code, so generated C gets it too */
  FLAG_DEPENDENCY = 1 << 2,
  FLAG_LINK = 1 << 3,
  FLAG_STAGE = 1 << 4,
  FLAG_INPUT = 1 << 5,
} FlagKind;

typedef struct {
  FlagKind kind;
  const char *name;     /* the whole word if there is no value */
  const char *value;    /* or NULL */
  bool has_path;        /* the value names a file or a folder */
  const char *language; /* an input's `-x`, or NULL */
} Flag;

/* Where the compiler stops; the earliest that is asked for wins. */
typedef enum { STAGE_LINK, STAGE_OBJECT, STAGE_ASSEMBLY, STAGE_SYNTAX, STAGE_PREPROCESS } Stage;

typedef struct {
  Arena *arena;
  const Machine *machine; /* NULL if none was named */
  bool info, require_offload, spans_nodes, checks, emit_ir, list_targets, ir_schema, help, version;
  const char *last_pass, *sdk, *report, *statistics, *output;
  LIST(FixedSize) fixed_sizes;
  Strings compilers[LANGUAGE_FORTRAN + 1];
  Stage stage;
  LIST(Flag) flags;
} Options;

/* Prints "program: error: ..." and returns false. */
PRINTF_LIKE(1) bool fail(const char *pattern, ...);

bool parse_options(Options *options, int count, char **arguments);

/* Puts the host compiler's flags among these words before the options' own. */
bool prepend_flags(Options *options, Strings words);

bool has_flag(const Options *options, const char *name);
void append_flag(Arena *arena, Strings *words, const Flag *flag);
/* The words of all flags whose kind is in the set, in their order. */
Strings flag_words(const Options *options, unsigned kinds);

#endif
