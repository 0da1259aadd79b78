/* Expressions. Types come from the IR's own constructors, not from clang, because only symbols
   know their run-time lengths. */
#include "frontend/c/lower.h"

#include <string.h>

static const Type *plain_type(Lowering *lowering, CXCursor cursor) {
  return lower_type(lowering, cursor, clang_getCursorType(cursor), (Lengths){0});
}

/* NULL if clang cannot work it out. */
static Expr *evaluated_integer(Lowering *lowering, CXCursor cursor) {
  CXEvalResult result = clang_Cursor_Evaluate(cursor);
  if (!result)
    return NULL;
  bool is_known = clang_EvalResult_getKind(result) == CXEval_Int;
  long value = is_known ? clang_EvalResult_getAsLongLong(result) : 0;
  clang_EvalResult_dispose(result);
  return is_known ? NEW(lowering->arena, Expr, EXPR_INTEGER, plain_type(lowering, cursor),
                        .integer = value)
                  : NULL;
}

static Expr *lower_integer(Lowering *lowering, CXCursor cursor) {
  Expr *integer = evaluated_integer(lowering, cursor);
  if (!integer)
    refuse(lowering, cursor, "device code cannot use this kind of expression");
  return integer;
}

static Expr *lower_reference(Lowering *lowering, CXCursor cursor) {
  CXCursor declaration = clang_getCursorReferenced(cursor);
  if (declaration.kind == CXCursor_EnumConstantDecl)
    return lower_integer(lowering, cursor);
  if (declaration.kind == CXCursor_FunctionDecl && lowering->is_on_host)
    refuse(lowering, cursor, "expected a variable, not a function");
  if (declaration.kind == CXCursor_FunctionDecl)
    return lower_function_address(lowering, cursor);
  return new_variable(lowering->arena, lower_variable(lowering, declaration));
}

static Expr *dereference(Arena *arena, Expr *pointer) {
  if (pointer->kind == EXPR_BINARY && pointer->binary.op == OP_ADD &&
      is_indexable(pointer->binary.left->type))
    return new_index(arena, pointer->binary.left, pointer->binary.right);
  return new_index(arena, pointer, new_integer(arena, 0));
}

static void require_indexable(Lowering *lowering, CXCursor cursor, const Expr *base) {
  if (!is_indexable(base->type) || indexed_type(base->type)->kind == TYPE_VOID)
    refuse(lowering, cursor, "device code cannot use what this points to");
}

static Expr *lower_unary(Lowering *lowering, CXCursor cursor) {
  static const Operator operators[CXUnaryOperator_Coawait + 1] = {
      [CXUnaryOperator_PostInc] = OP_POST_INCREMENT,
      [CXUnaryOperator_PostDec] = OP_POST_DECREMENT,
      [CXUnaryOperator_PreInc] = OP_PRE_INCREMENT,
      [CXUnaryOperator_PreDec] = OP_PRE_DECREMENT,
      [CXUnaryOperator_AddrOf] = OP_ADDRESS,
      [CXUnaryOperator_Minus] = OP_NEGATE,
      [CXUnaryOperator_Not] = OP_COMPLEMENT,
      [CXUnaryOperator_LNot] = OP_NOT,
      [CXUnaryOperator_Real] = OP_REAL,
      [CXUnaryOperator_Imag] = OP_IMAGINARY,
  };
  enum CXUnaryOperatorKind op = clang_getCursorUnaryOperatorKind(cursor);
  CXCursor child = last_child(lowering->syntax, cursor);
  Expr *operand = lower_expr(lowering, child);
  /* A function and a pointer to it are the same value. */
  if (is_function_type(clang_getCursorType(op == CXUnaryOperator_AddrOf ? child : cursor)))
    return operand;
  if (op == CXUnaryOperator_Deref) {
    require_indexable(lowering, cursor, operand);
    return dereference(lowering->arena, operand);
  }
  if (op == CXUnaryOperator_Plus)
    return new_cast(lowering->arena, common_type(operand->type, operand->type), operand);
  return operators[op] == OP_NONE ? operand : new_unary(lowering->arena, operators[op], operand);
}

