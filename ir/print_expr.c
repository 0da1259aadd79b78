/* Types and expressions as C text, with no more parentheses than a careful person writes. */
#include "ir/printer_state.h"

#include "ir/type.h"

#include <limits.h>
#include <string.h>

typedef enum {
  BINDS_COMMA,
  BINDS_ASSIGNMENT,
  BINDS_CONDITIONAL,
  BINDS_OR,
  BINDS_AND,
  BINDS_BIT_OR,
  BINDS_BIT_XOR,
  BINDS_BIT_AND,
  BINDS_EQUALITY,
  BINDS_ORDER,
  BINDS_SHIFT,
  BINDS_SUM,
  BINDS_PRODUCT,
  BINDS_PREFIX,
  BINDS_POSTFIX,
} Binding;

static const struct {
  const char *spelling;
  Binding binding;
} operators[] = {
    [OP_NONE] = {"", BINDS_ASSIGNMENT},
    [OP_ADD] = {"+", BINDS_SUM},
    [OP_SUBTRACT] = {"-", BINDS_SUM},
    [OP_MULTIPLY] = {"*", BINDS_PRODUCT},
    [OP_DIVIDE] = {"/", BINDS_PRODUCT},
    [OP_REMAINDER] = {"%", BINDS_PRODUCT},
    [OP_SHIFT_LEFT] = {"<<", BINDS_SHIFT},
    [OP_SHIFT_RIGHT] = {">>", BINDS_SHIFT},
    [OP_BIT_AND] = {"&", BINDS_BIT_AND},
    [OP_BIT_OR] = {"|", BINDS_BIT_OR},
    [OP_BIT_XOR] = {"^", BINDS_BIT_XOR},
    [OP_AND] = {"&&", BINDS_AND},
    [OP_OR] = {"||", BINDS_OR},
    [OP_EQUAL] = {"==", BINDS_EQUALITY},
    [OP_NOT_EQUAL] = {"!=", BINDS_EQUALITY},
    [OP_LESS] = {"<", BINDS_ORDER},
    [OP_LESS_EQUAL] = {"<=", BINDS_ORDER},
    [OP_GREATER] = {">", BINDS_ORDER},
    [OP_GREATER_EQUAL] = {">=", BINDS_ORDER},
    [OP_COMMA] = {",", BINDS_COMMA},
    [OP_MIN] = {"min", BINDS_CONDITIONAL},
    [OP_MAX] = {"max", BINDS_CONDITIONAL},
    [OP_NEGATE] = {"-", BINDS_PREFIX},
    [OP_NOT] = {"!", BINDS_PREFIX},
    [OP_COMPLEMENT] = {"~", BINDS_PREFIX},
    [OP_ADDRESS] = {"&", BINDS_PREFIX},
    [OP_REAL] = {"__real__ ", BINDS_PREFIX},
    [OP_IMAGINARY] = {"__imag__ ", BINDS_PREFIX},
    [OP_PRE_INCREMENT] = {"++", BINDS_PREFIX},
    [OP_PRE_DECREMENT] = {"--", BINDS_PREFIX},
    [OP_POST_INCREMENT] = {"++", BINDS_POSTFIX},
    [OP_POST_DECREMENT] = {"--", BINDS_POSTFIX},
    [OP_PICK] = {"pick", BINDS_POSTFIX},
};

const char *operator_spelling(Operator op) {
  return operators[op].spelling;
}

static const char *base_type_text(Printer *printer, const Type *type) {
  if (is_record(type)) {
    const char *name = name_given_to(printer, type);
    return format(printer->arena, "%s %s", type->kind == TYPE_UNION ? "union" : "struct",
                  name ? name : type->record.name);
  }
  const char *text = printer->dialect.basic_type ? printer->dialect.basic_type(type->kind) : NULL;
  return text ? text : basic_type_spelling(type->kind);
}

const char *declaration_text(Printer *printer, const Type *type, const char *declarator) {
  Arena *arena = printer->arena;
  for (; is_indexable(type); type = indexed_type(type))
    if (type->kind == TYPE_POINTER)
      declarator = format(arena, type->pointee->kind == TYPE_ARRAY ? "(*%s)" : "*%s", declarator);
    else
      declarator = format(arena, "%s[%s]", declarator,
                          type->array.length ? expr_text(printer, type->array.length) : "");
  return format(arena, "%s%s%s", base_type_text(printer, type), *declarator ? " " : "", declarator);
}

