/* Finds what a call means: an intrinsic, a routine to inline, or a procedure of another file. */
#include "frontend/fortran/lower.h"

#include <string.h>
#include <strings.h>

static int position_of(const char *formals, const char *keyword) {
  int position = 0;
  for (size_t length; *formals; formals += length + (formals[length] == ' '), position++) {
    length = strcspn(formals, " ");
    if (keyword && length == strlen(keyword) && strncmp(formals, keyword, length) == 0)
      return position;
  }
  return position;
}

/* Where each argument goes among the formals. NULL if one has no place. */
static int *find_places(Lowering *lowering, const char *formals, Strings keywords) {
  int *places = arena_allocate(lowering->arena, (keywords.count + 1) * sizeof *places);
  for (int index = 0; index < keywords.count; index++) {
    const char *keyword = keywords.items[index];
    places[index] = keyword ? position_of(formals, keyword) : index;
    if (places[index] >= position_of(formals, NULL))
      return NULL;
  }
  return places;
}

static Strings keywords_of(Lowering *lowering, Nodes arguments) {
  Strings keywords = {0};
  EACH (argument, arguments)
    APPEND(lowering->arena, keywords, (*argument)->keyword);
  return keywords;
}

Nodes match_arguments(Lowering *lowering, const char *formals, Nodes arguments) {
  const int *places = find_places(lowering, formals, keywords_of(lowering, arguments));
  if (!places)
    REFUSE(lowering, "on the device this takes only these arguments: %s", formals);
  int count = position_of(formals, NULL);
  Nodes matched = {arena_allocate(lowering->arena, (count + 1) * sizeof(Node *)), count};
  for (int index = 0; index < arguments.count; index++)
    matched.items[places[index]] = arguments.items[index];
  return matched;
}

Values lower_arguments(Lowering *lowering, Nodes arguments) {
  Values values = {0};
  EACH (argument, arguments)
    APPEND(lowering->arena, values, *argument ? lower_value(lowering, *argument) : NULL);
  return values;
}

/* A call's arguments as written. A keyword may be NULL. */
typedef struct {
  Values values;
  Strings keywords;
} Actuals;

static bool order_actuals(Lowering *lowering, const Entity *procedure, Actuals actuals,
                          Values *ordered) {
  const int *places =
      find_places(lowering, join(lowering->arena, procedure->formals, " "), actuals.keywords);
  if (!places)
    return false;
  int count = procedure->formals.count;
  *ordered = (Values){arena_allocate(lowering->arena, (count + 1) * sizeof(Value *)), count};
  for (int index = 0; index < actuals.values.count; index++)
    ordered->items[places[index]] = actuals.values.items[index];
  return true;
}

static const Procedure *definition_of(Lowering *lowering, const Entity *entity) {
  const Procedure *procedure = find_procedure(&lowering->file->library, entity);
  return procedure && procedure->kind == PROCEDURE_SUBPROGRAM ? procedure : NULL;
}

static bool is_being_inlined(const Lowering *lowering, const Procedure *routine) {
  for (const Body *body = lowering->body; body; body = body->caller)
    if (body->routine == routine)
      return true;
  return false;
}

static bool takes_value(const Procedure *procedure, const char *formal) {
  for (const Statement *each = procedure->first + 1; each < procedure->contains; each++) {
    const char *names = strstr(each->text, "::"), *attribute = strstr(each->text, ",value");
    if (each->role != ROLE_SPECIFICATION || each->procedure != procedure)
      continue;
    if (starts_with(each->text, "value")
            ? mentions_name(each->text, formal)
            : names && attribute && attribute < names && mentions_name(names, formal))
      return true;
  }
  return false;
}

static Expr *reference_to(Lowering *lowering, Value *actual) {
  if (actual->rank && actual->is_variable && !actual->is_contiguous)
    REFUSE(lowering, "an array for a procedure of another file must be contiguous");
  if (!actual->is_variable)
    actual = materialise(lowering, "argument", actual);
  return first_address(lowering, actual);
}

