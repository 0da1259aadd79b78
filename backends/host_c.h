/* What the parts of the C host emitter share. */
#ifndef BACKENDS_HOST_C_H
#define BACKENDS_HOST_C_H

#include "backends/backend.h"
#include "backends/host.h"

typedef struct {
  Unit *unit;
  Arena *arena;
  Printer *printer;
  bool marks_source_lines;
  Position at; /* of the directive that is being replaced */
  int indentation;
  int scope_count;
} HostFile;

PRINTF_LIKE(2) void host_line(HostFile *file, const char *pattern, ...);
/* `start(arguments);`, wrapped to fit the page. */
void host_call(HostFile *file, const char *start, Strings arguments);
#define HOST_CALL(file, start, ...)                                                                \
  do {                                                                                             \
    Strings call_arguments = {0};                                                                  \
    APPEND_WORDS((file)->arena, &call_arguments, __VA_ARGS__);                                     \
    host_call(file, start, call_arguments);                                                        \
  } while (0)

/* As `void *`: the value of a pointer or an array, or else the address. */
const char *host_address(Arena *arena, const char *text, const Type *type);

void note_clauses(HostFile *file, const char *scope, const Directive *directive);

#endif
