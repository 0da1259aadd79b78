/* The Fortran front end. We cut the file into statements, gfortran tells us what each name is, and
   we parse and lower only what stands in compute regions and in the routines that they call. */
#include "frontend/fortran/pieces.h"
#include "frontend/unit_tag.h"
#include "ir/fortran_text.h"

#include <stdlib.h>

/* 0 if the dump does not have it. */
static int default_kind(const Scope *root, const char *name) {
  EACH (scope, root->children) {
    const Entity *constant = find_own_entity(*scope, name);
    if (constant && constant->value)
      return (int)strtol(constant->value, NULL, 10);
  }
  return 0;
}

/* Allocating a variable that another file's module declares needs host code too. */
static bool needs_translation(const Source *source) {
  bool uses_module = false, allocates = false;
  EACH (statement, source->statements) {
    if (statement->role == ROLE_DIRECTIVE ||
        starts_with(governed_text(statement->text), "callacc_"))
      return true;
    uses_module |= starts_with(statement->text, "use");
    allocates |= changes_allocation(statement);
  }
  return uses_module && allocates;
}

static void translate(Cutter *cutter, const Gfortran *gfortran, Source *source) {
  Unit *unit = gfortran->unit;
  bool is_nested = outline_procedures(unit->arena, source);
  Scope *root = dump_source(gfortran, source);
  if (!root)
    return;
  FileState *file = cutter->file =
      NEW(unit->arena, FileState, unit, {gfortran, .source = source},
          default_kind(root, "acc2mncl_integer"), default_kind(root, "acc2mncl_real"),
          .double_kind = default_kind(root, "acc2mncl_double"));
  if (!is_nested || !file->double_kind) {
    report_error(unit->diagnostics, (Position){.file = unit->source}, "%s",
                 is_nested
                     ? "the Fortran compiler's dump cannot be read; it must be gfortran 12 or later"
                     : "the ends of the program units cannot be found");
  } else {
    attach_scopes(unit->arena, source, root);
    cut_pieces(cutter);
  }
  release_library(&file->library);
  release_scope(root);
}

bool read_fortran(Unit *unit, const HostCompiler *host) {
  Arena *arena = unit->arena;
  int errors = unit->diagnostics->errors;
  Gfortran gfortran = read_flags(unit, host);
  Source source = {.form = gfortran.form};
  size_t bytes;
  const char *text = load_text(&gfortran, &bytes);
  if (!text || !split_lines(unit, &source, text, bytes, gfortran.directories) ||
      !join_statements(unit, &source))
    return false;
  unit->tag = unit_tag(unit, text);

  Cutter cutter = {arena, .source = &source, .host = {arena, .source = &source}};
  APPEND(arena, cutter.host.pieces,
         (Piece){PIECE_TEXT, {unit->source, 1, 0}, .text = fortran_banner(source.form.is_fixed)});
  if (needs_translation(&source))
    translate(&cutter, &gfortran, &source);
  else
    finish_host_text(&cutter.host);
  EACH (piece, cutter.host.pieces)
    APPEND(arena, unit->pieces, *piece);
  return unit->diagnostics->errors == errors;
}
