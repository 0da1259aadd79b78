#include "driver/sdk.h"

#include "driver/compile.h"
#include "driver/files.h"
#include "driver/makefile.h"
#include "driver/translate.h"

/* Returns the path of what it made, or NULL. */
static const char *run_make(Options *options, const Unit *unit, Output *output, const char *goal) {
  Arena *arena = options->arena;
  make_flags_absolute(options);
  const char *folder = add_makefile(options, unit, output) ? write_to_scratch(arena, output) : NULL;
  /* The variables of a make that runs us must not reach this one. */
  Command command = {.directory = folder};
  APPEND_WORDS(arena, &command.words, "env", "MAKEFLAGS=", "make", "--silent", goal);
  return folder && run_command(arena, &command) ? format(arena, "%s/%s", folder, goal) : NULL;
}

static bool copy_file(Arena *arena, const char *from, const char *to) {
  Command copy = {0};
  APPEND_WORDS(arena, &copy.words, "cp", "-f", "--", from, to);
  return run_command(arena, &copy);
}

bool compile_with_sdk(const Options *options, const Unit *unit, Output *output, const char *target,
                      Strings *objects) {
  Options own = *options;
  Strings flags = source_folder_flags(unit);
  if (unit->language == LANGUAGE_FORTRAN)
    APPEND_WORDS(own.arena, &flags, has_flag(options, "-J") ? "-I" : "-J", ".");
  const char *object =
      prepend_flags(&own, flags) ? run_make(&own, unit, output, joined_object_name(unit)) : NULL;
  APPEND(own.arena, *objects, object);
  return object && (options->stage != STAGE_OBJECT || copy_file(own.arena, object, target));
}

bool link_with_sdk(const Options *options, Language language, Strings words) {
  Options own = {.arena = options->arena, .sdk = options->sdk};
  own.compilers[LANGUAGE_C] = options->compilers[LANGUAGE_C];
  own.compilers[LANGUAGE_FORTRAN] = options->compilers[LANGUAGE_FORTRAN];
  if (!prepend_flags(&own, words))
    return false;
  EACH (flag, own.flags) {
    if (flag->kind == FLAG_INPUT)
      *flag = (Flag){.kind = FLAG_LINK, .name = absolute_path(own.arena, flag->name)};
  }
  Unit *unit = new_unit(options);
  apply_options(options, unit);
  unit->language = language;
  unit->source = unit->stem = unit->tag = "program";
  const char *program = run_make(&own, unit, &(Output){0}, unit->stem);
  return program && copy_file(own.arena, program, options->output ? options->output : "a.out");
}
