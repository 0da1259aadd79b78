/* Errors, warnings and the trace, all on standard error. */
#include "runtime/core/messages.h"

#include "runtime/core/services.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_tracing;

__attribute__((constructor)) static void read_trace_setting(void) {
  const char *setting = getenv("ACC2MNCL_TRACE");
  is_tracing = setting && *setting && strcmp(setting, "0") != 0;
}

static void print_message(Site site, const char *kind, const char *pattern, va_list arguments) {
  flockfile(stderr);
  if (site.file)
    fprintf(stderr, "%s:%d: %s: ", site.file, site.line, kind);
  else
    fprintf(stderr, "acc2mncl: %s: ", kind);
  vfprintf(stderr, pattern, arguments);
  fputc('\n', stderr);
  funlockfile(stderr);
}

void fail_at(const char *file, int line, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  print_message((Site){file, line}, "error", pattern, arguments);
  va_end(arguments);
  exit(1);
}

void warn_at(const char *file, int line, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  print_message((Site){file, line}, "warning", pattern, arguments);
  va_end(arguments);
}

void trace(Site site, const char *pattern, ...) {
  if (!is_tracing)
    return;
  va_list arguments;
  va_start(arguments, pattern);
  print_message(site, "trace", pattern, arguments);
  va_end(arguments);
}
