#include "driver/translate.h"

#include "driver/check_flags.h"
#include "driver/compiler_flags.h"
#include "driver/files.h"
#include "frontend/frontend.h"
#include "ir/process.h"
#include "ir/verify.h"
#include "passes/passes.h"
#include "report/report.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TARGET "mncore"

Strings openacc_flags(Arena *arena, Language language, const char *folder) {
  Strings words = {0};
  APPEND_WORDS(arena, &words, "-D_OPENACC=201811", language == LANGUAGE_C ? "-isystem" : "-I",
               folder);
  if (language == LANGUAGE_FORTRAN)
    APPEND_WORDS(arena, &words, "-fintrinsic-modules-path", folder);
  return words;
}

Strings source_flags(const Options *options, Language language) {
  Strings words = flag_words(options, FLAG_SOURCE | FLAG_OPTIMISATION);
  append_words(options->arena, &words,
               openacc_flags(options->arena, language, header_folder(options->arena)));
  return words;
}

Strings host_file_flags(const Options *options, Language language) {
  /* A C host file holds the text of these already. A Fortran one calls us through extensions. */
  const char *dropped = language == LANGUAGE_C ? "-include -include-pch -imacros"
                                               : "-std=* -pedantic* -Wpedantic -Werror*";
  Strings words = check_flags(options);
  EACH (flag, options->flags) {
    if (flag->kind == FLAG_SOURCE && !flag_matches(flag, dropped))
      append_flag(options->arena, &words, flag);
  }
  return words;
}

const char *runtime_name(bool spans_nodes) {
  return spans_nodes ? "acc2mncl-mpi" : "acc2mncl";
}

const char *runtime_path(Arena *arena, bool spans_nodes) {
  return installed_path(arena, format(arena, "lib/lib%s.so", runtime_name(spans_nodes)));
}

Strings generated_code_flags(const Options *options) {
  Strings words = flag_words(options, FLAG_OPTIMISATION);
  EACH (word, words) {
    if (strncmp(*word, "-O", 2) == 0)
      return words;
  }
  APPEND(options->arena, words, "-O2");
  return words;
}

Strings source_folder_flags(const Unit *unit) {
  Strings words = {0};
  APPEND_WORDS(unit->arena, &words, unit->language == LANGUAGE_C ? "-iquote" : "-I",
               folder_of(unit->arena, unit->source));
  return words;
}

bool needs_checker(const OutputFile *file) {
  return file->role == FILE_DEVICE_PROGRAM && strcmp(strrchr(file->name, '.'), ".cl") == 0;
}

Strings checker_arguments(Arena *arena, const OutputFile *file, const char *prefix) {
  Strings words = {0};
  APPEND_WORDS(arena, &words, format(arena, "%s%s", prefix, file->name),
               format(arena, "%s%s.param", prefix, without_suffix(arena, file->name)), "-o",
               format(arena, "%s%s", prefix, product_name(arena, file)));
  return words;
}

const char *product_name(Arena *arena, const OutputFile *file) {
  return format(arena, "%s.%s", without_suffix(arena, file->name),
                file->role != FILE_DEVICE_PROGRAM ? "o"
                : needs_checker(file)             ? "kernels"
                                                  : "elf");
}

Unit *new_unit(const Options *options) {
  Diagnostics *diagnostics =
      NEW(options->arena, Diagnostics, .stream = stderr, .mute_warnings = has_flag(options, "-w"));
  return NEW(options->arena, Unit, .arena = options->arena, .diagnostics = diagnostics,
             .machine = find_machine(DEFAULT_TARGET));
}

void apply_options(const Options *options, Unit *unit) {
  if (options->machine)
    unit->machine = options->machine;
  unit->require_offload |= options->require_offload;
  unit->checks |= options->checks;
  unit->spans_nodes |= options->spans_nodes;
  EACH (size, options->fixed_sizes) {
    APPEND(unit->arena, unit->fixed_sizes, *size);
  }
}

