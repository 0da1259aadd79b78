/* `acc2mncl-cc` and `acc2mncl-fc`. A command with no directive in its sources goes to the compiler
   whole. Otherwise the sources become objects one by one, in order, since a Fortran file may need
   an earlier one's modules, and the objects take their places in the link. */
#include "driver/compile.h"
#include "driver/compiler_flags.h"
#include "driver/driver.h"
#include "driver/files.h"
#include "driver/mncl_input.h"
#include "driver/sdk.h"
#include "driver/survey.h"
#include "driver/translate.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  Flag *flag;
  bool is_source, may_have_directives;
  Strings objects;
} Input;

typedef LIST(Input) Inputs;

static bool is_stream(const char *path) {
  struct stat facts;
  return strcmp(path, "-") == 0 || (stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode));
}

/* A stream can be read only once. */
static bool save_stream(Arena *arena, Flag *flag) {
  const char *path = strcmp(flag->name, "-") == 0 ? "/dev/stdin" : flag->name;
  size_t bytes = 0;
  const char *text = read_input(arena, path, &bytes);
  const char *folder = text ? new_scratch_folder(arena) : NULL;
  if (!folder)
    return false;
  flag->name = format(arena, "%s/%s", folder, basename(flag->name));
  return write_file(flag->name, text, bytes) || fail("cannot save '%s': %s", path, strerror(errno));
}

static bool survey_inputs(Options *options, Inputs *inputs) {
  EACH (flag, options->flags) {
    if (flag->kind != FLAG_INPUT)
      continue;
    Language language;
    Input input = {.flag = flag, .is_source = input_language(flag, &language)};
    if (options->output && !spares_input(options->output, flag->name))
      return false;
    if (options->stage != STAGE_PREPROCESS && is_cxx_with_directives(options->arena, flag))
      return fail("'%s' has OpenACC directives, but only C and Fortran can be translated",
                  flag->name);
    if (input.is_source && options->stage != STAGE_PREPROCESS) {
      if (is_stream(flag->name) && !save_stream(options->arena, flag))
        return false;
      input.may_have_directives = may_have_directives(options, flag, language);
    }
    input.is_source |= is_mncl_input(flag);
    APPEND(options->arena, *inputs, input);
  }
  return true;
}

static void add_runtime(const Options *options, Strings *words) {
  Arena *arena = options->arena;
  if (has_flag(options, "-r") || has_flag(options, "-nostdlib") || has_flag(options, "-static"))
    return;
  /* With --mpi the library must be there even for a plain program: it diverts the other ranks. */
  APPEND_WORDS(arena, words, "-Wl,--push-state",
               options->spans_nodes ? "-Wl,--no-as-needed" : "-Wl,--as-needed",
               runtime_path(arena, options->spans_nodes), "-lm", "-Wl,--pop-state", "-Xlinker",
               "-rpath", "-Xlinker", installed_path(arena, "lib"));
}

/* A link that needed response files to reach us needs one to reach the compiler. */
static bool run_compiler(const Options *options, Language language, Strings words) {
  enum { MOST_WORDS = 1000 };
  Arena *arena = options->arena;
  Command command = compiler_command(options, language);
  if (words.count <= MOST_WORDS) {
    append_words(arena, &command.words, words);
    return run_command(arena, &command);
  }
  Output output = {0};
  APPEND(arena, output.files,
         (OutputFile){.name = "words", .text = response_file_text(arena, words)});
  const char *folder = write_to_scratch(arena, &output);
  if (!folder)
    return false;
  APPEND(arena, command.words, format(arena, "@%s/words", folder));
  return run_command(arena, &command);
}

