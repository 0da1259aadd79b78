/* One reader for each form of clause: lists of variables, expressions, divisions and widths. */
#include "frontend/clause_arguments.h"

#include <ctype.h>
#include <string.h>

typedef LIST(Span) Spans;

static Arena *arena_of(const Scanner *scanner) {
  return scanner->unit->arena;
}

static Spans split(const Scanner *scanner, Span text, const char *separators) {
  Spans parts = {0};
  for (bool has_more = true; has_more;) {
    Span part;
    has_more = take_until(scanner, &text, separators, &part);
    APPEND(arena_of(scanner), parts, part);
  }
  return parts;
}

static bool contains(const Scanner *scanner, Span text, const char *separators) {
  Span part;
  return take_until(scanner, &text, separators, &part);
}

/* Nothing and `*` both leave the choice to the compiler. */
static bool optional_expression(const Scanner *scanner, Span text, Argument *argument) {
  Span first, rest = text;
  char separator = take_until(scanner, &rest, ",;:", &first);
  if (separator)
    return reject(scanner, first.end, "expected one expression, but found '%c'", separator);
  if (!is_empty(text) && !span_is(scanner, text, "*"))
    argument->text = span_text(scanner, text);
  return true;
}

static bool expression(const Scanner *scanner, Span text, Argument *argument) {
  return optional_expression(scanner, text, argument) &&
         (argument->text || reject(scanner, text.begin, "expected an expression"));
}

typedef bool ArgumentReader(const Scanner *scanner, Span text, Argument *argument);

static bool add_argument(const Scanner *scanner, Span text, ArgumentReader *read, Clause *clause) {
  Argument argument = {0};
  if (!read(scanner, text, &argument))
    return false;
  APPEND(arena_of(scanner), clause->arguments, argument);
  return true;
}

static bool add_arguments(const Scanner *scanner, Span text, ArgumentReader *read, Clause *clause) {
  Spans parts = split(scanner, text, ",");
  EACH (part, parts)
    if (!add_argument(scanner, *part, read, clause))
      return false;
  return true;
}

static bool name(const Scanner *scanner, Span text, Argument *argument) {
  Span rest = text, word;
  if (!take_group(scanner, &rest, '"', &word) && !take_group(scanner, &rest, '\'', &word))
    word = text;
  rest = word;
  if (!span_is(scanner, word, "*") && (is_empty(take_word(scanner, &rest)) || !is_empty(rest)))
    return reject(scanner, text.begin, "expected a name");
  argument->text = span_text(scanner, word);
  return true;
}

static Spans reversed(Spans spans) {
  for (int low = 0, high = spans.count - 1; low < high; low++, high--) {
    Span kept = spans.items[low];
    spans.items[low] = spans.items[high];
    spans.items[high] = kept;
  }
  return spans;
}

static Spans comma_dimensions(const Scanner *scanner, Span text) {
  Spans dimensions = split(scanner, text, ",");
  return scanner->is_fortran ? reversed(dimensions) : dimensions;
}

/* Which of C's plain subscripts belong to the variable rather than to its dimensions. */
typedef enum {
  KEEP_NONE,
  KEEP_ROWS,    /* those before a range: `a[i][0:n]` is a section of the row `a[i]` */
  KEEP_ELEMENT, /* also if there is no range: `attach(a[i])` names one pointer */
} KeptSubscripts;

/* Removes the subscripts that end a variable and returns them, slowest first. */
static Spans take_dimensions(const Scanner *scanner, Span *variable, KeptSubscripts kept) {
  Spans dimensions = {0};
  Span inside;
  if (scanner->is_fortran)
    return take_last_group(scanner, variable, ')', &inside) ? comma_dimensions(scanner, inside)
                                                            : dimensions;
  int ranged_count = 0;
  Span before_ranges = *variable;
  while (take_last_group(scanner, variable, ']', &inside)) {
    APPEND(arena_of(scanner), dimensions, inside);
    if (contains(scanner, inside, ":")) {
      ranged_count = dimensions.count;
      before_ranges = *variable;
    }
  }
  if (kept == KEEP_ELEMENT || (kept == KEEP_ROWS && ranged_count > 0)) {
    dimensions.count = ranged_count;
    *variable = before_ranges;
  }
  return reversed(dimensions);
}

static bool has_inner_range(const Scanner *scanner, Span variable) {
  const char *text = scanner->source->text;
  for (int i = variable.begin; i < variable.end; i++)
    if (text[i] == (scanner->is_fortran ? '(' : '[') && scanner->partner[i] > i) {
      if (contains(scanner, (Span){i + 1, scanner->partner[i]}, ":"))
        return true;
      i = scanner->partner[i];
    }
  return false;
}

