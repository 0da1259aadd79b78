#include "backends/mncore/mncl.h"

#include <string.h>

enum { LINE_WIDTH = 100, CONTINUATION = 4, COLUMNS_PER_LEVEL = 30, BRACKET_WEIGHT = 4 };

/* How well a line breaks at this space, least first; 0 if it does not follow an operator. */
static int reluctance(const char *space) {
  static const char *const endings[] = {",",  "||", "&&", " =", "+=", " ?",
                                        " :", " +", " -", " *", " /"};
  static const int ranks[] = {1, 1, 1, 3, 3, 1, 1, 2, 2, 4, 4};
  for (int e = 0; e < COUNT_OF(endings) && space[1] != '{'; e++)
    if (!strncmp(space - strlen(endings[e]), endings[e], strlen(endings[e])))
      return ranks[e];
  return 0;
}

/* The best space within `room` columns, or the first beyond them, or NULL. */
static const char *best_break(const char *line, const char *end, long room) {
  const char *best = NULL;
  long nesting = 0, best_cost = 0;
  for (const char *at = line + 2; at < end && (at - line <= room || !best); at++) {
    nesting +=
        (at[-1] == '(') - (at[-1] == ')') + BRACKET_WEIGHT * ((at[-1] == '[') - (at[-1] == ']'));
    long cost = COLUMNS_PER_LEVEL * (nesting + reluctance(at)) - (at - line);
    if (*at == ' ' && reluctance(at) && (!best || cost < best_cost)) {
      best = at;
      best_cost = cost;
    }
  }
  return best;
}

/* A call of halo_comm stays on one line, so that it is easy to find and to delete. */
static bool can_fold(const char *line, size_t length) {
  return *line != '#' && !memchr(line, '"', length) && !memmem(line, length, "/*", 2) &&
         !memmem(line, length, "halo_comm", strlen("halo_comm"));
}

const char *fold_lines(Arena *arena, const char *text) {
  Strings lines = {0};
  for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
    int indentation = (int)strspn(text, " "), hanging = indentation + CONTINUATION;
    text += indentation;
    bool folds = indentation + (end - text) > LINE_WIDTH && can_fold(text, end - text);
    for (const char *cut; folds && indentation + (end - text) > LINE_WIDTH &&
                          (cut = best_break(text, end, LINE_WIDTH - indentation));
         text = cut + 1, indentation = hanging)
      APPEND(arena, lines, format(arena, "%*s%.*s\n", indentation, "", (int)(cut - text), text));
    APPEND(arena, lines, format(arena, "%*s%.*s\n", indentation, "", (int)(end - text), text));
  }
  return join(arena, lines, "");
}
