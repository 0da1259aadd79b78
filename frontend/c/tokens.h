/* Just enough of C's lexical rules to step over text as users write it. */
#ifndef FRONTEND_C_TOKENS_H
#define FRONTEND_C_TOKENS_H

#include <stdbool.h>

typedef enum {
  TOKEN_END,
  TOKEN_NEWLINE, /* not one in a comment or after a backslash */
  TOKEN_WORD,
  TOKEN_LITERAL,
  TOKEN_SIGN, /* any other character, singly */
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *text;
  int length;
} Token;

/* The bytes of a no-break or ideographic space, as pasted text has; else 0. */
int wide_space_length(const char *text);
/* Skips spaces, comments and continuations, and moves `*cursor` past the token. */
Token next_token(const char **cursor);
Token next_token_on_any_line(const char **cursor);
bool token_is(Token token, const char *text);
/* If the next tokens are these space-separated words and signs, moves past them. */
bool skip_tokens(const char **cursor, const char *tokens);
/* If a parenthesis opens next, moves past the one that closes it, or to the end. */
bool skip_parentheses(const char **cursor);

#endif
