/* What the driver knows of gcc's and clang's command lines. */
#ifndef DRIVER_COMPILER_FLAGS_H
#define DRIVER_COMPILER_FLAGS_H

#include "driver/options.h"

/* Reads the flag that starts at `words.items[*next]`, and moves past it. Flags that only switch
   OpenACC on in other compilers get kind 0. */
bool read_compiler_flag(Arena *arena, Strings words, int *next, Flag *flag);
/* The patterns are a shell's, with spaces between them. */
bool flag_matches(const Flag *flag, const char *patterns);
Stage stage_of(const Flag *flag);
/* False for an input that is neither C nor Fortran. */
bool input_language(const Flag *input, Language *language);

/* Splits at white space, with the quotes and backslashes of a response file. */
Strings split_words(Arena *arena, const char *text);
const char *response_file_text(Arena *arena, Strings words);
/* Adds the word, or for `@file` the words in that file. */
bool expand_word(Arena *arena, const char *word, Strings *words);

#endif
