/* Inlines a routine: binds its dummy arguments to the actual ones and lowers its body in place. */
#include "frontend/fortran/lower.h"

#include <string.h>

enum { MOST_INLINED_CALLS = 10000 };

Entity *own_entity(const Procedure *routine) {
  Entity *entity = routine->parent ? find_own_entity(routine->parent->scope, routine->name) : NULL;
  return entity ? entity : find_entity(routine->scope, routine->name);
}

Expr *first_address(Lowering *lowering, const Value *variable) {
  Expr *origin[MAX_RANK];
  for (int dimension = 0; dimension < MAX_RANK; dimension++)
    origin[dimension] = integer(lowering, 0);
  return new_unary(lowering->arena, OP_ADDRESS, element_at(lowering, variable, origin));
}

static Value *with_bounds(Lowering *lowering, const Value *actual, const Value *shape) {
  Value *view = arena_copy(lowering->arena, actual, sizeof *actual);
  for (int dimension = 0; dimension < shape->rank; dimension++) {
    view->lower[dimension] = shape->lower[dimension];
    view->extent[dimension] = shape->extent[dimension];
  }
  view->host_text = NULL;
  return view;
}

static bool has_same_rows(const Value *actual, const Value *shape) {
  for (int dimension = 0; dimension + 1 < shape->rank && actual->rank == shape->rank; dimension++)
    if (!same_expr(actual->extent[dimension], shape->extent[dimension]))
      return false;
  return actual->rank == shape->rank;
}

/* A vector that starts at an element and provably ends within that element's row, or in an array
   of one dimension, needs no pointer. */
static Value *vector_in_row(Lowering *lowering, const Value *start, const Value *shape) {
  const Expr *element = start->element;
  if (start->rank || shape->rank != 1 || element->kind != EXPR_INDEX)
    return NULL;
  Expr *row = element->index.base, *first = element->index.subscript;
  long room;
  bool fits =
      row->kind != EXPR_INDEX || (shape->extent[0] && row->type->array.length &&
                                  is_constant(subtract(lowering, row->type->array.length,
                                                       add(lowering, first, shape->extent[0])),
                                              &room) &&
                                  room >= 0);
  if (!fits)
    return NULL;
  Value *vector = with_bounds(lowering, start, shape);
  vector->rank = 1;
  vector->element = new_index(lowering->arena, row, add(lowering, placeholder(lowering, 0), first));
  return vector;
}

static Value *through_pointer(Lowering *lowering, const char *name, const Value *actual,
                              const Value *shape) {
  Arena *arena = lowering->arena;
  const Type *row = shape->type;
  for (int dimension = 0; dimension + 1 < shape->rank; dimension++)
    row = array_type(arena, row, array_length(lowering, name, shape->extent[dimension]));
  const Type *type = pointer_type(arena, row);
  Value *view = with_bounds(lowering, with_element(lowering, shape, NULL), shape);
  place_value(
      lowering, view,
      temporary(lowering, name, type, new_cast(arena, type, first_address(lowering, actual))));
  view->is_variable = actual->is_variable;
  return view;
}

Value *associate_sequence(Lowering *lowering, const char *name, Value *actual, const Value *shape) {
  if (!shape->rank)
    return actual->rank ? reshaped(lowering, actual, shape) : actual;
  if (has_same_rows(actual, shape))
    return with_bounds(lowering, actual, shape);
  Value *vector = vector_in_row(lowering, actual, shape);
  if (vector)
    return vector;
  if (actual->is_contiguous || !actual->rank)
    return through_pointer(lowering, name, actual, shape);
  return with_bounds(lowering, reshaped(lowering, actual, shape), shape);
}

/* Statements that use it are never reached, but still have to be translated. */
static Value *absent_value(Lowering *lowering, const Entity *dummy) {
  Value *value = temporary_like(lowering, dummy->name, typed_value(lowering, dummy));
  value->presence = integer(lowering, 0);
  for (; value->rank < dummy->bounds.count; value->rank++)
    value->extent[value->rank] = integer(lowering, 0);
  return value;
}

