/* One table sorts the flags. It need only list those that take a separate value, and those that
   some step must not get; any other goes wherever the user's source does. */
#include "driver/compiler_flags.h"

#include "ir/process.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum { MAX_RESPONSE_FILES = 2000 };

typedef enum { NO_VALUE, WORD_VALUE, PATH_VALUE } Value;

/* Patterns are separated by spaces. A value may be joined to its flag or follow it. The first row
   that matches counts. */
static const struct {
  FlagKind kind;
  Value value;
  const char *patterns;
} rows[] = {
    {0, NO_VALUE, "-fopenacc -fopenacc-dim=* -foffload* -acc -acc=* -ta=* -gpu=* -Minfo*"},
    {FLAG_STAGE, NO_VALUE, "-c -S -E -M -MM -fsyntax-only"},
    {FLAG_DEPENDENCY, NO_VALUE, "-MD -MMD -MP -MG -Wp,-MD,* -Wp,-MMD,*"},
    {FLAG_DEPENDENCY, WORD_VALUE, "-MF -MT -MQ -MJ"},
    {FLAG_SOURCE, NO_VALUE, "-undef -I- -fintrinsic-modules-path=*"},
    {FLAG_SOURCE, PATH_VALUE, "-I -J -iquote -isystem -idirafter -include-pch -include -imacros"},
    {FLAG_SOURCE, PATH_VALUE, "-fintrinsic-modules-path"},
    {FLAG_SOURCE, WORD_VALUE,
     "-o -x -D -U -iprefix -iwithprefixbefore -iwithprefix -imultilib -Xpreprocessor -Xclang "
     "-aux-info -dumpbase-ext -dumpbase -dumpdir"},
    {FLAG_LINK, NO_VALUE,
     "-Wl,* -shared* -static* -rdynamic -pie -no-pie -s -r -nostdlib -nostartfiles -nodefaultlibs "
     "-fuse-ld=*"},
    {FLAG_LINK, PATH_VALUE, "-L -T"},
    {FLAG_LINK, WORD_VALUE, "-l -u -z -Xlinker"},
    {FLAG_OPTIMISATION, NO_VALUE, "--param=* --sysroot=*"},
    {FLAG_OPTIMISATION, WORD_VALUE, "--param -mllvm -target -Xassembler"},
    {FLAG_OPTIMISATION, PATH_VALUE, "-B -isysroot --sysroot"},
    {FLAG_OPTIMISATION, NO_VALUE,
     "-O* -m* -g* -pg -pipe -Wa,* -f*[pP][iI][cCeE] -f*math* -ffp-* -f*signed-zeros -f*cx-* "
     "-f*unroll* -f*vectorize -f*tree-* -fopt-info* -Rpass* -f*wrapv -f*strict-aliasing "
     "-f*strict-overflow -f*sanitize* -f*frame-pointer -f*stack-protector* -fcf-protection* "
     "-f*-sections -f*-prefix-map=*"},
};

/* How much of the word is the flag's name, or 0 if no pattern matches. */
static size_t match(const char *patterns, const char *word, bool may_be_joined) {
  char pattern[32];
  for (int used = 0; sscanf(patterns, "%31s%n", pattern, &used) == 1; patterns += used) {
    if (may_be_joined && strncmp(pattern, word, strlen(pattern)) == 0)
      return strlen(pattern);
    if (fnmatch(pattern, word, 0) == 0)
      return strlen(word);
  }
  return 0;
}

bool read_compiler_flag(Arena *arena, Strings words, int *next, Flag *flag) {
  const char *word = words.items[(*next)++];
  bool is_input = word[0] != '-' || !word[1];
  *flag = (Flag){.kind = is_input ? FLAG_INPUT : FLAG_SOURCE, .name = word};
  for (int row = 0; row < COUNT_OF(rows) && !is_input; row++) {
    size_t length = match(rows[row].patterns, word, rows[row].value != NO_VALUE);
    if (!length)
      continue;
    flag->kind = rows[row].kind;
    if (rows[row].value == NO_VALUE)
      return true;
    if (!word[length] && *next == words.count)
      return fail("missing argument to '%s'", word);
    flag->name = arena_string(arena, word, length);
    flag->value = word[length] ? word + length : words.items[(*next)++];
    flag->has_path = rows[row].value == PATH_VALUE;
    return true;
  }
  return true;
}

bool flag_matches(const Flag *flag, const char *patterns) {
  return match(patterns, flag->name, false);
}

Stage stage_of(const Flag *flag) {
  if (flag->kind != FLAG_STAGE)
    return STAGE_LINK;
  switch (flag->name[1]) {
  case 'c':
    return STAGE_OBJECT;
  case 'S':
    return STAGE_ASSEMBLY;
  case 'f':
    return STAGE_SYNTAX;
  default:
    return STAGE_PREPROCESS;
  }
}

bool input_language(const Flag *input, Language *language) {
  const char *word = input->language ? input->language : input->name;
  bool is_c = match(input->language ? "c cpp-output" : "*.c *.i", word, false);
  *language = is_c ? LANGUAGE_C : LANGUAGE_FORTRAN;
  const char *fortran = "*.[fF] *.[fF]9[05] *.[fF]0[38] *.for *.FOR *.ftn *.FTN *.fpp *.FPP";
  return is_c || match(input->language ? "f77* f95*" : fortran, word, false);
}

Strings split_words(Arena *arena, const char *text) {
  Strings words = {0};
  char *end = arena_allocate(arena, strlen(text) + 1);
  while (*(text += strspn(text, " \t\r\n\v\f"))) {
    APPEND(arena, words, end);
    for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
      if (*text == '\\' && text[1])
        *end++ = *++text;
      else if (*text == quote)
        quote = 0;
      else if (!quote && (*text == '"' || *text == '\''))
        quote = *text;
      else
        *end++ = *text;
    }
    end++;
  }
  return words;
}

const char *response_file_text(Arena *arena, Strings words) {
  Strings lines = {0};
  EACH (word, words) {
    char *line = arena_allocate(arena, 2 * strlen(*word) + 3), *end = line;
    *end++ = '"';
    for (const char *letter = *word; *letter; *end++ = *letter++)
      if (*letter == '"' || *letter == '\\')
        *end++ = '\\';
    *end = '"';
    APPEND(arena, lines, line);
  }
  return join(arena, lines, "\n");
}

static bool expand(Arena *arena, const char *word, Strings *words, int *files) {
  const char *text = word[0] == '@' ? read_file(arena, word + 1, NULL) : NULL;
  if (!text) {
    APPEND(arena, *words, word);
    return true;
  }
  if (++*files > MAX_RESPONSE_FILES)
    return fail("'%s' includes itself, or more than %d response files", word, MAX_RESPONSE_FILES);
  Strings inside = split_words(arena, text);
  EACH (inner, inside) {
    if (!expand(arena, *inner, words, files))
      return false;
  }
  return true;
}

bool expand_word(Arena *arena, const char *word, Strings *words) {
  int files = 0;
  return expand(arena, word, words, &files);
}
