/* Array expressions and assignments as loops. */
#include "frontend/fortran/lower.h"

#include <string.h>

/* Shorter nests are not worth a launch of their own. */
enum { FEWEST_PARALLEL_ELEMENTS = 16 };

Expr *element_count(Lowering *lowering, const Value *value) {
  Expr *count = integer(lowering, 1);
  for (int dimension = 0; dimension < value->rank; dimension++) {
    Expr *extent = value->extent[dimension];
    if (!extent)
      REFUSE(lowering, "the last extent of an assumed-size array is not known");
    bool is_measured = extent->kind == EXPR_VARIABLE && extent->variable->is_host_value;
    count = multiply(lowering, count,
                     is_measured ? extent : binary(lowering, OP_MAX, extent, integer(lowering, 0)));
  }
  return count;
}

void open_nest(Lowering *lowering, Nest *nest, const Value *shape) {
  *nest = (Nest){.shape = shape};
  for (int dimension = 0; dimension < shape->rank; dimension++) {
    const Expr *extent = shape->extent[dimension];
    if (!extent)
      REFUSE(lowering, "the last extent of an assumed-size array is not known");
    const Type *type = common_type(extent->type, basic_type(TYPE_INT));
    const char *name = format(lowering->arena, "dim%d", dimension + 1);
    nest->counters[dimension] =
        new_variable(lowering->arena, new_local(lowering->arena, name, type, lowering->at));
  }
  nest->outer = begin_output(lowering, &nest->body);
  lowering->loop_depth += shape->rank;
}

Stmt *as_independent(Lowering *lowering, Stmt *loops, int depth) {
  Arena *arena = lowering->arena;
  Directive *directive = NEW(arena, Directive, DIRECTIVE_LOOP, loops->at, .text = "loop");
  Clause collapse = {CLAUSE_COLLAPSE, loops->at, .modifiers = MODIFIER_IMPLICIT};
  APPEND(arena, collapse.arguments,
         (Argument){format(arena, "%d", depth), integer(lowering, depth)});
  APPEND(arena, directive->clauses,
         (Clause){CLAUSE_INDEPENDENT, loops->at, .modifiers = MODIFIER_IMPLICIT});
  APPEND(arena, directive->clauses, collapse);
  return NEW(arena, Stmt, STMT_DIRECTIVE, loops->at, .directed = {directive, loops});
}

/* Inside a loop, the passes choose which level to spread; a directive would take that choice from
   them. They look at unmarked loops only in `kernels` and below a `loop` directive. */
static bool deserves_directive(Lowering *lowering, const Nest *nest) {
  long count;
  if (nest->is_sequential || lowering->directive_depth || lowering->construct == DIRECTIVE_SERIAL ||
      (lowering->loop_depth && lowering->construct == DIRECTIVE_KERNELS))
    return false;
  return !is_constant(element_count(lowering, nest->shape), &count) ||
         count >= FEWEST_PARALLEL_ELEMENTS;
}

void close_nest(Lowering *lowering, Nest *nest) {
  Arena *arena = lowering->arena;
  const Value *shape = nest->shape;
  lowering->loop_depth -= shape->rank;
  Stmt *loops = end_output(lowering, nest->outer);
  if (!shape->rank) {
    EACH (stmt, loops->block)
      emit(lowering, *stmt);
    return;
  }
  for (int dimension = 0; dimension < shape->rank; dimension++)
    loops = new_loop(arena, nest->counters[dimension]->variable, integer(lowering, 0),
                     subtract(lowering, shape->extent[dimension], integer(lowering, 1)), loops);
  if (deserves_directive(lowering, nest)) {
    loops = as_independent(lowering, loops, shape->rank);
    if (nest->accumulator) {
      Directive *directive = loops->directed.directive;
      add_clause(lowering, directive, CLAUSE_REDUCTION,
                 item_for(lowering, nest->accumulator->variable));
      find_clause(directive, CLAUSE_REDUCTION)->op = nest->op;
    }
  }
  emit(lowering, loops);
}

static Value *apply_at(Lowering *lowering, Values arguments, Expr *const *positions,
                       ScalarFunction function, const void *context) {
  Values elements = {0};
  EACH (argument, arguments)
    APPEND(lowering->arena, elements, *argument ? scalar_at(lowering, *argument, positions) : NULL);
  return function(lowering, elements, context);
}

/* A function that needs statements cannot be one expression, so its results go to a temporary. */
Value *map_elements(Lowering *lowering, Values arguments, ScalarFunction function,
                    const void *context) {
  const Value *array = NULL;
  EACH (argument, arguments)
    if (*argument && (*argument)->rank && !array)
      array = *argument;
  if (!array)
    return function(lowering, arguments, context);

  Stmts trial = {0}, *outer = begin_output(lowering, &trial);
  const Value *element = apply_at(lowering, arguments, (Expr *[MAX_RANK]){0}, function, context);
  end_output(lowering, outer);
  Value *result = with_element(lowering, array, element ? element->element : NULL);
  if (element) {
    result->type = element->type;
    result->derived = element->derived;
    if (!trial.count)
      return result;
    result = temporary_like(lowering, "elements", result);
  }
  Nest nest;
  open_nest(lowering, &nest, array);
  nest.is_sequential = !element;
  lowering->directive_depth++;
  element = apply_at(lowering, arguments, nest.counters, function, context);
  lowering->directive_depth--;
  if (element)
    emit_assignment(lowering, element_at(lowering, result, nest.counters), element->element);
  close_nest(lowering, &nest);
  return element ? result : NULL;
}