static const char *linker_name(Lowering *lowering, const Entity *entity) {
  if (entity->binding)
    return entity->binding;
  if (entity->module && !has_attribute(entity, "EXTERNAL"))
    return format(lowering->arena, "__%s_MOD_%s", entity->module, entity->original);
  return format(lowering->arena, "%s_", entity->original);
}

/* Calls what the host's compiler made of the procedure. */
static Value *call_compiled(Lowering *lowering, const Entity *entity, Values actuals) {
  const Procedure *known = find_procedure(&lowering->file->library, entity);
  if ((has_attribute(entity, "ALWAYS-EXPLICIT") && !has_attribute(entity, "ELEMENTAL")) ||
      has_attribute(entity, "INTERNAL-PROC") || has_attribute(entity, "PRIVATE") ||
      entity->bounds.count)
    REFUSE(lowering,
           "'%s' cannot be inlined here, so it must be public, return a scalar, and have no "
           "optional, assumed-shape, pointer or allocatable argument",
           entity->name);
  Exprs arguments = {0};
  for (int index = 0; index < actuals.count; index++) {
    Value *actual = actuals.items[index];
    if (!actual || is_text(actual) || (actual->rank && has_attribute(entity, "ELEMENTAL")))
      REFUSE(lowering, "these arguments need '%s' to be a routine of a module", entity->name);
    bool by_value =
        known && index < entity->formals.count && takes_value(known, entity->formals.items[index]);
    APPEND(lowering->arena, arguments,
           by_value ? new_cast(lowering->arena, actual->type, actual->element)
                    : reference_to(lowering, actual));
  }
  Value *result = has_attribute(entity, "FUNCTION") ? typed_value(lowering, entity) : NULL;
  Expr *call = call_function(lowering, linker_name(lowering, entity),
                             result ? result->type : basic_type(TYPE_VOID), arguments);
  call->at = lowering->at;
  call->call.function->routine =
      NEW(lowering->arena, Directive, DIRECTIVE_ROUTINE, lowering->at, .text = "routine");
  if (result)
    result->element = temporary(lowering, entity->original, result->type, call);
  else
    emit(lowering, new_expr_stmt(lowering->arena, call));
  return result;
}

static Value *inline_elements(Lowering *lowering, Values actuals, const void *routine) {
  return inline_routine(lowering, routine, actuals);
}

/* `routine bind(other)` makes the device call another procedure. */
static const Entity *bound_procedure(Lowering *lowering, const Entity *entity) {
  const Directive *routine = find_routine_directive(&lowering->file->library, entity);
  const Clause *clause = find_clause(routine, CLAUSE_BIND);
  if (!clause)
    return entity;
  const char *name = clause->arguments.items[0].text;
  Entity *other = arena_copy(lowering->arena, entity, sizeof *entity);
  other->original = parse_expression_text(&lowering->attempt, name, clause->at)->text;
  other->binding = name;
  if (!other->original || definition_of(lowering, other))
    return other;
  other->attributes = format(lowering->arena, "%s EXTERNAL", entity->attributes);
  return other;
}

static Value *call_specific(Lowering *lowering, const Entity *entity, Actuals actuals) {
  if (has_attribute(entity, "DUMMY") || has_attribute(entity, "PROC-POINTER"))
    REFUSE(lowering, "the device cannot call a procedure through '%s'", entity->name);
  bool has_directive = find_routine_directive(&lowering->file->library, entity);
  entity = bound_procedure(lowering, entity);
  const Procedure *routine = definition_of(lowering, entity);
  if (!routine && !has_directive)
    REFUSE(
        lowering,
        "'%s' is neither in this file nor named by `!$acc routine`, so the device cannot call it",
        entity->name);
  const Entity *declared = routine ? own_entity(routine) : entity;
  Values ordered = actuals.values;
  if ((routine || entity->formals.count) && !order_actuals(lowering, declared, actuals, &ordered))
    REFUSE(lowering, "the arguments do not fit '%s'", entity->name);
  if (!routine || is_being_inlined(lowering, routine) || has_attribute(declared, "RECURSIVE"))
    return call_compiled(lowering, declared, ordered);
  bool has_text = false;
  EACH (actual, ordered)
    has_text |= *actual && is_text(*actual);
  return has_attribute(declared, "ELEMENTAL") && !has_text
             ? map_elements(lowering, ordered, inline_elements, routine)
             : inline_routine(lowering, routine, ordered);
}

