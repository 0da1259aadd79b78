/* STEM_host.f90, or .f: the user's text, with a block of calls where each directive was. A block
   brings its own `use` and interfaces, so the procedure around it stays as it is. The runtime keeps
   the open scopes on a stack, since a data construct's statements stand outside any block. */
#include "backends/host_fortran.h"

#include "backends/host.h"
#include "ir/fortran_text.h"
#include "ir/process.h"
#include "ir/type.h"

#include <string.h>

enum { INDENT = 2 };

static void add_text(FortranFile *file, const char *text) {
  APPEND(file->arena, file->text, text);
}

static void mark_line(FortranFile *file) {
  if (file->marks_source_lines && file->at.file)
    add_text(file, fortran_line_marker(file->arena, file->at));
}

void fortran_statement(FortranFile *file, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *statement = format_list(file->arena, pattern, arguments);
  va_end(arguments);
  mark_line(file);
  add_text(file, fortran_lines(file->arena, file->is_fixed_form, 0, file->indent, statement));
  add_text(file, "\n");
}

static void open_construct(FortranFile *file, const char *statement) {
  fortran_statement(file, "%s", statement);
  file->indent += INDENT;
}

static void close_construct(FortranFile *file, const char *keyword) {
  file->indent -= INDENT;
  fortran_statement(file, "end %s", keyword);
}

static void print_directive_comment(FortranFile *file, const Directive *directive) {
  int indent = file->is_fixed_form ? 0 : file->indent;
  add_text(file, format(file->arena, "%*s! acc %.*s\n", indent, "",
                        (int)strcspn(directive->text, "\r\n"), directive->text));
}

/* NULL if the directive always acts on the device. */
static const char *condition_of(Arena *arena, const Directive *directive) {
  const char *enabled = argument_of(directive, CLAUSE_IF, NULL);
  if (!find_clause(directive, CLAUSE_SELF))
    return enabled;
  const char *on_host = argument_of(directive, CLAUSE_SELF, ".true.");
  return enabled ? format(arena, "(%s) .and. .not. (%s)", enabled, on_host)
                 : format(arena, ".not. (%s)", on_host);
}

static void declare_procedure(FortranFile *file, const char *name, const char *binding,
                              Strings parameters) {
  const char *list = join(file->arena, parameters, ", ");
  fortran_statement(file, "subroutine %s(%s) bind(c, name=%s)", name, list,
                    fortran_string(file->arena, binding));
  file->indent += INDENT;
  if (parameters.count) {
    fortran_statement(file, "import :: acc2mncl_word");
    fortran_statement(file, "integer(acc2mncl_word), value :: %s", list);
  }
  close_construct(file, "subroutine");
}

/* Addresses and numbers are all words. The unit's object passes for a procedure, because only a
   module may declare a variable of C's. */
static void declare_interfaces(FortranFile *file, const Region *region) {
  Strings parameters = {0};
  open_construct(file, "interface");
  declare_procedure(file, "acc2mncl_unit", unit_object_name(file->unit), parameters);
  if (region) {
    APPEND(file->arena, parameters, "scope");
    while (parameters.count <= region->captures.count)
      APPEND(file->arena, parameters, format(file->arena, "a%d", parameters.count));
    declare_procedure(file, "acc2mncl_region", region_function_name(file->unit, region),
                      parameters);
  }
  close_construct(file, "interface");
}

static void open_block(FortranFile *file) {
  open_construct(file, "block");
  fortran_statement(file, "use acc2mncl");
}

/* Under a false condition the clauses' expressions are not evaluated. */
static void begin_scope(FortranFile *file, const Directive *directive) {
  const char *condition = condition_of(file->arena, directive);
  fortran_statement(file, "call acc2mncl_begin(acc2mncl_unit, %s, %d_8, %s, %s)",
                    fortran_string(file->arena, directive->at.file), directive->at.line,
                    lifetime_of(directive->kind),
                    condition ? format(file->arena, "acc2mncl_merge(1_8, 0_8, %s)", condition)
                              : "1_8");
  bool is_guarded = condition && has_noted_clauses(directive);
  if (is_guarded)
    open_construct(file, "if (acc2mncl_is_on() /= 0) then");
  note_fortran_clauses(file, directive);
  if (is_guarded)
    close_construct(file, "if");
  fortran_statement(file, "call acc2mncl_apply()");
}

static const char *capture_text(Arena *arena, const Symbol *symbol) {
  const char *text = symbol->host_text ? symbol->host_text : symbol->name;
  if (symbol->is_host_value)
    return text;
  return is_indexable(symbol->type)
             ? format(arena, "acc2mncl_rows(%s)", fortran_view(arena, text, symbol->type, symbol))
             : format(arena, "acc2mncl_scalar(acc2mncl_loc(%s))", text);
}

static void call_region(FortranFile *file, const Region *region) {
  Strings arguments = {0};
  APPEND(file->arena, arguments, "acc2mncl_scope()");
  EACH (capture, region->captures)
    APPEND(file->arena, arguments, capture_text(file->arena, *capture));
  fortran_statement(file, "call acc2mncl_region(%s)", join(file->arena, arguments, ", "));
}

/* `region` may be NULL. */
static void print_scope(FortranFile *file, const Directive *directive, const Region *region) {
  open_block(file);
  declare_interfaces(file, region);
  begin_scope(file, directive);
  if (region)
    call_region(file, region);
  if (directive->kind != DIRECTIVE_DATA)
    fortran_statement(file, "call acc2mncl_end()");
  close_construct(file, "block");
}

