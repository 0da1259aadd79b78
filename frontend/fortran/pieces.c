#include "frontend/fortran/pieces.h"

#include "ir/fortran_text.h"

#include <string.h>

typedef struct {
  Lowering lowering;
  const Directive *written;
  Directive *directive;
  Region *region;
  const Statement *last;
} Job;

static const char *function_of(const Statement *statement) {
  const Procedure *procedure = statement->procedure;
  if (!procedure || procedure->kind == PROCEDURE_MODULE)
    return NULL;
  return strcmp(procedure->name, "MAIN__") == 0 ? "main" : procedure->name;
}

static bool run_job(Cutter *cutter, Job *job, const Statement *place, Scope *scope,
                    void (*work)(void *job)) {
  Lowering *lowering = &job->lowering;
  Stmts ignored = {0};
  *lowering = (Lowering){.attempt.arena = cutter->arena,
                         .arena = cutter->arena,
                         .file = cutter->file,
                         .statement = place,
                         .host_scope = scope,
                         .scope = scope,
                         .construct = job->written->kind,
                         .at = job->written->at,
                         .output = &ignored};
  bool is_done = try_to(&lowering->attempt, work, job);
  lowering->output = NULL;
  if (!is_done)
    report_error(cutter->file->unit->diagnostics, lowering->attempt.at, "%s",
                 lowering->attempt.reason);
  return is_done;
}

static void lower_alone(void *context) {
  Job *job = context;
  job->directive = lower_directive(&job->lowering, job->written);
}

static void lower_region(void *context) {
  Job *job = context;
  Lowering *lowering = &job->lowering;
  Body body = {.actions = parse_region(&lowering->attempt, lowering->statement, &job->last)};
  lowering->body = &body;
  Directive *directive = lower_directive(lowering, job->written);
  Stmt *statements = lower_region_body(lowering);
  job->region =
      NEW(lowering->arena, Region, function_of(lowering->statement), directive, .body = statements);
  complete_clauses(lowering, job->region);
}

Directive *add_directive(Cutter *cutter, const Statement *place, PieceKind kind,
                         const Directive *written, Scope *scope) {
  Job job = {.written = written};
  if (!run_job(cutter, &job, place, scope, lower_alone))
    return NULL;
  if (written->kind == DIRECTIVE_HOST_DATA)
    mention_enclosed(cutter, place);
  add_piece_using(cutter, place,
                  (Piece){kind, .function = function_of(place), .directive = job.directive},
                  written->kind == DIRECTIVE_HOST_DATA ? (Values){0} : job.lowering.used);
  return job.directive;
}

static void write_region(Cutter *cutter, const Statement *directive, const Job *job) {
  Position at = directive->positions[0];
  EACH (value, job->lowering.must_be_allocated) {
    const char *name = (*value)->host_text;
    const char *message = format(cutter->arena, "%s:%d: allocate %s before the region assigns it",
                                 at.file, at.line, name);
    add_statement_at(&cutter->host, directive, 0, "if (.not. allocated(%s)) error stop %s", name,
                     fortran_string(cutter->arena, message));
  }
  add_piece_using(cutter, directive,
                  (Piece){PIECE_REGION, .function = job->region->function, .region = job->region},
                  job->lowering.used);
}

static bool close_loops(Cutter *cutter, int label) {
  int count = cutter->open_labels.count;
  while (cutter->open_labels.count &&
         cutter->open_labels.items[cutter->open_labels.count - 1] == label)
    cutter->open_labels.count--;
  return cutter->open_labels.count < count;
}

/* If a region cannot be parsed, its statements pass for the host's, so that later ones are read. */
static const Statement *cut_region(Cutter *cutter, const Statement *directive) {
  Job job = {.written = directive->parsed.directive};
  if (run_job(cutter, &job, directive, statement_scope(directive), lower_region))
    write_region(cutter, directive, &job);
  const Statement *last = job.last ? job.last : directive;
  cutter->has_unparsed_region |= !job.last;
  drop_statements(&cutter->host, directive, last);
  for (const Statement *each = directive; each <= last; each++) {
    cutter->is_in_region[each - cutter->source->statements.items] = true;
    if (close_loops(cutter, each->label))
      add_statement_at(&cutter->host, each, each->label, "continue");
  }
  return last;
}

