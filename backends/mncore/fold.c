#include "backends/mncore/mncl.h"

#include <string.h>

enum { LINE_WIDTH = 100, CONTINUATION = 4 };

/* The space after an operator or a comma that is least deep in brackets, or NULL. */
static const char *best_break(const char *line, long room) {
  const char *best = NULL;
  int depth = 0, best_depth = 0;
  for (const char *at = line + 1; *at != '\n' && (at - line <= room || !best); at++) {
    depth += at[-1] == '('   ? 1
             : at[-1] == '[' ? LINE_WIDTH
             : at[-1] == ')' ? -1
             : at[-1] == ']' ? -LINE_WIDTH
                             : 0;
    bool is_early = best && best - line < room / 2;
    if (*at == ' ' && strchr(",+-*/&|?:=", at[-1]) && at[1] != '{' &&
        (!best || depth <= best_depth || (is_early && depth < best_depth + LINE_WIDTH / 2))) {
      best = at;
      best_depth = depth;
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
    bool folds = can_fold(text, end - text);
    for (const char *cut; folds && indentation + (end - text) > LINE_WIDTH &&
                          (cut = best_break(text, LINE_WIDTH - indentation));
         text = cut + 1, indentation = hanging)
      APPEND(arena, lines, format(arena, "%*s%.*s\n", indentation, "", (int)(cut - text), text));
    APPEND(arena, lines, format(arena, "%*s%.*s\n", indentation, "", (int)(end - text), text));
  }
  return join(arena, lines, "");
}
