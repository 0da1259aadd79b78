/* Cuts the user's files into passages, and pairs each with the preprocessor's lines for it.

   The passages make one file that needs no flags: -D options become #defines, the user's headers
   are inlined, and conditionals are settled as they were for the regions. A group of a conditional
   is live if the preprocessor printed anything for it. Where a file's lines cannot be paired (it
   has #line, say, or a conditional among a macro's arguments) its preprocessed form is used. */
#include "frontend/c/source.h"

#include "frontend/c/tokens.h"

#include <string.h>

typedef enum {
  STRETCH_CODE,
  STRETCH_DIRECTIVE, /* of the preprocessor, and none of the following */
  STRETCH_MACRO_STACK,
  STRETCH_IF,
  STRETCH_ELSE,
  STRETCH_ENDIF,
  STRETCH_DROPPED,
} StretchKind;

/* Physical lines that the preprocessor takes together. */
typedef struct {
  StretchKind kind;
  const char *text;
  int length;
  int line, end_line;
  int first_output; /* among the file's own preprocessed lines */
  int lines_end;    /* the index after its last preprocessed line, or 0 if it has none */
} Stretch;

typedef LIST(Stretch) Stretches;
typedef LIST(int) Indices;

static void cut_file(Source *source, Inclusion *file);

/* Without a byte-order mark and with \n line ends; NULL if `next_token` would misread it. */
static const char *read_clean_text(Arena *arena, const char *path) {
  size_t bytes;
  char *text = read_file(arena, path, &bytes);
  if (!text || strlen(text) != bytes || strstr(text, "?\?=") || strstr(text, "?\?/"))
    return NULL;
  char *end = text;
  for (const char *next = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0); *next; next++)
    if (*next != '\r' || next[1] != '\n')
      *end++ = *next == '\r' ? '\n' : *next;
  *end = '\0';
  return end > text && end[-1] == '\n' ? text : format(arena, "%s\n", text);
}

static bool classify_directive(const char *text, StretchKind *kind) {
  static const struct {
    const char *tokens;
    StretchKind kind;
  } forms[] = {
      {"if", STRETCH_IF},
      {"ifdef", STRETCH_IF},
      {"ifndef", STRETCH_IF},
      {"else", STRETCH_ELSE},
      {"elif", STRETCH_ELSE},
      {"elifdef", STRETCH_ELSE},
      {"elifndef", STRETCH_ELSE},
      {"endif", STRETCH_ENDIF},
      {"pragma push_macro", STRETCH_MACRO_STACK},
      {"pragma pop_macro", STRETCH_MACRO_STACK},
      {"pragma once", STRETCH_DROPPED},
      {"pragma GCC system_header", STRETCH_DROPPED},
  };
  *kind = STRETCH_DIRECTIVE;
  for (int i = 0; i < COUNT_OF(forms); i++)
    if (skip_tokens(&text, forms[i].tokens)) {
      *kind = forms[i].kind;
      return true;
    }
  Token first = next_token(&text);
  return first.kind != TOKEN_LITERAL && !token_is(first, "line");
}

static bool has_preprocessor_line(const char *begin, const char *end) {
  while (begin < end)
    if (next_token(&begin).kind == TOKEN_NEWLINE && skip_tokens(&begin, "#"))
      return true;
  return false;
}

/* Moves past a line, and any further ones that a macro's arguments take. */
static bool read_stretch(const Source *source, const char **cursor, StretchKind *kind) {
  *kind = STRETCH_CODE;
  if (skip_tokens(cursor, "#") && !classify_directive(*cursor, kind))
    return false;
  for (Token token = next_token(cursor); token.kind > TOKEN_NEWLINE; token = next_token(cursor)) {
    bool may_take_arguments =
        *kind == STRETCH_CODE && token.kind == TOKEN_WORD &&
        (get_name(&source->macros, token.text, token.length) || token_is(token, "_Pragma"));
    while (may_take_arguments && skip_parentheses(cursor))
      if (has_preprocessor_line(token.text, *cursor))
        return false;
  }
  return true;
}

static bool read_stretches(const Source *source, const char *text, Stretches *stretches) {
  for (int line = 1; *text;) {
    Stretch stretch = {.text = text, .line = line};
    if (!read_stretch(source, &text, &stretch.kind))
      return false;
    for (const char *next = stretch.text; next < text; next++)
      line += *next == '\n';
    stretch.length = (int)(text - stretch.text);
    stretch.end_line = line;
    APPEND(source->arena, *stretches, stretch);
  }
  return true;
}

static bool can_produce(const Stretch *stretch, const Line *line) {
  if (stretch->kind == STRETCH_CODE)
    return line->kind != LINE_INCLUDE && line->kind != LINE_MACRO;
  return stretch->kind < STRETCH_IF && line->kind != LINE_CODE;
}

