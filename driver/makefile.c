/* Users' words pass through make and then a shell, and are quoted for both. File names come from
   the unit's stem, in which a space is the only character that needs care. */
#include "driver/makefile.h"

#include "driver/check_flags.h"
#include "driver/files.h"
#include "driver/translate.h"
#include "ir/process.h"

#include <ctype.h>
#include <string.h>

#define FIRST_LINE "# Written by acc2mncl."

bool is_our_makefile(const char *text) {
  return strncmp(text, FIRST_LINE, strlen(FIRST_LINE)) == 0;
}

void make_flags_absolute(Options *options) {
  EACH (flag, options->flags) {
    if (flag->has_path)
      flag->value = absolute_path(options->arena, flag->value);
  }
}

const char *joined_object_name(const Unit *unit) {
  return format(unit->arena, "%s_all.o", unit->stem);
}

static const char *escaped(Arena *arena, const char *word) {
  enum { LONGEST_ESCAPE = 8 };
  char *text = arena_allocate(arena, LONGEST_ESCAPE * strlen(word) + 3), *end = text;
  for (; *word; word++) {
    if (*word == '#')
      end = stpcpy(end, "'\\#'");
    else if (*word == '$')
      end = stpcpy(end, "\\$$");
    else if (*word == '\\')
      end = stpcpy(end, "'\\'");
    else if (isascii(*word) && !isalnum(*word) && !strchr("_-+=.,/:@%", *word))
      end += sprintf(end, "\\%c", *word);
    else
      *end++ = *word;
  }
  return *text ? text : "''";
}

typedef struct {
  Arena *arena;
  Printer *printer;
  const char *unwritable; /* a word with a line break */
} Makefile;

static const char *escaped_words(Makefile *makefile, Strings words) {
  Strings parts = {0};
  EACH (word, words) {
    if (strpbrk(*word, "\r\n"))
      makefile->unwritable = *word;
    APPEND(makefile->arena, parts, format(makefile->arena, " %s", escaped(makefile->arena, *word)));
  }
  return join(makefile->arena, parts, "");
}

static void print_variable(Makefile *makefile, const char *name, Strings words) {
  print_line(makefile->printer, "%s =%s", name, escaped_words(makefile, words));
}

static void print_path(Makefile *makefile, const char *name, const char *path) {
  print_variable(makefile, name, (Strings){&path, 1});
}

static void print_settings(Makefile *makefile, const Options *options, const Unit *unit) {
  Arena *arena = makefile->arena;
  print_variable(makefile, "CC", options->compilers[LANGUAGE_C]);
  if (unit->language == LANGUAGE_FORTRAN)
    print_variable(makefile, "FC", options->compilers[LANGUAGE_FORTRAN]);
  print_variable(makefile, "CFLAGS", generated_code_flags(options));
  print_variable(makefile, "HOST_FLAGS", host_file_flags(options, unit->language));
  print_variable(makefile, "LDLIBS", flag_words(options, FLAG_LINK));
  print_path(makefile, "ACC2MNCL_INCLUDE", header_folder(arena));
  print_path(makefile, "ACC2MNCL_LIB", installed_path(arena, "lib"));
  print_line(makefile->printer, "LINK = %s $(CFLAGS) $(HOST_FLAGS) $(LDFLAGS)%s",
             unit->language == LANGUAGE_C ? "$(CC)" : "$(FC)",
             check_flags(options).count ? " -fno-sanitize=thread" : "");
  if (options->sdk)
    print_path(makefile, "SDK", absolute_path(arena, options->sdk));
}

static void print_files(Makefile *makefile, const Unit *unit, const Output *output) {
  Strings objects = {0}, included = {0}, programs = {0};
  EACH (file, output->files) {
    if (file->role == FILE_INCLUDED)
      APPEND(makefile->arena, included, file->name);
    else if (file->role == FILE_DEVICE_PROGRAM)
      APPEND(makefile->arena, programs, product_name(makefile->arena, file));
    else
      APPEND(makefile->arena, objects, product_name(makefile->arena, file));
  }
  print_path(makefile, "PROGRAM", unit->stem);
  print_path(makefile, "JOINED", joined_object_name(unit));
  print_variable(makefile, "HOST_OBJECTS", objects);
  print_variable(makefile, "INCLUDED", included);
  print_variable(makefile, "DEVICE_PROGRAMS", programs);
}

