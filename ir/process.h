/* Running other programs, without a shell, and reading and writing whole files. */
#ifndef IR_PROCESS_H
#define IR_PROCESS_H

#include "ir/arena.h"

#include <sys/types.h>

typedef struct {
  Strings words;         /* the program, looked for in PATH, and its arguments */
  const char *directory; /* where it runs, or NULL for here */
  const char *input;     /* the text of its standard input, or NULL for ours */
  /* What is not captured goes to our own stream. */
  bool captures_output, captures_errors;

  /* Set once it has finished. As in a shell, the status is 127 for a program that cannot be
     started, whose errors then say why, and 128 plus the number of a fatal signal. */
  int status;
  const char *output, *errors; /* end in a NUL; empty unless captured */
  size_t output_bytes;

  pid_t process;
  int output_file, error_file;
} Command;

/* APPEND_WORDS(arena, &command.words, "-o", path) */
#define APPEND_WORDS(arena, words, ...)                                                            \
  append_words(                                                                                    \
      arena, words,                                                                                \
      (Strings){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})
void append_words(Arena *arena, Strings *words, Strings more);

/* These are true if every status is 0. */
bool run_command(Arena *arena, Command *command);
/* Runs several at a time. */
bool run_commands(Arena *arena, Command *commands, int count);
/* The two halves of `run_command`, for doing other work meanwhile. */
void start_command(Arena *arena, Command *command);
bool finish_command(Arena *arena, Command *command);

enum { MAX_FILE_BYTES = 64 << 20 };

/* The bytes and a NUL after them, or NULL with `errno` set: EFBIG past MAX_FILE_BYTES. `bytes` may
   be NULL. */
char *read_file(Arena *arena, const char *path, size_t *bytes);
/* False with `errno` set. */
bool write_file(const char *path, const char *text, size_t bytes);

#endif
