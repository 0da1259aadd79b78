/* Messages about the user's program. A phase reports all that it finds; the driver then stops. */
#ifndef IR_DIAGNOSTICS_H
#define IR_DIAGNOSTICS_H

#include "ir/arena.h"

#include <stdio.h>

/* Lines and columns count from 1; a column of 0 stands for the line's first word. */
typedef struct {
  const char *file;
  int line, column;
} Position;

typedef struct {
  FILE *stream;
  int errors;
  bool mute_warnings;
} Diagnostics;

PRINTF_LIKE(3) void report_error(Diagnostics *diagnostics, Position at, const char *pattern, ...);
PRINTF_LIKE(3) void report_warning(Diagnostics *diagnostics, Position at, const char *pattern, ...);
PRINTF_LIKE(3) void report_note(Diagnostics *diagnostics, Position at, const char *pattern, ...);

/* For faults of the compiler, never of its input. */
PRINTF_LIKE(1) _Noreturn void internal_fault(const char *pattern, ...);

#endif