/* A dummy argument with a length of its own sees only the start of a longer text. */
static Value *passed_text(Lowering *lowering, const Entity *dummy, Value *actual) {
  if (dummy->bounds.count || actual->rank || !actual->host_text)
    REFUSE(lowering, "the argument for '%s' must be one text that the host can name", dummy->name);
  Value *text = text_value(lowering, dummy->type.length <= 0
                                         ? actual->host_text
                                         : format(lowering->arena, "transfer(%s, repeat(' ', %ld))",
                                                  actual->host_text, dummy->type.length));
  text->presence = actual->presence;
  text->host_root = dummy->type.length > 0 ? NULL : actual->host_root;
  return text;
}

/* What the caller passes, fixed before the routine can change anything that it depends on. */
static Value *passed_value(Lowering *lowering, const Entity *dummy, Value *actual, Actions body) {
  if (!actual)
    return absent_value(lowering, dummy);
  const Value *wanted = typed_value(lowering, dummy);
  if (is_text(actual) && is_text(wanted))
    return passed_text(lowering, dummy, actual);
  while (dummy->is_polymorphic && actual->derived && actual->derived != wanted->derived &&
         parent_type(lowering, actual->derived)) {
    actual = select_component(lowering, actual, actual->derived->components.items[0]->name, NULL);
    actual->is_polymorphic = true;
  }
  if (actual->type != wanted->type || (actual->rank && !dummy->bounds.count))
    REFUSE(lowering, "the argument for '%s' does not have its type or rank", dummy->name);
  if (actual->is_variable && !has_attribute(dummy, "VALUE"))
    return frozen_variable(lowering, actual);
  if (actual->rank && actual->is_contiguous)
    return actual;
  if (actual->rank || assigns_name(body, dummy->name) || passes_name(body, dummy->name) ||
      dummy->bounds.count)
    return dummy->bounds.count && !actual->rank ? actual
                                                : materialise(lowering, dummy->name, actual);
  Expr *expr =
      actual->derived ? actual->element : new_cast(lowering->arena, actual->type, actual->element);
  Value *copy = with_element(lowering, actual, frozen(lowering, expr));
  copy->presence = actual->presence;
  return copy;
}

static Value *shaped_value(Lowering *lowering, const Entity *dummy, Value *actual) {
  if (dummy->shape == SHAPE_DEFERRED || (actual->presence && equals_constant(actual->presence, 0)))
    return actual;
  Value *shape = declared_shape(lowering, dummy);
  if (dummy->shape == SHAPE_ASSUMED)
    memcpy(shape->extent, actual->extent, sizeof shape->extent);
  Value *view = associate_sequence(lowering, dummy->name, actual, shape);
  view->presence = actual->presence;
  return view;
}

/* Arrays come second, since their bounds may mention the other arguments. */
static void bind_arguments(Lowering *lowering, const Procedure *routine, Values actuals) {
  const Entity *procedure = own_entity(routine);
  for (int index = 0; index < actuals.count; index++)
    bind_entity(lowering, find_own_entity(routine->scope, procedure->formals.items[index]),
                actuals.items[index]);
  for (int shape = SHAPE_DEFERRED; shape >= SHAPE_EXPLICIT; shape--)
    for (int index = 0; index < actuals.count; index++) {
      Binding binding = lowering->frame->bindings.items[index];
      if (binding.entity->bounds.count && (int)binding.entity->shape == shape) {
        Value *view = shaped_value(lowering, binding.entity, binding.value);
        lowering->frame->bindings.items[index].value = view;
      }
    }
}

static Values pass_arguments(Lowering *lowering, const Procedure *routine, Values actuals,
                             Actions body) {
  const Entity *procedure = own_entity(routine);
  Values passed = {0};
  for (int index = 0; index < actuals.count; index++) {
    const Entity *dummy = find_own_entity(routine->scope, procedure->formals.items[index]);
    if (!dummy || !is_variable(dummy))
      REFUSE(lowering, "'%s' takes a procedure or a label, which the device does not support",
             routine->name);
    if (!actuals.items[index] && !has_attribute(dummy, "OPTIONAL"))
      REFUSE(lowering, "'%s' needs an argument for '%s'", routine->name, dummy->name);
    APPEND(lowering->arena, passed, passed_value(lowering, dummy, actuals.items[index], body));
  }
  return passed;
}

