/* Expressions, and the variables that they read and assign. */
#include "tools/mncl2-check/flatten.h"

#include <ctype.h>
#include <string.h>

static const Shape bool_shape = {TYPE_BOOL, .width = 1, .elements = 1};

/* Some numbers of a variable. */
typedef struct {
  Variable *variable;
  Shape shape;
  long positions[WIDEST_VECTOR]; /* of an array, the first is where it starts */
} Place;

static Place place_at(Variable *variable, Shape shape, long start) {
  Place place = {.variable = variable, shape};
  for (int part = 0; part < shape.width; part++)
    place.positions[part] = start + part;
  return place;
}

static const Node *without_conversions(const Node *node) {
  while (node->kind == NODE_CONVERT)
    node = node->children.items[node->children.count - 1];
  return node;
}

static long constant_index(Flattener *flattener, const Node *node) {
  Value index = value_of(flattener, node);
  if (!is_known(index))
    reject(flattener, node, "an index must be a constant once loops are unrolled");
  return index.parts[0].constant.integer;
}

static int component(Flattener *flattener, const Node *node, int part, int width) {
  bool is_numbered = tolower((unsigned char)node->name[0]) == 's';
  const char *letters = is_numbered ? "01234567" : "xyzw", *found = NULL;
  if ((int)strlen(node->name) == node->shape.width + is_numbered)
    found = strchr(letters, node->name[part + is_numbered]);
  if (!found || found - letters >= width)
    reject(flattener, node, "components are named x, y, z, w or s0 to s7, outside macros");
  return (int)(found - letters);
}

static Place place_of(Flattener *flattener, const Node *node);

static Place element_of(Flattener *flattener, const Node *node) {
  const Node *base = without_conversions(node->children.items[0]);
  if (node->kind == NODE_DEREFERENCE || base->shape.is_pointer)
    reject(flattener, node,
           "__global memory cannot be indexed or dereferenced; use distribute, broadcast or "
           "collect");
  Place array = place_of(flattener, base);
  long index = constant_index(flattener, node->children.items[1]);
  long size = node->shape.elements * node->shape.width;
  if (index < 0 || index >= array.shape.elements * array.shape.width / size)
    reject(flattener, node, "the index %ld is outside the array", index);
  return place_at(array.variable, node->shape, array.positions[0] + index * size);
}

static Place place_of(Flattener *flattener, const Node *node) {
  node = without_conversions(node);
  if (node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE)
    return element_of(flattener, node);
  if (node->kind == NODE_COMPONENTS) {
    Place vector = place_of(flattener, node->children.items[0]);
    Place place = {.variable = vector.variable, node->shape};
    for (int part = 0; part < node->shape.width; part++)
      place.positions[part] =
          vector.positions[component(flattener, node, part, vector.shape.width)];
    return place;
  }
  if (node->kind != NODE_NAME || !node->declaration || !node->declaration->variable)
    reject(flattener, node, "this is not a variable");
  if (node->declaration->variable->is_scalar_argument)
    reject(flattener, node,
           "a scalar argument cannot be used; put '%s' in the PDM and broadcast it", node->name);
  return place_at(node->declaration->variable, node->shape, 0);
}

static bool is_held_whole(Shape shape) {
  return !shape.rank && (shape.is_pointer || shape.scalar == TYPE_BOOL);
}

static Value read_place(Flattener *flattener, const Node *node, Place place) {
  const Variable *variable = place.variable;
  if (place.shape.rank)
    reject(flattener, node, "the address of an array cannot be taken");
  if (is_held_whole(variable->whole.shape))
    return variable->whole;
  Value value = {.shape = place.shape};
  for (int part = 0; part < place.shape.width; part++)
    value.parts[part] =
        variable->parts
            ? variable->parts[place.positions[part]]
            : read_persistent(&flattener->stream, variable->first_row + (int)place.positions[part]);
  return value;
}

static void write_place(Flattener *flattener, const Node *node, Place place, Value value) {
  Variable *variable = place.variable;
  if (value.condition && variable->whole.shape.scalar != TYPE_BOOL)
    reject(flattener, node, "a comparison cannot be used as a value; choose one with ?: or if");
  if (!same_scalar(variable->mask, flattener->mask))
    value = chosen(flattener, node, flattener->mask, value, read_place(flattener, node, place));
  if (is_held_whole(variable->whole.shape)) {
    variable->whole = value;
    return;
  }
  for (int part = 0; part < place.shape.width; part++) {
    if (variable->parts)
      variable->parts[place.positions[part]] = value.parts[part];
    else
      write_persistent(&flattener->stream, variable->first_row + (int)place.positions[part],
                       value.parts[part]);
  }
}