static void begin_host_data(FortranFile *file, const Directive *directive) {
  open_block(file);
  declare_interfaces(file, NULL);
  declare_device_pointers(file, directive);
  begin_scope(file, directive);
  point_to_device(file, directive);
  fortran_statement(file, "call acc2mncl_end()");
  open_construct(file, "block");
  rename_device_pointers(file, directive);
}

static void end_construct(FortranFile *file, const Directive *directive) {
  if (directive->kind == DIRECTIVE_HOST_DATA) {
    file->indent += INDENT;
    fortran_statement(file, "end block");
  } else {
    open_block(file);
    fortran_statement(file, "call acc2mncl_end()");
  }
  close_construct(file, "block");
}

static void print_api_calls(FortranFile *file, const Directive *directive) {
  const char *condition = condition_of(file->arena, directive);
  open_block(file);
  fortran_statement(file, "use openacc");
  if (condition)
    open_construct(file, format(file->arena, "if (%s) then", condition));
  Strings calls = api_calls(file->arena, directive, "acc2mncl_int(%s, 4)");
  EACH (call, calls)
    fortran_statement(file, "call %s", *call);
  if (condition)
    close_construct(file, "if");
  close_construct(file, "block");
}

static bool starts_with_program(const Piece *piece) {
  return piece->kind == PIECE_DIRECTIVE && piece->directive->kind == DIRECTIVE_DECLARE &&
         !piece->function;
}

static const char *start_name(const Unit *unit, const Piece *piece) {
  return format(unit->arena, "%s_start%td", unit_object_name(unit), piece - unit->pieces.items);
}

/* Its Fortran name must be short, and differ from those of the modules that this one uses. */
static void print_start_procedure(FortranFile *file, const Piece *piece) {
  enum { KEPT_LETTERS = 40 };
  const char *binding = start_name(file->unit, piece);
  size_t length = strlen(binding);
  open_construct(file, format(file->arena, "subroutine acc2mncl_%s() bind(c, name=%s)",
                              binding + (length > KEPT_LETTERS ? length - KEPT_LETTERS : 0),
                              fortran_string(file->arena, binding)));
  print_scope(file, piece->directive, NULL);
  close_construct(file, "subroutine");
}

static void print_directive(FortranFile *file, const Piece *piece) {
  const Directive *directive = piece_directive(piece);
  print_directive_comment(file, directive);
  if (starts_with_program(piece))
    print_start_procedure(file, piece);
  else if (directive->kind == DIRECTIVE_HOST_DATA)
    begin_host_data(file, directive);
  else if (lifetime_of(directive->kind))
    print_scope(file, directive, piece->kind == PIECE_REGION ? piece->region : NULL);
  else if (directive->kind != DIRECTIVE_ROUTINE && directive->kind != DIRECTIVE_REFLECT)
    print_api_calls(file, directive);
}

static void print_pieces(FortranFile *file) {
  static const int sentinel_width = sizeof "!$acc";
  LIST(const Directive *) open = {0};
  EACH (piece, file->unit->pieces) {
    file->at = piece->at;
    bool is_indented = !file->is_fixed_form && piece->at.column > sentinel_width;
    file->indent = is_indented ? piece->at.column - sentinel_width - 1 : 0;
    if (piece->kind == PIECE_TEXT) {
      mark_line(file);
      add_text(file, piece->text);
    } else if (piece->kind == PIECE_END) {
      if (!open.count)
        internal_fault("a construct ends that has not begun");
      end_construct(file, open.items[--open.count]);
    } else {
      print_directive(file, piece);
    }
    if (piece->kind == PIECE_BEGIN)
      APPEND(file->arena, open, piece->directive);
  }
}

/* Fortran has no way to run a module's code before the main program. */
static void emit_start_file(Unit *unit, Output *output) {
  Printer *printer = printer_create(unit->arena, NULL, NULL);
  Strings names = {0};
  EACH (piece, unit->pieces)
    if (starts_with_program(piece))
      APPEND(unit->arena, names, start_name(unit, piece));
  if (!names.count)
    return;
  print_comment(printer, "Carries out the `declare` directives of the modules in %s.",
                unit->source);
  EACH (name, names)
    print_line(printer, "void %s(void);", *name);
  print_blank(printer);
  print_line(printer, "__attribute__((constructor)) static void start(void) {");
  EACH (name, names)
    print_line(printer, "%s();", *name);
  print_line(printer, "}");
  APPEND(unit->arena, output->files,
         (OutputFile){format(unit->arena, "%s_start.c", unit->stem), printed_text(printer),
                      .role = FILE_GENERATED});
}

void emit_fortran_host(Unit *unit, Output *output) {
  Arena *arena = unit->arena;
  FortranFile file = {unit, arena, .is_fixed_form = is_fixed_form_unit(unit),
                      .marks_source_lines = output->marks_source_lines};
  print_pieces(&file);
  OutputFile host = {format(arena, "%s_host.%s", unit->stem, file.is_fixed_form ? "f" : "f90"),
                     join(arena, file.text, ""), .role = FILE_HOST};
  APPEND_WORDS(arena, &host.flags, "-nocpp", "-fno-preprocessed", "-ffree-line-length-none");
  /* Our calls draw these warnings, and what only the regions use looks unused here. */
  APPEND_WORDS(arena, &host.flags, "-Wno-surprising", "-Wno-unused", "-Wno-unused-dummy-argument",
               "-Wno-unused-parameter", "-Wno-uninitialized", "-Wno-maybe-uninitialized",
               "-Wno-return-type", "-Wno-conversion", "-Wno-conversion-extra",
               "-Wno-use-without-only");
  APPEND(arena, output->files, host);
  emit_start_file(unit, output);
}
