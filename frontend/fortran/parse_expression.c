/* A recursive-descent parser of expressions, on text without blanks. */
#include "frontend/fortran/syntax.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST_EXPRESSION = 1000 };

/* Loosest first. Fortran's unary minus binds like the binary one. */
typedef enum {
  LEVEL_DEFINED,
  LEVEL_EQUIVALENCE,
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_NOT,
  LEVEL_COMPARISON,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_POWER,
} Level;

typedef struct {
  const char *spelling, *meaning;
  Level level;
} OperatorSyntax;

/* A longer spelling comes before its prefix. */
static const OperatorSyntax operators[] = {
    {".eqv.", ".eqv.", LEVEL_EQUIVALENCE},
    {".neqv.", ".neqv.", LEVEL_EQUIVALENCE},
    {".xor.", ".neqv.", LEVEL_EQUIVALENCE},
    {".or.", ".or.", LEVEL_OR},
    {".and.", ".and.", LEVEL_AND},
    {".eq.", "==", LEVEL_COMPARISON},
    {".ne.", "/=", LEVEL_COMPARISON},
    {".le.", "<=", LEVEL_COMPARISON},
    {".lt.", "<", LEVEL_COMPARISON},
    {".ge.", ">=", LEVEL_COMPARISON},
    {".gt.", ">", LEVEL_COMPARISON},
    {"==", "==", LEVEL_COMPARISON},
    {"/=", "/=", LEVEL_COMPARISON},
    {"<=", "<=", LEVEL_COMPARISON},
    {"<", "<", LEVEL_COMPARISON},
    {">=", ">=", LEVEL_COMPARISON},
    {">", ">", LEVEL_COMPARISON},
    {"//", "//", LEVEL_SUM},
    {"+", "+", LEVEL_SUM},
    {"-", "-", LEVEL_SUM},
    {"**", "**", LEVEL_POWER},
    {"*", "*", LEVEL_PRODUCT},
    {"/", "/", LEVEL_PRODUCT},
};

void refuse(Attempt *attempt, Position at, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  attempt->reason = format_list(attempt->arena, pattern, arguments);
  va_end(arguments);
  attempt->at = at;
  longjmp(*attempt->escape, 1);
}

bool try_to(Attempt *attempt, void (*work)(void *context), void *context) {
  jmp_buf escape, *outer = attempt->escape;
  attempt->escape = &escape;
  if (setjmp(escape)) {
    attempt->escape = outer;
    return false;
  }
  work(context);
  attempt->escape = outer;
  return true;
}

Position parser_position(const Parser *parser) {
  return parser->positions ? parser->positions[parser->next - parser->text] : parser->at;
}

bool accept_token(Parser *parser, const char *token) {
  bool found = starts_with(parser->next, token);
  parser->next += found ? strlen(token) : 0;
  return found;
}

void expect_token(Parser *parser, const char *token) {
  if (accept_token(parser, token))
    return;
  refuse(parser->attempt, parser_position(parser), "expected '%s'", token);
}

static const char *take(Parser *parser, size_t length) {
  parser->next += length;
  return arena_string(parser->attempt->arena, parser->next - length, length);
}

const char *parse_name(Parser *parser) {
  if (!name_length(parser->next))
    refuse(parser->attempt, parser_position(parser), "expected a name");
  return take(parser, name_length(parser->next));
}

static Node *new_node(Parser *parser, NodeKind kind) {
  return NEW(parser->attempt->arena, Node, kind, .at = parser_position(parser));
}

static void add_operand(Parser *parser, Node *node, Node *operand) {
  APPEND(parser->attempt->arena, node->operands, operand);
}

static size_t digits(const char *text) {
  return strspn(text, "0123456789");
}

/* `.eq.` of `1.eq.2` */
static bool is_dotted_word(const char *text) {
  size_t letters = strspn(text + 1, "abcdefghijklmnopqrstuvwxyz");
  return letters && text[letters + 1] == '.';
}

static Node *with_kind(Parser *parser, Node *literal) {
  if (!accept_token(parser, "_"))
    return literal;
  size_t length = digits(parser->next);
  literal->base = new_node(parser, length ? NODE_INTEGER : NODE_NAME);
  literal->base->text = length ? take(parser, length) : parse_name(parser);
  return literal;
}

static Node *parse_number(Parser *parser) {
  const char *end = parser->next + digits(parser->next), *integer_end = end;
  if (*end == '.' && !is_dotted_word(end))
    end += 1 + digits(end + 1);
  if (*end && strchr("edq", *end)) {
    const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
    end = digits(exponent) ? exponent + digits(exponent) : end;
  }
  Node *node = new_node(parser, end == integer_end ? NODE_INTEGER : NODE_REAL);
  node->text = take(parser, end - parser->next);
  return with_kind(parser, node);
}