void initialise(Flattener *flattener, const Node *declaration, Value value) {
  write_place(flattener, declaration, place_at(declaration->variable, declaration->shape, 0),
              value);
}

static void initialise_from(Flattener *flattener, Variable *variable, long start,
                            const Node *initial) {
  if (initial->kind != NODE_LIST || !initial->shape.rank) {
    Value value = value_of(flattener, initial);
    if (!is_held_whole(variable->whole.shape) &&
        start + value.shape.width > variable->whole.shape.elements * variable->whole.shape.width)
      reject(flattener, initial, "there are too many initialisers");
    write_place(flattener, initial, place_at(variable, value.shape, start),
                converted(flattener, initial, value,
                          (Shape){variable->whole.shape.scalar, value.shape.width, .elements = 1,
                                  .is_pointer = variable->whole.shape.is_pointer}));
    return;
  }
  EACH (element, initial->children) {
    initialise_from(flattener, variable, start, *element);
    start += (*element)->shape.elements * (*element)->shape.width;
  }
}

void run_initialiser(Flattener *flattener, const Node *declaration) {
  EACH (initial, declaration->children) {
    if (declaration->shape.rank && declaration->variable->parts)
      memset(declaration->variable->parts, 0,
             declaration->shape.elements * declaration->shape.width * sizeof(Scalar));
    initialise_from(flattener, declaration->variable, 0, *initial);
  }
}

static Value moved_pointer(Flattener *flattener, const Node *pointer, const Node *distance,
                           int sign) {
  Value value = value_of(flattener, pointer), elements = value_of(flattener, distance);
  if (!is_known(elements) || elements.shape.is_pointer)
    reject(flattener, distance, "an offset into the PDM must be a constant");
  value.offset += sign * elements.parts[0].constant.integer;
  return value;
}

static Value address_of(Flattener *flattener, const Node *node) {
  const Node *target = without_conversions(node->children.items[0]);
  if (target->kind != NODE_INDEX ||
      !without_conversions(target->children.items[0])->shape.is_pointer)
    reject(flattener, node, "the address of a variable cannot be taken");
  return moved_pointer(flattener, target->children.items[0], target->children.items[1], 1);
}

/* `target op= operand`; returns the new value, and the old one in `before`. */
static Value update(Flattener *flattener, const Node *node, Operator op, Value operand,
                    Value *before) {
  Place place = place_of(flattener, node->children.items[0]);
  if (op) {
    *before = read_place(flattener, node, place);
    Shape common = before->shape;
    if (op != OP_SHIFT_LEFT && op != OP_SHIFT_RIGHT && operand.shape.scalar > common.scalar)
      common.scalar = operand.shape.scalar;
    operand = binary_value(flattener, node, op, converted(flattener, node, *before, common),
                           converted(flattener, node, operand, common));
  }
  operand = converted(flattener, node, operand, place.shape);
  write_place(flattener, node, place, operand);
  return operand;
}

static Value unary_node_value(Flattener *flattener, const Node *node) {
  if (node->op == OP_ADDRESS)
    return address_of(flattener, node);
  if (node->op < OP_PRE_INCREMENT)
    return unary_value(flattener, node, node->op, value_of(flattener, node->children.items[0]));
  bool adds = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT;
  Value one = {{TYPE_INT, .width = 1, .elements = 1}, .parts = {integer_scalar(1)}}, before;
  Value after = update(flattener, node, adds ? OP_ADD : OP_SUBTRACT, one, &before);
  return node->op >= OP_POST_INCREMENT ? before : after;
}

Scalar condition_of(Flattener *flattener, const Node *node) {
  return converted(flattener, node, value_of(flattener, node), bool_shape).parts[0];
}

static Value value_under(Flattener *flattener, Scalar condition, const Node *node) {
  Scalar outer = flattener->mask;
  flattener->mask = both(flattener, outer, condition);
  Value value = value_of(flattener, node);
  flattener->mask = outer;
  return value;
}

