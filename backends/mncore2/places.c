/* Variables and lvalues. Structs and arrays are taken apart into their numbers. */
#include "backends/mncore2/lowering.h"

#include "ir/walk.h"

enum { MOST_LEAVES = 256, MOST_CHOICES = 128 };

static void add_leaves(Lowering *lowering, Leaf whole, Leaves *leaves) {
  Arena *arena = lowering->arena;
  const Type *type = whole.type;
  if (type->kind == TYPE_STRUCT) {
    EACH (field, type->record.fields) {
      if (field->bit_width)
        give_up(lowering, "the PEs have no bit-fields");
      add_leaves(lowering,
                 (Leaf){format(arena, "%s_%s", whole.suffix, field->name),
                        whole.offset + field->offset, field->type},
                 leaves);
    }
  } else if (type->kind == TYPE_ARRAY && type_size(type) > 0) {
    long size = type_size(type->array.element);
    for (long index = 0; index * size < type_size(type); index++)
      add_leaves(lowering,
                 (Leaf){format(arena, "%s%ld", whole.suffix, index), whole.offset + index * size,
                        type->array.element},
                 leaves);
  } else if (!is_arithmetic(type) || type->kind > TYPE_DOUBLE) {
    give_up(lowering,
            "the PEs have only integers, float and double, and structs and arrays of them");
  } else if (leaves->count == MOST_LEAVES) {
    give_up(lowering, "it has a variable of more than %d numbers", MOST_LEAVES);
  } else {
    APPEND(arena, *leaves, whole);
  }
}

Leaves leaves_of(Lowering *lowering, const Type *type) {
  Leaves leaves = {0};
  add_leaves(lowering, (Leaf){"", 0, type}, &leaves);
  return leaves;
}

static Local *new_variable_state(Lowering *lowering, const Symbol *symbol) {
  Local *local = NEW(lowering->arena, Local, symbol, leaves_of(lowering, symbol->type),
                     .mask = lowering->active);
  local->values = arena_allocate(lowering->arena, local->leaves.count * sizeof(Value));
  for (int index = 0; index < local->leaves.count; index++)
    local->values[index].type = local->leaves.items[index].type;
  return local;
}

Local *add_local(Lowering *lowering, const Symbol *symbol) {
  APPEND(lowering->arena, lowering->locals, new_variable_state(lowering, symbol));
  return lowering->locals.items[lowering->locals.count - 1];
}

static Local *declare_invariant(Lowering *lowering, const Symbol *symbol) {
  Symbols parameters = lowering->schedule->kernel->parameters;
  Local *local = new_variable_state(lowering, symbol);
  if (symbol->constant) {
    assign_place(lowering, whole_local(lowering, local), symbol->constant);
    return local;
  }
  int parameter = 0;
  while (parameter < parameters.count && parameters.items[parameter] != symbol)
    parameter++;
  if (parameter == parameters.count || is_indexable(symbol->type))
    give_up(lowering, "a PE cannot reach '%s'", symbol->name);
  APPEND(lowering->arena, lowering->parameters, local);
  EACH (leaf, local->leaves)
    local->values[leaf - local->leaves.items] =
        host_result(lowering, (Step){STEP_ARGUMENT, .argument = {parameter, leaf->offset}},
                    format(lowering->arena, "%s%s", symbol->name, leaf->suffix), leaf->type);
  return local;
}

Local *local_of(Lowering *lowering, const Symbol *symbol) {
  for (int index = lowering->locals.count - 1; index >= 0; index--)
    if (lowering->locals.items[index]->symbol == symbol)
      return lowering->locals.items[index];
  EACH (local, lowering->parameters)
    if ((*local)->symbol == symbol)
      return *local;
  return declare_invariant(lowering, symbol);
}

Place whole_local(Lowering *lowering, Local *local) {
  Place place = {local->symbol->type, "", .local = local};
  APPEND(lowering->arena, place.choices, (Choice){.when = integer_value(lowering, 1)});
  return place;
}

Place member_place(Lowering *lowering, Place whole, const Leaf *part) {
  Place place = {part->type, format(lowering->arena, "%s%s", whole.suffix, part->suffix),
                 whole.local, .operand = whole.operand};
  EACH (choice, whole.choices)
    APPEND(lowering->arena, place.choices,
           (Choice){choice->when, choice->offset + part->offset, choice->subscripts});
  return place;
}

static Exprs extended(Arena *arena, Exprs list, Expr *last) {
  Exprs longer = {0};
  EACH (item, list)
    APPEND(arena, longer, *item);
  APPEND(arena, longer, last);
  return longer;
}

/* The place with each of the subscript's values. `size` is 0 for an operand's dimension. */
static Place with_each_subscript(Lowering *lowering, Place place, Value subscript, long least,
                                 long greatest, long size) {
  Arena *arena = lowering->arena;
  long constant;
  if (is_constant(subscript.host, &constant) && constant >= least && constant <= greatest)
    least = greatest = constant;
  if (((double)greatest - (double)least + 1) * place.choices.count > MOST_CHOICES)
    give_up(lowering, "a subscript takes too many values to choose among, and a PE cannot index");
  subscript = named(lowering, subscript, "subscript");
  __typeof__(place.choices) before = place.choices;
  place.choices = (__typeof__(place.choices)){0};
  for (long index = least; index <= greatest; index++) {
    Value number = integer_value(lowering, index);
    Value is_it = binary_operation(lowering, OP_EQUAL, subscript, number);
    EACH (choice, before)
      APPEND(
          arena, place.choices,
          (Choice){both(lowering, choice->when, is_it), choice->offset + index * size,
                   size ? choice->subscripts : extended(arena, choice->subscripts, number.host)});
  }
  return place;
}