static bool pair_with_output(const Source *source, Stretches stretches, Indices output) {
  int next = 0;
  EACH (stretch, stretches) {
    for (stretch->first_output = next; next < output.count; next++) {
      const Line *line = &source->lines.items[output.items[next]];
      if (line->at.line >= stretch->end_line)
        break;
      if (line->at.line < stretch->line || !can_produce(stretch, line))
        return false;
      stretch->lines_end = output.items[next] + 1;
    }
  }
  return next == output.count;
}

static bool drop_conditionals(Arena *arena, Stretches stretches) {
  LIST(Stretch *) open = {0};
  EACH (stretch, stretches) {
    StretchKind kind = stretch->kind;
    if (kind == STRETCH_ELSE || kind == STRETCH_ENDIF) {
      if (open.count == 0)
        return false;
      Stretch *start = open.items[--open.count];
      if (start->first_output == stretch->first_output)
        for (; start < stretch; start++)
          start->kind = STRETCH_DROPPED;
    }
    if (kind == STRETCH_IF || kind == STRETCH_ELSE)
      APPEND(arena, open, stretch);
    if (kind >= STRETCH_IF)
      stretch->kind = STRETCH_DROPPED;
  }
  return open.count == 0;
}

static void add_passage(Source *source, Passage passage) {
  for (int i = passage.first_line; i < passage.end_line; i++) {
    Line *line = &source->lines.items[i];
    line->passage = source->passages.count;
    passage.affects_macros |= line->kind == LINE_MACRO || line->kind == LINE_INCLUDE;
  }
  APPEND(source->arena, source->passages, passage);
}

/* The preprocessor skips a header that it has seen. A system one is still worth naming. */
static bool repeats_system_header(const Source *source, const Line *include) {
  const char *name = strchr(include->text, '<');
  if (!name)
    return false;
  name = format(source->arena, "/%.*s", (int)strcspn(name + 1, ">"), name + 1);
  for (const Line *line = source->lines.items; line < include; line++)
    if (line->entered && line->entered->is_inlined) {
      const char *path = format(source->arena, "/%s", line->entered->path);
      if (strlen(path) >= strlen(name) && strcmp(path + strlen(path) - strlen(name), name) == 0)
        return false;
    }
  return true;
}

/* Adds the passage, or what it includes. Returns the index of the line after all that. */
static int add_passage_or_header(Source *source, Passage passage) {
  const Line *line =
      passage.first_line < passage.end_line ? &source->lines.items[passage.first_line] : NULL;
  if (line && line->entered && line->entered->is_inlined)
    cut_file(source, line->entered);
  else if (!line || line->kind != LINE_INCLUDE || line->entered ||
           repeats_system_header(source, line))
    add_passage(source, passage);
  return line && line->entered ? line->entered->end_line : passage.end_line;
}

static void add_preprocessed_line(Source *source, int index) {
  add_passage_or_header(source, (Passage){NULL, source->lines.items[index].at, index, index + 1,
                                          .affects_macros = false});
}

static void add_stretches(Source *source, const Inclusion *file, Stretches stretches,
                          int next_line) {
  EACH (stretch, stretches) {
    if (stretch->kind == STRETCH_DROPPED)
      continue;
    Passage passage = {arena_string(source->arena, stretch->text, stretch->length),
                       {file->path, stretch->line, 1},
                       next_line,
                       next_line,
                       stretch->kind == STRETCH_MACRO_STACK};
    if (stretch->lines_end > 0)
      passage.end_line = stretch->lines_end;
    next_line = add_passage_or_header(source, passage);
  }
}

/* Macros that the compiler defines by itself, or reads from this header, need no repeating. */
static bool is_implied(const Line *line) {
  if (line->entered)
    return strstr(line->entered->path, "/stdc-predef.h") != NULL;
  return is_predefined(line) || strstr(line->text, "__GCC_HAVE_DWARF2_CFI_ASM");
}

static void cut_file(Source *source, Inclusion *file) {
  Indices output = {0};
  bool is_renamed = false;
  for (int i = file->first_line; i < file->end_line;) {
    const Line *line = &source->lines.items[i];
    if (!is_predefined(line) && !is_command_line(line)) {
      APPEND(source->arena, output, i);
      is_renamed |= strcmp(line->at.file, file->path) != 0;
    } else if (!is_implied(line)) {
      add_preprocessed_line(source, i);
    }
    i = line->entered ? line->entered->end_line : i + 1;
  }

  const char *text = is_renamed ? NULL : read_clean_text(source->arena, file->path);
  Stretches stretches = {0};
  if (text && read_stretches(source, text, &stretches) &&
      pair_with_output(source, stretches, output) && drop_conditionals(source->arena, stretches))
    add_stretches(source, file, stretches, output.count > 0 ? output.items[0] : file->end_line);
  else
    EACH (index, output)
      add_preprocessed_line(source, *index);
}

void cut_passages(Source *source) {
  cut_file(source, &source->main_file);
}
