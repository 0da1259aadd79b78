/* Parses executable statements into nested constructs. gfortran has checked their syntax, but not
   where the directives stand among them. */
#include "frontend/fortran/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_CONSTRUCT = 200 };

typedef struct {
  Attempt *attempt;
  const Statement *next, *end;
  bool in_routine;
  Actions open; /* the constructs around the next statement */
} Reader;

static void read_one(Reader *reader, Actions *actions);

static Action *new_action(Reader *reader, ActionKind kind, const Statement *statement) {
  return NEW(reader->attempt->arena, Action, kind, statement->positions[0], statement,
             .last = statement);
}

static void add_action(Reader *reader, Actions *actions, Action *action) {
  APPEND(reader->attempt->arena, *actions, action);
}

static Action *labelled(Reader *reader, ActionKind kind, const Statement *statement, int label) {
  Action *action = new_action(reader, kind, statement);
  action->label = label;
  return action;
}

static void add_label(Reader *reader, Actions *actions, const Statement *statement) {
  if (statement->label)
    add_action(reader, actions, labelled(reader, ACTION_LABEL, statement, statement->label));
}

static Parser take_statement(Reader *reader) {
  const Statement *statement = reader->next++;
  return (Parser){reader->attempt, statement->text, statement->text,
                  .positions = statement->positions};
}

static bool next_starts_with(const Reader *reader, const char *keyword) {
  const Statement *next = reader->next;
  return next < reader->end && next->role == ROLE_ACTION && starts_with(next->text, keyword) &&
         !assignment_sign(next->text) && next->text[name_length(next->text)] != ':';
}

static bool at_block_end(const Reader *reader) {
  return reader->next >= reader->end || reader->next->parsed.is_end ||
         (next_starts_with(reader, "end") && !next_starts_with(reader, "endfile")) ||
         next_starts_with(reader, "else") || next_starts_with(reader, "case");
}

static Actions read_block(Reader *reader) {
  Actions actions = {0};
  while (!at_block_end(reader))
    read_one(reader, &actions);
  return actions;
}

static void close_construct(Reader *reader, Action *construct, const char *keyword) {
  if (!next_starts_with(reader, keyword))
    refuse(reader->attempt, reader->next->positions[0],
           "the construct of line %d must end before this line", construct->at.line);
  reader->next++;
}

static int parse_label(Parser *parser) {
  char *end;
  int label = (int)strtol(parser->next, &end, 10);
  if (!isdigit((unsigned char)*parser->next))
    refuse(parser->attempt, parser_position(parser), "an assigned goto cannot be translated");
  parser->next = end;
  return label;
}

static Node *parse_condition(Parser *parser) {
  Node *condition = parse_expression(parser);
  expect_token(parser, ")");
  return condition;
}

static Node *integer_node(Reader *reader, Position at, int value) {
  Arena *arena = reader->attempt->arena;
  return NEW(arena, Node, NODE_INTEGER, at, .text = format(arena, "%d", value));
}

static void add_jump_case(Reader *reader, Action *select, Node *value, int label) {
  Action *choice = new_action(reader, ACTION_CASE, select->first);
  APPEND(reader->attempt->arena, choice->operands, value);
  add_action(reader, &choice->body, labelled(reader, ACTION_GOTO, select->first, label));
  add_action(reader, &select->body, choice);
}

static void parse_goto(Reader *reader, Parser *parser, Action *action) {
  if (!accept_token(parser, "(")) {
    action->kind = ACTION_GOTO;
    action->label = parse_label(parser);
    return;
  }
  action->kind = ACTION_SELECT;
  do
    add_jump_case(reader, action, integer_node(reader, action->at, action->body.count + 1),
                  parse_label(parser));
  while (accept_token(parser, ","));
  expect_token(parser, ")");
  accept_token(parser, ",");
  action->subject = parse_expression(parser);
}

/* if (x) 10, 20, 30 */
static void parse_arithmetic_if(Reader *reader, Parser *parser, Action *action) {
  Arena *arena = reader->attempt->arena;
  Node *value = action->subject;
  for (int turn = 0; turn < 2; turn++) {
    action->subject = NEW(arena, Node, NODE_OPERATION, value->at, .text = turn ? "==" : "<");
    APPEND(arena, action->subject->operands, value);
    APPEND(arena, action->subject->operands, integer_node(reader, value->at, 0));
    add_action(reader, &action->body,
               labelled(reader, ACTION_GOTO, action->first, parse_label(parser)));
    expect_token(parser, ",");
    Action *rest = turn ? labelled(reader, ACTION_GOTO, action->first, parse_label(parser))
                        : new_action(reader, ACTION_IF, action->first);
    add_action(reader, &action->otherwise, rest);
    action = rest;
  }
}

