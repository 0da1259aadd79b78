/* Compiles device source while the program runs, once its sizes are known. */
#ifndef RUNTIME_SPECIALISE_SPECIALISE_H
#define RUNTIME_SPECIALISE_SPECIALISE_H

typedef struct {
  const char *name; /* without a directory */
  const char *text;
} SourceFile;

typedef struct {
  int file_count;
  const SourceFile *files; /* the first is compiled; it may include the others, and nothing else */
  int flag_count;
  const char *const *flags; /* -O3, -DBLOCK=8 and so on */
} Specialisation;

/* A handle for dlsym, from the user's cache if possible. The code may call the runtime's exported
   functions. Returns NULL, after the compiler's own messages, if it cannot be built. */
void *specialise(const Specialisation *request);

#endif
