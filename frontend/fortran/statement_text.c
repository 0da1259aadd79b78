/* What can be told about a statement from its squeezed text, without parsing it. */
#include "frontend/fortran/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_name_character(char character) {
  return isalnum((unsigned char)character) || character == '_' || character == '$';
}

size_t name_length(const char *text) {
  size_t length = 0;
  while (isalpha((unsigned char)*text) && is_name_character(text[length]))
    length++;
  return length;
}

const char *skip_group(const char *text) {
  int depth = 0;
  char quote = 0;
  while (*text) {
    char character = *text++;
    if (quote)
      quote = character == quote ? 0 : quote;
    else if (character == '\'' || character == '"')
      quote = character;
    else
      depth += (character == '(' || character == '[') - (character == ')' || character == ']');
    if (depth <= 0 && !quote)
      break;
  }
  return text;
}

const char *assignment_sign(const char *text) {
  do {
    if (!name_length(text))
      return NULL;
    text += name_length(text);
    while (*text == '(' || *text == '[')
      text = skip_group(text);
  } while (*text == '%' && text++);
  if (*text != '=')
    return NULL;
  /* Only a comma tells `do10i=1,5` from `do10i=1.5`. */
  for (const char *rest = text; *rest; rest = skip_group(rest))
    if (*rest == ',')
      return NULL;
  return text;
}

const char *governed_text(const char *text) {
  return starts_with(text, "if(") && !assignment_sign(text) ? skip_group(text + 2) : text;
}

bool mentions_name(const char *text, const char *name) {
  const char *action = governed_text(text);
  const char *keyword_end = assignment_sign(action) ? action : action + name_length(action);
  for (const char *found = text; (found = strcasestr(found, name)); found++) {
    bool starts_word = found == text || !is_name_character(found[-1]);
    if (!is_name_character(found[strlen(name)]) &&
        (starts_word || (found > action && found < keyword_end)))
      return true;
  }
  return false;
}

int terminal_label(const char *text) {
  size_t name = name_length(text);
  text += text[name] == ':' ? name + 1 : 0;
  return starts_with(text, "do") && !assignment_sign(text) ? (int)strtol(text + 2, NULL, 10) : 0;
}

bool is_directive(const Statement *statement, DirectiveKind kind) {
  return statement->parsed.directive && statement->parsed.directive->kind == kind;
}

bool is_declarative(const Statement *statement) {
  return is_directive(statement, DIRECTIVE_DECLARE) || is_directive(statement, DIRECTIVE_ROUTINE);
}

bool changes_allocation(const Statement *statement) {
  const char *text = governed_text(statement->text);
  return statement->role == ROLE_ACTION && !assignment_sign(text) &&
         (starts_with(text, "allocate(") || starts_with(text, "deallocate("));
}

char *lower_case_name(Arena *arena, const char *text) {
  char *name = arena_string(arena, text, name_length(text));
  for (char *letter = name; *letter; letter++)
    *letter = (char)tolower((unsigned char)*letter);
  return name;
}

bool names_item(const Directive *directive, const char *name) {
  EACH (clause, directive->clauses)
    EACH (item, clause->items)
      if (strcasecmp(item->designator.text, name) == 0)
        return true;
  return false;
}
