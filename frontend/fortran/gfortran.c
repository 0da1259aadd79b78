#include "frontend/fortran/gfortran.h"

#include "frontend/fortran/host_text.h"
#include "ir/fortran_text.h"
#include "ir/process.h"

#include <ctype.h>
#include <errno.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STANDARD_FIXED_WIDTH = 72 };

static const char kinds_probe[] = "      subroutine acc2mncl_kinds\n"
                                  "      integer, parameter :: acc2mncl_integer = kind(0)\n"
                                  "      integer, parameter :: acc2mncl_real = kind(0.0)\n"
                                  "      integer, parameter :: acc2mncl_double = kind(0d0)\n"
                                  "      end\n";

static bool is_flag(const char *flag, const char *name) {
  return strcmp(flag, name) == 0;
}

static void read_suffix(Gfortran *gfortran) {
  const char *dot = strrchr(gfortran->unit->source, '.'), *suffix = dot ? dot + 1 : "";
  bool is_fpp = strcasecmp(suffix, "fpp") == 0;
  gfortran->form.is_fixed = is_fpp || strcasecmp(suffix, "f") == 0 ||
                            strcasecmp(suffix, "for") == 0 || strcasecmp(suffix, "ftn") == 0;
  gfortran->preprocesses = is_fpp || isupper((unsigned char)*suffix);
}

static void read_flag(Gfortran *gfortran, const char *flag) {
  static const char width_flag[] = "-ffixed-line-length-";
  SourceForm *form = &gfortran->form;
  if (is_flag(flag, "-cpp") || is_flag(flag, "-nocpp"))
    gfortran->preprocesses = is_flag(flag, "-cpp");
  if (is_flag(flag, "-ffixed-form") || is_flag(flag, "-ffree-form"))
    form->is_fixed = is_flag(flag, "-ffixed-form");
  if (starts_with(flag, width_flag))
    form->fixed_width = (int)strtol(flag + strlen(width_flag), NULL, 10);
  form->has_openmp |= is_flag(flag, "-fopenmp") || is_flag(flag, "-fopenmp-simd");
  form->has_debug_lines |= is_flag(flag, "-fd-lines-as-code");
  bool is_kept = starts_with(flag, "-f") && !starts_with(flag, "-fdiagnostics") &&
                 !starts_with(flag, "-fdump") && !starts_with(flag, "-fopenacc") &&
                 !is_flag(flag, "-fpreprocessed");
  if (is_kept || starts_with(flag, "-m") || is_flag(flag, "-std=legacy"))
    APPEND(gfortran->unit->arena, gfortran->check_flags, flag);
}

/* 0 for a flag that names no folder. The folder follows, in this word or as the next. */
static size_t folder_flag_length(const char *flag) {
  static const char *const names[] = {"-I", "-J", "-isystem",
                                      "-fintrinsic-modules-path=", "-fintrinsic-modules-path"};
  for (int index = 0; index < COUNT_OF(names); index++)
    if (starts_with(flag, names[index]))
      return strlen(names[index]);
  return 0;
}

Gfortran read_flags(Unit *unit, const HostCompiler *host) {
  Gfortran gfortran = {unit, host, .form.fixed_width = STANDARD_FIXED_WIDTH};
  read_suffix(&gfortran);
  for (int index = 0; index < host->flags.count; index++) {
    const char *flag = host->flags.items[index];
    size_t length = folder_flag_length(flag);
    if (!length)
      read_flag(&gfortran, flag);
    else if (flag[length] || index + 1 < host->flags.count)
      APPEND(unit->arena, gfortran.directories,
             flag[length] ? flag + length : host->flags.items[++index]);
  }
  return gfortran;
}

/* file:line:column: Error: text at (1) */
static bool relay_error(Unit *unit, char *line) {
  char *severity = strstr(line, ": Error: ");
  severity = severity ? severity : strstr(line, ": Fatal Error: ");
  if (!severity)
    return false;
  *severity = 0;
  char *text = strchr(severity + 1, ':') + 2, *place = strstr(text, " at (1)");
  if (place)
    memmove(place, place + strlen(" at (1)"), strlen(place + strlen(" at (1)")) + 1);
  int numbers[2] = {0};
  for (char *colon; !numbers[1] && (colon = strrchr(line, ':')) && isdigit(colon[1]); *colon = 0) {
    numbers[1] = numbers[0];
    numbers[0] = (int)strtol(colon + 1, NULL, 10);
  }
  Position at = {numbers[0] ? line : unit->source, numbers[0], numbers[1]};
  if (strcmp(text, "(1)") != 0)
    report_error(unit->diagnostics, at, "%s", text);
  return true;
}

static void relay_errors(Unit *unit, const Command *command) {
  int errors = unit->diagnostics->errors;
  char *text = format(unit->arena, "%s", command->errors);
  for (char *line; (line = strsep(&text, "\n"));)
    relay_error(unit, line);
  if (unit->diagnostics->errors > errors)
    return;
  fputs(command->errors, unit->diagnostics->stream);
  report_error(unit->diagnostics, (Position){.file = unit->source}, "%s failed with status %d",
               command->words.items[0], command->status);
}

/* Other compilers allow blanks before a preprocessor's `#`, and gfortran does not. Column 6 of
   fixed form marks a continuation. Returns NULL if no line has such blanks. */