static Value *declare_result(Lowering *lowering, const Procedure *routine) {
  const Entity *procedure = own_entity(routine);
  if (!has_attribute(procedure, "FUNCTION"))
    return NULL;
  const Entity *variable = find_entity(routine->scope, procedure->result);
  Value *result = declare_local(lowering, variable);
  bind_entity(lowering, variable, result);
  return with_element(lowering, result, result->element);
}

/* A function that only assigns its result becomes an expression, which can stay inside an array
   assignment's loop. */
static bool fold_into_expression(Lowering *lowering, Value *result, const Stmt *body) {
  const Stmt *only = body->block.count == 1 ? body->block.items[0] : NULL;
  const Stmts *output = lowering->output;
  if (!result || result->rank || result->derived || !only || only->kind != STMT_EXPR ||
      lowering->frame->declarations.count || only->expr->kind != EXPR_ASSIGN ||
      !same_expr(only->expr->binary.left, result->element) ||
      output->items[output->count - 1]->kind != STMT_DECLARE ||
      expr_mentions(only->expr->binary.right, result->element->variable))
    return false;
  lowering->output->count--;
  result->element = new_cast(lowering->arena, result->type, only->expr->binary.right);
  return true;
}

Value *inline_routine(Lowering *lowering, const Procedure *routine, Values actuals) {
  if (++lowering->serials > MOST_INLINED_CALLS)
    REFUSE(lowering, "a compute region may hold at most %d calls, those of its routines included",
           MOST_INLINED_CALLS);
  Body body = {lowering->body, routine,
               parse_routine(&lowering->attempt, first_executable(routine), routine->contains),
               lowering->serials};
  actuals = pass_arguments(lowering, routine, actuals, body.actions);
  Scope *outer_scope = lowering->scope;
  Frame frame;
  open_frame(lowering, &frame, routine->scope);
  lowering->scope = routine->scope;
  lowering->body = &body;
  bind_arguments(lowering, routine, actuals);
  Value *result = declare_result(lowering, routine);
  Stmt *statements = lower_block(lowering, body.actions);
  if (fold_into_expression(lowering, result, statements))
    lowering->frame = frame.outer;
  else
    close_frame(lowering, statements);
  lowering->scope = outer_scope;
  lowering->body = body.caller;
  return result;
}

static const Statement *find_definition(Lowering *lowering, const Entity *function) {
  const Procedure *procedure = lowering->statement->procedure;
  for (const Body *body = lowering->body; body; body = body->caller)
    if (body->routine && body->routine->scope == function->scope)
      procedure = body->routine;
  while (procedure->scope != function->scope && procedure->parent)
    procedure = procedure->parent;
  const char *start = format(lowering->arena, "%s(", function->name);
  for (const Statement *each = procedure->first; each < procedure->contains; each++)
    if (each->role == ROLE_ACTION && starts_with(each->text, start))
      return each;
  REFUSE(lowering, "the definition of '%s' cannot be found", function->name);
}

Value *inline_statement_function(Lowering *lowering, const Entity *function, Values actuals) {
  const Statement *definition = find_definition(lowering, function);
  Parser parser = {&lowering->attempt, definition->text, assignment_sign(definition->text) + 1,
                   .positions = definition->positions};
  const Node *formula = parse_expression(&parser);
  Values copies = {0};
  EACH (actual, actuals)
    APPEND(lowering->arena, copies,
           is_text(*actual)
               ? *actual
               : with_element(lowering, *actual, reusable(lowering, (*actual)->element)));
  Scope *outer_scope = lowering->scope;
  Frame frame;
  open_frame(lowering, &frame, NULL);
  lowering->scope = function->scope;
  for (int index = 0; index < copies.count && index < function->formals.count; index++)
    bind_entity(lowering, resolve_name(lowering, function->formals.items[index]),
                copies.items[index]);
  Value *result = lower_value(lowering, formula);
  lowering->scope = outer_scope;
  lowering->frame = frame.outer;
  return convert(lowering, with_element(lowering, result, result->element),
                 typed_value(lowering, function)->type);
}
