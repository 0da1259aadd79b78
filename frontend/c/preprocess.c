/* Splits the preprocessor's output into lines, and follows it into and out of headers. */
#include "frontend/c/source.h"

#include "frontend/c/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool finish_host_command(Source *source, Command *command) {
  if (finish_command(source->arena, command))
    return true;
  fputs(command->errors, source->unit->diagnostics->stream);
  source->unit->diagnostics->errors++;
  return false;
}

static bool names_command_line(const char *file) {
  return strcmp(file, "<command-line>") == 0 || strcmp(file, "<command line>") == 0;
}

bool is_predefined(const Line *line) {
  return strcmp(line->at.file, "<built-in>") == 0;
}

bool is_command_line(const Line *line) {
  return names_command_line(line->at.file);
}

typedef struct {
  Source *source;
  Inclusion *file;
  Position at;
} Splitter;

static char *unquoted(Arena *arena, Token literal) {
  char *text = arena_allocate(arena, literal.length), *end = text;
  for (int i = 1; i < literal.length - 1; i++) {
    const char *next = literal.text + i;
    if (*next != '\\') {
      *end++ = *next;
    } else if (isdigit((unsigned char)next[1]) && i + 4 < literal.length) {
      *end++ = (char)strtol((char[]){next[1], next[2], next[3], 0}, NULL, 8);
      i += 3;
    } else {
      *end++ = next[1] == 'n' ? '\n' : next[1] == 't' ? '\t' : next[1];
      i++;
    }
  }
  return text;
}

static void add_line(Splitter *splitter, LineKind kind, const char *text) {
  APPEND(splitter->source->arena, splitter->source->lines,
         (Line){kind, text, splitter->at, splitter->file, .passage = -1});
}

static void enter_file(Splitter *splitter, const char *path, bool is_system) {
  Source *source = splitter->source;
  Line *last = source->lines.count ? &source->lines.items[source->lines.count - 1] : NULL;
  if (!last || last->kind != LINE_INCLUDE || last->file != splitter->file || last->entered)
    add_line(splitter, LINE_INCLUDE, format(source->arena, "#include \"%s\"", path));
  last = &source->lines.items[source->lines.count - 1];
  /* A quoted name may be relative to the includer, which an inlined copy no longer is. */
  bool is_neighbour = splitter->file->is_system && strchr(last->text, '"');
  splitter->file = last->entered =
      NEW(source->arena, Inclusion, path, splitter->file, is_system,
          .is_inlined = !is_system || is_neighbour, .first_line = source->lines.count);
}

/* `# 12 "file" 1 3`: the flag 1 enters a file, 2 returns to one, and 3 marks a system header. */
static void follow_line_marker(Splitter *splitter, const char *text) {
  Source *source = splitter->source;
  long line = strtol(next_token(&text).text, NULL, 10);
  Token name = next_token(&text);
  const char *file = name.length >= 2 ? unquoted(source->arena, name) : splitter->at.file;
  bool is_real = !names_command_line(file) && strcmp(file, "<built-in>") != 0;
  if (skip_tokens(&text, "1") && is_real) {
    enter_file(splitter, file, skip_tokens(&text, "3"));
  } else if (skip_tokens(&text, "2") && splitter->file->parent) {
    splitter->file->end_line = source->lines.count;
    splitter->file = splitter->file->parent;
  }
  splitter->at = (Position){file, (int)line, 0};
}

/* A library's own `routine` directives need no translation. */
static void inline_for_directive(Inclusion *file, const char *directive) {
  if (!skip_tokens(&directive, "routine"))
    for (; file; file = file->parent)
      file->is_inlined = true;
}

static LineKind note_preprocessor_line(Splitter *splitter, char *line) {
  Source *source = splitter->source;
  const char *text = line;
  if (skip_tokens(&text, "define")) {
    Token name = next_token(&text);
    put_name(source->arena, &source->macros, name.text, name.length, (void *)text);
    return LINE_MACRO;
  }
  if (skip_tokens(&text, "pragma acc")) {
    for (; *line; line++)
      memset(line, ' ', wide_space_length(line));
    inline_for_directive(splitter->file, text);
    return LINE_DIRECTIVE;
  }
  if (skip_tokens(&text, "include") || skip_tokens(&text, "include_next"))
    return LINE_INCLUDE;
  return skip_tokens(&text, "undef") ? LINE_MACRO : LINE_PRAGMA;
}

static void split_line(Splitter *splitter, char *line) {
  char *text = line + strspn(line, " \t");
  if (text[0] == '#' && text[1] == ' ' && isdigit((unsigned char)text[2])) {
    follow_line_marker(splitter, text + 1);
    return;
  }
  splitter->at.column = (int)(text - line) + 1;
  if (*text)
    add_line(splitter, *text == '#' ? note_preprocessor_line(splitter, text + 1) : LINE_CODE, text);
  splitter->at.line++;
}

bool finish_preprocessing(Source *source, Command *command) {
  if (!finish_host_command(source, command))
    return false;
  source->main_file = (Inclusion){source->unit->source, .is_inlined = true};
  Splitter splitter = {source, &source->main_file, {source->unit->source, 1, 0}};
  char *text = arena_string(source->arena, command->output, command->output_bytes);
  for (char *end = text + command->output_bytes, *newline; text < end; text = newline + 1) {
    newline = memchr(text, '\n', end - text);
    if (!newline)
      newline = end;
    *newline = '\0';
    split_line(&splitter, text);
  }
  for (Inclusion *file = splitter.file; file; file = file->parent)
    file->end_line = source->lines.count;
  return true;
}