static char *unindented(const Gfortran *gfortran, const char *text) {
  char *copy = format(gfortran->unit->arena, "%s", text);
  bool has_changed = false;
  for (char *line = copy; *line; line += strcspn(line, "\n"), line += *line == '\n') {
    size_t blanks = strspn(line, " \t");
    if (blanks && line[blanks] == '#' && !(gfortran->form.is_fixed && blanks == FIXED_MARGIN - 1)) {
      line[blanks] = ' ';
      line[0] = '#';
      has_changed = true;
    }
  }
  return has_changed ? copy : NULL;
}

const char *load_text(const Gfortran *gfortran, size_t *bytes) {
  Unit *unit = gfortran->unit;
  const char *text = read_file(unit->arena, unit->source, bytes);
  if (!text)
    report_error(unit->diagnostics, (Position){.file = unit->source}, "%s", strerror(errno));
  if (!text || !gfortran->preprocesses || strlen(text) != *bytes)
    return text;
  Command command = {.captures_output = true, .captures_errors = true};
  append_words(unit->arena, &command.words, gfortran->host->compiler);
  append_words(unit->arena, &command.words, gfortran->host->flags);
  APPEND_WORDS(unit->arena, &command.words, "-E", "-cpp", "-fdiagnostics-plain-output");
  const char *mended = unindented(gfortran, text);
  if (mended) {
    command.input =
        format(unit->arena, "%s%s",
               fortran_line_marker(unit->arena, (Position){unit->source, 1, 0}), mended);
    APPEND_WORDS(unit->arena, &command.words, "-I", source_directory(unit), "-x", "f95-cpp-input");
  }
  APPEND(unit->arena, command.words, mended ? "-" : unit->source);
  if (!run_command(unit->arena, &command)) {
    relay_errors(unit, &command);
    return NULL;
  }
  *bytes = command.output_bytes;
  return command.output;
}

static const char *absolute(Arena *arena, const char *path) {
  char *here = *path == '/' ? NULL : getcwd(NULL, 0);
  const char *result = here ? format(arena, "%s/%s", here, path) : path;
  free(here);
  return result;
}

/* It runs in a folder of its own, where gfortran looks first, so that the modules of this file are
   not taken from an earlier build and do not replace that build's. */
static Command run_dump(const Gfortran *gfortran, const char *text) {
  Unit *unit = gfortran->unit;
  Arena *arena = unit->arena;
  const char *folder = format(arena, "%s/modules-%s", gfortran->host->scratch, unit->tag);
  Command command = {.directory = folder, .captures_output = true, .captures_errors = true};
  append_words(arena, &command.words, gfortran->host->compiler);
  if (strchr(command.words.items[0], '/'))
    command.words.items[0] = absolute(arena, command.words.items[0]);
  append_words(arena, &command.words, gfortran->check_flags);
  APPEND_WORDS(arena, &command.words, "-I", absolute(arena, "."), "-I",
               absolute(arena, source_directory(unit)));
  EACH (directory, gfortran->directories)
    APPEND_WORDS(arena, &command.words, "-I", absolute(arena, *directory),
                 "-fintrinsic-modules-path", absolute(arena, *directory));
  const char *name = gfortran->form.is_fixed ? "check.f" : "check.f90";
  APPEND_WORDS(arena, &command.words, "-fsyntax-only", "-fdump-fortran-original", "-w",
               "-fdiagnostics-plain-output", "-ffree-line-length-none", name);
  mkdir(folder, S_IRWXU);
  if (write_file(format(arena, "%s/%s", folder, name), text, strlen(text))) {
    run_command(arena, &command);
  } else {
    command.status = 1;
    command.errors = format(arena, "%s: %s\n", folder, strerror(errno));
  }
  return command;
}

/* These need the names of a block around them, which only a mark can tie to the dump. */
static bool needs_mark(const Statement *statement) {
  if (statement->role == ROLE_DIRECTIVE)
    return !statement->parsed.is_end && !is_declarative(statement);
  const char *text = statement->text;
  return changes_allocation(statement) ||
         (statement->role == ROLE_ACTION && !assignment_sign(text) &&
          (starts_with(text, "endblock") || starts_with(text, "endassociate")));
}

static const char *marked_copy(Arena *arena, const Source *source) {
  HostText host = {arena, .source = source};
  EACH (statement, source->statements) {
    if (statement->procedure && needs_mark(statement))
      add_statement_at(&host, statement, 0, "%s",
                       mark_statement(arena, (int)(statement - statement->procedure->first)));
    keep_statement(&host, statement);
  }
  finish_host_text(&host);
  Strings parts = {0};
  EACH (piece, host.pieces)
    APPEND_WORDS(arena, &parts, fortran_line_marker(arena, piece->at), piece->text);
  return join(arena, parts, "");
}

Scope *dump_source(const Gfortran *gfortran, const Source *source) {
  Arena *arena = gfortran->unit->arena;
  Command command =
      run_dump(gfortran, format(arena, "%s%s", kinds_probe, marked_copy(arena, source)));
  if (command.status)
    relay_errors(gfortran->unit, &command);
  return command.status ? NULL : read_dump(arena, command.output);
}

const char *dump_constant(const Gfortran *gfortran, const char *module, const char *name) {
  Arena *arena = gfortran->unit->arena;
  const char *use = format(arena, "use %s, only: wanted => %s", module, name);
  Command command =
      run_dump(gfortran, format(arena, "%s\n      end\n",
                                fortran_lines(arena, gfortran->form.is_fixed, 0, 0, use)));
  if (command.status)
    return NULL;
  Scope *root = read_dump(gfortran->unit->arena, command.output);
  const Entity *wanted = root->children.count ? find_entity(*root->children.items, "wanted") : NULL;
  release_scope(root);
  return wanted ? wanted->value : NULL;
}
