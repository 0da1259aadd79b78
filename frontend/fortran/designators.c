/* Elements, sections, components and structure constructors. */
#include "frontend/fortran/lower.h"

#include <string.h>

/* Returns the position in `array`, and gives `section` its next dimension. */
static Expr *select_triplet(Lowering *lowering, const Value *array, int dimension, const Node *node,
                            Value *section) {
  Node *const *parts = node->operands.items;
  Expr *origin = lower_bound(lowering, array, dimension);
  Expr *first = parts[0] ? lower_scalar(lowering, parts[0]) : origin;
  Expr *step = parts[2] ? lower_scalar(lowering, parts[2]) : integer(lowering, 1);
  bool is_whole = !parts[0] && !parts[1] && !parts[2];
  Expr *last =
      parts[1] ? lower_scalar(lowering, parts[1]) : upper_bound(lowering, array, dimension);
  section->extent[section->rank] =
      is_whole ? array->extent[dimension] : trip_count(lowering, first, last, step);
  Expr *position = placeholder(lowering, section->rank++);
  return add(lowering, multiply(lowering, position, step), subtract(lowering, first, origin));
}

static Expr *select_subscript(Lowering *lowering, const Value *array, int dimension,
                              const Node *node, Value *section) {
  const Value *subscript = lower_value(lowering, node);
  Expr *index = subscript->element;
  if (subscript->rank) {
    section->extent[section->rank] = subscript->extent[0];
    index =
        element_at(lowering, subscript, (Expr *[MAX_RANK]){placeholder(lowering, section->rank++)});
  }
  if (!is_integer(index->type))
    index = new_cast(lowering->arena, basic_type(TYPE_LONG), index);
  const char *text = subscript->rank ? NULL : invariant_text(lowering, index);
  section->host_text =
      section->host_text && text
          ? format(lowering->arena, "%s%c%s", section->host_text, dimension ? ',' : '(', text)
          : NULL;
  return subtract(lowering, index, lower_bound(lowering, array, dimension));
}

/* Whole leading dimensions, then at most one part of a dimension, then single subscripts. */
static bool keeps_contiguity(Nodes subscripts, int rank) {
  for (int dimension = 0; dimension < rank; dimension++) {
    const Node *node = subscripts.items[dimension];
    if (node->kind != NODE_TRIPLET || node->operands.items[2] ||
        (dimension + 1 < rank && (node->operands.items[0] || node->operands.items[1])))
      return false;
  }
  return true;
}

Value *select_elements(Lowering *lowering, const Value *array, Nodes subscripts) {
  if (is_text(array) && !lowering->keeps_paths)
    return select_text(lowering, array, subscripts);
  if (subscripts.count != array->rank)
    REFUSE(lowering, "this needs %d subscripts, not %d", array->rank, subscripts.count);
  Value *section = NEW(lowering->arena, Value, array->type, array->derived,
                       .is_variable = array->is_variable, .is_polymorphic = array->is_polymorphic,
                       .host_text = array->derived ? array->host_text : NULL,
                       .host_entity = array->host_entity, .host_root = array->host_root);
  Expr *positions[MAX_RANK] = {0};
  for (int dimension = 0; dimension < array->rank; dimension++) {
    const Node *node = subscripts.items[dimension];
    positions[dimension] = (node->kind == NODE_TRIPLET ? select_triplet : select_subscript)(
        lowering, array, dimension, node, section);
  }
  section->element = element_at(lowering, array, positions);
  section->is_contiguous = array->is_contiguous && keeps_contiguity(subscripts, section->rank);
  section->host_text = section->host_text && !section->rank
                           ? format(lowering->arena, "%s)", section->host_text)
                           : NULL;
  return section;
}

static Expr *descriptor_number(Lowering *lowering, Expr *record, const Entity *component,
                               int dimension, int column) {
  Arena *arena = lowering->arena;
  Expr *bounds = new_member(arena, record, component->field + DESCRIPTOR_BOUNDS);
  return new_index(arena, new_index(arena, bounds, integer(lowering, dimension)),
                   integer(lowering, column));
}

/* The device reads the array's descriptor: a stride, a lower and an upper bound per dimension. */
static void follow_descriptor(Lowering *lowering, Expr *record, const Entity *component,
                              Value *value) {
  Arena *arena = lowering->arena;
  bool is_allocated = has_attribute(component, "ALLOCATABLE");
  Expr *offset = integer(lowering, 0), *base = value->holder;
  for (; value->rank < component->bounds.count; value->rank++) {
    int dimension = value->rank;
    Expr *stride = is_allocated && !dimension
                       ? integer(lowering, 1)
                       : descriptor_number(lowering, record, component, dimension, 0);
    value->lower[dimension] = descriptor_number(lowering, record, component, dimension, 1);
    value->extent[dimension] = trip_count(
        lowering, value->lower[dimension],
        descriptor_number(lowering, record, component, dimension, 2), integer(lowering, 1));
    offset = add(lowering, offset, multiply(lowering, placeholder(lowering, dimension), stride));
  }
  if (!is_allocated && value->rank) {
    Expr *span = new_member(arena, record, component->field + DESCRIPTOR_SPAN);
    Expr *bytes = new_cast(arena, pointer_type(arena, basic_type(TYPE_SIGNED_CHAR)), base);
    base = new_cast(arena, base->type,
                    binary(lowering, OP_ADD, bytes, multiply(lowering, offset, span)));
    offset = integer(lowering, 0);
  }
  value->element = new_index(arena, base, offset);
  value->is_contiguous = is_allocated;
}