static bool extends(Lowering *lowering, const Entity *type, const Entity *ancestor) {
  while (type && type != ancestor)
    type = parent_type(lowering, type);
  return type;
}

static bool fits(Lowering *lowering, const Procedure *routine, Actuals actuals, bool as_elemental) {
  const Entity *procedure = own_entity(routine);
  Values ordered;
  if (as_elemental != has_attribute(procedure, "ELEMENTAL") ||
      !order_actuals(lowering, procedure, actuals, &ordered))
    return false;
  for (int index = 0; index < ordered.count; index++) {
    const Entity *dummy = find_own_entity(routine->scope, procedure->formals.items[index]);
    const Value *actual = ordered.items[index];
    if (!dummy || (!actual && !has_attribute(dummy, "OPTIONAL")))
      return false;
    const Value *wanted = typed_value(lowering, dummy);
    if (actual && actual->type != wanted->type && !(is_text(actual) && is_text(wanted)) &&
        !(dummy->is_polymorphic && extends(lowering, actual->derived, wanted->derived)))
      return false;
    if (actual && !as_elemental && actual->rank != dummy->bounds.count)
      return false;
  }
  return true;
}

/* Among the specific procedures whose source is known; elemental ones come last. */
static const Entity *choose_specific(Lowering *lowering, const Scope *scope, Strings specifics,
                                     Actuals actuals) {
  for (int as_elemental = 0; as_elemental < 2; as_elemental++)
    EACH (name, specifics) {
      const Entity *entity = find_specific(scope, *name);
      const Procedure *routine = entity ? definition_of(lowering, entity) : NULL;
      if (routine && fits(lowering, routine, actuals, as_elemental))
        return entity;
    }
  return NULL;
}

static Value *lower_intrinsic(Lowering *lowering, const char *name, Nodes arguments) {
  Value *value = lower_inquiry(lowering, name, arguments);
  value = value ? value : lower_text_intrinsic(lowering, name, arguments);
  value = value ? value : lower_elemental_intrinsic(lowering, name, arguments);
  return value ? value : lower_array_intrinsic(lowering, name, arguments);
}

static bool is_users(const Entity *entity) {
  if (entity->module && lists_name("openacc ieee_arithmetic", entity->module))
    return false;
  return strcmp(entity->original, "acc_on_device") != 0 && !has_attribute(entity, "INTRINSIC") &&
         !has_attribute(entity, "INTRINSIC-PROC") && has_attribute(entity, "PROCEDURE");
}

Value *lower_call(Lowering *lowering, const Node *callee, Nodes arguments) {
  const Entity *entity = find_entity(lowering->scope, callee->text);
  const char *name = entity ? entity->original : callee->text;
  if (strcmp(name, "abort") == 0 && !arguments.count &&
      !(entity && definition_of(lowering, entity))) {
    Expr *call = call_function(lowering, name, basic_type(TYPE_VOID), (Exprs){0});
    emit(lowering, new_expr_stmt(lowering->arena, call));
    return NULL;
  }
  if (!entity || !is_users(entity)) {
    Value *value = lower_intrinsic(lowering, name, arguments);
    if (!value)
      REFUSE(lowering, "'%s' is not available on the device", callee->text);
    return value;
  }
  Actuals actuals = {.keywords = keywords_of(lowering, arguments)};
  EACH (argument, arguments)
    APPEND(lowering->arena, actuals.values, lower_value_or_text(lowering, *argument));
  if (has_attribute(entity, "STATEMENT-PROC"))
    return inline_statement_function(lowering, entity, actuals.values);
  if (!entity->specifics.count)
    return call_specific(lowering, entity, actuals);
  const Entity *specific = choose_specific(lowering, entity->scope, entity->specifics, actuals);
  if (specific)
    return call_specific(lowering, specific, actuals);
  Value *value = lower_intrinsic(lowering, name, arguments);
  if (!value)
    REFUSE(lowering, "no procedure of the generic '%s' that fits has `!$acc routine`",
           callee->text);
  return value;
}

