/* STEM_host.c: the user's text, with calls of the runtime where the directives were. */
#include "backends/host_c.h"

#include "ir/process.h"
#include "ir/type.h"
#include "ir/walk.h"

#include <string.h>

enum { PAGE_WIDTH = 100, INDENT = 2 };

static void mark_line(HostFile *file, Position at) {
  if (file->marks_source_lines && at.file && at.line > 0)
    print_line(file->printer, "#line %d %s", at.line, quoted(file->arena, at.file));
}

void host_line(HostFile *file, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *text = format_list(file->arena, pattern, arguments);
  va_end(arguments);
  if (*text == '}')
    file->indentation -= INDENT;
  mark_line(file, file->at);
  print_verbatim(file->printer, format(file->arena, "%*s%s\n", file->indentation, "", text));
  if (text[strlen(text) - 1] == '{')
    file->indentation += INDENT;
}

void host_call(HostFile *file, const char *start, Strings arguments) {
  const char *line = format(file->arena, "%s(", start);
  for (int i = 0; i < arguments.count; i++) {
    const char *argument =
        format(file->arena, "%s%s", arguments.items[i], i + 1 < arguments.count ? "," : ");");
    const char *space = i > 0 ? " " : "";
    if (file->indentation + strlen(line) + strlen(argument) >= PAGE_WIDTH) {
      host_line(file, "%s", line);
      line = "";
      space = "    ";
    }
    line = format(file->arena, "%s%s%s", line, space, argument);
  }
  host_line(file, "%s", line);
}

static void print_directive_comment(HostFile *file, const Directive *directive) {
  Printer *comment = printer_create(file->arena, NULL, NULL);
  print_comment(comment, "acc %s", directive->text);
  print_verbatim(file->printer,
                 format(file->arena, "%*s%s", file->indentation, "", printed_text(comment)));
}

/* NULL if the directive always acts on the device. */
static const char *condition_of(Arena *arena, const Directive *directive) {
  const char *enabled = argument_of(directive, CLAUSE_IF, NULL);
  const char *on_host =
      find_clause(directive, CLAUSE_SELF) ? argument_of(directive, CLAUSE_SELF, "1") : NULL;
  if (!on_host)
    return enabled;
  return enabled ? format(arena, "(%s) && !(%s)", enabled, on_host)
                 : format(arena, "!(%s)", on_host);
}

/* Work runs in the order in which it is issued, so a queue's number matters only for its effects.
 */
static void evaluate_queues(HostFile *file, const Directive *directive) {
  EACH (clause, directive->clauses)
    if (clause->kind == CLAUSE_ASYNC || clause->kind == CLAUSE_WAIT)
      EACH (argument, clause->arguments)
        if (!argument->expr || has_side_effects(argument->expr))
          host_line(file, "(void)(%s);", argument->text);
}

/* Declares a scope, applies the clauses to it, and returns its name. Under a false condition the
   clauses' expressions are not evaluated. */
static const char *begin_scope(HostFile *file, const Directive *directive, const char *lifetime,
                               const char *condition, bool ends_itself) {
  Arena *arena = file->arena;
  const char *scope = format(arena, "acc2mncl_scope%d", ++file->scope_count);
  const char *enabled = condition ? format(arena, "%s_is_on", scope) : "1";
  if (condition)
    host_line(file, "const int %s = (%s) ? 1 : 0;", enabled, condition);
  HOST_CALL(file,
            format(arena, "acc2mncl_scope *%s%s = acc2mncl_begin", scope,
                   ends_itself ? " __attribute__((cleanup(acc2mncl_end)))" : ""),
            format(arena, "&%s", unit_object_name(file->unit)), quoted(arena, directive->at.file),
            format(arena, "%d", directive->at.line), lifetime, enabled);
  evaluate_queues(file, directive);
  bool is_guarded = condition && has_noted_clauses(directive);
  if (is_guarded)
    host_line(file, "if (%s) {", enabled);
  note_clauses(file, scope, directive);
  if (is_guarded)
    host_line(file, "}");
  host_line(file, "acc2mncl_apply(%s);", scope);
  return scope;
}

static const char *capture_text(Arena *arena, const Symbol *symbol) {
  const char *text = symbol->host_text ? symbol->host_text : symbol->name;
  return symbol->is_host_value ? text : host_address(arena, text, symbol->type);
}

static void print_region(HostFile *file, const Region *region) {
  Arena *arena = file->arena;
  host_line(file, "{");
  const char *scope = begin_scope(file, region->directive, lifetime_of(region->directive->kind),
                                  condition_of(arena, region->directive), false);
  Strings arguments = {0};
  APPEND(arena, arguments, scope);
  EACH (capture, region->captures)
    APPEND(arena, arguments, capture_text(arena, *capture));
  host_call(file, region_function_name(file->unit, region), arguments);
  host_line(file, "acc2mncl_end(&%s);", scope);
  host_line(file, "}");
}

/* Inside the construct, each name is a new pointer that holds the device's address. */
static void use_device_addresses(HostFile *file, const char *scope, const Directive *directive) {
  Arena *arena = file->arena;
  EACH (clause, directive->clauses)
    EACH (item, clause->items) {
      const char *name = item_symbol(item)->name;
      const char *address = format(arena, "%s_%s", scope, name);
      HOST_CALL(file, format(arena, "void *%s = acc2mncl_use_device", address), scope,
                quoted(arena, name), host_address(arena, name, item->type),
                find_clause(directive, CLAUSE_IF_PRESENT) ? "1" : "0");
      host_line(file, "__typeof__(1 ? %s : 0) %s = %s;", name, name, address);
    }
}

