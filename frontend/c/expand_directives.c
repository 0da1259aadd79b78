/* Preprocessors leave macros in unknown pragmas alone. So if a directive names a macro, a second
   run gets only the definitions and the directives, in their order. */
#include "frontend/c/source.h"

#include "frontend/c/tokens.h"
#include "ir/printer.h"

#include <string.h>

#define START "__acc2mncl_directive"
#define SHIELD "__acc2mncl_shield_"

const char *directive_text(const Line *line) {
  const char *text = line->text;
  skip_tokens(&text, "# pragma acc");
  return text + strspn(text, " \t");
}

/* The text with our own clause names hidden from macros, since a user's `L1` or `width` is not
   meant for them. NULL if there is nothing to expand, or the parser will reject its parentheses. */
static const char *text_to_expand(const Source *source, const char *text) {
  Strings parts = {0};
  bool names_macro = false;
  int depth = 0;
  const char *cursor = text;
  for (Token token = next_token(&cursor); token.kind != TOKEN_END; token = next_token(&cursor)) {
    const char *after = cursor;
    depth += token_is(token, "(") - token_is(token, ")");
    if (token.kind != TOKEN_WORD || !get_name(&source->macros, token.text, token.length))
      continue;
    if (depth == 0 && is_extension_clause(token.text, token.length) && skip_tokens(&after, "(")) {
      APPEND_WORDS(source->arena, &parts, arena_string(source->arena, text, token.text - text),
                   SHIELD);
      text = token.text;
    } else {
      names_macro = true;
    }
  }
  APPEND(source->arena, parts, text);
  return names_macro && depth == 0 ? join(source->arena, parts, "") : NULL;
}

static const char *without_shields(Arena *arena, const char *text, size_t length) {
  char *copy = arena_string(arena, text, length);
  for (char *shield = strstr(copy, SHIELD); shield; shield = strstr(shield, SHIELD))
    memmove(shield, shield + strlen(SHIELD), strlen(shield + strlen(SHIELD)) + 1);
  return copy + strspn(copy, " ");
}

static bool run_expansion(Source *source, Strings input, Strings texts) {
  Command command = {
      .input = join(source->arena, input, "\n"), .captures_output = true, .captures_errors = true};
  append_words(source->arena, &command.words, source->host->compiler);
  APPEND_WORDS(source->arena, &command.words, "-E", "-P", "-w", "-undef", "-nostdinc", "-x", "c",
               "-");
  start_command(source->arena, &command);
  if (!finish_host_command(source, &command))
    return false;
  const char *next = command.output;
  EACH (text, texts) {
    if (*text)
      continue;
    next = strstr(next, START) ? strstr(next, START) + strlen(START) : "";
    *text = without_shields(source->arena, next, strcspn(next, "\n"));
  }
  return true;
}

bool expand_directives(Source *source, Strings *texts) {
  Arena *arena = source->arena;
  Strings input = {0};
  int needed_count = 0, next_passage = 0;
  EACH (line, source->lines) {
    /* -dD does not show what pop_macro restores. */
    for (; next_passage < line->passage; next_passage++) {
      const Passage *passage = &source->passages.items[next_passage];
      if (passage->text && passage->affects_macros && strstr(passage->text, "_macro")) {
        const char *pragma = passage->text;
        if (skip_tokens(&pragma, "# pragma"))
          APPEND(arena, input, passage->text);
      }
    }
    if (line->kind == LINE_MACRO)
      APPEND(arena, input, line->text);
    if (line->kind != LINE_DIRECTIVE || line->passage < 0)
      continue;
    const char *text = text_to_expand(source, directive_text(line));
    APPEND(arena, *texts, text ? NULL : directive_text(line));
    if (text) {
      APPEND(arena, input,
             format(arena, "#line %d %s\n" START " %s\n", line->at.line,
                    quoted(arena, line->at.file), text));
      needed_count = input.count;
    }
  }
  input.count = needed_count;
  return needed_count == 0 || run_expansion(source, input, *texts);
}