static Expr *lower_binary(Lowering *lowering, CXCursor cursor) {
#define BOTH(name, op) [CXBinaryOperator_##name] = (op), [CXBinaryOperator_##name##Assign] = (op)
  static const Operator operators[] = {
      BOTH(Mul, OP_MULTIPLY),
      BOTH(Div, OP_DIVIDE),
      BOTH(Rem, OP_REMAINDER),
      BOTH(Add, OP_ADD),
      BOTH(Sub, OP_SUBTRACT),
      BOTH(Shl, OP_SHIFT_LEFT),
      BOTH(Shr, OP_SHIFT_RIGHT),
      BOTH(And, OP_BIT_AND),
      BOTH(Xor, OP_BIT_XOR),
      BOTH(Or, OP_BIT_OR),
      [CXBinaryOperator_LT] = OP_LESS,
      [CXBinaryOperator_GT] = OP_GREATER,
      [CXBinaryOperator_LE] = OP_LESS_EQUAL,
      [CXBinaryOperator_GE] = OP_GREATER_EQUAL,
      [CXBinaryOperator_EQ] = OP_EQUAL,
      [CXBinaryOperator_NE] = OP_NOT_EQUAL,
      [CXBinaryOperator_LAnd] = OP_AND,
      [CXBinaryOperator_LOr] = OP_OR,
      [CXBinaryOperator_Comma] = OP_COMMA,
  };
#undef BOTH
  enum CXBinaryOperatorKind op = clang_getCursorBinaryOperatorKind(cursor);
  Cursors operands = children_of(lowering->syntax, cursor);
  Expr *left = lower_expr(lowering, operands.items[0]);
  Expr *right = lower_expr(lowering, operands.items[1]);
  bool assigns = op == CXBinaryOperator_Assign || cursor.kind == CXCursor_CompoundAssignOperator;
  return (assigns ? new_assign : new_binary)(lowering->arena, operators[op], left, right);
}

static Expr *lower_conditional(Lowering *lowering, CXCursor cursor) {
  Arena *arena = lowering->arena;
  Cursors parts = children_of(lowering->syntax, cursor);
  Expr *condition = lower_expr(lowering, parts.items[0]);
  Expr *then = lower_expr(lowering, parts.items[1]);
  Expr *otherwise = lower_expr(lowering, parts.items[2]);
  /* A null pointer takes the other branch's type. */
  if (is_indexable(otherwise->type) && then->kind != EXPR_VARIABLE &&
      (!is_indexable(then->type) || indexed_type(then->type)->kind == TYPE_VOID))
    then = new_cast(arena, decayed(arena, otherwise->type), then);
  return new_conditional(arena, condition, then, otherwise);
}

/* GNU C's `a ?: b`, which libclang shows with `a` three times. */
static Expr *lower_unexposed(Lowering *lowering, CXCursor cursor) {
  Arena *arena = lowering->arena;
  Cursors parts = children_of(lowering->syntax, cursor);
  if (parts.count != 4 || begin_of(parts.items[0]) != begin_of(parts.items[1]))
    return lower_integer(lowering, cursor);
  Expr *first = lower_expr(lowering, parts.items[0]);
  Symbol *kept = hoist_temporary(lowering, "tested", decayed(arena, first->type), cursor);
  return new_conditional(arena, new_assign(arena, OP_NONE, new_variable(arena, kept), first),
                         new_variable(arena, kept), lower_expr(lowering, parts.items[3]));
}

static Expr *lower_subscript(Lowering *lowering, CXCursor cursor) {
  Cursors operands = children_of(lowering->syntax, cursor);
  Expr *left = lower_expr(lowering, operands.items[0]);
  Expr *right = lower_expr(lowering, operands.items[1]);
  bool is_swapped = is_indexable(right->type);
  require_indexable(lowering, cursor, is_swapped ? right : left);
  return new_index(lowering->arena, is_swapped ? right : left, is_swapped ? left : right);
}

static Expr *lower_member(Lowering *lowering, CXCursor cursor) {
  Expr *expr = lower_expr(lowering, last_child(lowering->syntax, cursor));
  if (is_indexable(expr->type))
    expr = dereference(lowering->arena, expr);
  const char *name = spelling_of(lowering->syntax, cursor);
  if (!*name)
    return expr;
  /* This refuses a member that is kept only as bytes. */
  plain_type(lowering, cursor);
  for (int field; is_record(expr->type) && find_member(expr->type, name, &field);) {
    bool is_direct = strcmp(expr->type->record.fields.items[field].name, name) == 0;
    expr = new_member(lowering->arena, expr, field);
    if (is_direct)
      return expr;
  }
  refuse(lowering, cursor, "device code cannot use the member '%s'", name);
}

Exprs lower_arguments(Lowering *lowering, CXCursor call, int first) {
  Exprs arguments = {0};
  for (int i = first; i < clang_Cursor_getNumArguments(call); i++)
    APPEND(lowering->arena, arguments, lower_expr(lowering, clang_Cursor_getArgument(call, i)));
  return arguments;
}

static Expr *lower_call(Lowering *lowering, CXCursor cursor) {
  Syntax *syntax = lowering->syntax;
  CXCursor named = bare_expression(syntax, children_of(syntax, cursor).items[0]);
  CXCursor callee = clang_getCursorReferenced(named);
  if (lowering->is_on_host)
    refuse(lowering, cursor, "expected a variable, not a call");
  if (named.kind != CXCursor_DeclRefExpr || callee.kind != CXCursor_FunctionDecl)
    return lower_indirect_call(lowering, cursor, named);
  Expr *builtin = lower_builtin(lowering, cursor, spelling_of(syntax, callee));
  if (builtin)
    return builtin;
  Exprs arguments = lower_arguments(lowering, cursor, 0);
  lowering->call = cursor_position(lowering, cursor);
  Function *function = lower_callee(lowering, callee, arguments);
  if (arguments.count < function->parameters.count ||
      (arguments.count > function->parameters.count && !function->is_variadic))
    refuse(lowering, cursor, "'%s' takes %d arguments, not %d", function->name,
           function->parameters.count, arguments.count);
  return new_call(lowering->arena, function, arguments);
}

