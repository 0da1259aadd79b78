/* The runtime finds a missing `update self` by watching the host's loads. The thread sanitizer's
   instrumentation calls it before each; the sanitizer's own library is never linked. */
#include "driver/check_flags.h"

#include "driver/compiler_flags.h"
#include "ir/process.h"

Strings check_flags(const Options *options) {
  Strings words = {0};
  /* These would refuse the instrumentation, or take its calls for themselves. */
  EACH (flag, options->flags)
    if (flag_matches(flag, "-fsanitize=*address* -fsanitize=*thread* -fsanitize=*memory* "
                           "-fsanitize=*leak*"))
      return words;
  /* With DWARF 5, addr2line names the translated file instead of the one that #line gives. */
  if (options->checks)
    APPEND_WORDS(options->arena, &words, "-gdwarf-4", "-fsanitize=thread", "-U__SANITIZE_THREAD__",
                 "-fno-lto");
  return words;
}

/* runtime/check/library_reads.c stands in for these, and finds the originals in shared libraries.
 */
void add_check_link_flags(Options *options) {
  static const char *const names[] = {"fwrite",
                                      "memcmp",
                                      "memcpy",
                                      "memmove",
                                      "_gfortran_transfer_array_write",
                                      "_gfortran_transfer_integer_write",
                                      "_gfortran_transfer_logical_write",
                                      "_gfortran_transfer_real_write",
                                      "_gfortran_transfer_complex_write"};
  if (!options->checks || options->stage != STAGE_LINK ||
      has_flag(options, "-static-libgfortran") || has_flag(options, "-r"))
    return;
  for (int i = 0; i < COUNT_OF(names); i++)
    APPEND(options->arena, options->flags,
           (Flag){.kind = FLAG_LINK, format(options->arena, "-Wl,--wrap=%s", names[i])});
}
