#include "frontend/fortran/host_text.h"

#include "ir/fortran_text.h"

#include <string.h>

static void flush(HostText *host) {
  if (!host->pending.count)
    return;
  const char *text = format(host->arena, "%s\n", join(host->arena, host->pending, "\n"));
  APPEND(host->arena, host->pieces, (Piece){PIECE_TEXT, host->pending_at, .text = text});
  host->pending.count = 0;
}

static void copy_lines_before(HostText *host, int end) {
  for (; host->next_line < end; host->next_line++) {
    const Line *line = &host->source->lines.items[host->next_line];
    if (line->at.file != host->pending_at.file ||
        line->at.line != host->pending_at.line + host->pending.count)
      flush(host);
    if (!host->pending.count)
      host->pending_at = line->at;
    APPEND(host->arena, host->pending, line->text);
  }
}

void keep_statement(HostText *host, const Statement *statement) {
  if (statement->shares_line) {
    drop_statements(host, statement, statement);
    add_statement_at(host, statement, statement->label, "%s", statement->spelled);
  } else {
    copy_lines_before(host, statement->last_line + 1);
  }
}

void drop_statements(HostText *host, const Statement *first, const Statement *last) {
  copy_lines_before(host, first->first_line);
  host->next_line = last->last_line + 1;
}

void add_statement_at(HostText *host, const Statement *place, int label, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *statement = format_list(host->arena, pattern, arguments);
  va_end(arguments);
  bool is_fixed = host->source->form.is_fixed;
  int indent = is_fixed ? 0 : (int)strspn(host->source->lines.items[place->first_line].text, " ");
  const char *lines = fortran_lines(host->arena, is_fixed, label, indent, statement);
  add_piece(host, place, (Piece){PIECE_TEXT, .text = format(host->arena, "%s\n", lines)});
}

void add_piece(HostText *host, const Statement *place, Piece piece) {
  copy_lines_before(host, place->first_line);
  flush(host);
  piece.at = place->positions[0];
  APPEND(host->arena, host->pieces, piece);
}

void finish_host_text(HostText *host) {
  copy_lines_before(host, host->source->lines.count);
  flush(host);
}
