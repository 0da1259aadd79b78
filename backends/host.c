#include "backends/host.h"

#include <strings.h>

const Directive *piece_directive(const Piece *piece) {
  if (piece->kind == PIECE_REGION)
    return piece->region->directive;
  return piece->kind == PIECE_DIRECTIVE || piece->kind == PIECE_BEGIN ? piece->directive : NULL;
}

const char *argument_of(const Directive *directive, ClauseKind kind, const char *otherwise) {
  const Clause *clause = find_clause(directive, kind);
  return clause && clause->arguments.count > 0 ? clause->arguments.items[0].text : otherwise;
}

const char *lifetime_of(DirectiveKind kind) {
  static const char *const lifetimes[] = {
      [DIRECTIVE_PARALLEL] = "ACC2MNCL_STRUCTURED", [DIRECTIVE_KERNELS] = "ACC2MNCL_STRUCTURED",
      [DIRECTIVE_SERIAL] = "ACC2MNCL_STRUCTURED",   [DIRECTIVE_DATA] = "ACC2MNCL_STRUCTURED",
      [DIRECTIVE_ENTER_DATA] = "ACC2MNCL_ENTER",    [DIRECTIVE_EXIT_DATA] = "ACC2MNCL_EXIT",
      [DIRECTIVE_HOST_DATA] = "ACC2MNCL_IMMEDIATE", [DIRECTIVE_UPDATE] = "ACC2MNCL_IMMEDIATE",
      [DIRECTIVE_DECLARE] = "ACC2MNCL_PROGRAM",
  };
  return (int)kind < COUNT_OF(lifetimes) ? lifetimes[kind] : NULL;
}

const char *action_of(ClauseKind kind) {
  static const char *const actions[] = {
      [CLAUSE_COPY] = "ACC2MNCL_COPY",
      [CLAUSE_COPYIN] = "ACC2MNCL_COPYIN",
      [CLAUSE_COPYOUT] = "ACC2MNCL_COPYOUT",
      [CLAUSE_CREATE] = "ACC2MNCL_CREATE",
      [CLAUSE_NO_CREATE] = "ACC2MNCL_NO_CREATE",
      [CLAUSE_PRESENT] = "ACC2MNCL_PRESENT",
      [CLAUSE_DELETE] = "ACC2MNCL_DELETE",
      [CLAUSE_ATTACH] = "ACC2MNCL_ATTACH",
      [CLAUSE_DETACH] = "ACC2MNCL_DETACH",
      [CLAUSE_DEVICE_RESIDENT] = "ACC2MNCL_CREATE",
      [CLAUSE_UPDATE_SELF] = "ACC2MNCL_UPDATE_SELF",
      [CLAUSE_UPDATE_DEVICE] = "ACC2MNCL_UPDATE_DEVICE",
  };
  return (int)kind < COUNT_OF(actions) ? actions[kind] : NULL;
}

const char *action_text(Arena *arena, const Directive *directive, const Clause *clause,
                        bool is_implicit, const char *joint) {
  Strings terms = {0};
  APPEND(arena, terms, action_of(clause->kind));
  if (clause->modifiers & MODIFIER_ZERO)
    APPEND(arena, terms, "ACC2MNCL_ZERO");
  if (clause->modifiers & MODIFIER_IMPLICIT || is_implicit)
    APPEND(arena, terms, "ACC2MNCL_IMPLICIT");
  if (find_clause(directive, CLAUSE_FINALIZE))
    APPEND(arena, terms, "ACC2MNCL_FINALIZE");
  if (find_clause(directive, CLAUSE_IF_PRESENT))
    APPEND(arena, terms, "ACC2MNCL_IF_PRESENT");
  return join(arena, terms, joint);
}

bool has_noted_clauses(const Directive *directive) {
  EACH (clause, directive->clauses)
    if (action_of(clause->kind) || clause->kind == CLAUSE_DIVISION || clause->kind == CLAUSE_SHADOW)
      return true;
  return false;
}

static const char *device_type_text(const char *name) {
  if (strcasecmp(name, "host") == 0)
    return "acc_device_host";
  return strcasecmp(name, "default") == 0 ? "acc_device_default" : "acc_device_not_host";
}

static void add_device_call(Arena *arena, const Directive *directive, const char *number,
                            const char *type, Strings *calls) {
  const char *verb = directive_name(directive->kind);
  if (directive->kind != DIRECTIVE_SET && number)
    APPEND(arena, *calls, format(arena, "acc_%s_device(%s, %s)", verb, number, type));
  else if (directive->kind != DIRECTIVE_SET)
    APPEND(arena, *calls, format(arena, "acc_%s(%s)", verb, type));
  else if (number)
    APPEND(arena, *calls, format(arena, "acc_set_device_num(%s, %s)", number, type));
  else if (find_clause(directive, CLAUSE_DEVICE_TYPE))
    APPEND(arena, *calls, format(arena, "acc_set_device_type(%s)", type));
}

Strings api_calls(Arena *arena, const Directive *directive, const char *as_int) {
  Strings calls = {0};
  if (directive->kind == DIRECTIVE_WAIT) {
    if (!find_clause(directive, CLAUSE_ASYNC))
      APPEND(arena, calls, "acc_wait_all()");
    return calls;
  }
  const char *number = argument_of(directive, CLAUSE_DEVICE_NUM, NULL);
  const char *queue = argument_of(directive, CLAUSE_DEFAULT_ASYNC, NULL);
  const Clause *types = find_clause(directive, CLAUSE_DEVICE_TYPE);
  number = number ? format(arena, as_int, number) : NULL;
  if (types)
    EACH (type, types->arguments)
      add_device_call(arena, directive, number, device_type_text(type->text), &calls);
  else
    add_device_call(arena, directive, number, "acc_get_device_type()", &calls);
  if (queue)
    APPEND(arena, calls, format(arena, "acc_set_default_async(%s)", format(arena, as_int, queue)));
  return calls;
}
