/* `acc2mncl`: one source file, or its IR as XML, becomes a folder of sources or XML. */
#include "driver/compiler_flags.h"
#include "driver/driver.h"
#include "driver/files.h"
#include "driver/makefile.h"
#include "driver/translate.h"
#include "ir/process.h"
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

/* The Makefile runs in another folder, from where it must find what the source includes. */
static void make_flags_absolute(Options *options, const Unit *unit) {
  Arena *arena = options->arena;
  __typeof__(options->flags) given = options->flags;
  memset(&options->flags, 0, sizeof options->flags);
  APPEND(arena, options->flags, source_folder_flag(unit->language, folder_of(arena, unit->source)));
  EACH (flag, given) {
    APPEND(arena, options->flags, *flag);
  }
  EACH (flag, options->flags) {
    if (flag->has_path)
      flag->value = absolute_path(arena, flag->value);
  }
}

static bool spares_inputs(const char *path, const Flag *input, const Unit *unit) {
  EACH (piece, unit->pieces) {
    if (piece->at.file && !spares_input(path, piece->at.file))
      return false;
  }
  return spares_input(path, input->name) && spares_input(path, unit->source);
}

static bool write_folder(const Options *options, const Flag *input, Unit *unit) {
  Arena *arena = options->arena;
  Output output = {0};
  if (!translate(options, unit, &output) || !add_makefile(options, unit, &output))
    return false;
  EACH (file, output.files) {
    if (!spares_inputs(format(arena, "%s/%s", options->output, file->name), input, unit))
      return false;
  }
  const char *path = format(arena, "%s/Makefile", options->output);
  const char *earlier = read_file(arena, path, NULL);
  if (earlier && !is_our_makefile(earlier))
    return fail("'%s' was not written by acc2mncl; choose another folder", path);
  return publish(arena, options->output, &output);
}

bool run_translator(Options *options) {
  const Flag *input = only_input(options);
  if (!input)
    return false;
  if (!options->emit_ir && !(options->output && *options->output))
    return fail("no output folder; name one with -o");
  Unit *unit = new_unit(options);
  if (!read_source(options, input, unit))
    return false;
  make_flags_absolute(options, unit);
  return write_folder(options, input, unit);
}
