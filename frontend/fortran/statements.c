/* Joins lines of either source form into statements and directives. */
#include "frontend/fortran/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SENTINEL_LENGTH = 5 };
static const char blanks[] = " \t\f";

/* The columns of a line that hold code. */
typedef struct {
  int begin, end;
  int label;
  bool is_directive, is_continuation;
} LineCode;

typedef struct {
  Unit *unit;
  Source *source;
  /* The statement so far. The lists are used again for the next. */
  Statement statement;
  LIST(char) characters;
  LIST(Position) positions;
  char quote;
  int hollerith_left;
  bool expects_more; /* the last line ended in an ampersand */
} Joiner;

static bool is_blank(char character) {
  return character && strchr(blanks, character);
}

static bool is_comment(const char *text) {
  text += strspn(text, blanks);
  return !*text || *text == '!';
}

static bool has_sentinel(const char *text) {
  return strncasecmp(text + 1, "$acc", 4) == 0;
}

static bool find_free_code(const Joiner *joiner, const char *text, LineCode *code) {
  int begin = (int)strspn(text, blanks);
  if (text[begin] == '!' && has_sentinel(text + begin)) {
    begin += SENTINEL_LENGTH;
    code->is_directive = true;
    if (!joiner->expects_more && is_name_character(text[begin]))
      return false;
  } else if (joiner->source->form.has_openmp &&
             (starts_with(text + begin, "!$ ") || starts_with(text + begin, "!$&"))) {
    begin += 2;
  }
  if (*text == '#' || is_comment(text + begin))
    return false;
  int first = begin + (int)strspn(text + begin, blanks);
  code->is_continuation = joiner->expects_more;
  code->begin = text[first] == '&' ? first + 1 : joiner->quote ? first : begin;
  code->end = (int)strlen(text);
  return true;
}

/* Reads columns 1 to 6, from `column` on. A tab leads to column 7, or to 6 if a digit follows. */
static bool read_margin(const char *text, int column, LineCode *code) {
  for (; column < FIXED_MARGIN - 1 && text[column] != '\t'; column++) {
    if (isdigit((unsigned char)text[column]))
      code->label = 10 * code->label + text[column] - '0';
    else if (text[column] != ' ')
      return false;
  }
  char mark = text[column];
  if (mark == '\t') {
    code->is_continuation = text[column + 1] >= '1' && text[column + 1] <= '9';
    code->begin = column + 1 + code->is_continuation;
  } else {
    code->is_continuation = mark != ' ' && mark != '0';
    code->begin = column + 1;
  }
  return mark;
}

static bool find_fixed_code(const Joiner *joiner, const Line *line, LineCode *code) {
  const SourceForm *form = &joiner->source->form;
  const char *text = line->text;
  int column = 0, indent = (int)strspn(text, blanks);
  if (*text && strchr("cC*!", *text)) {
    code->is_directive = has_sentinel(text);
    if (!code->is_directive && !(form->has_openmp && text[1] == '$'))
      return false;
    column = code->is_directive ? SENTINEL_LENGTH : 2;
  } else if (tolower((unsigned char)*text) == 'd' && form->has_debug_lines) {
    column = 1;
  } else if (text[indent] == '!' && has_sentinel(text + indent)) {
    report_warning(joiner->unit->diagnostics, line->at,
                   "this line is a comment: in fixed form a directive starts in column 1");
    return false;
  }
  if (!read_margin(text, column, code))
    return false;
  int length = (int)strlen(text), limit = code->begin + form->fixed_width - FIXED_MARGIN;
  code->end = form->fixed_width && length > limit ? limit : length;
  int first = code->begin + (int)strspn(text + code->begin, blanks);
  return code->is_continuation || code->label || (first < code->end && text[first] != '!');
}

static void add_character(Joiner *joiner, char character, Position at) {
  APPEND(joiner->unit->arena, joiner->characters, character);
  APPEND(joiner->unit->arena, joiner->positions, at);
}

/* Drops blanks and capitals outside character constants. */
static char *squeeze(Arena *arena, const char *spelled, Position *positions) {
  char *text = arena_allocate(arena, strlen(spelled) + 1), quote = 0;
  int length = 0, index = 0;
  for (; spelled[index]; index++) {
    char character = spelled[index];
    if (quote ? character == quote : character == '\'' || character == '"')
      quote = quote ? 0 : character;
    if (!quote && is_blank(character))
      continue;
    positions[length] = positions[index];
    text[length++] = quote ? character : (char)tolower((unsigned char)character);
  }
  positions[length] = positions[index];
  return text;
}

static void add_statement(Joiner *joiner, char *spelled, Position *positions) {
  Statement statement = joiner->statement;
  Source *source = joiner->source;
  statement.spelled = statement.text = spelled;
  statement.positions = positions;
  if (statement.role == ROLE_DIRECTIVE) {
    DirectiveText text = {spelled, positions[0], positions};
    if (!parse_directive(joiner->unit, &text, &statement.parsed))
      statement.parsed = (ParsedDirective){0};
  } else {
    statement.text = squeeze(joiner->unit->arena, spelled, positions);
  }
  int count = source->statements.count;
  if (count && source->statements.items[count - 1].last_line == statement.first_line)
    source->statements.items[count - 1].shares_line = statement.shares_line = true;
  APPEND(joiner->unit->arena, source->statements, statement);
}

