#include "frontend/c/tokens.h"

#include <ctype.h>
#include <string.h>

/* gcc and clang allow spaces between a backslash and the end of its line. */
static int continuation_length(const char *text) {
  if (*text != '\\')
    return 0;
  int length = 1 + (int)strspn(text + 1, " \t");
  return text[length] == '\n' ? length + 1 : 0;
}

int wide_space_length(const char *text) {
  return strncmp(text, "\xC2\xA0", 2) == 0 ? 2 : strncmp(text, "\xE3\x80\x80", 3) == 0 ? 3 : 0;
}

static const char *after_spaces(const char *text) {
  for (;;) {
    if (*text != '\n' && isspace((unsigned char)*text)) {
      text++;
    } else if (wide_space_length(text)) {
      text += wide_space_length(text);
    } else if (continuation_length(text)) {
      text += continuation_length(text);
    } else if (text[0] == '/' && text[1] == '*') {
      const char *end = strstr(text + 2, "*/");
      text = end ? end + 2 : text + strlen(text);
    } else if (text[0] == '/' && text[1] == '/') {
      while (*text && *text != '\n')
        text += continuation_length(text) ? continuation_length(text) : 1;
    } else {
      return text;
    }
  }
}

static bool is_word_letter(char letter) {
  return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter & 0x80;
}

static const char *after_quotes(const char *text) {
  char quote = *text++;
  while (*text && *text != '\n' && *text != quote)
    text += continuation_length(text) ? continuation_length(text) : 1 + (*text == '\\' && text[1]);
  return text + (*text == quote);
}

static const char *after_number(const char *text) {
  for (text++; is_word_letter(*text) || *text == '.' ||
               ((*text == '+' || *text == '-') && strchr("eEpP", text[-1]));)
    text++;
  return text;
}

Token next_token(const char **cursor) {
  const char *start = after_spaces(*cursor), *end = start + 1;
  TokenKind kind = TOKEN_LITERAL;
  if (*start == '"' || *start == '\'') {
    end = after_quotes(start);
  } else if (isdigit((unsigned char)start[*start == '.'])) {
    end = after_number(start);
  } else if (is_word_letter(*start)) {
    kind = TOKEN_WORD;
    while (is_word_letter(*end) && !wide_space_length(end))
      end++;
  } else {
    kind = !*start ? TOKEN_END : *start == '\n' ? TOKEN_NEWLINE : TOKEN_SIGN;
    end -= kind == TOKEN_END;
  }
  *cursor = end;
  return (Token){kind, start, (int)(end - start)};
}

Token next_token_on_any_line(const char **cursor) {
  Token token = next_token(cursor);
  while (token.kind == TOKEN_NEWLINE)
    token = next_token(cursor);
  return token;
}

bool token_is(Token token, const char *text) {
  return strncmp(token.text, text, token.length) == 0 && !text[token.length];
}

bool skip_tokens(const char **cursor, const char *tokens) {
  const char *after = *cursor;
  for (Token wanted = next_token(&tokens); wanted.kind != TOKEN_END; wanted = next_token(&tokens)) {
    Token found = next_token(&after);
    if (found.length != wanted.length || strncmp(found.text, wanted.text, found.length) != 0)
      return false;
  }
  *cursor = after;
  return true;
}

bool skip_parentheses(const char **cursor) {
  const char *after = *cursor;
  if (!token_is(next_token_on_any_line(&after), "("))
    return false;
  for (int depth = 1; depth > 0 && *after;) {
    Token token = next_token(&after);
    depth += token_is(token, "(") - token_is(token, ")");
  }
  *cursor = after;
  return true;
}
