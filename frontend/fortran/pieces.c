#include "frontend/fortran/pieces.h"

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
  if (procedure->kind == PROCEDURE_MODULE)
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
  Directive *directive = lower_directive(lowering, job->written);
  lowering->body = &body;
  Stmt *statements = lower_region_body(lowering);
  job->region =
      NEW(lowering->arena, Region, function_of(lowering->statement), directive, .body = statements);
  complete_clauses(lowering, job->region);
}

static bool is_implied_scalar(const Entity *entity) {
  return is_variable(entity) && has_attribute(entity, "IMPLICIT-TYPE") && !entity->bounds.count &&
         !entity->module && !has_attribute(entity, "DUMMY") && !has_attribute(entity, "IN-COMMON");
}

/* Host code for a directive is a block, and gfortran makes an implicitly typed name local to the
   block that first mentions it. */
static void mention(Cutter *cutter, const Entity *entity, Strings *names) {
  if (is_implied_scalar(entity))
    APPEND(cutter->arena, *names, format(cutter->arena, "%s => %s", entity->name, entity->name));
}

static void write_mentions(Cutter *cutter, const Statement *place, Strings names) {
  if (!names.count)
    return;
  add_statement_at(&cutter->host, place, 0, "associate (%s)", join(cutter->arena, names, ", "));
  add_statement_at(&cutter->host, place, 0, "end associate");
}

static void mention_used(Cutter *cutter, const Statement *place, Values used) {
  Strings names = {0};
  EACH (value, used)
    if ((*value)->host_entity == (*value)->host_root)
      mention(cutter, (*value)->host_root, &names);
  write_mentions(cutter, place, names);
}

/* The statements of a host_data construct stand in its block too. */
static void mention_enclosed(Cutter *cutter, const Statement *begin) {
  const Statement *end = begin;
  while (end < begin->procedure->contains &&
         !(end->parsed.is_end && is_directive(end, DIRECTIVE_HOST_DATA)))
    end++;
  Strings names = {0};
  EACH (entity, begin->procedure->scope->entities) {
    const Statement *each = begin;
    while (each < end && !mentions_name(each->text, (*entity)->name))
      each++;
    if (each < end)
      mention(cutter, *entity, &names);
  }
  write_mentions(cutter, begin, names);
}

Directive *add_directive(Cutter *cutter, const Statement *place, PieceKind kind,
                         const Directive *written, Scope *scope) {
  Job job = {.written = written};
  if (!run_job(cutter, &job, place, scope, lower_alone))
    return NULL;
  if (written->kind == DIRECTIVE_HOST_DATA)
    mention_enclosed(cutter, place);
  else if (function_of(place))
    mention_used(cutter, place, job.lowering.used);
  add_piece(&cutter->host, place,
            (Piece){kind, .function = function_of(place), .directive = job.directive});
  return job.directive;
}

/* Opens a block in which the variables of other modules have the names that the region uses. */
static void borrow_variables(Cutter *cutter, const Statement *place, Values borrowed) {
  HostText *host = &cutter->host;
  Values hidden = {0};
  add_statement_at(host, place, 0, "block");
  EACH (value, borrowed) {
    const Entity *variable = (*value)->host_root;
    if (is_private(&cutter->file->library, variable)) {
      APPEND(cutter->arena, hidden, *value);
      add_statement_at(host, place, 0, "use %s, only: %s", variable->module,
                       accessor_name(cutter->arena, variable));
    } else {
      add_statement_at(host, place, 0, "use %s, only: %s => %s", variable->module,
                       (*value)->host_text, variable->original);
    }
  }
  EACH (value, hidden)
    declare_pointer(cutter, place, (*value)->host_root, (*value)->host_text);
  EACH (value, hidden)
    add_statement_at(host, place, 0, "call %s(%s)",
                     accessor_name(cutter->arena, (*value)->host_root), (*value)->host_text);
}

static void write_region(Cutter *cutter, const Statement *directive, const Job *job) {
  HostText *host = &cutter->host;
  Values borrowed = job->lowering.borrowed;
  mention_used(cutter, directive, job->lowering.used);
  if (borrowed.count)
    borrow_variables(cutter, directive, borrowed);
  add_piece(host, directive,
            (Piece){PIECE_REGION, .function = job->region->function, .region = job->region});
  if (borrowed.count)
    add_statement_at(host, directive, 0, "end block");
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
  } else if (!has_scope && !is_directive(statement, DIRECTIVE_ROUTINE) &&
             !is_directive(statement, DIRECTIVE_DECLARE)) {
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
