/* Turns passages into pieces of host text. A passage that a cut divides, or that cannot be trusted
   as written, is given in its preprocessed form. */
#include "frontend/c/source.h"

#include "frontend/c/tokens.h"

#include <string.h>

static void flush(HostText *text) {
  Arena *arena = text->source->arena;
  if (text->parts.count > 0)
    APPEND(arena, text->source->unit->pieces,
           (Piece){PIECE_TEXT, text->at, .text = join(arena, text->parts, "")});
  text->parts = (Strings){0};
}

/* A piece holds consecutive lines, so that one #line places it. */
static void add_lines(HostText *text, Position at, const char *lines) {
  if (text->parts.count == 0 || at.line != text->next_line || strcmp(at.file, text->at.file) != 0) {
    flush(text);
    text->at = (Position){at.file, at.line, 1};
    text->next_line = at.line;
  }
  APPEND(text->source->arena, text->parts, lines);
  for (; *lines; lines++)
    text->next_line += *lines == '\n';
}

/* Macros such as `#define a shared.a` leave their own name in expanded code. */
static Strings surviving_macros(const Source *source, const char *code) {
  Strings names = {0};
  for (Token token = next_token(&code); token.kind != TOKEN_END; token = next_token(&code)) {
    const char *body = get_name(&source->macros, token.text, token.length), *after = code;
    if (!body || (*body == '(' && !skip_tokens(&after, "(")))
      continue;
    const char *name = arena_string(source->arena, token.text, token.length);
    if (strcmp(body + strspn(body, " "), name) != 0)
      APPEND(source->arena, names, name);
  }
  return names;
}

static void add_expanded_code(HostText *text, const Line *line, int begin, int end) {
  Arena *arena = text->source->arena;
  const char *code = arena_string(arena, text->source->text + begin, end - begin);
  code += strspn(code, " \t");
  if (!*code)
    return;
  Strings hidden = surviving_macros(text->source, code);
  EACH (name, hidden)
    add_lines(text, line->at,
              format(arena, "#pragma push_macro(\"%s\")\n#undef %s\n", *name, *name));
  add_lines(text, line->at, format(arena, "%*s%s\n", line->at.column - 1, "", code));
  EACH (name, hidden)
    add_lines(text, line->at, format(arena, "#pragma pop_macro(\"%s\")\n", *name));
}

static void add_preprocessed(HostText *text, const Passage *passage, int end) {
  for (int i = passage->first_line; i < passage->end_line; i++) {
    const Line *line = &text->source->lines.items[i];
    if (line->end < text->offset || line->begin >= end || line->kind == LINE_DIRECTIVE)
      continue;
    if (line->kind == LINE_CODE)
      add_expanded_code(text, line, line->begin > text->offset ? line->begin : text->offset,
                        line->end < end ? line->end : end);
    else
      add_lines(text, line->at.line > 0 ? line->at : (Position){line->at.file, 1, 1},
                format(text->source->arena, "%s\n", line->text));
  }
}

typedef struct {
  int begin, end;
} Extent;

/* A passage with no lines, such as a comment, lies at the end of the line before it. */
static Extent extent_of(const Source *source, const Passage *passage) {
  const Line *lines = source->lines.items;
  int end = passage->end_line > 0 ? lines[passage->end_line - 1].end : 0;
  return (Extent){passage->first_line < passage->end_line ? lines[passage->first_line].begin : end,
                  end};
}

static void pass_host_text(HostText *text, int end, bool keeps_code) {
  const Source *source = text->source;
  for (; text->passage < source->passages.count; text->passage++) {
    const Passage *passage = &source->passages.items[text->passage];
    Extent extent = extent_of(source, passage);
    if (extent.begin >= end)
      break;
    bool is_whole = extent.begin >= text->offset && extent.end <= end;
    if (keeps_code || passage->affects_macros) {
      if (is_whole && passage->text)
        add_lines(text, passage->at, passage->text);
      else
        add_preprocessed(text, passage, end);
    }
    if (extent.end > end)
      break;
  }
  text->offset = end;
  flush(text);
}

void copy_host_text(HostText *text, int end) {
  pass_host_text(text, end, true);
}

void skip_host_text(HostText *text, int end) {
  pass_host_text(text, end, false);
}