static bool start_item(const Scanner *scanner, Span text, KeptSubscripts kept, Item *item,
                       Spans *dimensions) {
  *dimensions = take_dimensions(scanner, &text, kept);
  if (is_empty(text) || isdigit((unsigned char)scanner->source->text[text.begin]) ||
      contains(scanner, text, ":;"))
    return reject(scanner, text.begin, "expected a variable");
  if (has_inner_range(scanner, text))
    return reject(scanner, text.begin, "only the last subscripts of a variable may be ranges");
  if (dimensions->count > MAX_RANK)
    return reject(scanner, text.begin, "an array may have at most %d dimensions", MAX_RANK);
  *item =
      (Item){.at = position_at(scanner, text.begin), .designator.text = span_text(scanner, text)};
  return true;
}

static bool parse_section(const Scanner *scanner, Span text, Section *section) {
  Span lower;
  if (!take_until(scanner, &text, ":", &lower)) {
    if (!expression(scanner, lower, &section->lower))
      return false;
    section->length.text = scanner->is_fortran ? section->lower.text : "1";
    return true;
  }
  if (contains(scanner, text, ":"))
    return reject(scanner, lower.begin, "a section cannot have a stride");
  return optional_expression(scanner, lower, &section->lower) &&
         optional_expression(scanner, text, &section->length);
}

static bool parse_items(const Scanner *scanner, Span text, Clause *clause) {
  Spans variables = split(scanner, text, ",");
  KeptSubscripts kept =
      clause->kind == CLAUSE_ATTACH || clause->kind == CLAUSE_DETACH ? KEEP_ELEMENT : KEEP_ROWS;
  EACH (variable, variables) {
    Item item = {0};
    Spans dimensions;
    if (!start_item(scanner, *variable, kept, &item, &dimensions))
      return false;
    EACH (dimension, dimensions) {
      Section section = {0};
      if (!parse_section(scanner, *dimension, &section))
        return false;
      APPEND(arena_of(scanner), item.sections, section);
    }
    APPEND(arena_of(scanner), clause->items, item);
  }
  return true;
}

typedef bool ShapeReader(const Scanner *scanner, Spans dimensions, Item *item);

static bool parse_parts(const Scanner *scanner, Spans dimensions, Item *item) {
  EACH (dimension, dimensions) {
    Argument parts = {0};
    if (!optional_expression(scanner, *dimension, &parts))
      return false;
    APPEND(arena_of(scanner), item->parts, parts);
  }
  return true;
}

static bool parse_widths(const Scanner *scanner, Spans dimensions, Item *item) {
  EACH (dimension, dimensions) {
    Span above = *dimension, below;
    Width width = {.is_periodic = take_phrase(scanner, &above, "/periodic/")};
    if (!take_until(scanner, &above, ":", &below))
      above = below;
    if (!optional_expression(scanner, below, &width.below) ||
        !optional_expression(scanner, above, &width.above))
      return false;
    APPEND(arena_of(scanner), item->widths, width);
  }
  return true;
}

/* `a,b[4][4];c[16]`: a variable without a shape takes that of the next one in its group. */
static bool parse_shaped_items(const Scanner *scanner, Span text, ShapeReader *read_shape,
                               Clause *clause) {
  int unshaped = 0;
  for (char separator = ','; separator;) {
    Span variable;
    separator = take_until(scanner, &text, ",;", &variable);
    Item item = {0};
    Spans dimensions;
    if (!start_item(scanner, variable, KEEP_NONE, &item, &dimensions))
      return false;
    APPEND(arena_of(scanner), clause->items, item);
    if (dimensions.count == 0 && separator != ',')
      return reject(scanner, variable.begin, "expected a number for each dimension, as in '%s%s'",
                    item.designator.text, scanner->is_fortran ? "(2,2)" : "[2][2]");
    for (; dimensions.count > 0 && unshaped < clause->items.count; unshaped++)
      if (!read_shape(scanner, dimensions, &clause->items.items[unshaped]))
        return false;
  }
  return true;
}

static bool parse_reflect_widths(const Scanner *scanner, Span text, Clause *subject) {
  EACH (item, subject->items) {
    if (item->widths.count > 0)
      return reject(scanner, text.begin, "'width' may appear only once");
    if (!parse_widths(scanner, comma_dimensions(scanner, text), item))
      return false;
  }
  return true;
}