static Binding binding_of(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_INTEGER:
    return expr->integer < 0 || expr->type->kind < TYPE_INT || !is_integer(expr->type)
               ? BINDS_PREFIX
               : BINDS_POSTFIX;
  case EXPR_FLOAT:
    return *expr->spelling == '-' ? BINDS_PREFIX : BINDS_POSTFIX;
  case EXPR_UNARY:
    return operators[expr->unary.op].binding;
  case EXPR_BINARY:
    return operators[expr->binary.op].binding;
  case EXPR_ASSIGN:
    return BINDS_ASSIGNMENT;
  case EXPR_CONDITIONAL:
    return BINDS_CONDITIONAL;
  case EXPR_CAST:
    return BINDS_PREFIX;
  default:
    return BINDS_POSTFIX;
  }
}

static const char *text_at(Printer *printer, const Expr *expr, Binding needed);

static const char *list_text(Printer *printer, Exprs exprs, bool initialises) {
  Strings texts = {0};
  EACH (expr, exprs)
    APPEND(printer->arena, texts,
           initialises ? initialiser_text(printer, *expr)
                       : text_at(printer, *expr, BINDS_ASSIGNMENT));
  return join(printer->arena, texts, ", ");
}

const char *initialiser_text(Printer *printer, const Expr *expr) {
  if (expr->kind != EXPR_AGGREGATE)
    return text_at(printer, expr, BINDS_ASSIGNMENT);
  return format(printer->arena, "{%s}",
                expr->elements.count ? list_text(printer, expr->elements, true) : "0");
}

static const char *integer_text(Printer *printer, const Expr *expr) {
  Arena *arena = printer->arena;
  long value = expr->integer;
  TypeKind kind = expr->type->kind;
  if (!is_integer(expr->type))
    return format(arena, "(%s)%ld", declaration_text(printer, expr->type, ""), value);
  const char *wide = "";
  if (kind >= TYPE_LONG)
    wide = strstr(base_type_text(printer, basic_type(TYPE_LONG)), "long long") ? "LL" : "L";
  if (kind == TYPE_UNSIGNED || kind == TYPE_UNSIGNED_LONG)
    return format(arena, "%luU%s", (unsigned long)value, wide);
  if (value == (kind == TYPE_LONG ? LONG_MIN : INT_MIN))
    return format(arena, "(%ld%s - 1)", value + 1, wide);
  return format(arena, "%ld%s", value, wide);
}

/* Where C's precedence surprises readers, compilers warn unless there are parentheses. */
static Binding needed_under(Operator op, const Expr *operand, bool is_left) {
  Binding own = operators[op].binding;
  if (is_left && binding_of(operand) == own && own != BINDS_EQUALITY && own != BINDS_ORDER)
    return own;
  if (own == BINDS_SHIFT || (own >= BINDS_BIT_OR && own <= BINDS_BIT_AND))
    return BINDS_PRODUCT;
  return own == BINDS_OR ? BINDS_BIT_OR : own == BINDS_EQUALITY ? BINDS_SHIFT : own + 1;
}

const char *operand_text(Printer *printer, const Expr *expr, Operator op) {
  Binding own = operators[op].binding;
  return text_at(printer, expr,
                 op == OP_NONE || own >= BINDS_PREFIX ? own : needed_under(op, expr, false));
}

/* Walks down the left side in a loop, so that a long sum takes linear time. */
static const char *binary_text(Printer *printer, const Expr *expr) {
  Arena *arena = printer->arena;
  Operator op = expr->binary.op;
  if (op == OP_MIN || op == OP_MAX) {
    const char *left = text_at(printer, expr->binary.left, BINDS_SHIFT);
    const char *right = text_at(printer, expr->binary.right, BINDS_SHIFT);
    return format(arena, "%s %s %s ? %s : %s", left, op == OP_MIN ? "<" : ">", right, left, right);
  }
  LIST(const Expr *) chain = {0};
  const Expr *left = expr;
  do {
    APPEND(arena, chain, left);
    left = left->binary.left;
  } while (left->kind == EXPR_BINARY && left->binary.op <= OP_SUBTRACT && op <= OP_SUBTRACT);
  Strings parts = {0};
  APPEND(arena, parts, text_at(printer, left, needed_under(op, left, true)));
  for (int index = chain.count - 1; index >= 0; index--) {
    const Expr *link = chain.items[index];
    APPEND(arena, parts,
           format(arena, "%s%s %s", op == OP_COMMA ? "" : " ", operator_spelling(link->binary.op),
                  operand_text(printer, link->binary.right, link->binary.op)));
  }
  return join(arena, parts, "");
}