static bool is_quote(char character) {
  return character == '\'' || character == '"';
}

/* z'ff', o'17' or b'11', or a character constant. */
static Node *parse_quoted(Parser *parser) {
  bool is_number = !is_quote(*parser->next);
  Node *node = new_node(parser, is_number ? NODE_INTEGER : NODE_STRING);
  const char *end = parser->next + is_number;
  for (char quote = *end; *end == quote;)
    end = skip_group(end);
  node->text = take(parser, end - parser->next);
  return node;
}

static bool has_keyword(const Parser *parser) {
  const char *sign = parser->next + name_length(parser->next);
  return sign > parser->next && sign[0] == '=' && sign[1] != '=';
}

static bool at_bound_end(const Parser *parser) {
  return strchr(":,)", *parser->next);
}

static Node *parse_argument(Parser *parser) {
  const char *keyword = NULL;
  if (has_keyword(parser)) {
    keyword = parse_name(parser);
    if (!accept_token(parser, "=>"))
      expect_token(parser, "=");
  }
  Node *triplet = new_node(parser, NODE_TRIPLET);
  Node *node = *parser->next == ':' ? NULL : parse_expression(parser);
  if (!node || *parser->next == ':') {
    add_operand(parser, triplet, node);
    while (triplet->operands.count < 3)
      add_operand(parser, triplet,
                  accept_token(parser, ":") && !at_bound_end(parser) ? parse_expression(parser)
                                                                     : NULL);
    node = triplet;
  }
  node->keyword = keyword;
  return node;
}

Nodes parse_arguments(Parser *parser) {
  Nodes arguments = {0};
  if (accept_token(parser, ")"))
    return arguments;
  do
    APPEND(parser->attempt->arena, arguments, parse_argument(parser));
  while (accept_token(parser, ","));
  expect_token(parser, ")");
  return arguments;
}

Node *parse_designator(Parser *parser) {
  Node *node = new_node(parser, NODE_NAME);
  node->text = parse_name(parser);
  for (;;) {
    Node outer = {.at = node->at, .base = node};
    if (accept_token(parser, "(")) {
      outer.kind = NODE_APPLY;
      outer.operands = parse_arguments(parser);
    } else if (accept_token(parser, "%")) {
      outer.kind = NODE_COMPONENT;
      outer.text = parse_name(parser);
    } else {
      return node;
    }
    node = arena_copy(parser->attempt->arena, &outer, sizeof outer);
  }
}

Node *parse_loop_control(Parser *parser) {
  Node *control = new_node(parser, NODE_TRIPLET);
  control->keyword = parse_name(parser);
  expect_token(parser, "=");
  add_operand(parser, control, parse_expression(parser));
  expect_token(parser, ",");
  add_operand(parser, control, parse_expression(parser));
  add_operand(parser, control, accept_token(parser, ",") ? parse_expression(parser) : NULL);
  return control;
}

/* A group, a complex constant or an implied do. */
static Node *parse_parenthesised(Parser *parser, Node *node) {
  do {
    if (node->operands.count && has_keyword(parser))
      node->base = parse_loop_control(parser);
    else
      add_operand(parser, node, parse_expression(parser));
  } while (accept_token(parser, ","));
  expect_token(parser, ")");
  if (node->base)
    node->kind = NODE_IMPLIED_DO;
  else if (node->operands.count == 1)
    *node = (Node){NODE_GROUP, node->at, .base = node->operands.items[0]};
  else if (node->operands.count > 2)
    refuse(parser->attempt, node->at, "expected one expression in these parentheses");
  return node;
}

static Node *parse_array(Parser *parser, Node *node, const char *closing) {
  const char *after_type = parser->next + name_length(parser->next);
  if (starts_with(*after_type == '(' ? skip_group(after_type) : after_type, "::")) {
    node->base = parse_designator(parser);
    expect_token(parser, "::");
  }
  node->kind = NODE_ARRAY;
  do
    add_operand(parser, node, parse_expression(parser));
  while (accept_token(parser, ","));
  expect_token(parser, closing);
  return node;
}

