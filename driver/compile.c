#include "driver/compile.h"

#include "driver/check_flags.h"
#include "driver/compiler_flags.h"
#include "driver/files.h"
#include "driver/mncl_input.h"
#include "driver/translate.h"

#include <string.h>

Command compiler_command(const Options *options, Language language) {
  Command command = {0};
  append_words(options->arena, &command.words, options->compilers[language]);
  return command;
}

Command source_command(const Options *options, const Flag *input) {
  Language language;
  if (!input_language(input, &language))
    language = LANGUAGE_C;
  Command command = compiler_command(options, language);
  append_words(options->arena, &command.words, source_flags(options, language));
  append_words(options->arena, &command.words, check_flags(options));
  if (input->language)
    APPEND_WORDS(options->arena, &command.words, "-x", input->language);
  if (is_mncl_input(input))
    append_words(options->arena, &command.words, mncl_input_flags(options->arena));
  APPEND(options->arena, command.words, input->name);
  return command;
}

/* The compiler would name the dependency file and its target after a scratch file. */
static void add_dependency_flags(const Options *options, const char *target, Strings *words) {
  Arena *arena = options->arena;
  append_words(arena, words, flag_words(options, FLAG_DEPENDENCY));
  if (!has_flag(options, "-MD") && !has_flag(options, "-MMD"))
    return;
  if (!has_flag(options, "-MF"))
    APPEND_WORDS(arena, words, "-MF", format(arena, "%s.d", without_suffix(arena, target)));
  if (!has_flag(options, "-MT") && !has_flag(options, "-MQ"))
    APPEND_WORDS(arena, words, "-MQ", target);
}

bool compile_plain(const Options *options, const Flag *input, const char *object,
                   const char *target) {
  Command command = source_command(options, input);
  add_dependency_flags(options, target, &command.words);
  append_words(options->arena, &command.words, flag_words(options, FLAG_STAGE));
  if (options->stage == STAGE_LINK)
    APPEND(options->arena, command.words, "-c");
  if (options->stage != STAGE_SYNTAX)
    APPEND_WORDS(options->arena, &command.words, "-o", object);
  return run_command(options->arena, &command);
}

bool write_dependencies(const Options *options, const Flag *input, const char *target) {
  if (flag_words(options, FLAG_DEPENDENCY).count == 0)
    return true;
  Language language;
  input_language(input, &language);
  Command command = source_command(options, input);
  add_dependency_flags(options, target, &command.words);
  /* Only parsing shows which modules a Fortran file uses. */
  APPEND_WORDS(options->arena, &command.words, "-w",
               language == LANGUAGE_C ? "-E" : "-fsyntax-only");
  command.captures_output = true;
  return run_command(options->arena, &command);
}

const char *write_to_scratch(Arena *arena, const Output *output) {
  const char *folder = new_scratch_folder(arena);
  return folder && publish(arena, folder, output) ? folder : NULL;
}

static Command file_command(const Options *options, const Unit *unit, const OutputFile *file,
                            const char *folder) {
  Arena *arena = options->arena;
  Command command =
      compiler_command(options, file->role == FILE_HOST ? unit->language : LANGUAGE_C);
  if (file->role == FILE_HOST) {
    append_words(arena, &command.words, source_folder_flags(unit));
    append_words(arena, &command.words, host_file_flags(options, unit->language));
    append_words(arena, &command.words, flag_words(options, FLAG_OPTIMISATION));
    append_words(arena, &command.words, openacc_flags(arena, unit->language, header_folder(arena)));
  } else {
    append_words(arena, &command.words,
                 file->role == FILE_GENERATED ? generated_code_flags(options)
                                              : split_words(arena, DEVICE_PROGRAM_FLAGS));
    APPEND_WORDS(arena, &command.words, "-I", folder, "-isystem", header_folder(arena),
                 "-Xassembler", format(arena, "-I%s", folder));
  }
  append_words(arena, &command.words, file->flags);
  /* Objects that are to be joined must hold machine code, and should not name the scratch folder.
   */
  APPEND_WORDS(
      arena, &command.words, "-pipe", "-fno-lto", format(arena, "-ffile-prefix-map=%s=.", folder),
      format(arena, "%s/%s", folder, file->name), file->role == FILE_DEVICE_PROGRAM ? "-lm" : "-c",
      "-o", format(arena, "%s/%s", folder, product_name(arena, file)));
  return command;
}

static Command checker_command(Arena *arena, const OutputFile *file, const char *folder) {
  Command command = {0};
  APPEND_WORDS(arena, &command.words, installed_path(arena, CHECKER), "-I", header_folder(arena));
  append_words(arena, &command.words, checker_arguments(arena, file, format(arena, "%s/", folder)));
  return command;
}

static bool embeds_device_program(Arena *arena, const Output *output, const OutputFile *file) {
  EACH (program, output->files) {
    if (file->role == FILE_GENERATED && program->role == FILE_DEVICE_PROGRAM &&
        strstr(file->text, product_name(arena, program)))
      return true;
  }
  return false;
}

bool compile_translated(const Options *options, const Unit *unit, const Output *output,
                        Strings *objects) {
  Arena *arena = options->arena;
  const char *folder = write_to_scratch(arena, output);
  if (!folder)
    return false;
  LIST(Command) rounds[2] = {0};
  EACH (file, output->files) {
    if (file->role == FILE_INCLUDED)
      continue;
    int round = embeds_device_program(arena, output, file);
    APPEND(arena, rounds[round],
           needs_checker(file) ? checker_command(arena, file, folder)
                               : file_command(options, unit, file, folder));
    if (file->role != FILE_DEVICE_PROGRAM)
      APPEND(arena, *objects, format(arena, "%s/%s", folder, product_name(arena, file)));
  }
  return run_commands(arena, rounds[0].items, rounds[0].count) &&
         run_commands(arena, rounds[1].items, rounds[1].count);
}

/* Not through the compiler, which may add libraries to every link, as mpicc does. */
bool join_objects(Arena *arena, Strings objects, const char *joined) {
  Command command = {0};
  APPEND_WORDS(arena, &command.words, "ld", "-r", "-o", joined);
  append_words(arena, &command.words, objects);
  return run_command(arena, &command);
}
