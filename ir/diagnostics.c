#include "ir/diagnostics.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_QUOTED_LINE = 400 };

/* The caller frees the line. Pipes and devices are not read again. */
static char *source_line(Position at) {
  struct stat status;
  FILE *file = stat(at.file, &status) || !S_ISREG(status.st_mode) ? NULL : fopen(at.file, "r");
  if (!file)
    return NULL;
  char *line = NULL;
  size_t capacity = 0;
  int number = 0;
  while (number < at.line && getline(&line, &capacity, file) >= 0)
    number++;
  fclose(file);
  if (!line || number < at.line) {
    free(line);
    return NULL;
  }
  line[strcspn(line, "\r\n")] = '\0';
  return line;
}

static void show_caret(FILE *stream, const char *line, int column) {
  fprintf(stream, "%s\n", line);
  for (int index = 0; index < column - 1 && line[index]; index++) {
    bool continues_character = (line[index] & 0xc0) == 0x80;
    if (!continues_character)
      fputc(line[index] == '\t' ? '\t' : ' ', stream);
  }
  fputs("^\n", stream);
}

static void report(FILE *stream, Position at, const char *severity, const char *pattern,
                   va_list arguments) {
  char *line = at.file && at.line > 0 ? source_line(at) : NULL;
  int column = at.column ? at.column : 1 + (line ? (int)strspn(line, " \t") : 0);
  if (at.file && at.line > 0)
    fprintf(stream, "%s:%d:%d: %s: ", at.file, at.line, column, severity);
  else
    fprintf(stream, "%s: %s: ", at.file ? at.file : "acc2mncl", severity);
  vfprintf(stream, pattern, arguments);
  fputc('\n', stream);
  if (line && strlen(line) <= LONGEST_QUOTED_LINE)
    show_caret(stream, line, column);
  free(line);
}

void report_error(Diagnostics *diagnostics, Position at, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report(diagnostics->stream, at, "error", pattern, arguments);
  va_end(arguments);
  diagnostics->errors++;
}

void report_warning(Diagnostics *diagnostics, Position at, const char *pattern, ...) {
  if (diagnostics->mute_warnings)
    return;
  va_list arguments;
  va_start(arguments, pattern);
  report(diagnostics->stream, at, "warning", pattern, arguments);
  va_end(arguments);
}

void report_note(Diagnostics *diagnostics, Position at, const char *pattern, ...) {
  if (diagnostics->mute_warnings && !diagnostics->errors)
    return;
  va_list arguments;
  va_start(arguments, pattern);
  report(diagnostics->stream, at, "note", pattern, arguments);
  va_end(arguments);
}

void internal_fault(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report(stderr, (Position){0}, "internal error", pattern, arguments);
  va_end(arguments);
  exit(2);
}