/* gcc spells DBL_MAX as a long double cast to double, which need not cost a device that type. */
static Expr *lower_cast(Lowering *lowering, CXCursor cursor) {
  const Type *type = lower_written_type(lowering, cursor, clang_getCursorType(cursor));
  Expr *operand = lower_expr(lowering, last_child(lowering->syntax, cursor));
  if (type->kind == TYPE_DOUBLE && operand->kind == EXPR_FLOAT &&
      operand->type->kind == TYPE_LONG_DOUBLE && !strchr(operand->spelling, '(')) {
    operand->spelling =
        arena_string(lowering->arena, operand->spelling, strlen(operand->spelling) - 1);
    operand->type = type;
  }
  if (type->kind == TYPE_VOID && !has_side_effects(operand))
    operand = new_integer(lowering->arena, 0);
  return new_cast(lowering->arena, type, operand);
}

static Expr *lower_size(Lowering *lowering, CXCursor cursor) {
  Expr *size = evaluated_integer(lowering, cursor);
  if (size)
    return size;
  Cursors operands = children_of(lowering->syntax, cursor);
  if (operands.count == 1 && clang_isExpression(operands.items[0].kind) &&
      is_array(clang_getCursorType(operands.items[0])))
    size = new_size_of(lowering->arena, lower_expr(lowering, operands.items[0])->type);
  if (!size)
    refuse(lowering, cursor, "device code cannot take the size of a variable-length type");
  return new_cast(lowering->arena, basic_type(TYPE_UNSIGNED_LONG), size);
}

/* libclang does not say which branch was chosen, but the result's type usually does. */
static Expr *lower_generic(Lowering *lowering, CXCursor cursor) {
  Cursors branches = children_of(lowering->syntax, cursor);
  const CXCursor *chosen = NULL;
  int matches = 0;
  for (int i = 1; i < branches.count; i++)
    if (clang_isExpression(branches.items[i].kind) &&
        clang_equalTypes(clang_getCursorType(branches.items[i]), clang_getCursorType(cursor))) {
      chosen = &branches.items[i];
      matches++;
    }
  return matches == 1 ? lower_expr(lowering, *chosen) : lower_integer(lowering, cursor);
}

static Expr *lower_literal(Lowering *lowering, CXCursor cursor, ExprKind kind,
                           const char *spelling) {
  return NEW(lowering->arena, Expr, kind, plain_type(lowering, cursor), .spelling = spelling);
}

static Expr *lower_by_kind(Lowering *lowering, CXCursor cursor) {
  Syntax *syntax = lowering->syntax;
  switch (cursor.kind) {
  case CXCursor_FloatingLiteral:
  case CXCursor_ImaginaryLiteral:
    return lower_literal(lowering, cursor, EXPR_FLOAT, text_of(syntax, cursor));
  case CXCursor_StringLiteral:
    return lower_literal(lowering, cursor, EXPR_STRING, spelling_of(syntax, cursor));
  case CXCursor_DeclRefExpr:
    return lower_reference(lowering, cursor);
  case CXCursor_UnaryOperator:
    return lower_unary(lowering, cursor);
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator:
    return lower_binary(lowering, cursor);
  case CXCursor_ConditionalOperator:
    return lower_conditional(lowering, cursor);
  case CXCursor_ArraySubscriptExpr:
    return lower_subscript(lowering, cursor);
  case CXCursor_MemberRefExpr:
    return lower_member(lowering, cursor);
  case CXCursor_CallExpr:
    return lower_call(lowering, cursor);
  case CXCursor_CStyleCastExpr:
    return lower_cast(lowering, cursor);
  case CXCursor_UnaryExpr:
    return lower_size(lowering, cursor);
  case CXCursor_CompoundLiteralExpr:
    return lower_initializer(lowering, last_child(syntax, cursor), plain_type(lowering, cursor));
  case CXCursor_StmtExpr:
    return lower_statement_value(lowering, last_child(syntax, cursor));
  case CXCursor_GenericSelectionExpr:
    return lower_generic(lowering, cursor);
  case CXCursor_UnexposedExpr:
    return lower_unexposed(lowering, cursor);
  default:
    return lower_integer(lowering, cursor);
  }
}

Expr *lower_expr(Lowering *lowering, CXCursor cursor) {
  cursor = bare_expression(lowering->syntax, cursor);
  descend(lowering, cursor);
  Expr *expr = lower_by_kind(lowering, cursor);
  lowering->depth--;
  expr->at = cursor_position(lowering, cursor);
  return expr;
}