static void begin_construct(HostFile *file, const Directive *directive) {
  host_line(file, "{");
  const char *scope = begin_scope(file, directive, lifetime_of(directive->kind),
                                  condition_of(file->arena, directive), true);
  if (directive->kind == DIRECTIVE_HOST_DATA)
    use_device_addresses(file, scope, directive);
}

static void print_transfer(HostFile *file, const Directive *directive) {
  host_line(file, "acc2mncl_end(&%s);",
            begin_scope(file, directive, lifetime_of(directive->kind), NULL, false));
}

static void print_executable(HostFile *file, const Directive *directive) {
  const char *condition = condition_of(file->arena, directive);
  host_line(file, "%s{", condition ? format(file->arena, "if (%s) ", condition) : "");
  if (lifetime_of(directive->kind)) {
    print_transfer(file, directive);
  } else {
    evaluate_queues(file, directive);
    Strings calls = api_calls(file->arena, directive, "%s");
    EACH (call, calls)
      host_line(file, "%s;", *call);
  }
  host_line(file, "}");
}

static void print_declare(HostFile *file, const Piece *piece) {
  if (!has_noted_clauses(piece->directive))
    return;
  if (piece->function) {
    begin_scope(file, piece->directive, lifetime_of(DIRECTIVE_DATA), NULL, true);
    return;
  }
  host_line(file, "__attribute__((constructor)) static void acc2mncl_declare%d(void) {",
            file->scope_count + 1);
  print_transfer(file, piece->directive);
  host_line(file, "}");
}

static void print_piece(HostFile *file, const Piece *piece) {
  const Directive *directive = piece_directive(piece);
  file->at = piece->at;
  file->indentation = piece->at.column > 0 ? piece->at.column - 1 : 0;
  if (directive)
    print_directive_comment(file, directive);
  if (piece->kind == PIECE_TEXT) {
    mark_line(file, piece->at);
    print_verbatim(file->printer, piece->text);
  } else if (piece->kind == PIECE_REGION) {
    print_region(file, piece->region);
  } else if (piece->kind == PIECE_BEGIN) {
    begin_construct(file, piece->directive);
  } else if (piece->kind == PIECE_END) {
    file->indentation += INDENT;
    host_line(file, "}");
  } else if (piece->directive->kind == DIRECTIVE_DECLARE) {
    print_declare(file, piece);
  } else if (piece->directive->kind != DIRECTIVE_REFLECT) {
    print_executable(file, piece->directive);
  }
}

static bool calls_openacc_api(const Unit *unit) {
  EACH (piece, unit->pieces) {
    const Directive *directive = piece_directive(piece);
    if (directive && (directive->kind == DIRECTIVE_WAIT || directive->kind == DIRECTIVE_INIT ||
                      directive->kind == DIRECTIVE_SHUTDOWN || directive->kind == DIRECTIVE_SET))
      return true;
  }
  return false;
}

static void declare_regions(HostFile *file) {
  Regions regions = unit_regions(file->unit);
  host_line(file, "extern const acc2mncl_unit %s;", unit_object_name(file->unit));
  EACH (region, regions) {
    Strings parameters = {0};
    APPEND(file->arena, parameters, "acc2mncl_scope *");
    EACH (capture, (*region)->captures)
      APPEND(file->arena, parameters, (*capture)->is_host_value ? "long" : "void *");
    host_call(file, format(file->arena, "void %s", region_function_name(file->unit, *region)),
              parameters);
  }
}

static void print_preamble(HostFile *file) {
  static const char *const unused[] = {"variable",      "parameter",      "but-set-variable",
                                       "function",      "local-typedefs", "but-set-parameter",
                                       "const-variable"};
  Printer *printer = file->printer;
  print_comment(printer, "The host's part of %s. Its compute regions are in %s_regions.c.",
                file->unit->source, file->unit->stem);
  print_line(printer, "#include <acc2mncl.h>");
  if (calls_openacc_api(file->unit))
    print_line(printer, "#include <openacc.h>");
  print_blank(printer);
  print_comment(printer, "What only the regions use looks unused here.");
  for (int i = 0; i < COUNT_OF(unused); i++)
    print_line(printer, "#pragma GCC diagnostic ignored \"-Wunused-%s\"", unused[i]);
  print_blank(printer);
  declare_regions(file);
  print_blank(printer);
}

static bool asks_its_position(const Unit *unit) {
  EACH (piece, unit->pieces)
    if (piece->kind == PIECE_TEXT &&
        (strstr(piece->text, "__LINE__") || strstr(piece->text, "__FILE__")))
      return true;
  return false;
}

void emit_c_host(Unit *unit, Output *output) {
  HostFile file = {unit, unit->arena, printer_create(unit->arena, NULL, NULL),
                   .marks_source_lines = output->marks_source_lines || asks_its_position(unit)};
  print_preamble(&file);
  EACH (piece, unit->pieces)
    print_piece(&file, piece);
  Symbols globals = routine_globals(unit);
  if (globals.count > 0)
    print_blank(file.printer);
  EACH (global, globals)
    print_line(file.printer, "void *%s = (void *)&%s;", global_address_name(unit, *global),
               (*global)->name);
  APPEND(unit->arena, output->files,
         (OutputFile){format(unit->arena, "%s_host.c", unit->stem), printed_text(file.printer),
                      .role = FILE_HOST});
}