static const char *compiler_for(Arena *arena, const Unit *unit, FileRole role) {
  if (role == FILE_GENERATED)
    return "$(CC) $(CFLAGS) -I. -Wa,-I. -isystem $(ACC2MNCL_INCLUDE) -c";
  if (role == FILE_DEVICE_PROGRAM)
    return "$(CC) " DEVICE_PROGRAM_FLAGS " -I. -isystem $(ACC2MNCL_INCLUDE)";
  return format(arena, "%s $(CFLAGS) $(HOST_FLAGS) %s -c",
                unit->language == LANGUAGE_C ? "$(CC)" : "$(FC)",
                join(arena, openacc_flags(arena, unit->language, "$(ACC2MNCL_INCLUDE)"), " "));
}

static void print_rules(Makefile *makefile, const Unit *unit, const Output *output, FileRole role) {
  Arena *arena = makefile->arena;
  EACH (file, output->files) {
    if (file->role != role)
      continue;
    const char *source = escaped(arena, file->name);
    const char *product = escaped(arena, product_name(arena, file));
    print_line(makefile->printer, "%s: %s $(INCLUDED)%s Makefile", product, source,
               role == FILE_GENERATED ? " $(DEVICE_PROGRAMS)" : "");
    if (needs_checker(file))
      print_line(makefile->printer, "\t$(ACC2MNCL_LIB)/../" CHECKER " -I $(ACC2MNCL_INCLUDE)%s",
                 escaped_words(makefile, checker_arguments(arena, file, "")));
    else
      print_line(makefile->printer, "\t%s%s %s -o %s%s", compiler_for(arena, unit, role),
                 escaped_words(makefile, file->flags), source, product,
                 role == FILE_DEVICE_PROGRAM ? " -lm" : "");
  }
}

static void print_emulator_or_sdk_rules(Makefile *makefile, const Unit *unit,
                                        const Output *output) {
  Printer *printer = makefile->printer;
  const Backend *backend = backend_of(unit->machine);
  print_line(printer, "ifndef SDK");
  print_line(printer, "$(PROGRAM): $(HOST_OBJECTS)");
  print_line(printer, "\t$(LINK) $(HOST_OBJECTS) -o $(PROGRAM) $(LDLIBS) -L$(ACC2MNCL_LIB) \\");
  print_line(printer, "\t  -Xlinker -rpath -Xlinker $(ACC2MNCL_LIB) %s-l%s -lm",
             unit->spans_nodes ? "-Wl,--no-as-needed " : "", runtime_name(unit->spans_nodes));
  print_rules(makefile, unit, output, FILE_DEVICE_PROGRAM);
  print_line(printer, "else");
  if (unit->spans_nodes)
    print_line(printer, "$(error --mpi works only with the emulators)");
  else if (backend->print_sdk_rules)
    backend->print_sdk_rules(unit, printer);
  else
    print_line(printer, "$(error the %s target has no SDK)", unit->machine->name);
  print_line(printer, "endif");
}

bool add_makefile(const Options *options, const Unit *unit, Output *output) {
  Printer *printer = printer_create(unit->arena, NULL, NULL);
  Makefile makefile = {.arena = unit->arena, .printer = printer};
  print_line(printer, FIRST_LINE " `make` builds these files as they stand, for a PC;");
  print_line(printer, "# `make SDK=path` builds them with the vendor's tools.");
  print_settings(&makefile, options, unit);
  print_blank(printer);
  print_files(&makefile, unit, output);
  print_blank(printer);
  print_line(printer, ".SUFFIXES:");
  print_line(printer, ".DELETE_ON_ERROR:");
  print_line(printer, "$(PROGRAM):");
  print_blank(printer);
  print_emulator_or_sdk_rules(&makefile, unit, output);
  print_blank(printer);
  print_rules(&makefile, unit, output, FILE_HOST);
  print_rules(&makefile, unit, output, FILE_GENERATED);
  print_blank(printer);
  print_line(printer, "# One object, for a program of several source files.");
  print_line(printer, "$(JOINED): $(HOST_OBJECTS)");
  print_line(printer, "\t$(if $(SDK),$(CC) -nostdlib,$(LD)) -r $(HOST_OBJECTS) -o $(JOINED)");
  print_blank(printer);
  if (strcmp(unit->stem, "clean") != 0) {
    print_line(printer, ".PHONY: clean");
    print_line(printer, "clean:");
    print_line(printer, "\trm -f $(PROGRAM) $(JOINED) $(HOST_OBJECTS) $(DEVICE_PROGRAMS)");
  }
  APPEND(unit->arena, output->files,
         (OutputFile){.name = "Makefile", .text = printed_text(printer), .role = FILE_INCLUDED});
  return !makefile.unwritable ||
         fail("a Makefile cannot hold the line break in '%s'", makefile.unwritable);
}