static bool parse_reduction(const Scanner *scanner, Span text, Clause *clause) {
  /* Subtracted terms are summed; on logical values, .neqv. is an exclusive or. */
  static const struct {
    const char *c, *fortran;
    Operator op;
  } operators[] = {
      {"+", "+", OP_ADD},      {"-", "-", OP_ADD},          {"*", "*", OP_MULTIPLY},
      {"max", "max", OP_MAX},  {"min", "min", OP_MIN},      {"&", "iand", OP_BIT_AND},
      {"|", "ior", OP_BIT_OR}, {"^", "ieor", OP_BIT_XOR},   {"&&", ".and.", OP_AND},
      {"||", ".or.", OP_OR},   {"^", ".neqv.", OP_BIT_XOR}, {NULL, ".eqv.", OP_EQUAL},
  };
  Span spelling;
  if (!take_until(scanner, &text, ":", &spelling))
    return reject(scanner, spelling.begin, "expected an operator and a colon, as in '+:sum'");
  for (int i = 0; i < COUNT_OF(operators); i++) {
    const char *known = scanner->is_fortran ? operators[i].fortran : operators[i].c;
    if (known && span_is(scanner, spelling, known)) {
      clause->op = operators[i].op;
      return parse_items(scanner, text, clause);
    }
  }
  return reject(scanner, spelling.begin, "unknown reduction operator '%s'",
                span_text(scanner, spelling));
}

/* Only the count is kept: `static` and `dim` tune a schedule that our targets do not have. */
static bool parse_level(const Scanner *scanner, Span text, Clause *clause) {
  Spans parts = split(scanner, text, ",");
  const char *count_label = clause->kind == CLAUSE_VECTOR ? "length" : "num";
  EACH (part, parts) {
    Span label = take_label(scanner, part);
    if (is_empty(label) || span_is(scanner, label, count_label)) {
      if (!add_argument(scanner, *part, expression, clause))
        return false;
    } else if (clause->kind != CLAUSE_GANG ||
               !(span_is(scanner, label, "static") || span_is(scanner, label, "dim"))) {
      return reject(scanner, label.begin, "unknown argument '%s'", span_text(scanner, label));
    }
  }
  return true;
}

/* A program has one device, so `devnum` selects nothing. */
static bool parse_wait(const Scanner *scanner, Span text, Clause *clause) {
  Span rest = text, device;
  if (span_is(scanner, take_label(scanner, &rest), "devnum")) {
    take_until(scanner, &rest, ":", &device);
    text = rest;
  }
  rest = text;
  if (span_is(scanner, take_label(scanner, &rest), "queues"))
    text = rest;
  return add_arguments(scanner, text, expression, clause);
}

static bool parse_default(const Scanner *scanner, Span text, Clause *clause) {
  if (span_is(scanner, text, "present"))
    clause->kind = CLAUSE_DEFAULT_PRESENT;
  else if (!span_is(scanner, text, "none"))
    return reject(scanner, text.begin, "expected 'none' or 'present'");
  return true;
}

static bool take_modifier(const Scanner *scanner, const ClauseRule *rule, Span *text,
                          Clause *clause) {
  Span label = take_label(scanner, text);
  clause->modifiers = span_is(scanner, label, "zero")       ? MODIFIER_ZERO
                      : span_is(scanner, label, "readonly") ? MODIFIER_READONLY
                      : span_is(scanner, label, "force")    ? MODIFIER_FORCE
                                                            : 0;
  return is_empty(label) || clause->modifiers & rule->modifiers ||
         reject(scanner, label.begin, "this clause has no modifier '%s'",
                span_text(scanner, label));
}

bool parse_clause_arguments(const Scanner *scanner, const ClauseRule *rule, Span text,
                            Clause *clause) {
  switch (rule->form) {
  case FORM_BARE:
    return reject(scanner, text.begin, "'%s' takes no arguments", rule->name);
  case FORM_ITEMS:
    return take_modifier(scanner, rule, &text, clause) && parse_items(scanner, text, clause);
  case FORM_REDUCTION:
    return parse_reduction(scanner, text, clause);
  case FORM_EXPRESSION:
    return take_modifier(scanner, rule, &text, clause) &&
           add_argument(scanner, text, expression, clause);
  case FORM_EXPRESSIONS:
    return add_arguments(scanner, text, expression, clause);
  case FORM_LEVEL:
    return parse_level(scanner, text, clause);
  case FORM_TILE:
    return add_arguments(scanner, text, optional_expression, clause);
  case FORM_WAIT:
    return parse_wait(scanner, text, clause);
  case FORM_DEFAULT:
    return parse_default(scanner, text, clause);
  case FORM_NAMES:
  case FORM_DEVICE_GROUP:
    return add_arguments(scanner, text, name, clause);
  case FORM_DIVISION:
    clause->layer = rule->name;
    return parse_shaped_items(scanner, text, parse_parts, clause);
  case FORM_SHADOW:
    return parse_shaped_items(scanner, text, parse_widths, clause);
  case FORM_WIDTH:
    return parse_reflect_widths(scanner, text, clause);
  }
  internal_fault("unknown form of clause");
}
