/* Expressions, assignments and calls. */
#include "backends/mncore2/lowering.h"

#include "ir/library.h"
#include "ir/walk.h"

static void initialise_parts(Lowering *lowering, Place place, Exprs elements) {
  const Type *type = place.type;
  for (int index = 0; index < elements.count; index++) {
    const Field *field = is_record(type) ? &type->record.fields.items[index] : NULL;
    Leaf part =
        field ? (Leaf){format(lowering->arena, "_%s", field->name), field->offset, field->type}
        : type->kind == TYPE_ARRAY
            ? (Leaf){format(lowering->arena, "%d", index), index * type_size(type->array.element),
                     type->array.element}
            : (Leaf){"", 0, type};
    assign_place(lowering, member_place(lowering, place, &part), elements.items[index]);
  }
}

static void copy_place(Lowering *lowering, Place to, Place from) {
  Leaves leaves = leaves_of(lowering, to.type);
  EACH (leaf, leaves)
    write_place(lowering, member_place(lowering, to, leaf),
                read_place(lowering, member_place(lowering, from, leaf)));
}

void assign_place(Lowering *lowering, Place place, const Expr *source) {
  Leaves leaves = leaves_of(lowering, place.type);
  if (source->kind == EXPR_AGGREGATE) {
    EACH (leaf, leaves)
      write_place(lowering, member_place(lowering, place, leaf), integer_value(lowering, 0));
    initialise_parts(lowering, place, source->elements);
  } else if (is_arithmetic(place.type)) {
    write_place(lowering, place, value_of(lowering, source));
  } else {
    copy_place(lowering, place, place_of(lowering, source));
  }
}

/* `target op= operand`. Where an operand's cell is the outcome, it is read before it changes. */
static Value update(Lowering *lowering, const Expr *target, Operator op, Value operand,
                    bool gives_old_value, bool is_used) {
  Place place = place_of(lowering, target);
  Value before = op ? read_place(lowering, place) : operand;
  if (gives_old_value && is_used)
    before = named(lowering, before, "before");
  Value after = convert_value(
      lowering, op ? binary_operation(lowering, op, before, operand) : operand, place.type);
  if (is_used)
    after = named(lowering, after, "stored");
  write_place(lowering, place, after);
  return gives_old_value ? before : after;
}

Value effect_of(Lowering *lowering, const Expr *expr, bool is_used) {
  if (expr->kind == EXPR_ASSIGN && !is_arithmetic(expr->type)) {
    Place from = place_of(lowering, expr->binary.right);
    copy_place(lowering, place_of(lowering, expr->binary.left), from);
    return (Value){.type = basic_type(TYPE_VOID)};
  }
  if (expr->kind == EXPR_ASSIGN)
    return update(lowering, expr->binary.left, expr->binary.op,
                  value_of(lowering, expr->binary.right), false, is_used);
  if (!stored_lvalue(expr))
    return value_of(lowering, expr);
  Operator op = expr->unary.op;
  return update(lowering, expr->unary.operand,
                op == OP_PRE_INCREMENT || op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT,
                integer_value(lowering, 1), op >= OP_POST_INCREMENT, is_used);
}

static Value value_under(Lowering *lowering, Value mask, const Expr *expr) {
  Value outer = lowering->active;
  lowering->active = named(lowering, both(lowering, outer, mask), "mask");
  Value value = value_of(lowering, expr);
  lowering->active = outer;
  return value;
}

static Value logical_value(Lowering *lowering, const Expr *expr) {
  bool is_or = expr->binary.op == OP_OR;
  Value left = named(lowering, mask_of(lowering, value_of(lowering, expr->binary.left)), "holds");
  if (is_exactly(left, is_or))
    return left;
  Value right = mask_of(
      lowering, value_under(lowering, is_or ? opposite(lowering, left) : left, expr->binary.right));
  return (is_or ? either : both)(lowering, left, right);
}

static Value binary_value(Lowering *lowering, const Expr *expr) {
  Operator op = expr->binary.op;
  if (op == OP_AND || op == OP_OR)
    return logical_value(lowering, expr);
  Value left = effect_of(lowering, expr->binary.left, op != OP_COMMA);
  Value right = value_of(lowering, expr->binary.right);
  return op == OP_COMMA ? right : binary_operation(lowering, op, left, right);
}

