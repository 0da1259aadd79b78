/* mncl2-check stands where MN-Core 2's compiler, linker and assembler would: it refuses what
   their reference forbids, and writes kernels that our emulator can load. It knows nothing of how
   acc2mncl writes kernels. */
#include "driver/files.h"
#include "ir/process.h"
#include "tools/mncl2-check/module.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define KERNEL_SUFFIX ".idma.dat"

static const char usage[] =
    "usage: mncl2-check [-I DIR] [-D NAME[=VALUE]] FILE.cl FILE.param [-o OUTPUT]\n"
    "Checks MN-Core 2 kernels against the restrictions of mncl-kit 0.3.5.\n"
    "  -o NAME.idma.dat  a file for mnc2_load_kernel; of several kernels, NAME-KERNEL.idma.dat\n"
    "  -o OTHER          all kernels in one file, as translated programs embed them\n";

static size_t image_bytes(const Image *image) {
  return sizeof *image + image->instruction_count * sizeof(Instruction);
}

static void write_output(Diagnostics *diagnostics, const char *path, const void *bytes,
                         size_t count) {
  if (!write_file(path, bytes, count))
    report_error(diagnostics, (Position){0}, "cannot write '%s': %s", path, strerror(errno));
}

/* Each kernel follows a line with its name and size. */
static void write_together(Diagnostics *diagnostics, const char *path, CheckedKernels kernels) {
  char *text = NULL;
  size_t bytes = 0;
  FILE *stream = open_memstream(&text, &bytes);
  if (!stream)
    internal_fault("out of memory");
  EACH (kernel, kernels) {
    fprintf(stream, "%s %zu\n", kernel->name, image_bytes(kernel->image));
    fwrite(kernel->image, image_bytes(kernel->image), 1, stream);
  }
  fclose(stream);
  write_output(diagnostics, path, text, bytes);
  free(text);
}

static void write_kernels(Arena *arena, Diagnostics *diagnostics, const char *path,
                          CheckedKernels kernels) {
  int stem = (int)strlen(path) - (int)strlen(KERNEL_SUFFIX);
  if (stem < 0 || strcmp(path + stem, KERNEL_SUFFIX) != 0) {
    write_together(diagnostics, path, kernels);
    return;
  }
  EACH (kernel, kernels)
    write_output(diagnostics,
                 kernels.count == 1
                     ? path
                     : format(arena, "%.*s-%s" KERNEL_SUFFIX, stem, path, kernel->name),
                 kernel->image, image_bytes(kernel->image));
}

static void mark_as_one_file(CheckedKernels kernels) {
  uint64_t hash = 0;
  EACH (kernel, kernels)
    hash = XXH64(kernel->image, image_bytes(kernel->image), hash);
  EACH (kernel, kernels)
    kernel->image->source = hash;
}

static bool check(Arena *arena, const char *source, const char *param, Strings flags,
                  const char *output) {
  Diagnostics diagnostics = {.stream = stderr};
  if (output && (!spares_input(output, source) || !spares_input(output, param)))
    return false;
  APPEND_WORDS(arena, &flags, "-I", header_folder(arena));
  Nodes definitions = read_syntax(arena, &diagnostics, source, flags);
  Placement placement = read_placement(arena, &diagnostics, param);
  CheckedKernels kernels = check_module(arena, &diagnostics, definitions, placement);
  if (!diagnostics.errors && !kernels.count)
    report_error(&diagnostics, (Position){0}, "'%s' has no kernel", source);
  mark_as_one_file(kernels);
  if (!diagnostics.errors && output)
    write_kernels(arena, &diagnostics, output, kernels);
  return !diagnostics.errors;
}

int main(int count, char **words) {
  if (count == 2 && !strcmp(words[1], "--help"))
    return fputs(usage, stdout) < 0;
  Arena *arena = arena_create();
  Strings flags = {0};
  const char *output = NULL;
  int option;
  while ((option = getopt(count, words, "I:D:o:")) != -1 && option != '?') {
    if (option == 'o')
      output = optarg;
    else
      APPEND(arena, flags, format(arena, "-%c%s", option, optarg));
  }
  bool is_understood = option == -1 && count - optind == 2;
  if (!is_understood)
    fputs(usage, stderr);
  bool has_passed = is_understood && check(arena, words[optind], words[optind + 1], flags, output);
  arena_destroy(arena);
  return !has_passed;
}
