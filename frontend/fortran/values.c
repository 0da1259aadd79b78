/* Arithmetic on subscripts, placeholders, and the statements that lowering emits on the way. */
#include "frontend/fortran/lower.h"

enum { LARGEST_REPEATED_EXPRESSION = 60 };

Expr *integer(Lowering *lowering, long value) {
  return new_integer(lowering->arena, value);
}

Expr *binary(Lowering *lowering, Operator op, Expr *left, Expr *right) {
  return new_binary(lowering->arena, op, left, right);
}

/* Returns what is left of the expression without its constant term, or NULL for nothing. */
static Expr *split_constant(Expr *expr, long *constant) {
  if (expr->kind == EXPR_INTEGER) {
    *constant = expr->integer;
    return NULL;
  }
  *constant = 0;
  bool is_sum = expr->kind == EXPR_BINARY &&
                (expr->binary.op == OP_ADD || expr->binary.op == OP_SUBTRACT) &&
                expr->binary.right->kind == EXPR_INTEGER && expr->binary.left->type == expr->type;
  if (!is_sum)
    return expr;
  *constant =
      expr->binary.op == OP_ADD ? expr->binary.right->integer : -expr->binary.right->integer;
  return expr->binary.left;
}

/* Gathers the constants at the end, so that `a(i+1)` becomes `a[i]`. */
static Expr *combine(Lowering *lowering, Operator op, Expr *left, Expr *right) {
  long first, second;
  left = split_constant(left, &first);
  right = split_constant(right, &second);
  long constant = op == OP_ADD ? first + second : first - second;
  if (op == OP_SUBTRACT && left && right && same_expr(left, right))
    left = right = NULL;
  if (!left && (!right || op == OP_SUBTRACT))
    return right ? binary(lowering, op, integer(lowering, constant), right)
                 : integer(lowering, constant);
  Expr *sum = left && right ? binary(lowering, op, left, right) : left ? left : right;
  return constant < 0 ? binary(lowering, OP_SUBTRACT, sum, integer(lowering, -constant))
                      : binary(lowering, OP_ADD, sum, integer(lowering, constant));
}

Expr *add(Lowering *lowering, Expr *left, Expr *right) {
  return combine(lowering, OP_ADD, left, right);
}

Expr *subtract(Lowering *lowering, Expr *left, Expr *right) {
  return combine(lowering, OP_SUBTRACT, left, right);
}

Expr *multiply(Lowering *lowering, Expr *left, Expr *right) {
  if (equals_constant(left, 0) || equals_constant(right, 0))
    return integer(lowering, 0);
  return binary(lowering, OP_MULTIPLY, left, right);
}

Expr *trip_count(Lowering *lowering, Expr *first, Expr *last, Expr *step) {
  if (equals_constant(step, -1))
    return add(lowering, subtract(lowering, first, last), integer(lowering, 1));
  return binary(lowering, OP_DIVIDE, add(lowering, subtract(lowering, last, first), step), step);
}

Expr *lower_bound(Lowering *lowering, const Value *array, int dimension) {
  return array->lower[dimension] ? array->lower[dimension] : integer(lowering, 1);
}

Expr *upper_bound(Lowering *lowering, const Value *array, int dimension) {
  if (!array->extent[dimension])
    REFUSE(lowering, "the last extent of an assumed-size array is not known");
  return add(lowering, array->extent[dimension],
             subtract(lowering, lower_bound(lowering, array, dimension), integer(lowering, 1)));
}

Expr *placeholder(Lowering *lowering, int dimension) {
  Symbol **symbol = &lowering->file->placeholders[dimension];
  if (!*symbol)
    *symbol = new_local(lowering->arena, "position", basic_type(TYPE_INT), (Position){0});
  return new_variable(lowering->arena, *symbol);
}

static int placeholder_number(const Lowering *lowering, const Expr *expr) {
  for (int dimension = 0; dimension < MAX_RANK && expr->kind == EXPR_VARIABLE; dimension++)
    if (expr->variable == lowering->file->placeholders[dimension])
      return dimension;
  return -1;
}

bool has_placeholder(Lowering *lowering, const Expr *expr) {
  for (int dimension = 0; dimension < MAX_RANK; dimension++) {
    const Symbol *symbol = lowering->file->placeholders[dimension];
    if (symbol && expr_mentions(expr, symbol))
      return true;
  }
  return false;
}

