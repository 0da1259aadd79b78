/* The C front end. The user's own compiler preprocesses the file; directives become markers;
   libclang parses the result; regions are lowered; and the user's text is cut around them. */
#include "frontend/c/lower.h"

#include "frontend/unit_tag.h"

#include <limits.h>
#include <string.h>

typedef struct {
  Program *program;
  HostText text;
  LIST(const Marker *) open; /* data and host_data constructs, innermost last */
} Cutter;

/* Directives often start in the first column, so the next line of code shows the indentation. */
static int column_of_code(const Source *source, const Marker *marker) {
  const Line *line = line_at(source, marker->begin),
             *end = source->lines.items + source->lines.count;
  while (line < end && line->kind != LINE_CODE)
    line++;
  return line == end ? 1 : line->at.column + (line->text[0] == '}' ? 2 : 0);
}

static void add_piece(Cutter *cutter, const Marker *marker, Piece piece) {
  Unit *unit = cutter->program->unit;
  piece.at = marker->directive->at;
  piece.at.column = column_of_code(cutter->text.source, marker);
  piece.function = marker->function;
  APPEND(unit->arena, unit->pieces, piece);
}

static void copy_text_up_to(Cutter *cutter, int offset) {
  for (; cutter->open.count > 0; cutter->open.count--) {
    const Marker *marker = cutter->open.items[cutter->open.count - 1];
    if (marker->statement_end > offset)
      break;
    copy_host_text(&cutter->text, marker->statement_end);
    add_piece(cutter, marker, (Piece){.kind = PIECE_END});
  }
  copy_host_text(&cutter->text, offset);
}

typedef struct {
  Marker *marker;
  Region *region;
} RegionTask;

static void lower_region(Lowering *lowering, void *context) {
  RegionTask *task = context;
  Marker *marker = task->marker;
  lower_directive(lowering, marker);
  task->region->body = lower_body(lowering, marker->statement, marker->loop ? marker : NULL);
}

static void lower_host_directive(Lowering *lowering, void *marker) {
  lower_directive(lowering, marker);
}

static void cut_region(Cutter *cutter, Marker *marker) {
  Program *program = cutter->program;
  Region *region =
      NEW(program->unit->arena, Region, marker->function, .directive = marker->directive);
  report_failure(program, attempt(program, lower_region, &(RegionTask){marker, region}));
  add_piece(cutter, marker, (Piece){PIECE_REGION, .region = region});
  skip_host_text(&cutter->text, marker->statement_end);
}

/* The host's copy of a routine runs these as plain code. */
static bool concerns_device_code(DirectiveKind kind) {
  return kind == DIRECTIVE_LOOP || kind == DIRECTIVE_ATOMIC || kind == DIRECTIVE_CACHE ||
         kind == DIRECTIVE_ROUTINE;
}

static void cut_directive(Cutter *cutter, Marker *marker) {
  DirectiveKind kind = marker->directive->kind;
  if (!concerns_device_code(kind) && !marker->is_lowered) {
    report_failure(cutter->program, attempt(cutter->program, lower_host_directive, marker));
    add_piece(cutter, marker,
              (Piece){governs_statement(kind) ? PIECE_BEGIN : PIECE_DIRECTIVE,
                      .directive = marker->directive});
    if (governs_statement(kind))
      APPEND(cutter->program->unit->arena, cutter->open, marker);
  }
  skip_host_text(&cutter->text, marker->end);
}

static void cut_pieces(Program *program) {
  Cutter cutter = {program, .text.source = program->syntax->source};
  EACH (marker, program->syntax->markers) {
    if ((*marker)->begin < cutter.text.offset)
      continue;
    copy_text_up_to(&cutter, (*marker)->begin);
    if (is_compute_construct((*marker)->directive->kind))
      cut_region(&cutter, *marker);
    else
      cut_directive(&cutter, *marker);
  }
  copy_text_up_to(&cutter, INT_MAX);
}

static void warn_of_idle_loops(const Program *program) {
  EACH (marker, program->syntax->markers)
    if ((*marker)->directive->kind == DIRECTIVE_LOOP && !(*marker)->is_lowered)
      report_warning(program->unit->diagnostics, (*marker)->directive->at,
                     "this loop runs on the host, because it is in no compute construct or "
                     "routine; did you mean 'parallel loop'?");
}

static void allow_register_addresses(Unit *unit) {
  Piece piece = {PIECE_TEXT,
                 {unit->source, 1, 1},
                 .text = "#define register /* regions take these variables' addresses */\n"};
  APPEND(unit->arena, unit->pieces, piece);
  memmove(unit->pieces.items + 1, unit->pieces.items, (unit->pieces.count - 1) * sizeof piece);
  unit->pieces.items[0] = piece;
}

static const char *users_lines(const Source *source) {
  Strings lines = {0};
  EACH (line, source->lines)
    if (line->passage >= 0)
      APPEND(source->arena, lines, line->text);
  return join(source->arena, lines, "\n");
}

static void lower_unit(Syntax *syntax) {
  Unit *unit = syntax->source->unit;
  Program program = {unit, syntax, .usage = survey_usage(syntax)};
  unit->tag = unit_tag(unit, users_lines(syntax->source));
  note_routines(&program);
  if (unit->diagnostics->errors == 0)
    lower_routines(&program);
  if (unit->diagnostics->errors == 0)
    cut_pieces(&program);
  if (unit->diagnostics->errors == 0)
    warn_of_idle_loops(&program);
  if (program.uses_register)
    allow_register_addresses(unit);
  EACH (stub, program.stubs)
    APPEND(unit->arena, unit->pieces, *stub);
}

static void *parse_and_lower(void *context) {
  Syntax *syntax = context;
  if (parse_marked_text(syntax) && find_markers(syntax))
    lower_unit(syntax);
  clang_disposeTranslationUnit(syntax->tree);
  clang_disposeIndex(syntax->index);
  return NULL;
}

bool read_c(Unit *unit, const HostCompiler *host, Command *preprocessor) {
  Source source = {unit, unit->arena, .host = host};
  Syntax syntax = {&source, .arena = unit->arena};
  if (!finish_preprocessing(&source, preprocessor))
    return false;
  cut_passages(&source);
  if (!parse_directives(&syntax))
    return false;
  write_marked_text(&syntax);
  if (check_nesting(&source))
    run_on_large_stack(parse_and_lower, &syntax);
  return unit->diagnostics->errors == 0;
}