static Value logical_value(Flattener *flattener, const Node *node) {
  bool is_or = node->op == OP_OR;
  Value left = converted(flattener, node, value_of(flattener, node->children.items[0]), bool_shape);
  Scalar goes_on = is_or ? negated(flattener, left.parts[0]) : left.parts[0];
  if (goes_on.kind == SCALAR_CONSTANT && !goes_on.constant.bits)
    return converted(flattener, node, left, node->shape);
  Value right = converted(flattener, node, value_under(flattener, goes_on, node->children.items[1]),
                          bool_shape);
  if (left.condition && right.condition &&
      (left.condition == LONG_CONDITION || right.condition == LONG_CONDITION))
    reject(flattener, node, "comparisons of longs cannot be joined by && or ||");
  Scalar all =
      both(flattener, goes_on, is_or ? negated(flattener, right.parts[0]) : right.parts[0]);
  Value outcome = {node->shape, .parts = {is_or ? negated(flattener, all) : all}};
  if (!is_known(outcome))
    outcome.condition = left.condition ? left.condition : right.condition;
  return outcome;
}

static Value binary_node_value(Flattener *flattener, const Node *node) {
  const Node *first = node->children.items[0], *second = node->children.items[1];
  if (node->op == OP_AND || node->op == OP_OR)
    return logical_value(flattener, node);
  if (first->shape.is_pointer && (node->op == OP_ADD || node->op == OP_SUBTRACT))
    return moved_pointer(flattener, first, second, node->op == OP_ADD ? 1 : -1);
  Value left = value_of(flattener, first), right = value_of(flattener, second);
  return node->op == OP_COMMA ? right : binary_value(flattener, node, node->op, left, right);
}

static Value conditional_value(Flattener *flattener, const Node *node) {
  Node *const *children = node->children.items;
  Scalar condition = condition_of(flattener, children[0]);
  if (condition.kind == SCALAR_CONSTANT)
    return value_of(flattener, children[condition.constant.bits ? 1 : 2]);
  Value then = value_under(flattener, condition, children[1]);
  Value otherwise = value_under(flattener, negated(flattener, condition), children[2]);
  return chosen(flattener, node, condition, then, otherwise);
}

static Value components_value(Flattener *flattener, const Node *node) {
  Value vector = value_of(flattener, node->children.items[0]), value = {.shape = node->shape};
  for (int part = 0; part < node->shape.width; part++)
    value.parts[part] = vector.parts[component(flattener, node, part, vector.shape.width)];
  return value;
}

static Value list_value(Flattener *flattener, const Node *node) {
  Value value = {.shape = node->shape};
  int filled = 0;
  EACH (element, node->children) {
    Shape shape = {node->shape.scalar, (*element)->shape.width, .elements = 1};
    Value piece = converted(flattener, *element, value_of(flattener, *element), shape);
    for (int part = 0; part < shape.width && filled < WIDEST_VECTOR; part++)
      value.parts[filled++] = piece.parts[part];
  }
  return value;
}

Value value_of(Flattener *flattener, const Node *node) {
  Value before;
  flattener->nodes_run++;
  switch (node->kind) {
  case NODE_LITERAL:
    return converted(flattener, node, (Value){node->shape, .parts = {{.constant = node->literal}}},
                     node->shape);
  case NODE_NAME:
  case NODE_INDEX:
  case NODE_DEREFERENCE:
    return read_place(flattener, node, place_of(flattener, node));
  case NODE_UNARY:
    return unary_node_value(flattener, node);
  case NODE_BINARY:
    return binary_node_value(flattener, node);
  case NODE_ASSIGN:
    return update(flattener, node, node->op, value_of(flattener, node->children.items[1]), &before);
  case NODE_CONDITIONAL:
    return conditional_value(flattener, node);
  case NODE_CONVERT:
    return converted(flattener, node,
                     value_of(flattener, node->children.items[node->children.count - 1]),
                     node->shape);
  case NODE_CALL:
    return node->declaration ? call_function(flattener, node->declaration, node)
                             : call_builtin(flattener, node);
  case NODE_COMPONENTS:
    return components_value(flattener, node);
  case NODE_LIST:
    return list_value(flattener, node);
  default:
    reject(flattener, node, "this cannot be checked: %s", node->name);
  }
}