static void parse_departure(Reader *reader, Parser *parser, Action *action, ActionKind kind) {
  action->kind = kind;
  const char *name = *parser->next ? parse_name(parser) : NULL;
  EACH (open, reader->open)
    if (name ? (*open)->name && strcmp((*open)->name, name) == 0 : is_loop(*open))
      action->target = *open;
  if (!action->target)
    refuse(reader->attempt, action->at, "a branch cannot leave a compute region");
}

static void parse_assignment(Parser *parser, Action *action) {
  action->kind = ACTION_ASSIGN;
  APPEND(parser->attempt->arena, action->operands, parse_designator(parser));
  if (accept_token(parser, "=>"))
    action->kind = ACTION_POINT;
  else
    expect_token(parser, "=");
  APPEND(parser->attempt->arena, action->operands, parse_expression(parser));
}

/* The parenthesis that opens the header has been read. */
static void parse_concurrent_header(Parser *parser, Action *action) {
  Nodes arguments = parse_arguments(parser);
  EACH (argument, arguments)
    if ((*argument)->keyword && (*argument)->kind == NODE_TRIPLET)
      APPEND(parser->attempt->arena, action->operands, *argument);
    else
      action->subject = *argument;
}

static void read_do(Reader *reader, Parser *parser, Action *loop) {
  loop->label = isdigit((unsigned char)*parser->next) ? parse_label(parser) : 0;
  accept_token(parser, ",");
  loop->kind = ACTION_WHILE;
  if (accept_token(parser, "while(")) {
    loop->subject = parse_condition(parser);
  } else if (accept_token(parser, "concurrent(")) {
    loop->kind = ACTION_CONCURRENT;
    parse_concurrent_header(parser, loop);
  } else if (*parser->next) {
    loop->kind = ACTION_DO;
    loop->subject = parse_loop_control(parser);
  }
  /* Nested loops may share their last statement. */
  while (!at_block_end(reader)) {
    read_one(reader, &loop->body);
    if (loop->label && reader->next[-1].label == loop->label)
      return;
  }
  add_label(reader, &loop->body, reader->next);
  close_construct(reader, loop, "enddo");
}

/* The rest of an `if` or `where` construct, after the condition of one of its branches. */
static void read_branches(Reader *reader, Action *branch) {
  bool is_if = branch->kind == ACTION_IF;
  branch->body = read_block(reader);
  if (next_starts_with(reader, "else")) {
    Parser parser = take_statement(reader);
    if (accept_token(&parser, is_if ? "elseif(" : "elsewhere(")) {
      Action *next = new_action(reader, branch->kind, reader->next - 1);
      next->subject = parse_condition(&parser);
      add_action(reader, &branch->otherwise, next);
      read_branches(reader, next);
      return;
    }
    branch->otherwise = read_block(reader);
  }
  close_construct(reader, branch, is_if ? "endif" : "endwhere");
}

static void read_cases(Reader *reader, Action *select) {
  while (next_starts_with(reader, "case")) {
    Action *choice = new_action(reader, ACTION_CASE, reader->next);
    Parser parser = take_statement(reader);
    if (accept_token(&parser, "case("))
      choice->operands = parse_arguments(&parser);
    choice->body = read_block(reader);
    add_action(reader, &select->body, choice);
  }
  close_construct(reader, select, "endselect");
}

static _Noreturn void refuse_statement(Parser *parser) {
  static const char *const keywords[] = {
      "print",  "write",      "read",    "open",        "close",       "flush",   "inquire",
      "rewind", "deallocate", "nullify", "select type", "select rank", "allocate"};
  const char *text = parser->next;
  text = starts_with(text, "selecttype")   ? "select type"
         : starts_with(text, "selectrank") ? "select rank"
                                           : text;
  for (int index = 0; index < COUNT_OF(keywords); index++)
    if (starts_with(text, keywords[index]))
      refuse(parser->attempt, parser_position(parser),
             "`%s` cannot run on the device; move it out of the compute region", keywords[index]);
  refuse(parser->attempt, parser_position(parser), "this statement cannot run on the device");
}