/* The dump has "PROCEDURE, PASS(self), PUBLIC :: area => circle_area". */
static const char *find_binding(Lowering *lowering, const Entity **type, const char *name) {
  const char *wanted = format(lowering->arena, ":: %s => ", name);
  for (; *type; *type = parent_type(lowering, *type))
    EACH (binding, (*type)->bindings)
      if (strstr(*binding, wanted))
        return *binding;
  return NULL;
}

Value *lower_bound_call(Lowering *lowering, Value *object, const char *name, Nodes arguments) {
  Arena *arena = lowering->arena;
  const Entity *type = object->derived;
  const char *binding = find_binding(lowering, &type, name);
  const Entity *entity = binding && starts_with(binding, "PROCEDURE")
                             ? find_specific(type->scope, strrchr(binding, ' ') + 1)
                             : NULL;
  if (!entity || (object->is_polymorphic && !strstr(binding, "NON_OVERRIDABLE")))
    REFUSE(lowering,
           "which procedure '%s' is cannot be told before the program runs; call that procedure by "
           "its own name",
           name);
  Actuals actuals = {0};
  const char *passed = strstr(binding, " PASS(");
  if (!passed && !strstr(binding, "NOPASS")) {
    APPEND(arena, actuals.values, object);
    APPEND(arena, actuals.keywords, NULL);
  }
  /* Arguments without keywords fill the formals around the one that takes the object. */
  const char *own = passed ? arena_string(arena, passed + 6, name_length(passed + 6)) : NULL;
  const char *const *formal = entity->formals.items, *const *end = formal + entity->formals.count;
  EACH (argument, arguments) {
    formal += own && formal < end && strcmp(*formal, own) == 0;
    const char *keyword = own && formal < end ? *formal++ : NULL;
    APPEND(arena, actuals.values, lower_value(lowering, *argument));
    APPEND(arena, actuals.keywords, (*argument)->keyword ? (*argument)->keyword : keyword);
  }
  if (own) {
    APPEND(arena, actuals.values, object);
    APPEND(arena, actuals.keywords, own);
  }
  return call_specific(lowering, entity, actuals);
}

/* The dump lists a comparison under the spelling that its interface has. */
static const Group *find_operator(const Scope *scope, const char *name) {
  static const char *const synonyms[][2] = {{"==", ".eq."}, {"/=", ".ne."}, {"<", ".lt."},
                                            {"<=", ".le."}, {">", ".gt."},  {">=", ".ge."}};
  const Group *group = find_group(scope->operators, name);
  for (int index = 0; index < COUNT_OF(synonyms) && !group; index++)
    if (strcmp(synonyms[index][0], name) == 0)
      group = find_group(scope->operators, synonyms[index][1]);
  return group;
}

static bool binds_assignment(Lowering *lowering, const Entity *type) {
  return find_binding(lowering, &type, "=");
}

bool call_operator(Lowering *lowering, const char *name, Values operands, Value **result) {
  Actuals actuals = {operands, {0}};
  const Entity *derived = NULL;
  EACH (operand, operands) {
    APPEND(lowering->arena, actuals.keywords, NULL);
    derived = derived ? derived : (*operand)->derived;
  }
  bool is_defined = *name == '.' && !lists_name(".and. .or. .not. .eqv. .neqv.", name);
  if (!derived && !is_defined)
    return false;
  bool may_be_hidden = strcmp(name, "=") == 0 && binds_assignment(lowering, derived);
  for (const Scope *scope = lowering->scope; scope; scope = scope->parent) {
    const Group *group = find_operator(scope, name);
    const Entity *entity = group ? choose_specific(lowering, scope, group->members, actuals) : NULL;
    if (entity) {
      *result = call_specific(lowering, entity, actuals);
      return true;
    }
    for (int index = 0; group && index < group->members.count; index++) {
      const Entity *member = find_specific(scope, group->members.items[index]);
      may_be_hidden |= !member || !definition_of(lowering, member);
    }
  }
  if (may_be_hidden)
    REFUSE(lowering, "this '%s' may be defined by a procedure that has no `!$acc routine`", name);
  return false;
}