static Node *parse_primary(Parser *parser) {
  const char *text = parser->next;
  if (digits(text) || (*text == '.' && digits(text + 1)))
    return parse_number(parser);
  if (is_quote(*text) || (*text && strchr("boz", *text) && is_quote(text[1])))
    return parse_quoted(parser);
  if (name_length(text))
    return parse_designator(parser);
  Node *node = new_node(parser, NODE_COMPLEX);
  if (accept_token(parser, ".true.") || accept_token(parser, ".false.")) {
    *node = (Node){NODE_LOGICAL, node->at, .text = text[1] == 't' ? "1" : "0"};
    return with_kind(parser, node);
  }
  if (accept_token(parser, "["))
    return parse_array(parser, node, "]");
  if (accept_token(parser, "(/"))
    return parse_array(parser, node, "/)");
  if (!accept_token(parser, "("))
    refuse(parser->attempt, node->at, "expected an expression");
  return parse_parenthesised(parser, node);
}

/* Its spelling is NULL if no binary operator comes next. */
static OperatorSyntax next_operator(const Parser *parser) {
  const char *text = parser->next;
  for (int index = 0; index < COUNT_OF(operators) && !starts_with(text, "/)"); index++)
    if (starts_with(text, operators[index].spelling))
      return operators[index];
  const char *name =
      *text == '.' && is_dotted_word(text)
          ? arena_string(parser->attempt->arena, text, strchr(text + 1, '.') + 1 - text)
          : NULL;
  return (OperatorSyntax){name, name, LEVEL_DEFINED};
}

static Node *parse_level(Parser *parser, Level level);

/* gfortran also allows a sign after an operator, as in `a*-b`. */
static Node *parse_operand(Parser *parser, Level level) {
  Node operation = {NODE_OPERATION, .at = parser_position(parser)};
  Level operand_level = level > LEVEL_PRODUCT ? level : LEVEL_PRODUCT;
  if (accept_token(parser, ".not.")) {
    operation.text = ".not.";
    operand_level = LEVEL_NOT;
  } else if (*parser->next == '+' || *parser->next == '-') {
    operation.text = take(parser, 1);
  } else if (*parser->next == '.' && is_dotted_word(parser->next) &&
             !starts_with(parser->next, ".true.") && !starts_with(parser->next, ".false.")) {
    operation.text = take(parser, strchr(parser->next + 1, '.') + 1 - parser->next);
    add_operand(parser, &operation, parse_primary(parser));
    return arena_copy(parser->attempt->arena, &operation, sizeof operation);
  } else {
    return parse_primary(parser);
  }
  add_operand(parser, &operation, parse_level(parser, operand_level));
  return arena_copy(parser->attempt->arena, &operation, sizeof operation);
}

static void descend(Parser *parser) {
  if (++parser->depth > DEEPEST_EXPRESSION)
    refuse(parser->attempt, parser_position(parser), "the expression nests more than %d deep",
           DEEPEST_EXPRESSION);
}

static Node *parse_level(Parser *parser, Level level) {
  int depth = parser->depth;
  descend(parser);
  Node *left = parse_operand(parser, level);
  for (OperatorSyntax found; (found = next_operator(parser)).spelling && found.level >= level;) {
    Node *operation = new_node(parser, NODE_OPERATION);
    Level own = found.level;
    operation->text = found.meaning;
    accept_token(parser, found.spelling);
    descend(parser);
    add_operand(parser, operation, left);
    add_operand(parser, operation, parse_level(parser, own == LEVEL_POWER ? own : own + 1));
    left = operation;
  }
  parser->depth = depth;
  return left;
}

Node *parse_expression(Parser *parser) {
  return parse_level(parser, LEVEL_DEFINED);
}

Node *parse_expression_text(Attempt *attempt, const char *text, Position at) {
  char *squeezed = arena_allocate(attempt->arena, strlen(text) + 1), *end = squeezed;
  for (const char *next = text; *next; next++)
    if (!isspace((unsigned char)*next))
      *end++ = (char)tolower((unsigned char)*next);
  Parser parser = {attempt, squeezed, squeezed, .at = at};
  Node *node = parse_expression(&parser);
  if (*parser.next)
    refuse(attempt, at, "'%s' is not an expression", text);
  return node;
}

const Node *root_name(const Node *node) {
  while (node->kind == NODE_APPLY || node->kind == NODE_COMPONENT)
    node = node->base;
  return node->kind == NODE_NAME ? node : NULL;
}

bool node_mentions(const Node *node, const char *name) {
  if (!node)
    return false;
  if (node->kind == NODE_NAME)
    return strcmp(node->text, name) == 0;
  EACH (operand, node->operands)
    if (node_mentions(*operand, name))
      return true;
  return node_mentions(node->base, name);
}
