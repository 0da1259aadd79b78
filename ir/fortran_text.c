#include "ir/fortran_text.h"

#include "ir/type.h"

#include <limits.h>
#include <string.h>

enum { FIXED_MARGIN = 6, FIXED_WIDTH = 72, FREE_WIDTH = 100, DEEPEST_INDENT = 24 };

/* Where a line ends. If that is inside a character constant, `quote` is its delimiter. */
typedef struct {
  int length;
  char quote;
} Break;

/* Prefers the last of the spaces that are in fewest brackets. `quote` is that of a constant that is
 * already open. */
static Break find_break(const char *text, int room, char quote) {
  Break last = {0}, at_space = {0};
  int depth = 0, depth_at_space = INT_MAX;
  for (int index = 0; index < room; index++) {
    if (!text[index])
      return (Break){index, 0};
    bool is_doubled_quote = index && !quote && text[index] == text[index - 1] &&
                            (text[index] == '\'' || text[index] == '"');
    if (!is_doubled_quote)
      last = (Break){index, quote};
    if (!quote && text[index] == ' ' && index > room / 3 && depth <= depth_at_space) {
      at_space = last;
      depth_at_space = depth;
    }
    depth += quote ? 0 : (strchr("([", text[index]) != NULL) - (strchr(")]", text[index]) != NULL);
    if (quote ? text[index] == quote : text[index] == '\'' || text[index] == '"')
      quote = quote ? 0 : text[index];
  }
  return at_space.length ? at_space : last;
}

static const char *first_margin(Arena *arena, bool is_fixed_form, int label, int indent) {
  const char *number = label ? format(arena, "%d ", label) : "";
  return format(arena, "%-*s", is_fixed_form ? FIXED_MARGIN + indent : indent, number);
}

/* A long constant is cut into a concatenation, since fixed form would pad it to the line's end. */
const char *fortran_lines(Arena *arena, bool is_fixed_form, int label, int indent,
                          const char *statement) {
  indent = indent < DEEPEST_INDENT ? indent : DEEPEST_INDENT;
  const char *margin = first_margin(arena, is_fixed_form, label, indent);
  Strings lines = {0};
  char quote = 0;
  do {
    int room = (is_fixed_form ? FIXED_WIDTH : FREE_WIDTH) - (int)strlen(margin) - 5;
    Break end = find_break(statement, room, quote);
    const char *opening = quote ? format(arena, "%c", quote) : "";
    const char *closing = end.quote ? format(arena, "%c//", end.quote) : "";
    const char *rest = statement + end.length;
    const char *mark = !*rest || is_fixed_form ? "" : *rest == ' ' ? " &" : "&";
    APPEND(arena, lines,
           format(arena, "%s%s%.*s%s%s", margin, opening, end.length, statement, closing, mark));
    margin = is_fixed_form ? format(arena, "     &%*s", indent + 2, "")
                           : format(arena, "%*s&", indent + 2, "");
    statement = rest;
    quote = end.quote;
  } while (*statement);
  return join(arena, lines, "\n");
}

const char *fortran_string(Arena *arena, const char *text) {
  char *constant = arena_allocate(arena, 2 * strlen(text) + 3), *end = constant;
  *end++ = '\'';
  for (; *text; text++) {
    *end++ = (unsigned char)*text < ' ' || *text == '\\' ? '?' : *text;
    if (*text == '\'')
      *end++ = '\'';
  }
  *end = '\'';
  return constant;
}

const char *fortran_type(Arena *arena, const Type *type) {
  if (is_record(type))
    return format(arena, "type(%s)", type->record.name);
  long bytes = type_size(type) / (is_complex(type) ? 2 : 1);
  const char *name = is_complex(type)    ? "complex"
                     : is_real(type)     ? "real"
                     : is_unsigned(type) ? "logical"
                                         : "integer";
  return format(arena, "%s(%ld)", name, bytes == 16 ? 10 : bytes);
}

const char *fortran_banner(bool is_fixed_form) {
  return is_fixed_form ? "* Host code, translated by acc2mncl.\n"
                       : "! Host code, translated by acc2mncl.\n";
}

bool is_fixed_form_unit(const Unit *unit) {
  return unit->pieces.count && unit->pieces.items[0].kind == PIECE_TEXT &&
         unit->pieces.items[0].text[0] == '*';
}

const char *fortran_line_marker(Arena *arena, Position at) {
  char *name = arena_allocate(arena, 2 * strlen(at.file) + 1), *end = name;
  for (const char *next = at.file; *next; next++) {
    if (*next == '"' || *next == '\\')
      *end++ = '\\';
    *end++ = (unsigned char)*next < ' ' ? '?' : *next;
  }
  return format(arena, "# %d \"%s\"\n", at.line, name);
}