static void close_construct(Cutter *cutter, const Statement *end) {
  DirectiveKind kind = end->parsed.directive->kind;
  int count = cutter->open_constructs.count;
  const Statement *begin = count ? cutter->open_constructs.items[count - 1] : NULL;
  if (is_compute_construct(kind) && cutter->has_unparsed_region)
    return;
  if (!begin || !is_directive(begin, kind)) {
    report_error(cutter->file->unit->diagnostics, end->positions[0],
                 "no `%s` construct is open here", directive_name(kind));
    return;
  }
  cutter->open_constructs.count--;
  check_branches(cutter, begin, end);
  add_piece(&cutter->host, end, (Piece){PIECE_END, .function = function_of(end)});
}

static void cut_directive(Cutter *cutter, const Statement *statement) {
  Directive *written = statement->parsed.directive;
  DirectiveKind kind = written->kind;
  bool has_block = kind == DIRECTIVE_DATA || kind == DIRECTIVE_HOST_DATA;
  if (kind == DIRECTIVE_ROUTINE) {
    Directive *bare = NEW(cutter->arena, Directive, kind, written->at, .text = written->text);
    add_piece(&cutter->host, statement, (Piece){PIECE_DIRECTIVE, .directive = bare});
  } else if (kind == DIRECTIVE_LOOP || kind == DIRECTIVE_ATOMIC || kind == DIRECTIVE_CACHE ||
             kind == DIRECTIVE_DECLARE) {
    /* A routine's loops mean nothing when the host calls it, and declare.c places `declare`. */
  } else if (statement->parsed.is_end) {
    close_construct(cutter, statement);
  } else {
    add_directive(cutter, statement, has_block ? PIECE_BEGIN : PIECE_DIRECTIVE, written,
                  statement_scope(statement));
    if (has_block)
      APPEND(cutter->arena, cutter->open_constructs, statement);
  }
  drop_statements(&cutter->host, statement, statement);
}

static void report_open_constructs(Cutter *cutter) {
  EACH (begin, cutter->open_constructs)
    report_error(cutter->file->unit->diagnostics, (*begin)->positions[0],
                 "this construct needs `!$acc end %s`",
                 directive_name((*begin)->parsed.directive->kind));
  cutter->open_constructs.count = 0;
}

/* Returns the last statement that it has dealt with. */
static const Statement *cut_statement(Cutter *cutter, const Statement *statement) {
  const Procedure *procedure = statement->procedure;
  bool has_scope = procedure && procedure->scope;
  if (has_scope && statement == procedure->contains)
    report_open_constructs(cutter);
  if (has_scope &&
      (write_module_part(cutter, statement) || write_declare_scope(cutter, statement) ||
       write_allocation(cutter, statement))) {
    close_loops(cutter, statement->label);
    return statement;
  }
  if (statement->role != ROLE_DIRECTIVE) {
    keep_statement(&cutter->host, statement);
    close_loops(cutter, statement->label);
    if (statement->role == ROLE_ACTION && terminal_label(statement->text))
      APPEND(cutter->arena, cutter->open_labels, terminal_label(statement->text));
  } else if (!has_scope && !is_declarative(statement)) {
    report_error(cutter->file->unit->diagnostics, statement->positions[0],
                 "this directive must stand among a procedure's executable statements");
  } else if (is_compute_construct(statement->parsed.directive->kind) && !statement->parsed.is_end) {
    return cut_region(cutter, statement);
  } else {
    cut_directive(cutter, statement);
  }
  return statement;
}

void cut_pieces(Cutter *cutter) {
  const Statement *first = cutter->source->statements.items;
  int count = cutter->source->statements.count;
  cutter->is_in_region = arena_allocate(cutter->arena, count * sizeof(bool));
  for (const Statement *statement = first; statement < first + count; statement++)
    statement = cut_statement(cutter, statement);
  finish_host_text(&cutter->host);
  find_host_reads(cutter);
}