static void store_elements(Lowering *lowering, const Value *target, const Value *value,
                           const Value *mask) {
  Nest nest;
  open_nest(lowering, &nest, target);
  emit_assignment(lowering, element_at(lowering, target, nest.counters),
                  element_at(lowering, value, nest.counters));
  if (mask) {
    Stmt **store = &nest.body.items[0];
    *store = new_if(lowering->arena, element_at(lowering, mask, nest.counters), *store, NULL);
  }
  close_nest(lowering, &nest);
}

Value *materialise(Lowering *lowering, const char *name, const Value *value) {
  if (!value->rank) {
    Value *copy = with_element(lowering, value, NULL);
    place_value(lowering, copy, temporary(lowering, name, value->type, value->element));
    return copy;
  }
  Value *copy = temporary_like(lowering, name, value);
  store_elements(lowering, copy, value, NULL);
  return copy;
}

typedef enum { SAME_OR_APART, APART, MAY_CROSS } Overlap;

/* Whether one iteration's read, through the target's own variable, can be another's store. */
static Overlap compare_paths(Lowering *lowering, const Expr *stored, const Expr *read) {
  if (stored->kind != read->kind)
    return MAY_CROSS;
  if (stored->kind == EXPR_MEMBER) {
    if (stored->member.base->type == read->member.base->type &&
        stored->member.field != read->member.field)
      return APART;
    return compare_paths(lowering, stored->member.base, read->member.base);
  }
  if (stored->kind != EXPR_INDEX)
    return same_expr(stored, read) ? SAME_OR_APART : MAY_CROSS;
  Overlap outer = compare_paths(lowering, stored->index.base, read->index.base);
  Expr *mine = stored->index.subscript, *other = read->index.subscript;
  if (outer == APART || same_expr(mine, other))
    return outer;
  if (has_placeholder(lowering, mine) || has_placeholder(lowering, other))
    return MAY_CROSS;
  long distance;
  return is_constant(subtract(lowering, mine, other), &distance) && distance ? APART : outer;
}

typedef struct {
  Lowering *lowering;
  const Expr *stored;
  bool found;
} Search;

static bool may_alias(const Lowering *lowering, const Symbol *first, const Symbol *second) {
  Symbols aliased = lowering->file->aliased;
  return contains_symbol(aliased, first) && contains_symbol(aliased, second) &&
         (first->type->kind == TYPE_POINTER || second->type->kind == TYPE_POINTER);
}

static bool find_crossing(Expr **slot, void *context) {
  Search *search = context;
  Expr *read = *slot;
  if (read->kind != EXPR_INDEX && read->kind != EXPR_MEMBER && read->kind != EXPR_VARIABLE)
    return true;
  const Symbol *mine = root_symbol(search->stored), *other = root_symbol(read);
  search->found |= mine == other
                       ? compare_paths(search->lowering, search->stored, read) == MAY_CROSS
                       : other && may_alias(search->lowering, mine, other);
  for (; read->kind == EXPR_INDEX || read->kind == EXPR_MEMBER;
       read = read->kind == EXPR_INDEX ? read->index.base : read->member.base)
    if (read->kind == EXPR_INDEX)
      walk_expr(&read->index.subscript, &(Visitor){find_crossing, .context = search});
  return false;
}

static bool crosses(Lowering *lowering, const Value *target, Expr *read) {
  Search search = {lowering, target->element, false};
  walk_expr(&read, &(Visitor){find_crossing, .context = &search});
  return search.found;
}

static bool holds_allocatable(const Value *value) {
  return value->derived && has_attribute(value->derived, "ALLOC-COMP");
}

/* Fortran evaluates the whole of the right side before it stores anything. */
void assign(Lowering *lowering, const Value *target, Value *value, Value *mask) {
  if (!target->is_variable)
    REFUSE(lowering, "this cannot be assigned on the device");
  if (holds_allocatable(target))
    REFUSE(lowering, "assigning a type with allocatable components would allocate on the device; "
                     "assign the components");
  if (target->rank && crosses(lowering, target, target->element))
    target = frozen_variable(lowering, target);
  for (int dimension = 0; dimension < target->rank; dimension++)
    if (crosses(lowering, target, target->extent[dimension]))
      target = frozen_variable(lowering, target);
  if (mask && crosses(lowering, target, mask->element))
    mask = materialise(lowering, "mask", mask);
  if (target->rank && crosses(lowering, target, value->element)) {
    Value *copy = temporary_like(lowering, "right_side", value);
    store_elements(lowering, copy, value, value->rank ? mask : NULL);
    value = copy;
  }
  store_elements(lowering, target, value, mask);
}