static bool subscript_bounds(const Dimension *dimension, long *least, long *greatest) {
  if (dimension->kind == DIMENSION_FOLLOWS) {
    bool is_bounded =
        is_constant(dimension->below, least) && is_constant(dimension->above, greatest);
    *least = -*least;
    return is_bounded;
  }
  if (is_constant(dimension->lower, least) && is_constant(dimension->upper, greatest))
    return true;
  *least = 0;
  bool has_extent = is_constant(dimension->extent, greatest);
  --*greatest;
  return has_extent;
}

static Place operand_place(Lowering *lowering, const Expr *access) {
  const Operand *operand = &lowering->schedule->kernel->operands.items[access->access.operand];
  Place place = {access->type, "", .operand = access->access.operand};
  APPEND(lowering->arena, place.choices, (Choice){.when = integer_value(lowering, 1)});
  for (int d = 0; d < access->access.subscripts.count; d++) {
    Value subscript = value_of(lowering, access->access.subscripts.items[d]);
    long least = 0, greatest = 0;
    if (subscript.host) {
      EACH (choice, place.choices)
        choice->subscripts = extended(lowering->arena, choice->subscripts, subscript.host);
    } else if (subscript_bounds(&operand->dimensions.items[d], &least, &greatest)) {
      place = with_each_subscript(lowering, place, subscript, least, greatest, 0);
    } else {
      give_up(lowering, "a subscript of '%s' is irregular, and a PE cannot index",
              operand->pointer->name);
    }
  }
  return place;
}

static Place element_place(Lowering *lowering, const Expr *element) {
  const Expr *base = element->index.base;
  long size = type_size(element->type);
  if (base->type->kind != TYPE_ARRAY || size <= 0 || type_size(base->type) <= 0)
    give_up(lowering, "it follows a pointer, and a PE cannot index");
  Place array = place_of(lowering, base);
  array.type = element->type;
  return with_each_subscript(lowering, array, value_of(lowering, element->index.subscript), 0,
                             type_size(base->type) / size - 1, size);
}

static Place field_place(Lowering *lowering, const Expr *member) {
  const Type *record = member->member.base->type;
  const Field *field = &record->record.fields.items[member->member.field];
  if (record->kind == TYPE_UNION || field->bit_width)
    give_up(lowering, "the PEs have no unions or bit-fields");
  return member_place(
      lowering, place_of(lowering, member->member.base),
      &(Leaf){format(lowering->arena, "_%s", field->name), field->offset, field->type});
}

Place place_of(Lowering *lowering, const Expr *lvalue) {
  switch (lvalue->kind) {
  case EXPR_VARIABLE:
    return whole_local(lowering, local_of(lowering, lvalue->variable));
  case EXPR_ACCESS:
    return operand_place(lowering, lvalue);
  case EXPR_INDEX:
    return element_place(lowering, lvalue);
  case EXPR_MEMBER:
    return field_place(lowering, lvalue);
  case EXPR_CALL:
    return whole_local(lowering, inline_call(lowering, lvalue));
  case EXPR_AGGREGATE: {
    Symbol *temporary = new_local(lowering->arena, "literal", lvalue->type, lvalue->at);
    Place place = whole_local(lowering, add_local(lowering, temporary));
    assign_place(lowering, place, lvalue);
    return place;
  }
  default:
    give_up(lowering, "it uses a struct or an address in a way that a PE cannot");
  }
}

static Value *value_at(const Local *local, long offset) {
  int index = 0;
  while (local->leaves.items[index].offset != offset)
    index++;
  return &local->values[index];
}

Value read_place(Lowering *lowering, Place place) {
  Value value = {.type = place.type};
  if (!is_arithmetic(place.type) || place.type->kind > TYPE_DOUBLE)
    give_up(lowering, "it uses a struct or an address in a way that a PE cannot");
  EACH (choice, place.choices) {
    Value own =
        place.local ? *value_at(place.local, choice->offset) : read_cell(lowering, place, choice);
    value = choose(lowering, choice->when, own, value);
  }
  return value;
}

Value write_place(Lowering *lowering, Place place, Value value) {
  const char *name = place.local
                         ? format(lowering->arena, "%s%s", place.local->symbol->name, place.suffix)
                         : "stored";
  value = convert_value(lowering, value, place.type);
  if (place.local || place.choices.count > 1)
    value = named(lowering, value, name);
  EACH (choice, place.choices) {
    if (!place.local) {
      write_cell(lowering, place, choice, value);
      continue;
    }
    /* The iterations that skipped its declaration never read it. */
    Value mask = same_value(place.local->mask, lowering->active)
                     ? choice->when
                     : both(lowering, lowering->active, choice->when);
    Value *held = value_at(place.local, choice->offset);
    *held = named(lowering, choose(lowering, mask, value, *held), name);
  }
  return value;
}