static void finish_statement(Joiner *joiner) {
  Arena *arena = joiner->unit->arena;
  int length = joiner->characters.count;
  while (length && is_blank(joiner->characters.items[length - 1]))
    length--;
  if (length) {
    Position end = joiner->positions.items[length - 1];
    end.column++;
    joiner->characters.count = joiner->positions.count = length;
    add_character(joiner, 0, end);
    const char *text = joiner->characters.items;
    size_t start = strspn(text, blanks);
    if (joiner->statement.role != ROLE_DIRECTIVE && isdigit((unsigned char)text[start])) {
      joiner->statement.label = (int)strtol(text + start, NULL, 10);
      start += strspn(text + start, "0123456789 \t");
    }
    add_statement(joiner, arena_string(arena, text + start, length - start),
                  arena_copy(arena, joiner->positions.items + start,
                             (length + 1 - start) * sizeof(Position)));
  }
  joiner->characters.count = joiner->positions.count = joiner->hollerith_left = 0;
  joiner->quote = 0;
}

/* The count of a constant like `5HDON'T`, if the statement so far ends just before its H. */
static int hollerith_count(const Joiner *joiner) {
  const char *text = joiner->characters.items;
  int start = joiner->characters.count, count = 0;
  for (int scale = 1; start && isdigit((unsigned char)text[start - 1]) && scale < 1000; scale *= 10)
    count += scale * (text[--start] - '0');
  while (start && is_blank(text[start - 1]))
    start--;
  return start && strchr("(,/=", text[start - 1]) ? count : 0;
}

static bool is_final_ampersand(const Joiner *joiner, const char *text) {
  if (joiner->source->form.is_fixed || *text != '&')
    return false;
  return joiner->quote ? !text[1 + strspn(text + 1, blanks)] : is_comment(text + 1);
}

static void scan_code(Joiner *joiner, int line_index, LineCode code) {
  const Line *line = &joiner->source->lines.items[line_index];
  Position at = line->at;
  joiner->statement.last_line = line_index;
  joiner->expects_more = false;
  for (int column = code.begin; column < code.end; column++) {
    char character = line->text[column];
    at.column = column + 1;
    if (is_final_ampersand(joiner, line->text + column)) {
      joiner->expects_more = true;
      return;
    }
    if (joiner->hollerith_left) {
      joiner->hollerith_left--;
    } else if (joiner->quote) {
      joiner->quote = character == joiner->quote ? 0 : joiner->quote;
    } else if (character == '!') {
      break;
    } else if (character == ';' && !code.is_directive) {
      finish_statement(joiner);
      joiner->statement = (Statement){.first_line = line_index, .last_line = line_index};
      continue;
    } else if (character == '\'' || character == '"') {
      joiner->quote = character;
    } else if (character == 'h' || character == 'H') {
      joiner->hollerith_left = hollerith_count(joiner);
    }
    add_character(joiner, character, at);
  }
  /* A short line of fixed form is padded with blanks. */
  const SourceForm *form = &joiner->source->form;
  int padding = form->is_fixed ? form->fixed_width - FIXED_MARGIN - (code.end - code.begin) : 0;
  for (int count = joiner->quote || padding < 1 ? padding : 1; count > 0; count--)
    add_character(joiner, ' ', at);
}

static void add_code(Joiner *joiner, int line_index, LineCode code) {
  Diagnostics *diagnostics = joiner->unit->diagnostics;
  const Line *lines = joiner->source->lines.items;
  bool in_directive = joiner->statement.role == ROLE_DIRECTIVE;
  if (code.is_continuation && code.is_directive != in_directive) {
    report_error(diagnostics, lines[line_index].at,
                 in_directive ? "a directive's continuation line needs the sentinel `!$acc`"
                              : "a directive's line cannot continue a statement");
    code.is_continuation = false;
  }
  if (!code.is_continuation) {
    finish_statement(joiner);
    joiner->statement = (Statement){.label = code.label,
                                    .first_line = line_index,
                                    .role = code.is_directive ? ROLE_DIRECTIVE : ROLE_ACTION};
  }
  scan_code(joiner, line_index, code);
}

bool join_statements(Unit *unit, Source *source) {
  int errors = unit->diagnostics->errors;
  Joiner joiner = {.unit = unit, .source = source};
  for (int index = 0; index < source->lines.count; index++) {
    const Line *line = &source->lines.items[index];
    LineCode code = {0};
    if (source->form.is_fixed ? find_fixed_code(&joiner, line, &code)
                              : find_free_code(&joiner, line->text, &code))
      add_code(&joiner, index, code);
  }
  finish_statement(&joiner);
  return unit->diagnostics->errors == errors;
}