Value *reshaped(Lowering *lowering, const Value *source, const Value *shape) {
  Expr *offset = integer(lowering, 0), *positions[MAX_RANK] = {0};
  for (int dimension = shape->rank; dimension--;)
    offset = add(lowering, placeholder(lowering, dimension),
                 dimension + 1 < shape->rank ? multiply(lowering, shape->extent[dimension], offset)
                                             : offset);
  for (int dimension = 0; dimension + 1 < source->rank; dimension++) {
    positions[dimension] = binary(lowering, OP_REMAINDER, offset, source->extent[dimension]);
    offset = binary(lowering, OP_DIVIDE, offset, source->extent[dimension]);
  }
  positions[source->rank ? source->rank - 1 : 0] = offset;
  Value *result = with_element(lowering, shape, element_at(lowering, source, positions));
  result->type = source->type;
  result->derived = source->derived;
  result->is_variable = source->is_variable;
  return result;
}

/* The values of an implied do, with its counter as one more dimension. */
static Value *lower_implied_do(Lowering *lowering, const Node *node) {
  Node *const *limits = node->base->operands.items;
  Expr *first = lower_scalar(lowering, limits[0]), *last = lower_scalar(lowering, limits[1]);
  Expr *step = limits[2] ? lower_scalar(lowering, limits[2]) : integer(lowering, 1);
  const Entity *counter = resolve_name(lowering, node->base->keyword);
  Expr *turn = new_variable(lowering->arena,
                            new_local(lowering->arena, "turn", basic_type(TYPE_INT), lowering->at));
  Frame frame;
  open_frame(lowering, &frame, NULL);
  bind_entity(lowering, counter,
              scalar(lowering, typed_value(lowering, counter)->type,
                     add(lowering, multiply(lowering, turn, step), first)));
  int emitted = lowering->output->count;
  const Value *inner = lower_value(lowering, node->operands.items[0]);
  lowering->frame = frame.outer;
  bool is_regular =
      node->operands.count == 1 && lowering->output->count == emitted && inner->rank < MAX_RANK;
  for (int dimension = 0; dimension < inner->rank; dimension++)
    is_regular &= !expr_mentions(inner->extent[dimension], turn->variable);
  if (!is_regular)
    REFUSE(lowering, "this implied do cannot be translated; write it as a loop");
  Value *result = with_element(lowering, inner, copy_expr(lowering->arena, inner->element));
  substitute_in_expr(lowering->arena, &result->element, turn->variable,
                     placeholder(lowering, result->rank));
  result->extent[result->rank++] = trip_count(lowering, first, last, step);
  return result;
}

static Value *lower_constructor_part(Lowering *lowering, const Node *node) {
  Value *part = node->kind == NODE_IMPLIED_DO ? lower_implied_do(lowering, node)
                                              : lower_value(lowering, node);
  return part->rank < 2 ? part
                        : reshaped(lowering, part,
                                   &(Value){.rank = 1, .extent = {element_count(lowering, part)}});
}

/* real(8) of [real(8) :: ...] */
static const Type *constructor_type(Lowering *lowering, const Node *node, const Type *of_values) {
  const char *name = node ? root_name(node)->text : "";
  if (strcmp(name, "doubleprecision") == 0)
    return kind_type(lowering, BASE_REAL, lowering->file->double_kind);
  for (BaseType base = BASE_INTEGER; node && base <= BASE_LOGICAL; base++)
    if (strcmp(name, base_name(base)) == 0)
      return node->operands.count
                 ? kind_type(lowering, base, (int)lower_constant(lowering, *node->operands.items))
                 : default_type(lowering, base);
  return of_values;
}

Value *lower_array_constructor(Lowering *lowering, const Node *node) {
  Values parts = {0};
  Expr *length = integer(lowering, 0);
  EACH (operand, node->operands) {
    APPEND(lowering->arena, parts, lower_constructor_part(lowering, *operand));
    length = add(lowering, length, element_count(lowering, parts.items[parts.count - 1]));
  }
  if (!parts.count)
    REFUSE(lowering, "an empty array constructor cannot be translated");
  const Type *type = constructor_type(lowering, node->base, parts.items[0]->type);
  if (parts.count == 1 && parts.items[0]->rank)
    return convert(lowering, with_element(lowering, *parts.items, parts.items[0]->element), type);

  Value *array = temporary_like(lowering, "list",
                                &(Value){type, parts.items[0]->derived, 1, .extent = {length}});
  Expr *start = integer(lowering, 0);
  EACH (part, parts) {
    Expr *position = (*part)->rank ? add(lowering, placeholder(lowering, 0), start) : start;
    Expr *slot = element_at(lowering, array, (Expr *[MAX_RANK]){position});
    store_elements(lowering, with_element(lowering, *part, slot), *part, NULL);
    start = add(lowering, start, element_count(lowering, *part));
  }
  return array;
}
