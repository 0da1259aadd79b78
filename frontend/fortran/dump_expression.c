/* Parses the dump's notation for bounds and values: `(+ s:n 1)`, `size[((s:a(FULL)) (1))]`,
   `(/ 1 , 2 /)`, `(complex 0 1.0e0)` and `point(1 , ())`. */
#include "frontend/fortran/declarations.h"

#include <ctype.h>
#include <string.h>

static Node *parse_item(Parser *parser);

static Node *new_node(Parser *parser, NodeKind kind, const char *text, Node *base) {
  return NEW(parser->attempt->arena, Node, kind, parser->at, text, .base = base);
}

static const char *take_word(Parser *parser, const char *stops) {
  size_t length = strcspn(parser->next, stops);
  parser->next += length;
  return arena_string(parser->attempt->arena, parser->next - length, length);
}

static Node *parse_list(Parser *parser, Node *node, const char *closing) {
  for (;;) {
    parser->next += strspn(parser->next, " ,");
    if (accept_token(parser, closing))
      return node;
    APPEND(parser->attempt->arena, node->operands, parse_item(parser));
  }
}

static Node *parse_bracketed(Parser *parser) {
  const char *end = skip_group(parser->next);
  expect_token(parser, "(");
  if (accept_token(parser, ")") || accept_token(parser, "arg not-present)"))
    return NULL;
  if (starts_with(end - 2, "/)") && accept_token(parser, "/"))
    return parse_list(parser, new_node(parser, NODE_ARRAY, NULL, NULL), "/)");
  const char *word = take_word(parser, " ");
  if (strcmp(word, "complex") == 0)
    return parse_list(parser, new_node(parser, NODE_COMPLEX, NULL, NULL), ")");
  Node *node =
      parse_list(parser, new_node(parser, NODE_OPERATION, word + (*word == 'U'), NULL), ")");
  return strcmp(word, "parens") == 0 && node->operands.count ? node->operands.items[0] : node;
}

/* Intrinsics may appear resolved, as `__max_i4`. Conversions are left for C to make. */
static Node *parse_call(Parser *parser, const char *name) {
  if (starts_with(name, "__"))
    name = arena_string(parser->attempt->arena, name + 2, strcspn(name + 2, "_"));
  Node *call = new_node(parser, NODE_APPLY, NULL, new_node(parser, NODE_NAME, name, NULL));
  const char *end = skip_group(parser->next);
  parser->next += strspn(parser->next, "[");
  expect_token(parser, "(");
  while (accept_token(parser, "(")) {
    Node *argument = parse_item(parser);
    if (argument)
      APPEND(parser->attempt->arena, call->operands, argument);
    expect_token(parser, ")");
    accept_token(parser, " ");
  }
  parser->next = end;
  return strcmp(name, "convert") == 0 && call->operands.count ? call->operands.items[0] : call;
}

static Node *parse_reference(Parser *parser) {
  const char *stops = " :()[],";
  const char *name = take_word(parser, stops);
  if (*parser->next == '[')
    return parse_call(parser, name);
  if (accept_token(parser, "("))
    return parse_list(parser, new_node(parser, NODE_STRUCTURE, name, NULL), ")");
  if (accept_token(parser, ":"))
    name = take_word(parser, stops);
  if (!*name)
    refuse(parser->attempt, parser->at, "a declaration that this uses cannot be translated");
  Node *node = new_node(parser, NODE_NAME, name, NULL);
  for (;;) {
    if (accept_token(parser, " % "))
      node = new_node(parser, NODE_COMPONENT, take_word(parser, stops), node);
    else if (accept_token(parser, "(FULL)"))
      continue;
    else if (accept_token(parser, "("))
      node = parse_list(parser, new_node(parser, NODE_APPLY, NULL, node), ")");
    else
      return node;
  }
}

static Node *parse_literal(Parser *parser) {
  bool is_negative = accept_token(parser, "-");
  Node *literal = parse_expression_text(parser->attempt, take_word(parser, " ,)"), parser->at);
  if (!is_negative)
    return literal;
  Node *negation = new_node(parser, NODE_OPERATION, "-", NULL);
  APPEND(parser->attempt->arena, negation->operands, literal);
  return negation;
}

/* NULL for a value that is left out. */
static Node *parse_item(Parser *parser) {
  char first = *parser->next;
  if (first == '(')
    return parse_bracketed(parser);
  if (first == '\'')
    return parse_expression(parser);
  if (accept_token(parser, "NULL()"))
    return NULL;
  return first == '-' || first == '.' || isdigit((unsigned char)first) ? parse_literal(parser)
                                                                       : parse_reference(parser);
}

Node *parse_dumped(Attempt *attempt, const char *text, Position at) {
  return parse_item(&(Parser){attempt, text, text, .at = at});
}