static void parse_action(Reader *reader, Parser *parser, Action *action);

static void parse_governed(Reader *reader, Parser *parser, Action *outer) {
  Action *inner = new_action(reader, ACTION_BLOCK, outer->first);
  inner->at = parser_position(parser);
  parse_action(reader, parser, inner);
  add_action(reader, &outer->body, inner);
}

static void parse_if(Reader *reader, Parser *parser, Action *action) {
  action->kind = ACTION_IF;
  action->subject = parse_condition(parser);
  if (strcmp(parser->next, "then") == 0) {
    accept_token(parser, "then");
    read_branches(reader, action);
  } else if (isdigit((unsigned char)*parser->next)) {
    parse_arithmetic_if(reader, parser, action);
  } else {
    parse_governed(reader, parser, action);
  }
}

static void read_body(Reader *reader, Action *action, ActionKind kind, const char *end) {
  action->kind = kind;
  action->body = read_block(reader);
  close_construct(reader, action, end);
}

static bool parse_construct(Reader *reader, Parser *parser, Action *action) {
  if (accept_token(parser, "if(")) {
    parse_if(reader, parser, action);
  } else if (accept_token(parser, "do")) {
    read_do(reader, parser, action);
  } else if (accept_token(parser, "where(")) {
    action->kind = ACTION_WHERE;
    action->subject = parse_condition(parser);
    *parser->next ? parse_governed(reader, parser, action) : read_branches(reader, action);
  } else if (accept_token(parser, "forall(")) {
    action->kind = ACTION_FORALL;
    parse_concurrent_header(parser, action);
    *parser->next ? parse_governed(reader, parser, action)
                  : read_body(reader, action, ACTION_FORALL, "endforall");
  } else if (accept_token(parser, "selectcase(")) {
    action->kind = ACTION_SELECT;
    action->subject = parse_condition(parser);
    read_cases(reader, action);
  } else if (accept_token(parser, "associate(")) {
    action->operands = parse_arguments(parser);
    read_body(reader, action, ACTION_ASSOCIATE, "endassociate");
  } else if (accept_token(parser, "block")) {
    read_body(reader, action, ACTION_BLOCK, "endblock");
  } else {
    return false;
  }
  return true;
}

static void parse_simple(Reader *reader, Parser *parser, Action *action) {
  if (accept_token(parser, "call")) {
    action->kind = ACTION_CALL;
    action->subject = parse_designator(parser);
  } else if (accept_token(parser, "exit")) {
    parse_departure(reader, parser, action, ACTION_EXIT);
  } else if (accept_token(parser, "cycle")) {
    parse_departure(reader, parser, action, ACTION_CYCLE);
  } else if (accept_token(parser, "goto")) {
    parse_goto(reader, parser, action);
  } else if (accept_token(parser, "return")) {
    if (!reader->in_routine)
      refuse(reader->attempt, action->at, "a branch cannot leave a compute region");
    action->kind = ACTION_GOTO;
    action->label = RETURN_LABEL;
  } else if (accept_token(parser, "stop") || accept_token(parser, "errorstop")) {
    action->kind = ACTION_STOP;
    action->subject = *parser->next ? parse_expression(parser) : NULL;
  } else if (!accept_token(parser, "continue")) {
    refuse_statement(parser);
  }
}

/* The action starts as an empty block, which is what `continue` is. */
static void parse_action(Reader *reader, Parser *parser, Action *action) {
  if (reader->open.count > DEEPEST_CONSTRUCT)
    refuse(reader->attempt, action->at, "constructs nest more than %d deep", DEEPEST_CONSTRUCT);
  add_action(reader, &reader->open, action);
  if (assignment_sign(parser->next))
    parse_assignment(parser, action);
  else if (!parse_construct(reader, parser, action))
    parse_simple(reader, parser, action);
  reader->open.count--;
  if (*parser->next)
    expect_token(parser, "the end of the statement");
}

static bool accept_end(Reader *reader, const ParsedDirective *start) {
  const Statement *next = reader->next;
  bool found = next < reader->end && next->parsed.is_end &&
               is_directive(next, start->directive->kind) && (start->loop || !next->parsed.loop);
  reader->next += found;
  return found;
}

