#include "ir/directive.h"

static const char *const directive_names[] = {
    [DIRECTIVE_PARALLEL] = "parallel",
    [DIRECTIVE_KERNELS] = "kernels",
    [DIRECTIVE_SERIAL] = "serial",
    [DIRECTIVE_LOOP] = "loop",
    [DIRECTIVE_DATA] = "data",
    [DIRECTIVE_ENTER_DATA] = "enter data",
    [DIRECTIVE_EXIT_DATA] = "exit data",
    [DIRECTIVE_HOST_DATA] = "host_data",
    [DIRECTIVE_UPDATE] = "update",
    [DIRECTIVE_WAIT] = "wait",
    [DIRECTIVE_ATOMIC] = "atomic",
    [DIRECTIVE_CACHE] = "cache",
    [DIRECTIVE_DECLARE] = "declare",
    [DIRECTIVE_ROUTINE] = "routine",
    [DIRECTIVE_INIT] = "init",
    [DIRECTIVE_SHUTDOWN] = "shutdown",
    [DIRECTIVE_SET] = "set",
    [DIRECTIVE_REFLECT] = "reflect",
};

static const char *const clause_names[] = {
    [CLAUSE_COPY] = "copy",
    [CLAUSE_COPYIN] = "copyin",
    [CLAUSE_COPYOUT] = "copyout",
    [CLAUSE_CREATE] = "create",
    [CLAUSE_NO_CREATE] = "no_create",
    [CLAUSE_PRESENT] = "present",
    [CLAUSE_DELETE] = "delete",
    [CLAUSE_ATTACH] = "attach",
    [CLAUSE_DETACH] = "detach",
    [CLAUSE_DEVICEPTR] = "deviceptr",
    [CLAUSE_DEVICE_RESIDENT] = "device_resident",
    [CLAUSE_LINK] = "link",
    [CLAUSE_UPDATE_SELF] = "self",
    [CLAUSE_UPDATE_DEVICE] = "device",
    [CLAUSE_USE_DEVICE] = "use_device",
    [CLAUSE_PRIVATE] = "private",
    [CLAUSE_FIRSTPRIVATE] = "firstprivate",
    [CLAUSE_REDUCTION] = "reduction",
    [CLAUSE_DEFAULT_NONE] = "default(none)",
    [CLAUSE_DEFAULT_PRESENT] = "default(present)",
    [CLAUSE_IF] = "if",
    [CLAUSE_SELF] = "self",
    [CLAUSE_IF_PRESENT] = "if_present",
    [CLAUSE_FINALIZE] = "finalize",
    [CLAUSE_ASYNC] = "async",
    [CLAUSE_WAIT] = "wait",
    [CLAUSE_NUM_GANGS] = "num_gangs",
    [CLAUSE_NUM_WORKERS] = "num_workers",
    [CLAUSE_VECTOR_LENGTH] = "vector_length",
    [CLAUSE_GANG] = "gang",
    [CLAUSE_WORKER] = "worker",
    [CLAUSE_VECTOR] = "vector",
    [CLAUSE_SEQ] = "seq",
    [CLAUSE_INDEPENDENT] = "independent",
    [CLAUSE_AUTO] = "auto",
    [CLAUSE_COLLAPSE] = "collapse",
    [CLAUSE_TILE] = "tile",
    [CLAUSE_READ] = "read",
    [CLAUSE_WRITE] = "write",
    [CLAUSE_UPDATE] = "update",
    [CLAUSE_CAPTURE] = "capture",
    [CLAUSE_BIND] = "bind",
    [CLAUSE_NOHOST] = "nohost",
    [CLAUSE_DEVICE_TYPE] = "device_type",
    [CLAUSE_DEVICE_NUM] = "device_num",
    [CLAUSE_DEFAULT_ASYNC] = "default_async",
    [CLAUSE_SUBJECT] = "subject",
    [CLAUSE_DIVISION] = "division",
    [CLAUSE_SHADOW] = "shadow",
    [CLAUSE_ORTHOGONAL] = "orthogonal",
};

const char *directive_name(DirectiveKind kind) {
  return directive_names[kind];
}

const char *clause_name(ClauseKind kind) {
  return clause_names[kind];
}

Clause *find_clause(const Directive *directive, ClauseKind kind) {
  if (directive)
    EACH (clause, directive->clauses)
      if (clause->kind == kind)
        return clause;
  return NULL;
}

Symbol *item_symbol(const Item *item) {
  const Expr *expr = item->designator.expr;
  return expr && expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
}

Item *find_item(const Directive *directive, ClauseKind kind, const Symbol *symbol) {
  if (directive)
    EACH (clause, directive->clauses)
      EACH (item, clause->items)
        if (clause->kind == kind && item_symbol(item) == symbol)
          return item;
  return NULL;
}
