#include "frontend/directive_scanner.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

Position position_at(const Scanner *scanner, int offset) {
  const DirectiveText *source = scanner->source;
  return source->positions ? source->positions[offset] : source->at;
}

bool reject(const Scanner *scanner, int offset, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report_error(scanner->unit->diagnostics, position_at(scanner, offset), "%s",
               format_list(scanner->unit->arena, pattern, arguments));
  va_end(arguments);
  return false;
}

static Span trimmed(const Scanner *scanner, int begin, int end) {
  const char *text = scanner->source->text;
  while (begin < end && isspace((unsigned char)text[begin]))
    begin++;
  while (begin < end && isspace((unsigned char)text[end - 1]))
    end--;
  return (Span){begin, end};
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Japanese fonts draw a backslash as a yen sign, which then gets pasted as one. */
static bool is_yen_sign(const char *text, int offset) {
  bool follows_ascii = offset == 0 || (unsigned char)text[offset - 1] < 0x80;
  return starts_with(text + offset, "\xC2\xA5") || starts_with(text + offset, "\xEF\xBF\xA5") ||
         (follows_ascii && starts_with(text + offset, "\xA5"));
}

static int closing_quote(const Scanner *scanner, int opening) {
  const char *text = scanner->source->text;
  for (int i = opening + 1; text[i]; i++) {
    if (text[i] == text[opening])
      return i;
    if (text[i] == '\\' && text[i + 1] && !scanner->is_fortran)
      i++;
  }
  return -1;
}

static void pair(Scanner *scanner, int opening, int closing) {
  scanner->partner[opening] = closing;
  scanner->partner[closing] = opening;
}

static bool pair_brackets(Scanner *scanner) {
  static const char openings[] = "([{", closings[] = ")]}";
  const char *text = scanner->source->text;
  LIST(int) open = {0};
  for (int i = 0; text[i]; i++) {
    const char *closing = strchr(closings, text[i]);
    if (is_yen_sign(text, i))
      return reject(scanner, i, "stray yen sign; to continue a directive, end the line with '%c'",
                    scanner->is_fortran ? '&' : '\\');
    if (text[i] == '"' || text[i] == '\'') {
      int end = closing_quote(scanner, i);
      if (end < 0)
        return reject(scanner, i, "this quotation mark is never closed");
      pair(scanner, i, end);
      i = end;
    } else if (strchr(openings, text[i])) {
      APPEND(scanner->unit->arena, open, i);
    } else if (closing) {
      if (open.count == 0 || text[open.items[open.count - 1]] != openings[closing - closings])
        return reject(scanner, i, "this '%c' has no matching '%c'", text[i],
                      openings[closing - closings]);
      pair(scanner, open.items[--open.count], i);
    }
  }
  if (open.count == 0)
    return true;
  int last = open.items[open.count - 1];
  return reject(scanner, last, "this '%c' is never closed", text[last]);
}

bool start_scanner(Scanner *scanner, Unit *unit, const DirectiveText *source, Span *whole) {
  int length = (int)strlen(source->text);
  *scanner = (Scanner){unit, source, unit->language == LANGUAGE_FORTRAN,
                       arena_allocate(unit->arena, (length + 1) * sizeof(int))};
  memset(scanner->partner, -1, (length + 1) * sizeof(int));
  *whole = trimmed(scanner, 0, length);
  return pair_brackets(scanner);
}

char *span_text(const Scanner *scanner, Span span) {
  return arena_string(scanner->unit->arena, scanner->source->text + span.begin,
                      span.end - span.begin);
}

bool span_is(const Scanner *scanner, Span span, const char *text) {
  size_t length = span.end - span.begin;
  return strlen(text) == length && (scanner->is_fortran ? strncasecmp : strncmp)(
                                       scanner->source->text + span.begin, text, length) == 0;
}

static bool is_word_letter(char letter) {
  return isalnum((unsigned char)letter) || letter == '_';
}

Span take_word(const Scanner *scanner, Span *rest) {
  Span word = {rest->begin, rest->begin};
  while (word.end < rest->end && is_word_letter(scanner->source->text[word.end]))
    word.end++;
  *rest = trimmed(scanner, word.end, rest->end);
  return word;
}

bool take_phrase(const Scanner *scanner, Span *rest, const char *phrase) {
  const char *text = scanner->source->text;
  int next = rest->begin;
  for (const char *wanted = phrase; *wanted; wanted++) {
    if (*wanted == ' ') {
      int after = trimmed(scanner, next, rest->end).begin;
      if (after == next && !scanner->is_fortran)
        return false;
      next = after;
    } else if (next < rest->end && span_is(scanner, (Span){next, next + 1}, (char[]){*wanted, 0})) {
      next++;
    } else {
      return false;
    }
  }
  if (next < rest->end && is_word_letter(phrase[strlen(phrase) - 1]) && is_word_letter(text[next]))
    return false;
  *rest = trimmed(scanner, next, rest->end);
  return true;
}

bool take_group(const Scanner *scanner, Span *rest, char opening, Span *inside) {
  if (is_empty(*rest) || scanner->source->text[rest->begin] != opening)
    return false;
  int closing = scanner->partner[rest->begin];
  *inside = trimmed(scanner, rest->begin + 1, closing);
  *rest = trimmed(scanner, closing + 1, rest->end);
  return true;
}

bool take_last_group(const Scanner *scanner, Span *rest, char closing, Span *inside) {
  if (is_empty(*rest) || scanner->source->text[rest->end - 1] != closing)
    return false;
  int opening = scanner->partner[rest->end - 1];
  *inside = trimmed(scanner, opening + 1, rest->end - 1);
  *rest = trimmed(scanner, rest->begin, opening);
  return true;
}

char take_until(const Scanner *scanner, Span *rest, const char *separators, Span *part) {
  const char *text = scanner->source->text;
  int open_conditionals = 0;
  for (int i = rest->begin; i < rest->end; i++) {
    if (scanner->partner[i] > i) {
      i = scanner->partner[i];
    } else if (text[i] == '?') {
      open_conditionals++;
    } else if (text[i] == ':' && open_conditionals > 0) {
      open_conditionals--;
    } else if (strchr(separators, text[i])) {
      *part = trimmed(scanner, rest->begin, i);
      *rest = trimmed(scanner, i + 1, rest->end);
      return text[i];
    }
  }
  *part = *rest;
  rest->begin = rest->end;
  return 0;
}

Span take_label(const Scanner *scanner, Span *rest) {
  Span after = *rest, word = take_word(scanner, &after);
  if (is_empty(word) || !take_phrase(scanner, &after, ":"))
    return (Span){rest->begin, rest->begin};
  *rest = after;
  return word;
}