/* The user's command, with objects in place of the inputs that have them. */
static bool pass_on(const Options *options, Language language, Inputs inputs) {
  Arena *arena = options->arena;
  Strings words = {0};
  bool compiles = false, has_only_c = inputs.count > 0;
  int next = 0;
  EACH (flag, options->flags) {
    Input input =
        flag->kind == FLAG_INPUT && next < inputs.count ? inputs.items[next++] : (Input){0};
    append_words(arena, &words, input.objects);
    if (input.objects.count == 0) {
      append_flag(arena, &words, flag);
      compiles |= input.is_source;
      Language own;
      has_only_c &= flag->kind != FLAG_INPUT || (input_language(flag, &own) && own == LANGUAGE_C);
    }
  }
  if (words.count >= 2 && strcmp(words.items[words.count - 2], "-x") == 0)
    words.count -= 2; /* gcc warns of a `-x none` that no input follows */
  bool links = options->stage == STAGE_LINK && !options->version &&
               (inputs.count > 0 || has_flag(options, "-l"));
  if (links && options->sdk)
    return link_with_sdk(options, language, words);
  if (compiles || options->stage == STAGE_PREPROCESS)
    append_words(arena, &words,
                 openacc_flags(arena, has_only_c ? LANGUAGE_C : language, header_folder(arena)));
  if (options->output)
    APPEND_WORDS(arena, &words, "-o", options->output);
  if (options->version)
    APPEND(arena, words, "--version");
  if (links)
    add_runtime(options, &words);
  return run_compiler(options, language, words);
}

static const char *final_output(const Options *options, const Flag *input) {
  if (options->output)
    return options->output;
  return format(options->arena, "%s.%c", without_suffix(options->arena, basename(input->name)),
                options->stage == STAGE_ASSEMBLY ? 's' : 'o');
}

static bool build_plain(const Options *options, Input *input) {
  const char *target = final_output(options, input->flag), *object = target;
  if (options->stage == STAGE_LINK) {
    const char *folder = new_scratch_folder(options->arena);
    if (!folder)
      return false;
    object = format(options->arena, "%s/plain.o", folder);
    APPEND(options->arena, input->objects, object);
  }
  return compile_plain(options, input->flag, object, target);
}

static bool has_directives(const Unit *unit) {
  EACH (piece, unit->pieces) {
    if (piece->kind != PIECE_TEXT)
      return true;
  }
  return unit->functions.count > 0;
}

static bool build_translated(const Options *options, Input *input, Unit *unit) {
  const char *target = final_output(options, input->flag);
  Output output = {.marks_source_lines = true};
  if (options->stage == STAGE_ASSEMBLY)
    return fail("'%s' becomes several files, so -S cannot show it; `acc2mncl -o DIR` writes them",
                unit->source);
  if (!translate(options, unit, &output) || !write_dependencies(options, input->flag, target))
    return false;
  if (options->sdk)
    return compile_with_sdk(options, unit, &output, target, &input->objects);
  return compile_translated(options, unit, &output, &input->objects) &&
         (options->stage != STAGE_OBJECT || join_objects(options->arena, input->objects, target));
}

static bool build(const Options *options, Input *input) {
  if (!input->may_have_directives)
    return (!input->is_source && options->stage == STAGE_LINK) || build_plain(options, input);
  Unit *unit = new_unit(options);
  return read_source(options, input->flag, unit) &&
         (has_directives(unit) ? build_translated(options, input, unit)
                               : build_plain(options, input));
}

bool run_wrapper(Options *options, Language language) {
  if (options->emit_ir)
    return fail("--emit-ir is an option of acc2mncl");
  Inputs inputs = {0};
  if (!survey_inputs(options, &inputs))
    return false;
  int translated = 0;
  bool has_mncl = false;
  EACH (input, inputs) {
    translated += input->may_have_directives;
    has_mncl |= is_mncl_input(input->flag);
  }
  if (options->report && translated > 1)
    return fail("--report describes one source file; compile them one at a time");
  bool links_with_sdk = options->sdk && options->stage == STAGE_LINK;
  if (options->version || !(translated || has_mncl || links_with_sdk))
    return pass_on(options, language, inputs);
  if (options->stage == STAGE_OBJECT && options->output && inputs.count > 1)
    return fail("-o names one object, but there are %d inputs", inputs.count);

  bool built = true;
  EACH (input, inputs) {
    built &= build(options, input);
  }
  return built && (options->stage != STAGE_LINK || pass_on(options, language, inputs));
}
