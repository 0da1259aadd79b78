/* The preprocessor keeps lines but not columns. They are found again by walking the user's tokens
   and the preprocessed ones side by side; what a macro produced is placed at the macro's name. */
#include "frontend/c/source.h"

#include "frontend/c/tokens.h"

#include <string.h>

typedef struct {
  const Source *source;
  const char *cursor, *counted; /* `at` is the position of `counted` */
  Position at;
  Token next;         /* the user's token that is expected next */
  Position macro;     /* of the last macro that was passed, if its file is set */
  bool is_verbatim;   /* the last token was the user's own */
  int depth_in_macro; /* of brackets */
} Aligner;

static void advance(Aligner *aligner) {
  aligner->next = next_token_on_any_line(&aligner->cursor);
  for (; aligner->counted < aligner->next.text; aligner->counted++) {
    bool ends_line = *aligner->counted == '\n';
    aligner->at.line += ends_line;
    aligner->at.column = ends_line ? 1 : aligner->at.column + 1;
  }
}

static bool matches(Token first, Token second) {
  return first.length == second.length && strncmp(first.text, second.text, first.length) == 0;
}

static bool expects_macro(const Aligner *aligner) {
  Token next = aligner->next;
  return next.kind == TOKEN_WORD &&
         (get_name(&aligner->source->macros, next.text, next.length) || next.text[0] == '_');
}

static Position place(Aligner *aligner, Token token) {
  aligner->is_verbatim = false;
  if (aligner->depth_in_macro <= 0) {
    while (!matches(token, aligner->next) && expects_macro(aligner)) {
      const char *body =
          get_name(&aligner->source->macros, aligner->next.text, aligner->next.length);
      aligner->macro = aligner->at;
      if (!body || *body == '(')
        skip_parentheses(&aligner->cursor);
      advance(aligner);
    }
    if (matches(token, aligner->next)) {
      Position at = aligner->at;
      aligner->is_verbatim = true;
      advance(aligner);
      return at;
    }
  }
  if (!aligner->macro.file)
    return aligner->at;
  aligner->depth_in_macro += token_is(token, "(") - token_is(token, ")");
  return aligner->macro;
}

/* One position for each byte of `text`, and one for its end. */
static Position *align(Aligner *aligner, const char *text) {
  Position *positions =
      arena_allocate(aligner->source->arena, (strlen(text) + 1) * sizeof(Position));
  const char *cursor = text;
  int filled = 0;
  for (Token token = next_token(&cursor); token.kind != TOKEN_END; token = next_token(&cursor)) {
    Position at = place(aligner, token);
    for (; text + filled <= cursor; filled++) {
      positions[filled] = at;
      if (aligner->is_verbatim && text + filled > token.text)
        positions[filled].column += (int)(text + filled - token.text);
    }
    filled--;
  }
  for (size_t length = strlen(text); (size_t)filled <= length; filled++)
    if (!positions[filled].file)
      positions[filled] = filled > 0 ? positions[filled - 1] : aligner->at;
  return positions;
}

static Aligner start_aligner(const Source *source, const char *text, Position at) {
  Aligner aligner = {source, text, text, .at = at};
  advance(&aligner);
  return aligner;
}

static void align_passage(Source *source, const Passage *passage) {
  Aligner aligner = start_aligner(source, passage->text, passage->at);
  for (int i = passage->first_line; i < passage->end_line; i++) {
    Line *line = &source->lines.items[i];
    if (line->kind == LINE_CODE)
      line->positions = align(&aligner, line->text);
  }
}

Line *line_at(const Source *source, int offset) {
  int low = 0, high = source->lines.count - 1;
  while (low < high) {
    int middle = (low + high + 1) / 2;
    if (source->lines.items[middle].begin <= offset)
      low = middle;
    else
      high = middle - 1;
  }
  return &source->lines.items[low];
}

static const Passage *written_passage(const Source *source, const Line *line) {
  const Passage *passage = line->passage >= 0 ? &source->passages.items[line->passage] : NULL;
  return passage && passage->text ? passage : NULL;
}

Position position_of(Source *source, int offset) {
  Line *line = line_at(source, offset);
  const Passage *passage = written_passage(source, line);
  if (passage && line->kind == LINE_CODE && !line->positions)
    align_passage(source, passage);
  if (!line->positions || offset < line->begin)
    return (Position){line->at.file, line->at.line, 0};
  return line->positions[(offset < line->end ? offset : line->end) - line->begin];
}

DirectiveText locate_directive(Source *source, const Line *line, const char *text) {
  const Passage *passage = written_passage(source, line);
  const char *after_sentinel = passage ? passage->text : "";
  if (!passage || !skip_tokens(&after_sentinel, "# pragma acc"))
    return (DirectiveText){text, {line->at.file, line->at.line, 0}, NULL};
  Aligner aligner = start_aligner(source, passage->text, passage->at);
  Position at = aligner.at;
  while (aligner.cursor <= after_sentinel && aligner.next.kind != TOKEN_END)
    advance(&aligner);
  return (DirectiveText){text, at, align(&aligner, text)};
}
