/* `acc2mncl`: one source file, or its IR as XML, becomes a folder of sources or XML. */
#include "driver/compiler_flags.h"
#include "driver/driver.h"
#include "driver/files.h"
#include "driver/makefile.h"
#include "driver/translate.h"
#include "ir/process.h"
#include "ir/xml.h"
#include "passes/passes.h"

#include <string.h>

static const Flag *only_input(const Options *options) {
  const Flag *input = NULL;
  EACH (flag, options->flags) {
    if (flag->kind & (FLAG_STAGE | FLAG_DEPENDENCY)) {
      fail("'%s' is an option of acc2mncl-cc and acc2mncl-fc", flag->name);
      return NULL;
    }
    if (flag->kind == FLAG_SOURCE && strncmp(flag->name, "--", 2) == 0) {
      fail("unknown option '%s'; --help lists the options", flag->name);
      return NULL;
    }
    if (flag->kind == FLAG_INPUT && input) {
      fail("'%s' is a second input; acc2mncl-cc and acc2mncl-fc take several", flag->name);
      return NULL;
    }
    if (flag->kind == FLAG_INPUT)
      input = flag;
  }
  if (!input)
    fail("no input file; --help shows how to start");
  return input;
}

static bool start_from_source(Options *options, const Flag *input, Unit *unit) {
  return read_source(options, input, unit) && prepend_flags(options, source_folder_flags(unit));
}

static int pass_number(Arena *arena, const char *name) {
  Strings names = pass_names(arena);
  for (int number = 0; name && number < names.count; number++)
    if (strcmp(names.items[number], name) == 0)
      return number;
  return -1;
}

static Strings saved_flags(const Options *options) {
  return flag_words(options, FLAG_SOURCE | FLAG_OPTIMISATION | FLAG_LINK);
}

/* Flags that are given again, as they were when the XML was written, count once. */
static bool restore_flags(Options *options, Strings saved) {
  make_flags_absolute(options);
  Strings given = saved_flags(options);
  int kept = saved.count - given.count;
  bool are_repeated = kept >= 0;
  for (int index = 0; are_repeated && index < given.count; index++)
    are_repeated = strcmp(saved.items[kept + index], given.items[index]) == 0;
  if (are_repeated)
    saved.count = kept;
  return prepend_flags(options, saved);
}

static bool resume_from_xml(Options *options, const char *path, Unit *unit) {
  Document document = {.unit = *unit};
  size_t bytes = 0;
  const char *text = read_input(options->arena, path, &bytes);
  if (!text || !read_xml(&document, path, text, bytes, find_machine))
    return false;
  *unit = document.unit;
  if (unit->last_pass) {
    int done = pass_number(unit->arena, unit->last_pass);
    if (done < 0)
      return fail("'%s' was written after an unknown pass, '%s'", path, unit->last_pass);
    if (options->last_pass && pass_number(unit->arena, options->last_pass) < done)
      return fail("'%s' is already past the pass '%s'", path, options->last_pass);
    if (options->machine && options->machine != unit->machine)
      return fail("passes have already run on '%s' for the target %s", path, unit->machine->name);
  }
  apply_options(options, unit);
  return restore_flags(options, document.flags);
}

static bool write_folder(const Options *options, Unit *unit) {
  Arena *arena = options->arena;
  Output output = {0};
  if (!options->output)
    return translate(options, unit, &output);
  if (!translate(options, unit, &output) || !add_makefile(options, unit, &output))
    return false;
  EACH (file, output.files) {
    if (!spares_inputs(options, unit, format(arena, "%s/%s", options->output, file->name)))
      return false;
  }
  const char *path = format(arena, "%s/Makefile", options->output);
  const char *earlier = read_file(arena, path, NULL);
  if (earlier && !is_our_makefile(earlier))
    return fail("'%s' was not written by acc2mncl; choose another folder", path);
  return publish(arena, options->output, &output);
}

static bool write_ir(const Options *options, Unit *unit) {
  Arena *arena = options->arena;
  if (pass_number(arena, options->last_pass) > pass_number(arena, unit->last_pass) &&
      !run_passes(unit, options->last_pass))
    return false;
  print_remarks(options, unit);
  const char *path = options->output;
  const char *text = write_xml(unit, saved_flags(options));
  if (!path || strcmp(path, "-") == 0)
    return fputs(text, stdout) >= 0;
  return spares_inputs(options, unit, path) && publish_file(arena, path, text);
}

bool run_translator(Options *options) {
  const Flag *input = only_input(options);
  if (!input)
    return false;
  if (options->emit_ir && options->report)
    return fail("--report needs the emitted code, which --emit-ir stops short of");
  if (options->output ? !*options->output : !options->emit_ir && !options->report)
    return fail("no output folder; name one with -o");
  Unit *unit = new_unit(options);
  const char *suffix = strrchr(input->name, '.');
  bool is_xml = suffix && strcasecmp(suffix, ".xml") == 0;
  if (!(is_xml ? resume_from_xml(options, input->name, unit)
               : start_from_source(options, input, unit)))
    return false;
  make_flags_absolute(options);
  return options->emit_ir ? write_ir(options, unit) : write_folder(options, unit);
}