/* Loading libclang takes as long as compiling a small file, so only C with directives pays. */
static bool load_and_read_c(Unit *unit, const HostCompiler *host) {
  Command preprocessor;
  start_c_preprocessor(unit, host, &preprocessor);
  void *library = dlopen(installed_path(unit->arena, "lib/acc2mncl/libc_frontend.so"), RTLD_LAZY);
  __typeof__(&read_c) read = library ? dlsym(library, "read_c") : NULL;
  if (read)
    return read(unit, host, &preprocessor);
  finish_command(unit->arena, &preprocessor);
  return fail("cannot load the C front end: %s", dlerror());
}

const char *read_input(Arena *arena, const char *path, size_t *bytes) {
  const char *text = read_file(arena, path, bytes);
  if (!text && errno == EFBIG)
    fail("'%s' is larger than the limit of %d MiB", path, MAX_FILE_BYTES >> 20);
  else if (!text)
    fail("cannot read '%s': %s", path, strerror(errno));
  return text;
}

bool read_source(const Options *options, const Flag *input, Unit *unit) {
  Arena *arena = unit->arena;
  if (!input_language(input, &unit->language))
    return fail("'%s' is not named as a C, Fortran or XML file; -x gives a language", input->name);
  if (!read_input(arena, input->name, NULL))
    return false;
  unit->source = input->name;
  unit->stem = plain_stem(arena, without_suffix(arena, basename(input->name)));
  apply_options(options, unit);

  HostCompiler host = {options->compilers[unit->language], source_flags(options, unit->language),
                       new_scratch_folder(arena)};
  if (input->language)
    APPEND_WORDS(arena, &host.flags, "-x", input->language);
  return host.scratch &&
         (unit->language == LANGUAGE_C ? load_and_read_c(unit, &host) : read_fortran(unit, &host));
}

/* Remarks of one line stay in the order in which they were made. */
static int compare_remarks(const void *first, const void *second) {
  const Remark *one = *(const Remark *const *)first, *other = *(const Remark *const *)second;
  int by_file = strcmp(one->at.file ? one->at.file : "", other->at.file ? other->at.file : "");
  if (by_file || one->at.line != other->at.line)
    return by_file ? by_file : one->at.line - other->at.line;
  return (one > other) - (one < other);
}

void print_remarks(const Options *options, Unit *unit) {
  LIST(const Remark *) sorted = {0};
  EACH (remark, unit->remarks) {
    APPEND(unit->arena, sorted, remark);
  }
  if (!options->info || !sorted.items)
    return;
  qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_remarks);
  EACH (remark, sorted) {
    Position at = (*remark)->at;
    fprintf(stderr, "%s:%d: info: %s\n", at.file ? at.file : unit->source, at.line,
            (*remark)->text);
  }
}

bool spares_inputs(const Options *options, const Unit *unit, const char *path) {
  Strings inputs = flag_words(options, FLAG_INPUT);
  APPEND_WORDS(unit->arena, &inputs, unit->source, options->statistics);
  EACH (piece, unit->pieces)
    APPEND(unit->arena, inputs, piece->at.file);
  EACH (input, inputs)
    if (*input && !spares_input(path, *input))
      return false;
  return true;
}

static bool write_report(const Options *options, const Unit *unit, const Output *output) {
  const char *page = report_page(unit, output, options->statistics);
  return page && spares_inputs(options, unit, options->report) &&
         publish_file(unit->arena, options->report, page);
}

static bool is_kernel_parameter(Kernels kernels, const char *name) {
  EACH (kernel, kernels)
    EACH (parameter, (*kernel)->parameters)
      if (strcmp((*parameter)->name, name) == 0)
        return true;
  return false;
}

static void warn_of_idle_sizes(const Unit *unit) {
  Kernels kernels = unit_kernels(unit);
  EACH (size, unit->fixed_sizes)
    if (kernels.count > 0 && !is_kernel_parameter(kernels, size->name))
      report_warning(unit->diagnostics, (Position){.file = unit->source},
                     "--size names '%s', which no kernel of this file takes", size->name);
}

bool translate(const Options *options, Unit *unit, Output *output) {
  output->header_directory = header_folder(unit->arena);
  if (!run_passes(unit, NULL) || !emit_unit(unit, output))
    return false;
  warn_of_idle_sizes(unit);
  print_remarks(options, unit);
  return !options->report || write_report(options, unit, output);
}
