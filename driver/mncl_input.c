#include "driver/mncl_input.h"

#include "driver/files.h"
#include "driver/translate.h"
#include "ir/process.h"
#include "runtime/layout/mncore.h"

#include <string.h>

bool is_mncl_input(const Flag *input) {
  const char *suffix = strrchr(input->name, '.');
  return !input->language && suffix && !strcmp(suffix, ".cl");
}

Strings mncl_input_flags(Arena *arena) {
  const char *folder = format(arena, "%s/mncore", header_folder(arena));
  Strings words = {0};
  /* Unlike generated kernels, these are called from other files. */
  APPEND_WORDS(arena, &words, MNCL_FLAGS, "-std=gnu17", "-D__kernel=", "-isystem",
               header_folder(arena), "-isystem", folder, "-include",
               format(arena, "%s/emulated_mncl.h", folder), "-x", "c");
  return words;
}