static void read_governed_loop(Reader *reader, Action *action) {
  if (!at_block_end(reader))
    read_one(reader, &action->body);
  const Action *loop = action->body.count ? action->body.items[action->body.count - 1] : NULL;
  if (!loop || (loop->kind != ACTION_DO && loop->kind != ACTION_CONCURRENT))
    refuse(reader->attempt, action->at, "a `do` loop with a counter must follow this directive");
}

static void read_atomic(Reader *reader, Action *action) {
  int count = find_clause(action->directive, CLAUSE_CAPTURE) ? 2 : 1;
  while (action->body.count < count) {
    if (at_block_end(reader) || !assignment_sign(reader->next->text) ||
        strstr(reader->next->text, "=>"))
      refuse(reader->attempt, action->at, "%s must follow this directive",
             count == 2 ? "two assignments" : "an assignment");
    Action *assignment = new_action(reader, ACTION_ASSIGN, reader->next);
    Parser parser = take_statement(reader);
    parse_action(reader, &parser, assignment);
    add_action(reader, &action->body, assignment);
  }
}

static void read_directive(Reader *reader, Actions *actions) {
  const Statement *statement = reader->next++;
  Action *action = new_action(reader, ACTION_DIRECTIVE, statement);
  action->directive = statement->parsed.directive;
  DirectiveKind kind = action->directive->kind;
  if (kind == DIRECTIVE_DECLARE || kind == DIRECTIVE_ROUTINE)
    return;
  if (kind == DIRECTIVE_LOOP)
    read_governed_loop(reader, action);
  else if (kind == DIRECTIVE_ATOMIC)
    read_atomic(reader, action);
  else if (kind != DIRECTIVE_CACHE && kind != DIRECTIVE_REFLECT)
    refuse(reader->attempt, action->at, "`%s` cannot stand in a compute region or in a routine",
           directive_name(kind));
  accept_end(reader, &statement->parsed);
  add_action(reader, actions, action);
}

static void read_one(Reader *reader, Actions *actions) {
  const Statement *statement = reader->next;
  if (statement->role == ROLE_DIRECTIVE) {
    read_directive(reader, actions);
    return;
  }
  Parser parser = take_statement(reader);
  if (statement->role != ROLE_ACTION)
    return;
  add_label(reader, actions, statement);
  if (strcmp(statement->text, "continue") == 0)
    return;
  Action *action = new_action(reader, ACTION_BLOCK, statement);
  if (statement->text[name_length(statement->text)] == ':') {
    action->name = parse_name(&parser);
    expect_token(&parser, ":");
  }
  parse_action(reader, &parser, action);
  action->last = reader->next - 1;
  add_action(reader, actions, action);
  if (action->last != statement && !is_loop(action))
    add_label(reader, actions, action->last);
}

Actions parse_region(Attempt *attempt, const Statement *directive, const Statement **last) {
  Reader reader = {attempt, directive + 1, .end = directive->procedure->contains};
  const ParsedDirective *parsed = &directive->parsed;
  Actions actions = {0};
  if (parsed->loop) {
    Action *loop = new_action(&reader, ACTION_DIRECTIVE, directive);
    loop->directive = parsed->loop;
    read_governed_loop(&reader, loop);
    add_action(&reader, &actions, loop);
  } else {
    actions = read_block(&reader);
  }
  if (!accept_end(&reader, parsed) && !parsed->loop)
    refuse(attempt, directive->positions[0], "this construct needs `!$acc end %s` before line %d",
           directive_name(parsed->directive->kind), reader.next->positions[0].line);
  *last = reader.next - 1;
  structure_jumps(attempt, &actions);
  return actions;
}

Actions parse_routine(Attempt *attempt, const Statement *first, const Statement *end) {
  Reader reader = {attempt, first, end, .in_routine = true};
  Actions actions = read_block(&reader);
  if (reader.next < end)
    refuse(attempt, reader.next->positions[0], "this `end` directive closes nothing");
  add_label(&reader, &actions, end->procedure->end);
  add_action(&reader, &actions, labelled(&reader, ACTION_LABEL, end, RETURN_LABEL));
  structure_jumps(attempt, &actions);
  return actions;
}
