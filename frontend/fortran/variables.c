/* What a name stands for: a constant, something bound in a frame, or a variable of the host. */
#include "frontend/fortran/lower.h"

#include <string.h>

Entity *resolve_name(Lowering *lowering, const char *name) {
  Entity *entity = find_entity(lowering->scope, name);
  if (!entity)
    entity = imply_entity(lowering->arena, lowering->scope, name);
  if (!entity)
    REFUSE(lowering, "'%s' is not declared", name);
  return entity;
}

/* Inside a function without `result`, its name is a variable, as are those of its entries. */
bool names_data(Lowering *lowering, const Entity *entity) {
  if (entity->result && strcmp(entity->result, entity->original) == 0)
    for (const Scope *scope = lowering->scope; scope; scope = scope->parent)
      if (scope->name && (strcmp(scope->name, entity->original) == 0 ||
                          (starts_with(scope->name, "master.") && has_attribute(entity, "ENTRY"))))
        return true;
  return is_variable(entity) || has_attribute(entity, "PARAMETER");
}

void open_frame(Lowering *lowering, Frame *frame, const Scope *scope) {
  *frame = (Frame){lowering->frame, .scope = scope};
  lowering->frame = frame;
}

void close_frame(Lowering *lowering, Stmt *body) {
  Frame *frame = lowering->frame;
  lowering->frame = frame->outer;
  Stmt *declarations = new_block(lowering->arena, body->at, frame->declarations);
  emit(lowering, new_sequence(lowering->arena, declarations, body));
}

void bind_entity(Lowering *lowering, const Entity *entity, Value *value) {
  APPEND(lowering->arena, lowering->frame->bindings, (Binding){entity, value});
}

static Expr *lower_declared_bound(Lowering *lowering, const char *bound) {
  return bound ? frozen(lowering, lower_dumped(lowering, bound, lowering->scope)->element) : NULL;
}

Value *declared_shape(Lowering *lowering, const Entity *entity) {
  Value *shape = typed_value(lowering, entity);
  EACH (bounds, entity->bounds) {
    int dimension = shape->rank++;
    shape->lower[dimension] = lower_declared_bound(lowering, bounds->lower);
    Expr *upper = lower_declared_bound(lowering, bounds->upper);
    if (upper)
      shape->extent[dimension] = trip_count(lowering, lower_bound(lowering, shape, dimension),
                                            upper, integer(lowering, 1));
  }
  return shape;
}

static Expr *initialiser(Lowering *lowering, const Type *type, const Node *node, long *next);

static Expr *record_initialiser(Lowering *lowering, const Type *type, const Node *node) {
  if (node->operands.count != type->record.fields.count)
    REFUSE(lowering, "a constant of type '%s' cannot be translated", type->record.name);
  Expr *record = NEW(lowering->arena, Expr, EXPR_AGGREGATE, type, .at = lowering->at);
  for (int field = 0; field < node->operands.count; field++)
    APPEND(lowering->arena, record->elements,
           initialiser(lowering, type->record.fields.items[field].type, node->operands.items[field],
                       &(long){0}));
  return record;
}

/* `next` counts the values of a flat list that have been used. A single value fills an array. */
static Expr *initialiser(Lowering *lowering, const Type *type, const Node *node, long *next) {
  if (type->kind == TYPE_ARRAY) {
    Expr *rows = NEW(lowering->arena, Expr, EXPR_AGGREGATE, type, .at = lowering->at);
    for (long row = 0; row < type->array.length->integer; row++)
      APPEND(lowering->arena, rows->elements,
             initialiser(lowering, type->array.element, node, next));
    return rows;
  }
  if (node && node->kind == NODE_ARRAY)
    node = *next < node->operands.count ? node->operands.items[(*next)++] : NULL;
  if (!node || (is_record(type) && node->kind != NODE_STRUCTURE))
    REFUSE(lowering, "a constant that is only partly given, or holds text, cannot be translated");
  if (is_record(type))
    return record_initialiser(lowering, type, node);
  return new_cast(lowering->arena, type, lower_scalar(lowering, node));
}

static Value *constant_value(Lowering *lowering, Entity *entity) {
  if (entity->host_value)
    return entity->host_value;
  Value *value = declared_shape(lowering, entity);
  if (is_opaque(value)) {
    bool is_plain = entity->value && *entity->value == '\'' && !strchr(entity->value, '\\');
    value->host_text = is_plain ? entity->value : NULL;
    return value;
  }
  if (!entity->value)
    REFUSE(lowering, "the value of '%s' is not known here", entity->name);
  const Type *type = value->type;
  for (int dimension = 0; dimension < value->rank; dimension++)
    type = array_type(lowering->arena, type, value->extent[dimension]);
  const Node *node = parse_dumped(&lowering->attempt, entity->value, lowering->at);
  value->element = initialiser(lowering, type, node, &(long){0});
  if (!is_arithmetic(type)) {
    Symbol *symbol = NEW(lowering->arena, Symbol, entity->name, type, lowering->at, STORAGE_GLOBAL,
                         .constant = copy_expr(lowering->arena, value->element));
    place_value(lowering, value, new_variable(lowering->arena, symbol));
    value->is_variable = false;
    note_origins(lowering, value);
  }
  return entity->host_value = value;
}

Value *declare_local(Lowering *lowering, const Entity *entity) {
  if (is_indirect(entity))
    REFUSE(lowering, "'%s' would need allocating or associating on the device; give it bounds",
           entity->name);
  const Value *shape = declared_shape(lowering, entity);
  Value *local = temporary_like(lowering, entity->name, shape);
  memcpy(local->lower, shape->lower, sizeof local->lower);
  note_origins(lowering, local);
  if (entity->value && local->derived)
    assign(lowering, local, lower_dumped(lowering, entity->value, entity->scope), NULL);
  return local;
}

/* A saved variable with a value is taken as a constant; `assign` refuses any store to it. */
static Value *declare_in_frame(Lowering *lowering, Frame *frame, Entity *entity) {
  if (is_saved(entity) && entity->value && !assigns_name(lowering->body->actions, entity->name) &&
      !passes_name(lowering->body->actions, entity->name))
    return constant_value(lowering, entity);
  if (is_saved(entity) || is_equivalenced(entity))
    REFUSE(lowering, "the local variable '%s' is %s, which the device does not support",
           entity->name, is_saved(entity) ? "saved" : "in an equivalence");
  Lowering before = *lowering;
  lowering->frame = frame;
  lowering->scope = entity->scope;
  lowering->output = &frame->declarations;
  Value *value = declare_local(lowering, entity);
  bind_entity(lowering, entity, value);
  lowering->frame = before.frame;
  lowering->scope = before.scope;
  lowering->output = before.output;
  return value;
}

Value *entity_value(Lowering *lowering, Entity *entity) {
  if (!names_data(lowering, entity))
    REFUSE(lowering, "'%s' is not a variable", entity->name);
  if (has_attribute(entity, "PARAMETER"))
    return constant_value(lowering, entity);
  for (Frame *frame = lowering->frame; frame; frame = frame->outer) {
    EACH (binding, frame->bindings)
      if (same_entity(binding->entity, entity))
        return binding->value;
    if (frame->scope == entity->scope && !entity->module && !has_attribute(entity, "IN-COMMON"))
      return declare_in_frame(lowering, frame, entity);
  }
  return host_variable(lowering, entity);
}
