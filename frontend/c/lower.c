/* Starting and abandoning a lowering. Whoever starts one decides what a failure means: an error
   in a region, but in a function that the host can run for the device, only a warning. */
#include "frontend/c/lower.h"

enum { MAX_NESTING = 1000 };

Failure attempt(Program *program, LoweringTask *task, void *context) {
  Arena *arena = program->unit->arena;
  Lowering *lowering = NEW(arena, Lowering, program, program->syntax, .arena = arena);
  if (setjmp(lowering->escape) == 0)
    task(lowering, context);
  return lowering->failure;
}

void report_failure(const Program *program, Failure failure) {
  if (failure.message)
    report_error(program->unit->diagnostics, failure.at, "%s", failure.message);
  if (failure.call.file)
    report_note(program->unit->diagnostics, failure.call, "this call makes it device code");
}

void give_up(Lowering *lowering, Failure failure) {
  lowering->failure = failure;
  longjmp(lowering->escape, 1);
}

void refuse_at(Lowering *lowering, Position at, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *message = format_list(lowering->arena, pattern, arguments);
  va_end(arguments);
  give_up(lowering, (Failure){at, .message = message});
}

void reject_at(Lowering *lowering, Position at, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *message = format_list(lowering->arena, pattern, arguments);
  va_end(arguments);
  give_up(lowering, (Failure){at, message, .is_invalid = true});
}

Position cursor_position(const Lowering *lowering, CXCursor cursor) {
  int offset = clang_isDeclaration(cursor.kind) ? offset_of(cursor) : begin_of(cursor);
  Source *source = lowering->syntax->source;
  const Marker *marker = line_at(source, offset)->marker;
  return marker ? position_in_marker(marker, offset) : position_of(source, offset);
}

void descend(Lowering *lowering, CXCursor cursor) {
  if (++lowering->depth > MAX_NESTING)
    refuse(lowering, cursor, "device code may nest statements and operators at most %d deep",
           MAX_NESTING);
}

void require_clean(Lowering *lowering, CXCursor code) {
  const SyntaxError *error = error_between(lowering->syntax, begin_of(code), end_of(code));
  if (error)
    refuse_at(lowering, position_of(lowering->syntax->source, error->offset),
              "not supported in device code: %s", error->message);
}
