/* Reads a directive's name and clauses, and checks them against the tables. */
#include "frontend/directive_parser.h"

#include "frontend/clause_arguments.h"

#include <strings.h>

typedef struct {
  Scanner scanner;
  Span rest;
  const DirectiveRule *rule;
  ParsedDirective *parsed;
  /* Clauses after a device_type replace the general ones if it names our device, else vanish. */
  enum { FOR_ALL_DEVICES, FOR_OUR_DEVICE, FOR_OTHER_DEVICES } audience;
  bool was_named, has_action;
} Parser;

static const char *suggestion(const Parser *parser, const char *name) {
  return name ? format(parser->scanner.unit->arena, "; did you mean '%s'?", name) : "";
}

static bool parse_name(Parser *parser) {
  const Scanner *scanner = &parser->scanner;
  Arena *arena = scanner->unit->arena;
  for (const DirectiveRule *rule = directive_rules; rule->name; rule++) {
    bool is_end = scanner->is_fortran && governs_statement(rule->kind) &&
                  take_phrase(scanner, &parser->rest, format(arena, "end %s", rule->name));
    if (is_end || take_phrase(scanner, &parser->rest, rule->name)) {
      parser->rule = rule;
      parser->parsed->is_end = is_end;
      return true;
    }
  }
  Span word = take_word(scanner, &parser->rest);
  if (is_empty(word))
    return reject(scanner, word.begin, "expected the name of a directive");
  if (scanner->is_fortran && span_is(scanner, word, "end"))
    return reject(scanner, word.begin, "expected the name of a construct after 'end'");
  const char *text = span_text(scanner, word);
  return reject(scanner, word.begin, "unknown directive '%s'%s", text,
                suggestion(parser, similar_directive(text)));
}

static bool parse_subject(Parser *parser) {
  const Scanner *scanner = &parser->scanner;
  const DirectiveRule *rule = parser->rule;
  Clause clause = {.kind = rule->subject.kind, .at = position_at(scanner, parser->rest.begin)};
  Span inside;
  if (rule->subject_use == SUBJECT_NONE || !take_group(scanner, &parser->rest, '(', &inside))
    return rule->subject_use != SUBJECT_REQUIRED ||
           reject(scanner, parser->rest.begin, "expected '(' and a list of arrays after '%s'",
                  rule->name);
  if (!parse_clause_arguments(scanner, &rule->subject, inside, &clause))
    return false;
  if (rule->kind == DIRECTIVE_ROUTINE && clause.items.count > 1)
    return reject(scanner, inside.begin, "'routine' takes one name");
  APPEND(scanner->unit->arena, parser->parsed->directive->clauses, clause);
  return true;
}

static const ClauseRule *find_rule(const Parser *parser, Span word) {
  const Scanner *scanner = &parser->scanner;
  const char *text = span_text(scanner, word);
  unsigned directives = 1u << parser->rule->kind | (parser->rule->is_combined ? ON(LOOP) : 0);
  bool is_known = false;
  for (const ClauseRule *rule = clause_rules; rule->name; rule++) {
    if (rule->form == FORM_DIVISION ? strcasecmp(text, rule->name) != 0
                                    : !span_is(scanner, word, rule->name))
      continue;
    if (rule->directives & directives)
      return rule;
    is_known = true;
  }
  const char *similar = similar_clause(text, directives);
  if (!similar && is_compute_construct(parser->rule->kind) && similar_directive(text) &&
      strcasecmp(similar_directive(text), "loop") == 0)
    similar = "loop";
  if (is_known)
    reject(scanner, word.begin, "'%s' is not allowed on '%s'", text, parser->rule->name);
  else
    reject(scanner, word.begin, "unknown clause '%s'%s", text, suggestion(parser, similar));
  return NULL;
}

static void select_audience(Parser *parser, Clause *device_type) {
  const Machine *machine = parser->scanner.unit->machine;
  parser->audience = FOR_OTHER_DEVICES;
  EACH (name, device_type->arguments) {
    bool is_ours = machine && strcasecmp(name->text, machine->name) == 0;
    if (is_ours || (name->text[0] == '*' && !parser->was_named))
      parser->audience = FOR_OUR_DEVICE;
    parser->was_named |= is_ours;
  }
}

