/* Cuts a file into lines that know where they came from. */
#include "frontend/fortran/source.h"
#include "ir/process.h"

#include <ctype.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST_INCLUDE = 32 };

typedef struct {
  Unit *unit;
  Source *source;
  Strings directories;
  int depth;
  size_t bytes;
} Splitter;

static bool split_file(Splitter *splitter, const char *path, const char *text, size_t bytes);

/* # 12 "file" */
static bool follow_marker(Arena *arena, const char *line, Position *next) {
  if (!starts_with(line, "# ") || !isdigit((unsigned char)line[2]))
    return false;
  char *rest;
  long number = strtol(line + 2, &rest, 10);
  if (!starts_with(rest, " \""))
    return false;
  char *name = arena_allocate(arena, strlen(rest)), *end = name;
  for (rest += 2; *rest && *rest != '"'; rest++) {
    rest += rest[0] == '\\' && rest[1];
    *end++ = *rest;
  }
  *next = (Position){strcmp(name, next->file) == 0 ? next->file : name, (int)number, 0};
  return true;
}

static const char *included_name(Arena *arena, const char *line) {
  line += strspn(line, " \t");
  if (strncasecmp(line, "include", strlen("include")) != 0)
    return NULL;
  line += strlen("include");
  line += strspn(line, " \t");
  const char *end = *line == '\'' || *line == '"' ? strchr(line + 1, *line) : NULL;
  return end ? arena_string(arena, line + 1, end - line - 1) : NULL;
}

static const char *find_included(Splitter *splitter, const char *name, const char **path,
                                 size_t *bytes) {
  Arena *arena = splitter->unit->arena;
  EACH (directory, splitter->directories) {
    bool is_complete = *name == '/' || strcmp(*directory, ".") == 0;
    *path = is_complete ? name : format(arena, "%s/%s", *directory, name);
    const char *text = read_file(arena, *path, bytes);
    if (text)
      return text;
  }
  return NULL;
}

/* An `include` of a file that we do not find stays, since gfortran has folders of its own. */
static bool add_line(Splitter *splitter, Line line) {
  Arena *arena = splitter->unit->arena;
  const char *name = included_name(arena, line.text), *path = NULL;
  size_t bytes = 0;
  const char *text = name ? find_included(splitter, name, &path, &bytes) : NULL;
  if (!text) {
    APPEND(arena, splitter->source->lines, line);
    return true;
  }
  splitter->bytes += bytes;
  if (splitter->depth == DEEPEST_INCLUDE || splitter->bytes > MAX_FILE_BYTES) {
    report_error(splitter->unit->diagnostics, line.at,
                 "included files nest more than %d deep or hold more than %d MB", DEEPEST_INCLUDE,
                 MAX_FILE_BYTES >> 20);
    return false;
  }
  splitter->depth++;
  bool is_read = split_file(splitter, path, text, bytes);
  splitter->depth--;
  return is_read;
}

static bool split_file(Splitter *splitter, const char *path, const char *text, size_t bytes) {
  Arena *arena = splitter->unit->arena;
  Position next = {path, 1, 0};
  if (strlen(text) != bytes) {
    report_error(splitter->unit->diagnostics, next,
                 "the file holds NUL bytes; save it as UTF-8 text, not UTF-16");
    return false;
  }
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  text += starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
  while (*text) {
    size_t length = strcspn(text, "\r\n");
    Line line = {arena_string(arena, text, length), next};
    text += length;
    size_t returns = strspn(text, "\r");
    text += text[returns] == '\n' ? returns + 1 : returns > 0;
    if (follow_marker(arena, line.text, &next))
      continue;
    next.line++;
    if (!add_line(splitter, line))
      return false;
  }
  return true;
}

const char *source_directory(const Unit *unit) {
  return dirname(format(unit->arena, "%s", unit->source));
}

bool split_lines(Unit *unit, Source *source, const char *text, size_t bytes, Strings directories) {
  Splitter splitter = {unit, source, .bytes = bytes};
  APPEND(unit->arena, splitter.directories, source_directory(unit));
  append_words(unit->arena, &splitter.directories, directories);
  return split_file(&splitter, unit->source, text, bytes);
}