static Value conditional_value(Lowering *lowering, const Expr *expr) {
  const Expr *then = expr->conditional.then, *otherwise = expr->conditional.otherwise;
  Value mask = mask_of(lowering, value_of(lowering, expr->conditional.condition));
  if (is_exactly(mask, 0) || is_exactly(mask, 1))
    return convert_value(lowering, value_of(lowering, is_exactly(mask, 1) ? then : otherwise),
                         expr->type);
  mask = named(lowering, mask, "holds");
  Value first = convert_value(lowering, value_under(lowering, mask, then), expr->type);
  Value second = value_under(lowering, opposite(lowering, mask), otherwise);
  return choose(lowering, mask, first, convert_value(lowering, second, expr->type));
}

/* The parameters come into scope together, once all arguments are known. */
static void pass_arguments(Lowering *lowering, const Expr *call) {
  Symbols parameters = call->call.function->parameters;
  Local *locals[parameters.count + 1];
  for (int index = 0; index < parameters.count; index++) {
    const Symbol *parameter = parameters.items[index];
    locals[index] = add_local(
        lowering, new_local(lowering->arena, parameter->name, parameter->type, parameter->at));
    assign_place(lowering, whole_local(lowering, locals[index]), call->call.arguments.items[index]);
  }
  for (int index = 0; index < parameters.count; index++)
    locals[index]->symbol = parameters.items[index];
}

Local *inline_call(Lowering *lowering, const Expr *call) {
  enum { DEEPEST_CALL = 32 };
  const Function *function = call->call.function;
  if (!function->body || function->parameters.count != call->call.arguments.count)
    give_up(lowering, "'%s' is not defined in this file, and a PE makes no calls", function->name);
  if (lowering->reach.depth == DEEPEST_CALL)
    give_up(lowering, "'%s' is recursive, and a PE makes no calls", function->name);
  int scope = lowering->locals.count;
  Reach outer = lowering->reach;
  Value active = lowering->active;
  pass_arguments(lowering, call);
  Local *returned = NULL;
  if (function->result->kind != TYPE_VOID) {
    returned = add_local(
        lowering, new_local(lowering->arena, function->name, function->result, function->at));
    returned->is_control = true;
  }
  lowering->reach = (Reach){.on_return = new_landing(lowering, "returned"),
                            returned,
                            lowering->labels.count,
                            outer.depth + 1,
                            outer.unrolled};
  flatten_stmt(lowering, function->body);
  land(lowering, lowering->reach.on_return);
  lowering->active = active;
  lowering->reach = outer;
  lowering->locals.count = scope;
  return returned;
}

static Value call_value(Lowering *lowering, const Expr *call) {
  Function *function = call->call.function;
  Exprs given = call->call.arguments;
  if (!is_math_function(function) || function->parameters.count != given.count) {
    Local *returned = inline_call(lowering, call);
    return returned && is_arithmetic(function->result) ? returned->values[0]
                                                       : (Value){.type = basic_type(TYPE_VOID)};
  }
  Value arguments[given.count + 1];
  for (int index = 0; index < given.count; index++)
    arguments[index] = convert_value(lowering, value_of(lowering, given.items[index]),
                                     function->parameters.items[index]->type);
  return call_library(lowering, function, arguments);
}

static Value node_value(Lowering *lowering, const Expr *expr) {
  if (stored_lvalue(expr))
    return effect_of(lowering, expr, true);
  switch (expr->kind) {
  case EXPR_INTEGER:
  case EXPR_FLOAT:
    return convert_value(lowering, host_value(lowering, copy_expr(lowering->arena, expr)),
                         expr->type);
  case EXPR_UNARY:
    if (expr->unary.op > OP_COMPLEMENT)
      give_up(lowering, "it takes an address, and a PE cannot index");
    return unary_operation(lowering, expr->unary.op, value_of(lowering, expr->unary.operand));
  case EXPR_BINARY:
    return binary_value(lowering, expr);
  case EXPR_CONDITIONAL:
    return conditional_value(lowering, expr);
  case EXPR_CAST: {
    Value value = value_of(lowering, expr->unary.operand);
    return expr->type->kind == TYPE_VOID ? value : convert_value(lowering, value, expr->type);
  }
  case EXPR_CALL:
    return call_value(lowering, expr);
  default:
    return read_place(lowering, place_of(lowering, expr));
  }
}

Value value_of(Lowering *lowering, const Expr *expr) {
  /* Clang limits how deeply brackets nest. */
  enum { MOST_EFFORT = 100000, MOST_NODES_IN_LINE = 100 };
  if (++lowering->effort > MOST_EFFORT)
    give_up(lowering, "it is too long once its calls are inlined");
  Value value = node_value(lowering, expr);
  return count_nodes(value.pe) > MOST_NODES_IN_LINE ? named(lowering, value, "part") : value;
}
