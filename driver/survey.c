/* Only the preprocessor can tell for sure, but it costs half as much as compiling a small file.
   So it is asked only when the text leaves a doubt. */
#include "driver/survey.h"

#include "driver/compile.h"
#include "driver/compiler_flags.h"
#include "driver/files.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MOST_HEADERS = 32 };

static bool has_acc_pragma(const char *text, size_t bytes) {
  const char *blanks = " \t\u00A0\u3000"; /* the front end takes pasted spaces too */
  const char *end = text + bytes;
  while ((text = memmem(text, end - text, "pragma", strlen("pragma")))) {
    text += strlen("pragma");
    if (strncmp(text + strspn(text, blanks), "acc", strlen("acc")) == 0)
      return true;
  }
  return false;
}

/* Pasting tokens, or a backslash in the middle of a word, could spell anything. */
static bool could_spell_pragma(const char *text) {
  for (const char *slash = text; (slash = strchr(slash, '\\')); slash++)
    if (slash > text && isalpha((unsigned char)slash[-1]) && isspace((unsigned char)slash[1]))
      return true;
  return strcasestr(text, "pragma") || strstr(text, "##") || strstr(text, "import");
}

static bool is_standard_header(Arena *arena, const char *name) {
  return strstr(" assert.h complex.h ctype.h errno.h fcntl.h fenv.h float.h inttypes.h limits.h "
                "locale.h math.h omp.h pthread.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h "
                "stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h sys/stat.h "
                "sys/time.h sys/types.h tgmath.h time.h unistd.h wchar.h ",
                format(arena, " %s ", name));
}

/* True if the file names no pragma, and includes only standard headers and such files beside it. */
static bool is_evidently_plain(Arena *arena, const char *path, int *headers) {
  size_t bytes = 0;
  const char *text = ++*headers > MOST_HEADERS ? NULL : read_file(arena, path, &bytes);
  if (!text || strlen(text) < bytes || could_spell_pragma(text))
    return false;
  while ((text = strstr(text, "include"))) {
    text += strlen("include");
    text += strspn(text, " \t");
    if (*text != '<' && *text != '"')
      return false;
    const char *name = arena_string(arena, text + 1, strcspn(text + 1, ">\"\n"));
    const char *beside = format(arena, "%s/%s", folder_of(arena, path), name);
    if (*text == '<' ? !is_standard_header(arena, name)
                     : !is_evidently_plain(arena, beside, headers))
      return false;
  }
  return true;
}

static bool flags_add_text(const Options *options) {
  EACH (flag, options->flags) {
    const char *word = flag->value ? flag->value : flag->name;
    if (flag->kind == FLAG_SOURCE && !flag->has_path &&
        (could_spell_pragma(word) || strstr(word, "include") || strstr(word, "imacros")))
      return true;
  }
  return has_flag(options, "-include") || has_flag(options, "-include-pch") ||
         has_flag(options, "-imacros") || has_flag(options, "-I-");
}

bool is_cxx_with_directives(Arena *arena, const Flag *input) {
  bool is_cxx = input->language ? strcmp(input->language, "c++") == 0
                                : flag_matches(input, "*.cc *.cpp *.cxx *.c++ *.C");
  size_t bytes = 0;
  const char *text = is_cxx ? read_file(arena, input->name, &bytes) : NULL;
  return text && has_acc_pragma(text, bytes);
}

bool may_have_directives(const Options *options, const Flag *input, Language language) {
  /* Even an `allocate` needs translating, if it is of another file's `declare` array. */
  if (language == LANGUAGE_FORTRAN)
    return true;
  size_t bytes = 0;
  const char *text = read_file(options->arena, input->name, &bytes);
  if (!text)
    return errno == EFBIG;
  if (has_acc_pragma(text, bytes))
    return true;
  int headers = 0;
  if (!flags_add_text(options) && is_evidently_plain(options->arena, input->name, &headers))
    return false;
  Command command = source_command(options, input);
  APPEND_WORDS(options->arena, &command.words, "-E", "-P", "-w");
  command.captures_output = command.captures_errors = true;
  run_command(options->arena, &command);
  return command.status > 1 || has_acc_pragma(command.output, command.output_bytes);
}