static const char *unary_text(Printer *printer, const Expr *expr) {
  const char *spelling = operator_spelling(expr->unary.op);
  const char *operand = text_at(printer, expr->unary.operand, binding_of(expr));
  if (binding_of(expr) == BINDS_POSTFIX)
    return format(printer->arena, "%s%s", operand, spelling);
  return format(printer->arena, *operand == '-' ? "%s(%s)" : "%s%s", spelling, operand);
}

static const char *member_text(Printer *printer, const Expr *expr) {
  const Expr *base = expr->member.base;
  const Field *field = &base->type->record.fields.items[expr->member.field];
  const char *name = name_given_to(printer, field);
  bool is_arrow = base->kind == EXPR_INDEX && base->index.base->type->kind == TYPE_POINTER &&
                  base->index.subscript->kind == EXPR_INTEGER &&
                  base->index.subscript->integer == 0;
  return format(printer->arena, "%s%s%s",
                text_at(printer, is_arrow ? base->index.base : base, BINDS_POSTFIX),
                is_arrow ? "->" : ".", name ? name : field->name);
}

static const char *plain_text(Printer *printer, const Expr *expr) {
  Arena *arena = printer->arena;
  switch (expr->kind) {
  case EXPR_INTEGER:
    return integer_text(printer, expr);
  case EXPR_FLOAT:
  case EXPR_STRING:
    return expr->spelling;
  case EXPR_VARIABLE:
    return symbol_name(printer, expr->variable);
  case EXPR_UNARY:
    return unary_text(printer, expr);
  case EXPR_BINARY:
    return binary_text(printer, expr);
  case EXPR_ASSIGN:
    return format(arena, "%s %s= %s", text_at(printer, expr->binary.left, BINDS_PREFIX),
                  operator_spelling(expr->binary.op),
                  text_at(printer, expr->binary.right, BINDS_ASSIGNMENT));
  case EXPR_CONDITIONAL:
    return format(arena, "%s ? %s : %s", text_at(printer, expr->conditional.condition, BINDS_OR),
                  text_at(printer, expr->conditional.then, BINDS_OR),
                  text_at(printer, expr->conditional.otherwise, BINDS_CONDITIONAL));
  case EXPR_CAST:
    return format(arena, "(%s)%s", declaration_text(printer, expr->type, ""),
                  text_at(printer, expr->unary.operand, BINDS_PREFIX));
  case EXPR_CALL:
    return format(arena, "%s(%s)", function_name(printer, expr->call.function),
                  list_text(printer, expr->call.arguments, false));
  case EXPR_INDEX:
    return format(arena, "%s[%s]", text_at(printer, expr->index.base, BINDS_POSTFIX),
                  expr_text(printer, expr->index.subscript));
  case EXPR_MEMBER:
    return member_text(printer, expr);
  case EXPR_AGGREGATE:
    return format(arena, "(%s)%s", declaration_text(printer, expr->type, ""),
                  initialiser_text(printer, expr));
  case EXPR_FETCH:
    return text_at(printer, expr->unary.operand, BINDS_POSTFIX);
  case EXPR_ACCESS:
    return format(arena, "operand%d[%s]", expr->access.operand,
                  list_text(printer, expr->access.subscripts, false));
  }
  internal_fault("unknown expression kind %d", expr->kind);
}

static const char *text_at(Printer *printer, const Expr *expr, Binding needed) {
  const char *text = printer->dialect.expr ? printer->dialect.expr(printer, expr) : NULL;
  if (text)
    return text;
  text = plain_text(printer, expr);
  return binding_of(expr) < needed ? format(printer->arena, "(%s)", text) : text;
}

const char *expr_text(Printer *printer, const Expr *expr) {
  return text_at(printer, expr, BINDS_COMMA);
}

const char *describe_expr(Arena *arena, const Expr *expr) {
  return expr_text(&(Printer){.arena = arena}, expr);
}
