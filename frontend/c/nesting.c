/* clang parses by recursion and does not watch its stack. So it gets a large one, and text whose
   tree could be deeper than that allows is refused first. The depth is estimated from the tokens:
   the open brackets, and the operators and keywords since each one's last complete statement. */
#include "frontend/c/syntax.h"

#include "frontend/c/tokens.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_BYTES_PER_LEVEL = 20 * 1024 };

typedef struct {
  int depth;    /* just inside the bracket */
  bool is_list; /* of initialisers or enumerators, whose commas are no operators */
} Bracket;

static bool is_sign_among(Token token, const char *signs) {
  return token.kind == TOKEN_SIGN && strchr(signs, token.text[0]);
}

static bool deepens(Token token, Token previous) {
  static const char *const keywords[] = {
      "if",       "do",          "for",           "while",    "switch",  "sizeof",
      "_Alignof", "__alignof__", "__extension__", "__real__", "__imag__"};
  if (is_sign_among(token, "([{"))
    return is_sign_among(previous, ")]");
  for (int i = 0; token.kind == TOKEN_WORD && i < COUNT_OF(keywords); i++)
    if (token_is(token, keywords[i]))
      return true;
  return token.kind == TOKEN_SIGN && !token_is(token, ";");
}

bool check_nesting(Source *source) {
  LIST(Bracket) open = {0};
  Bracket inner = {0};
  int depth = 0;
  const char *cursor = source->text;
  Token previous = {.text = ""}, earlier = previous;
  for (Token token = next_token_on_any_line(&cursor); token.kind != TOKEN_END;) {
    Token next = next_token_on_any_line(&cursor);
    if (is_sign_among(token, ")]}") && open.count > 0) {
      depth = inner.depth - 1;
      inner = open.items[--open.count];
    } else {
      depth += deepens(token, previous);
    }
    if (is_sign_among(token, "([{")) {
      APPEND(source->arena, open, inner);
      inner = (Bracket){++depth, token_is(token, "{") &&
                                     (inner.is_list || token_is(previous, "=") ||
                                      token_is(previous, "enum") || token_is(earlier, "enum"))};
    } else if (is_sign_among(token, inner.is_list ? "," : ";}") && !token_is(next, "else")) {
      depth = inner.depth;
    }
    if (depth > MAX_PARSED_NESTING) {
      report_error(source->unit->diagnostics, position_of(source, (int)(token.text - source->text)),
                   "a file with directives may nest statements and operators at most %d deep",
                   MAX_PARSED_NESTING);
      return false;
    }
    earlier = previous;
    previous = token;
    token = next;
  }
  return true;
}

void run_on_large_stack(void *(*task)(void *), void *context) {
  /* Otherwise libclang parses on a small thread of its own. */
  setenv("LIBCLANG_NOTHREADS", "1", true);
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, (size_t)MAX_PARSED_NESTING * STACK_BYTES_PER_LEVEL);
  if (pthread_create(&thread, &attributes, task, context) != 0)
    internal_fault("out of memory");
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}
