#include "ir/build.h"

#include "ir/walk.h"

Symbol *new_local(Arena *arena, const char *name, const Type *type, Position at) {
  return NEW(arena, Symbol, .name = name, .type = type, .at = at);
}

Expr *new_integer(Arena *arena, long value) {
  const Type *type = basic_type(value == (int)value ? TYPE_INT : TYPE_LONG);
  return NEW(arena, Expr, EXPR_INTEGER, type, .integer = value);
}

Expr *new_variable(Arena *arena, Symbol *symbol) {
  return NEW(arena, Expr, EXPR_VARIABLE, symbol->type, symbol->at, .variable = symbol);
}

static Expr *folded(Expr *expr, bool has_literal_operands) {
  long value;
  if (has_literal_operands && is_constant(expr, &value))
    *expr = (Expr){EXPR_INTEGER, expr->type, expr->at, .integer = value};
  return expr;
}

static const Type *unary_type(Arena *arena, Operator op, const Type *operand) {
  switch (op) {
  case OP_NOT:
    return basic_type(TYPE_INT);
  case OP_NEGATE:
  case OP_COMPLEMENT:
    return common_type(operand, operand);
  case OP_ADDRESS:
    return pointer_type(arena, operand);
  case OP_REAL:
  case OP_IMAGINARY:
    return is_complex(operand) ? basic_type(operand->kind - TYPE_FLOAT_COMPLEX + TYPE_FLOAT)
                               : operand;
  default:
    return operand;
  }
}

Expr *new_unary(Arena *arena, Operator op, Expr *operand) {
  const Type *type = unary_type(arena, op, operand->type);
  return folded(NEW(arena, Expr, EXPR_UNARY, type, operand->at, .unary = {op, operand}),
                operand->kind == EXPR_INTEGER);
}

static const Type *binary_type(Arena *arena, Operator op, const Type *left, const Type *right) {
  if (op == OP_COMMA)
    return right;
  if (op >= OP_AND && op <= OP_GREATER_EQUAL)
    return basic_type(TYPE_INT);
  if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT)
    return common_type(left, left);
  if (is_indexable(left) && is_indexable(right))
    return basic_type(TYPE_LONG);
  if (is_indexable(left) || is_indexable(right))
    return pointer_type(arena, indexed_type(is_indexable(left) ? left : right));
  return common_type(left, right);
}

static bool is_literal(const Expr *expr, long value) {
  return expr->kind == EXPR_INTEGER && expr->integer == value;
}

Expr *new_binary(Arena *arena, Operator op, Expr *left, Expr *right) {
  const Type *type = binary_type(arena, op, left->type, right->type);
  if (is_integer(type) || type->kind == TYPE_POINTER) {
    long identity = op == OP_MULTIPLY || op == OP_DIVIDE;
    if (op <= OP_DIVIDE && is_literal(right, identity) && left->type->kind == type->kind)
      return left;
    if ((op == OP_ADD || op == OP_MULTIPLY) && is_literal(left, identity) &&
        right->type->kind == type->kind)
      return right;
  }
  Position at = left->at.file ? left->at : right->at;
  return folded(NEW(arena, Expr, EXPR_BINARY, type, at, .binary = {op, left, right}),
                left->kind == EXPR_INTEGER && right->kind == EXPR_INTEGER);
}

Expr *new_assign(Arena *arena, Operator op, Expr *target, Expr *value) {
  return NEW(arena, Expr, EXPR_ASSIGN, target->type, target->at, .binary = {op, target, value});
}

Expr *new_conditional(Arena *arena, Expr *condition, Expr *then, Expr *otherwise) {
  const Type *type = common_type(then->type, otherwise->type);
  if (type->kind == TYPE_ARRAY)
    type = pointer_type(arena, type->array.element);
  return NEW(arena, Expr, EXPR_CONDITIONAL, type, condition->at,
             .conditional = {condition, then, otherwise});
}

Expr *new_cast(Arena *arena, const Type *type, Expr *operand) {
  if (same_type(type, operand->type))
    return operand;
  return folded(NEW(arena, Expr, EXPR_CAST, type, operand->at, .unary = {OP_NONE, operand}),
                operand->kind == EXPR_INTEGER);
}

Expr *new_call(Arena *arena, Function *function, Exprs arguments) {
  Position at = arguments.count ? arguments.items[0]->at : function->at;
  return NEW(arena, Expr, EXPR_CALL, function->result, at, .call = {function, arguments});
}

Expr *new_index(Arena *arena, Expr *base, Expr *subscript) {
  return NEW(arena, Expr, EXPR_INDEX, indexed_type(base->type), base->at,
             .index = {base, subscript});
}

Expr *new_member(Arena *arena, Expr *base, int field) {
  const Type *type = base->type->record.fields.items[field].type;
  return NEW(arena, Expr, EXPR_MEMBER, type, base->at, .member = {base, field});
}

Expr *new_conjunction(Arena *arena, Expr *left, Expr *right) {
  if (!left || is_literal(left, 1))
    return right && is_literal(right, 1) ? NULL : right;
  return !right || is_literal(right, 1) ? left : new_binary(arena, OP_AND, left, right);
}

Expr *new_size_of(Arena *arena, const Type *type) {
  const Type *long_type = basic_type(TYPE_LONG);
  if (type_size(type) >= 0)
    return new_cast(arena, long_type, new_integer(arena, type_size(type)));
  Expr *element = new_size_of(arena, type->array.element);
  if (!element || !type->array.length)
    return NULL;
  return new_binary(arena, OP_MULTIPLY,
                    new_cast(arena, long_type, copy_expr(arena, type->array.length)), element);
}

Stmt *new_expr_stmt(Arena *arena, Expr *expr) {
  return NEW(arena, Stmt, STMT_EXPR, expr->at, .expr = expr);
}

Stmt *new_declare(Arena *arena, Symbol *symbol, Expr *initial) {
  return NEW(arena, Stmt, STMT_DECLARE, symbol->at, .declare = {symbol, initial});
}

Stmt *new_block(Arena *arena, Position at, Stmts statements) {
  return NEW(arena, Stmt, STMT_BLOCK, at, .block = statements);
}

static void splice(Arena *arena, Stmts *statements, Stmt *stmt) {
  if (stmt && stmt->kind == STMT_BLOCK)
    EACH (inner, stmt->block)
      APPEND(arena, *statements, *inner);
  else if (stmt)
    APPEND(arena, *statements, stmt);
}

Stmt *new_sequence(Arena *arena, Stmt *first, Stmt *second) {
  Stmts statements = {0};
  splice(arena, &statements, first);
  splice(arena, &statements, second);
  return new_block(arena, second ? second->at : first ? first->at : (Position){0}, statements);
}

Stmt *new_if(Arena *arena, Expr *condition, Stmt *then, Stmt *otherwise) {
  return NEW(arena, Stmt, STMT_IF, then->at, .branch = {condition, then, otherwise});
}

Stmt *new_loop(Arena *arena, Symbol *counter, Expr *first, Expr *last, Stmt *body) {
  Range range = {counter, first, last, new_integer(arena, 1), .declares = true};
  return NEW(arena, Stmt, STMT_LOOP, body->at, .loop = {range, body});
}
