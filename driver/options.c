#include "driver/options.h"

#include "backends/backend.h"
#include "driver/check_flags.h"
#include "driver/compiler_flags.h"
#include "ir/process.h"
#include "passes/passes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool fail(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  fprintf(stderr, "%s: error: ", program_invocation_short_name);
  vfprintf(stderr, pattern, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  return false;
}

static bool set_target(Options *options, const char *name) {
  options->machine = find_machine(name);
  return options->machine || fail("unknown target '%s'; --list-targets shows them all", name);
}

static bool set_last_pass(Options *options, const char *name) {
  Strings names = pass_names(options->arena);
  options->emit_ir = true;
  options->last_pass = name;
  EACH (known, names) {
    if (strcmp(*known, name) == 0)
      return true;
  }
  return fail("unknown pass '%s'; in order, they are: %s", name, join(options->arena, names, ", "));
}

static bool add_size(Options *options, const char *setting) {
  const char *equals = strchr(setting, '=');
  char *end = NULL;
  errno = 0;
  long value = equals ? strtol(equals + 1, &end, 10) : 0;
  if (!equals || equals == setting || end == equals + 1 || *end || errno)
    return fail("--size takes a name and an integer, as in 'n=512', not '%s'", setting);
  const char *name = arena_string(options->arena, setting, equals - setting);
  APPEND(options->arena, options->fixed_sizes, (FixedSize){name, value});
  return true;
}

static bool set_sdk(Options *options, const char *path) {
  return (options->sdk = path);
}

static bool set_report(Options *options, const char *path) {
  return (options->report = path);
}

static bool set_statistics(Options *options, const char *path) {
  return (options->statistics = path);
}

static bool set_compiler(Options *options, Language language, const char *command) {
  Strings words = options->compilers[language] = split_words(options->arena, command);
  if (words.count == 0 || strncmp(basename(words.items[0]), "acc2mncl-", strlen("acc2mncl-")) == 0)
    return fail("'%s' cannot be the host compiler", command);
  return true;
}

static bool set_c_compiler(Options *options, const char *command) {
  return set_compiler(options, LANGUAGE_C, command);
}

static bool set_fortran_compiler(Options *options, const char *command) {
  return set_compiler(options, LANGUAGE_FORTRAN, command);
}

static const char *variable_or(const char *name, const char *otherwise) {
  const char *value = getenv(name);
  return value && *value ? value : otherwise;
}

static bool read_switch(Options *options, const char *word) {
  const struct {
    const char *name;
    bool *state;
  } switches[] = {
      {"--info", &options->info},           {"--require-offload", &options->require_offload},
      {"--emit-ir", &options->emit_ir},     {"--list-targets", &options->list_targets},
      {"--ir-schema", &options->ir_schema}, {"--mpi", &options->spans_nodes},
      {"--check", &options->checks},        {"--help", &options->help},
      {"--version", &options->version},
  };
  for (int i = 0; i < COUNT_OF(switches); i++)
    if (strcmp(word, switches[i].name) == 0)
      return *switches[i].state = true;
  return false;
}

typedef struct {
  const char *name;
  bool (*set)(Options *options, const char *value);
} Setting;

static const Setting *find_setting(const char *word) {
  static const Setting settings[] = {
      {"--target", set_target}, {"--emit-ir", set_last_pass},   {"--size", add_size},
      {"--report", set_report}, {"--stats", set_statistics},    {"--sdk", set_sdk},
      {"--cc", set_c_compiler}, {"--fc", set_fortran_compiler},
  };
  size_t length = strcspn(word, "=");
  for (int i = 0; i < COUNT_OF(settings); i++)
    if (strlen(settings[i].name) == length && strncmp(word, settings[i].name, length) == 0)
      return &settings[i];
  return NULL;
}

static bool read_setting(Options *options, const Setting *setting, Strings words, int *next) {
  const char *equals = strchr(words.items[(*next)++], '=');
  const char *value = equals ? equals + 1 : *next < words.count ? words.items[(*next)++] : "";
  return *value ? setting->set(options, value) : fail("missing argument to '%s'", setting->name);
}

static void add_flag(Options *options, Flag flag, const char **language) {
  if (strcmp(flag.name, "-o") == 0) {
    options->output = flag.value;
  } else if (strcmp(flag.name, "-x") == 0) {
    *language = strcmp(flag.value, "none") == 0 ? NULL : flag.value;
  } else if (flag.kind) {
    flag.language = flag.kind == FLAG_INPUT ? *language : NULL;
    if (stage_of(&flag) > options->stage)
      options->stage = stage_of(&flag);
    APPEND(options->arena, options->flags, flag);
  }
}

static bool read_words(Options *options, Strings words) {
  const char *language = NULL;
  for (int next = 0; next < words.count;) {
    const Setting *setting = find_setting(words.items[next]);
    Flag flag;
    if (read_switch(options, words.items[next])) {
      next++;
    } else if (setting) {
      if (!read_setting(options, setting, words, &next))
        return false;
    } else if (read_compiler_flag(options->arena, words, &next, &flag)) {
      add_flag(options, flag, &language);
    } else {
      return false;
    }
  }
  return true;
}

bool parse_options(Options *options, int count, char **arguments) {
  Strings words = {0};
  for (int i = 1; i < count; i++)
    if (!expand_word(options->arena, arguments[i], &words))
      return false;
  if (!set_c_compiler(options, variable_or("ACC2MNCL_CC", "cc")) ||
      !set_fortran_compiler(options, variable_or("ACC2MNCL_FC", "gfortran")) ||
      !read_words(options, words))
    return false;
  add_check_link_flags(options);
  return options->report || !options->statistics || fail("--stats is for --report");
}

bool prepend_flags(Options *options, Strings words) {
  Options earlier = {.arena = options->arena};
  if (!read_words(&earlier, words))
    return false;
  EACH (flag, options->flags) {
    APPEND(options->arena, earlier.flags, *flag);
  }
  options->flags = earlier.flags;
  return true;
}

bool has_flag(const Options *options, const char *name) {
  EACH (flag, options->flags) {
    if (flag->kind != FLAG_INPUT && strcmp(flag->name, name) == 0)
      return true;
  }
  return false;
}

void append_flag(Arena *arena, Strings *words, const Flag *flag) {
  if (flag->language)
    APPEND_WORDS(arena, words, "-x", flag->language, flag->name, "-x", "none");
  else if (!flag->value)
    APPEND(arena, *words, flag->name);
  else if (strlen(flag->name) == 2 && strchr("DUIJLl", flag->name[1]) && *flag->value)
    APPEND(arena, *words, format(arena, "%s%s", flag->name, flag->value));
  else
    APPEND_WORDS(arena, words, flag->name, flag->value);
}

Strings flag_words(const Options *options, unsigned kinds) {
  Strings words = {0};
  EACH (flag, options->flags) {
    if (flag->kind & kinds)
      append_flag(options->arena, &words, flag);
  }
  return words;
}