/* An inherited component lies in the first one, which is the parent type. */
static Entity *find_component(Lowering *lowering, const Entity *type, const char *name,
                              Expr **record) {
  EACH (component, type->components)
    if (strcmp((*component)->name, name) == 0)
      return *component;
  const Entity *parent = parent_type(lowering, type);
  if (!parent)
    return NULL;
  *record = new_member(lowering->arena, *record, 0);
  return find_component(lowering, parent, name, record);
}

/* The declared type and shape of what a polymorphic component holds. */
static const Entity *contained_data(Lowering *lowering, const Entity *component) {
  const Entity *container = find_original(component->scope, component->type.derived, "DERIVED");
  if (!container)
    REFUSE(lowering, "the polymorphic component '%s' cannot be translated", component->name);
  Entity *data = arena_copy(lowering->arena, container->components.items[0], sizeof *data);
  data->name = component->name;
  data->field = component->field;
  data->is_polymorphic = true;
  return data;
}

static Value *complex_part(Lowering *lowering, const Value *number, const char *name) {
  Expr *part =
      new_unary(lowering->arena, strcmp(name, "re") == 0 ? OP_REAL : OP_IMAGINARY, number->element);
  Value *value = with_element(lowering, number, part);
  value->type = part->type;
  value->is_variable = number->is_variable;
  return value;
}

static Value *scalar_component(Lowering *lowering, const Value *record, const char *name) {
  if (is_complex(record->type) && (strcmp(name, "re") == 0 || strcmp(name, "im") == 0))
    return complex_part(lowering, record, name);
  Expr *base = record->element;
  const Entity *component =
      record->derived ? find_component(lowering, record->derived, name, &base) : NULL;
  if (!component)
    REFUSE(lowering, "there is no component '%s' that the device can use", name);
  if (component->is_polymorphic)
    component = contained_data(lowering, component);
  bool has_path = record->host_text;
  if (is_indirect(component) && has_path && !lowering->keeps_paths)
    return host_component(lowering, record, component);

  Expr *member = new_member(lowering->arena, base, component->field);
  Value *value;
  if (is_indirect(component)) {
    value = typed_value(lowering, component);
    value->holder = member;
    follow_descriptor(lowering, base, component, value);
  } else {
    value = declared_shape(lowering, component);
    place_value(lowering, value, member);
  }
  value->is_variable = record->is_variable;
  value->host_text = has_path ? format(lowering->arena, "%s%%%s", record->host_text, name) : NULL;
  value->host_entity = component;
  value->host_root = record->host_root;
  return value;
}

/* In p(:)%x(2), the subscripts must not replace the placeholders of p, so those step aside. */
Value *select_component(Lowering *lowering, const Value *record, const char *name,
                        const Nodes *subscripts) {
  Arena *arena = lowering->arena;
  Expr *parked[MAX_RANK] = {0};
  for (int dimension = 0; dimension < record->rank; dimension++)
    parked[dimension] =
        new_variable(arena, new_local(arena, "position", basic_type(TYPE_INT), lowering->at));
  Value *value =
      scalar_component(lowering, record->rank ? scalar_at(lowering, record, parked) : record, name);
  if (subscripts)
    value = select_elements(lowering, value, *subscripts);
  if (!record->rank || !value->element)
    return value;
  value->element = copy_expr(arena, value->element);
  for (int dimension = 0; dimension < record->rank; dimension++) {
    substitute_in_expr(arena, &value->element, parked[dimension]->variable,
                       placeholder(lowering, dimension));
    value->extent[dimension] = record->extent[dimension];
  }
  value->rank = record->rank;
  value->is_contiguous = false;
  return value;
}

bool has_component(Lowering *lowering, const Value *record, const char *name) {
  Expr *base = record->element;
  return !record->derived || find_component(lowering, record->derived, name, &base);
}

static void list_components(Lowering *lowering, const Entity *type, Strings *names) {
  const Entity *parent = parent_type(lowering, type);
  if (parent)
    list_components(lowering, parent, names);
  for (int index = parent != NULL; index < type->components.count; index++)
    APPEND(lowering->arena, *names, type->components.items[index]->name);
}

/* In the dump's notation there is one argument for each of the type's own components, and NULL
   leaves one undefined. */
Value *lower_structure(Lowering *lowering, Entity *type, Nodes arguments, bool is_dumped) {
  Entity of_type = {.scope = type->scope, .type = {BASE_DERIVED, .derived = type->original}};
  Value *record = temporary_like(lowering, type->original, typed_value(lowering, &of_type));
  Strings names = {0};
  if (is_dumped) {
    EACH (component, type->components)
      APPEND(lowering->arena, names, (*component)->name);
  } else {
    list_components(lowering, type, &names);
    arguments = match_arguments(lowering, join(lowering->arena, names, " "), arguments);
  }
  for (int index = 0; index < names.count && index < arguments.count; index++) {
    if (!arguments.items[index] && is_dumped)
      continue;
    Value *component = select_component(lowering, record, names.items[index], NULL);
    if (!arguments.items[index] || component->holder)
      REFUSE(lowering, "on the device a constructor needs a plain value for the component '%s'",
             names.items[index]);
    Value *value = lower_value(lowering, arguments.items[index]);
    assign(lowering, component,
           value->rank > 0 && value->rank != component->rank ? reshaped(lowering, value, component)
                                                             : value,
           NULL);
  }
  record->is_variable = false;
  return record;
}
