#include "ir/describe.h"

#include "ir/build.h"
#include "ir/printer.h"
#include "ir/type.h"
#include "ir/walk.h"

static bool is_sum(const Expr *expr) {
  return expr->kind == EXPR_BINARY && (expr->binary.op == OP_ADD || expr->binary.op == OP_SUBTRACT);
}

/* A sum's terms, less the one that subtracts `origin`, with the constants gathered. */
typedef struct {
  Arena *arena;
  const Expr *origin;
  Expr *terms;
  long constant;
} Sum;

static void add_terms(Sum *sum, const Expr *expr, bool is_negative) {
  if (is_sum(expr)) {
    add_terms(sum, expr->binary.left, is_negative);
    add_terms(sum, expr->binary.right, is_negative != (expr->binary.op == OP_SUBTRACT));
  } else if (expr->kind == EXPR_INTEGER) {
    sum->constant += is_negative ? -expr->integer : expr->integer;
  } else if (is_negative && sum->origin && same_expr(expr, sum->origin)) {
    sum->origin = NULL;
  } else {
    Expr *term = copy_expr(sum->arena, expr);
    sum->terms = sum->terms
                     ? new_binary(sum->arena, is_negative ? OP_SUBTRACT : OP_ADD, sum->terms, term)
                 : is_negative ? new_unary(sum->arena, OP_NEGATE, term)
                               : term;
  }
}

static Expr *from_origin(Arena *arena, const Expr *subscript, const Expr *origin) {
  Sum sum = {arena, .origin = origin};
  add_terms(&sum, subscript, false);
  if (sum.origin)
    add_terms(&sum, origin, false);
  Expr *size = new_integer(arena, sum.terms && sum.constant < 0 ? -sum.constant : sum.constant);
  return sum.terms ? new_binary(arena, sum.constant < 0 ? OP_SUBTRACT : OP_ADD, sum.terms, size)
                   : size;
}

static const char *element_text(Printer *printer, const Expr *element) {
  Arena *arena = printer_arena(printer);
  const Expr *array = element;
  while (array->kind == EXPR_INDEX)
    array = array->index.base;
  Exprs origins = array->kind == EXPR_VARIABLE ? array->variable->origins : (Exprs){0};
  Strings subscripts = {0};
  for (; element != array; element = element->index.base) {
    const Expr *origin =
        subscripts.count < origins.count ? origins.items[subscripts.count] : new_integer(arena, 1);
    APPEND(arena, subscripts,
           expr_text(printer, from_origin(arena, element->index.subscript, origin)));
  }
  return format(arena, "%s(%s)", expr_text(printer, array), join(arena, subscripts, ", "));
}

static const char *fortran_text(Printer *printer, const Expr *expr) {
  Arena *arena = printer_arena(printer);
  if (expr->kind == EXPR_VARIABLE) {
    const Symbol *symbol = expr->variable;
    return symbol->host_text && !symbol->is_host_value ? symbol->host_text : symbol->name;
  }
  if (expr->kind == EXPR_BINARY && expr->binary.op == OP_REMAINDER)
    return format(arena, "mod(%s, %s)", expr_text(printer, expr->binary.left),
                  expr_text(printer, expr->binary.right));
  if (expr->kind != EXPR_MEMBER)
    return expr->kind == EXPR_INDEX ? element_text(printer, expr) : NULL;
  /* The passes reach a record of the host's through a pointer of their own. */
  const Expr *record = expr->member.base;
  const char *name = record->type->record.fields.items[expr->member.field].name;
  if (record->kind == EXPR_INDEX && record->index.base->kind == EXPR_VARIABLE &&
      !record->index.base->variable->origins.count)
    record = record->index.base;
  return format(arena, "%s%%%s", expr_text(printer, record), name);
}

const char *describe_access(const Unit *unit, const Expr *access) {
  static const Dialect fortran = {.expr = fortran_text};
  return unit->language == LANGUAGE_C
             ? describe_expr(unit->arena, access)
             : expr_text(printer_create(unit->arena, &fortran, NULL), access);
}