typedef struct {
  Lowering *lowering;
  Expr *const *positions;
} Placement;

/* Integer operations are built again, since a position may be wider than its placeholder. */
static void put_position(Expr **slot, void *context) {
  const Placement *placement = context;
  Lowering *lowering = placement->lowering;
  Expr *expr = *slot;
  int dimension = placeholder_number(lowering, expr);
  if (dimension >= 0 && placement->positions[dimension])
    *slot = placement->positions[dimension];
  else if (expr->kind == EXPR_BINARY && is_integer(expr->type))
    *slot = binary(lowering, expr->binary.op, expr->binary.left, expr->binary.right);
  else if (expr->kind == EXPR_UNARY && is_integer(expr->type))
    *slot = new_unary(lowering->arena, expr->unary.op, expr->unary.operand);
  else if (expr->kind == EXPR_INDEX && expr->index.subscript->kind == EXPR_BINARY) {
    const Expr *sum = expr->index.subscript;
    if (sum->binary.op == OP_ADD || sum->binary.op == OP_SUBTRACT)
      expr->index.subscript =
          combine(lowering, sum->binary.op, sum->binary.left, sum->binary.right);
  }
}

Expr *element_at(Lowering *lowering, const Value *value, Expr *const *positions) {
  if (!value->rank)
    return value->element;
  Expr *element = copy_expr(lowering->arena, value->element);
  walk_expr(&element,
            &(Visitor){.after_expr = put_position, .context = &(Placement){lowering, positions}});
  return element;
}

Value *with_element(Lowering *lowering, const Value *shape, Expr *element) {
  Value *value =
      NEW(lowering->arena, Value, shape->type, shape->derived, shape->rank, .element = element);
  for (int dimension = 0; dimension < shape->rank; dimension++)
    value->extent[dimension] = shape->extent[dimension];
  return value;
}

Value *scalar(Lowering *lowering, const Type *type, Expr *expr) {
  return NEW(lowering->arena, Value, type, .element = expr);
}

Value *scalar_at(Lowering *lowering, const Value *value, Expr *const *positions) {
  return NEW(lowering->arena, Value, value->type, value->derived,
             .element = element_at(lowering, value, positions), .is_variable = value->is_variable,
             .is_contiguous = value->is_contiguous, .is_polymorphic = value->is_polymorphic,
             .presence = value->presence);
}

Value *convert(Lowering *lowering, Value *value, const Type *type) {
  if (value->type == type || is_record(type))
    return value;
  Value *converted = with_element(lowering, value, new_cast(lowering->arena, type, value->element));
  converted->type = type;
  return converted;
}

void place_value(Lowering *lowering, Value *value, Expr *storage) {
  for (int dimension = value->rank; dimension--;)
    storage = new_index(lowering->arena, storage, placeholder(lowering, dimension));
  value->element = storage;
  value->is_variable = value->is_contiguous = true;
}

Symbol *root_symbol(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_VARIABLE:
    return expr->variable;
  case EXPR_INDEX:
    return root_symbol(expr->index.base);
  case EXPR_MEMBER:
    return root_symbol(expr->member.base);
  case EXPR_UNARY:
  case EXPR_CAST:
    return root_symbol(expr->unary.operand);
  case EXPR_BINARY:
    return root_symbol(expr->binary.left);
  default:
    return NULL;
  }
}

const Expr *changed_object(const Expr *expr) {
  return expr->kind == EXPR_UNARY && expr->unary.op == OP_ADDRESS ? expr->unary.operand
                                                                  : stored_lvalue(expr);
}

void note_origins(Lowering *lowering, const Value *array) {
  for (int dimension = 0; dimension < array->rank; dimension++)
    APPEND(lowering->arena, root_symbol(array->element)->origins,
           copy_expr(lowering->arena, lower_bound(lowering, array, dimension)));
}

void emit(Lowering *lowering, Stmt *stmt) {
  if (!stmt->at.file)
    stmt->at = lowering->at;
  APPEND(lowering->arena, *lowering->output, stmt);
}

void emit_assignment(Lowering *lowering, Expr *target, Expr *value) {
  Expr *assignment = new_assign(lowering->arena, OP_NONE, target, value);
  assignment->at = lowering->at;
  emit(lowering, new_expr_stmt(lowering->arena, assignment));
}