static bool add_clause(Parser *parser, const ClauseRule *rule, Span word, const Clause *clause) {
  const Scanner *scanner = &parser->scanner;
  ParsedDirective *parsed = parser->parsed;
  Directive *owner = parsed->loop && rule->directives & ON(LOOP) ? parsed->loop : parsed->directive;
  if (rule->rules & RULE_ONCE || rule->form == FORM_BARE) {
    int kept = 0;
    EACH (earlier, owner->clauses) {
      bool repeats = earlier->kind == clause->kind;
      bool conflicts = clauses_conflict(earlier->kind, clause->kind);
      if (!repeats && !conflicts)
        owner->clauses.items[kept++] = *earlier;
      else if (parser->audience == FOR_ALL_DEVICES && conflicts)
        return reject(scanner, word.begin, "'%s' contradicts '%s'", clause_name(clause->kind),
                      clause_name(earlier->kind));
      else if (parser->audience == FOR_ALL_DEVICES && rule->rules & RULE_ONCE)
        return reject(scanner, word.begin, "'%s' may appear only once", rule->name);
    }
    owner->clauses.count = kept;
  }
  APPEND(scanner->unit->arena, owner->clauses, *clause);
  parser->has_action |= (rule->rules & RULE_ACTION) != 0;
  return true;
}

static bool parse_clause(Parser *parser) {
  const Scanner *scanner = &parser->scanner;
  Span word = take_word(scanner, &parser->rest), inside;
  if (is_empty(word))
    return reject(scanner, word.begin, "expected a clause");
  const ClauseRule *rule = find_rule(parser, word);
  if (!rule)
    return false;
  if (parser->audience != FOR_ALL_DEVICES && !(rule->rules & RULE_PER_DEVICE))
    return reject(scanner, word.begin, "'%s' must come before 'device_type'", rule->name);

  Clause clause = {.kind = rule->kind, .at = position_at(scanner, word.begin)};
  Clause *filled =
      rule->form == FORM_WIDTH ? find_clause(parser->parsed->directive, CLAUSE_SUBJECT) : &clause;
  if (take_group(scanner, &parser->rest, '(', &inside)) {
    if (!parse_clause_arguments(scanner, rule, inside, filled))
      return false;
  } else if (rule->form != FORM_BARE && !(rule->rules & RULE_OPTIONAL_ARGUMENTS)) {
    return reject(scanner, word.end, "expected '(' after '%s'", rule->name);
  }

  if (rule->form == FORM_DEVICE_GROUP)
    select_audience(parser, &clause);
  else if (rule->form != FORM_WIDTH && parser->audience != FOR_OTHER_DEVICES)
    return add_clause(parser, rule, word, &clause);
  return true;
}

bool parse_directive(Unit *unit, const DirectiveText *source, ParsedDirective *parsed) {
  *parsed = (ParsedDirective){0};
  Parser parser = {.parsed = parsed};
  const Scanner *scanner = &parser.scanner;
  Span whole;
  if (!start_scanner(&parser.scanner, unit, source, &whole))
    return false;
  parser.rest = whole;
  if (!parse_name(&parser))
    return false;

  const char *text = span_text(scanner, whole);
  parsed->directive = NEW(unit->arena, Directive, parser.rule->kind, source->at, .text = text);
  if (parser.rule->is_combined)
    parsed->loop = NEW(unit->arena, Directive, DIRECTIVE_LOOP, source->at, .text = text);
  if (parsed->is_end)
    return is_empty(parser.rest) || reject(scanner, parser.rest.begin, "'end' takes no clauses");

  if (!parse_subject(&parser))
    return false;
  while (!is_empty(parser.rest)) {
    take_phrase(scanner, &parser.rest, ",");
    if (!is_empty(parser.rest) && !parse_clause(&parser))
      return false;
  }
  return !parser.rule->needs_action || parser.has_action ||
         reject(scanner, whole.begin, "'%s' needs a clause that says what to do",
                parser.rule->name);
}

static void collect(Arena *arena, Argument *argument, Position at, Item *item,
                    DirectiveExpressions *found) {
  if (argument->text)
    APPEND(arena, *found, (DirectiveExpression){argument, at, item});
}

static void collect_item(Arena *arena, Item *item, DirectiveExpressions *found) {
  collect(arena, &item->designator, item->at, item, found);
  EACH (section, item->sections) {
    collect(arena, &section->lower, item->at, NULL, found);
    collect(arena, &section->length, item->at, NULL, found);
  }
  EACH (parts, item->parts)
    collect(arena, parts, item->at, NULL, found);
  EACH (width, item->widths) {
    collect(arena, &width->below, item->at, NULL, found);
    collect(arena, &width->above, item->at, NULL, found);
  }
}

void collect_directive_expressions(Arena *arena, Directive *directive,
                                   DirectiveExpressions *found) {
  if (!directive || directive->kind == DIRECTIVE_ROUTINE)
    return;
  EACH (clause, directive->clauses) {
    if (clause->kind == CLAUSE_DEVICE_TYPE)
      continue;
    EACH (item, clause->items)
      collect_item(arena, item, found);
    EACH (argument, clause->arguments)
      collect(arena, argument, clause->at, NULL, found);
  }
}