Stmts *begin_output(Lowering *lowering, Stmts *inner) {
  Stmts *outer = lowering->output;
  lowering->output = inner;
  return outer;
}

Stmt *end_output(Lowering *lowering, Stmts *outer) {
  Stmts inner = *lowering->output;
  lowering->output = outer;
  return new_block(lowering->arena, inner.count ? inner.items[0]->at : lowering->at, inner);
}

Expr *temporary(Lowering *lowering, const char *name, const Type *type, Expr *initial) {
  Symbol *symbol = new_local(lowering->arena, name, type, lowering->at);
  emit(lowering, new_declare(lowering->arena, symbol, initial));
  return new_variable(lowering->arena, symbol);
}

Expr *array_length(Lowering *lowering, const char *name, Expr *extent) {
  long length;
  if (!extent)
    REFUSE(lowering, "the last extent of an assumed-size array is not known");
  if (is_constant(extent, &length))
    return integer(lowering, length > 0 ? length : 1);
  if (extent->kind == EXPR_VARIABLE && extent->variable->is_host_value)
    return copy_expr(lowering->arena, extent);
  return temporary(lowering, format(lowering->arena, "%s_length", name), basic_type(TYPE_LONG),
                   binary(lowering, OP_MAX, extent, integer(lowering, 1)));
}

Value *temporary_like(Lowering *lowering, const char *name, const Value *shape) {
  const Type *type = shape->type;
  for (int dimension = 0; dimension < shape->rank; dimension++)
    type =
        array_type(lowering->arena, type, array_length(lowering, name, shape->extent[dimension]));
  Value *value = with_element(lowering, shape, NULL);
  place_value(lowering, value, temporary(lowering, name, type, NULL));
  return value;
}

static bool count_node(Expr **slot, void *count) {
  (void)slot;
  return ++*(int *)count <= LARGEST_REPEATED_EXPRESSION;
}

Expr *reusable(Lowering *lowering, Expr *expr) {
  int count = 0;
  walk_expr(&expr, &(Visitor){count_node, .context = &count});
  return count > LARGEST_REPEATED_EXPRESSION ? temporary(lowering, "operand", expr->type, expr)
                                             : expr;
}

/* A loop's own counter cannot change, nor can a scalar that the region never assigns or passes. */
static bool is_steady(Lowering *lowering, Symbol *symbol) {
  for (const Frame *frame = lowering->frame; frame; frame = frame->outer)
    EACH (binding, frame->bindings)
      if (!binding->value->is_variable && binding->value->element->kind == EXPR_VARIABLE &&
          binding->value->element->variable == symbol)
        return true;
  return symbol->is_host_value || symbol->constant ||
         invariant_text(lowering, new_variable(lowering->arena, symbol));
}

Expr *frozen(Lowering *lowering, Expr *expr) {
  Symbols symbols = {0};
  collect_expr_symbols(lowering->arena, expr, &symbols);
  EACH (symbol, symbols)
    if (!is_steady(lowering, *symbol))
      return temporary(lowering, expr->kind == EXPR_VARIABLE ? (*symbol)->name : "value",
                       expr->type, expr);
  return reusable(lowering, expr);
}

static bool freeze_number(Expr **slot, void *lowering) {
  if (has_placeholder(lowering, *slot) || !is_integer((*slot)->type))
    return true;
  *slot = frozen(lowering, *slot);
  return false;
}

Value *frozen_variable(Lowering *lowering, const Value *variable) {
  Value *copy = arena_copy(lowering->arena, variable, sizeof *variable);
  copy->element = copy_expr(lowering->arena, variable->element);
  for (Expr *part = copy->element; part->kind == EXPR_INDEX || part->kind == EXPR_MEMBER;
       part = part->kind == EXPR_INDEX ? part->index.base : part->member.base)
    if (part->kind == EXPR_INDEX)
      walk_expr(&part->index.subscript, &(Visitor){freeze_number, .context = lowering});
  for (int dimension = 0; dimension < copy->rank; dimension++)
    if (copy->extent[dimension])
      copy->extent[dimension] = frozen(lowering, copy->extent[dimension]);
  return copy;
}
