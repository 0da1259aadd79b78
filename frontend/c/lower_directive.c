/* Gives a directive's expressions their trees and types, and checks what needs types. */
#include "frontend/c/lower.h"

typedef struct {
  const Lowering *outer;
  CXCursor cursor;
  Expr *expr;
} ArgumentTask;

static void lower_argument(Lowering *lowering, void *context) {
  ArgumentTask *task = context;
  lowering->locals = task->outer->locals;
  /* Host code makes these calls, so they give no function to the device. */
  lowering->is_on_host = true;
  Expr *expr = lower_expr(lowering, task->cursor);
  task->expr = lowering->hoisted.count == 0 ? expr : NULL;
}

#define reject_item(lowering, item, pattern, ...)                                                  \
  reject_at(lowering, (item)->at, "'%s' " pattern, (item)->designator.text, ##__VA_ARGS__)

static bool is_lvalue(const Expr *expr) {
  return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER;
}

static void lower_expression(Lowering *lowering, const DirectiveExpression *expression,
                             CXCursor cursor) {
  ArgumentTask task = {lowering, cursor, NULL};
  Failure failure = attempt(lowering->program, lower_argument, &task);
  expression->argument->expr = task.expr;
  Item *item = expression->item;
  if (!item)
    return;
  if (!task.expr)
    reject_at(lowering, item->at, "%s", failure.message ? failure.message : "expected a variable");
  item->type = task.expr->type;
  if (!is_lvalue(task.expr) && item->type->kind != TYPE_POINTER)
    reject_item(lowering, item, "is not a variable");
}

static void require_integer(Lowering *lowering, Position at, Argument argument) {
  if (argument.expr && !is_integer(argument.expr->type))
    reject_at(lowering, at, "'%s' is not an integer", argument.text);
}

static void check_section(Lowering *lowering, const Item *item, Section *section, Expr *extent) {
  require_integer(lowering, item->at, section->lower);
  require_integer(lowering, item->at, section->length);
  if (!section->length.text && !extent)
    reject_item(lowering, item, "has no known extent, so its section needs a length");
  long lower = 0, length, count;
  bool has_lower = !section->lower.text || is_constant(section->lower.expr, &lower);
  if (!is_constant(section->length.expr, &length))
    return;
  if (length < 0)
    reject_item(lowering, item, "has a section of negative length, %ld", length);
  if (!has_lower || !is_constant(extent, &count) || length == 0)
    return;
  /* `a[N]`, as MN-Core's own examples write a whole dimension. */
  if (lower == count && length == 1)
    *section = (Section){.length = section->lower};
  else if (lower < 0 || length > count || lower > count - length)
    reject_item(lowering, item, "has %ld elements, so the section [%ld:%ld] lies outside it", count,
                lower, length);
}

/* Only a true array's extent is binding; a parameter's declared one is a default. */
static void check_sections(Lowering *lowering, const Item *item) {
  const Type *type = item->type;
  const Symbol *symbol = item_symbol(item);
  EACH (section, item->sections) {
    if (!is_indexable(type))
      reject_item(lowering, item, "has fewer dimensions than its section");
    Expr *extent = type->kind == TYPE_ARRAY ? type->array.length : NULL;
    if (section == item->sections.items && symbol && !extent && !section->length.text)
      extent = symbol->declared_length;
    check_section(lowering, item, section, extent);
    type = indexed_type(type);
  }
}

static int rank_of(const Type *type) {
  int rank = 0;
  for (; is_indexable(type); type = indexed_type(type))
    rank++;
  return rank;
}

static void check_shape(Lowering *lowering, const Item *item) {
  int rank = rank_of(item->type), given = item->parts.count + item->widths.count;
  /* A flat pointer may stand for any number of dimensions. */
  if (given > rank && item->type->kind != TYPE_POINTER)
    reject_item(lowering, item, "has %d dimension%s, not %d", rank, rank == 1 ? "" : "s", given);
  long value;
  EACH (parts, item->parts) {
    require_integer(lowering, item->at, *parts);
    if (is_constant(parts->expr, &value) && value < 1)
      reject_item(lowering, item, "cannot be divided into %ld parts", value);
  }
  EACH (width, item->widths) {
    require_integer(lowering, item->at, width->below);
    require_integer(lowering, item->at, width->above);
    if ((is_constant(width->below.expr, &value) && value < 0) ||
        (is_constant(width->above.expr, &value) && value < 0))
      reject_item(lowering, item, "cannot have a halo of width %ld", value);
  }
}

static void check_reduction(Lowering *lowering, const Item *item, Operator op) {
  const Type *type = item->type;
  for (int i = 0; i < item->sections.count; i++)
    type = indexed_type(type);
  type = innermost_type(type);
  if (type->kind == TYPE_POINTER)
    reject_item(lowering, item, "is a pointer, so a reduction needs a section of it");
  bool is_bitwise = op == OP_BIT_AND || op == OP_BIT_OR || op == OP_BIT_XOR;
  if (is_arithmetic(type) &&
      ((is_bitwise && !is_integer(type)) || ((op == OP_MIN || op == OP_MAX) && is_complex(type))))
    reject_item(lowering, item, "has a type that this reduction cannot take");
}

static void check_item(Lowering *lowering, const Clause *clause, const Item *item) {
  check_sections(lowering, item);
  check_shape(lowering, item);
  bool needs_pointer = clause->kind == CLAUSE_DEVICEPTR || clause->kind == CLAUSE_ATTACH ||
                       clause->kind == CLAUSE_DETACH;
  if (needs_pointer && item->type->kind != TYPE_POINTER)
    reject_item(lowering, item, "is not a pointer");
  if (clause->kind == CLAUSE_USE_DEVICE && !(item_symbol(item) && is_indexable(item->type)))
    reject_item(lowering, item, "is not the name of an array or a pointer");
  if (clause->kind == CLAUSE_REDUCTION)
    check_reduction(lowering, item, clause->op);
}

static void check_collapse(Lowering *lowering, const Clause *clause) {
  long count;
  if (!is_constant(clause->arguments.items[0].expr, &count) || count < 1)
    reject_at(lowering, clause->at, "'collapse' needs a positive constant");
}

static void check_directive(Lowering *lowering, const Directive *directive) {
  if (!directive || directive->kind == DIRECTIVE_ROUTINE)
    return;
  EACH (clause, directive->clauses) {
    EACH (item, clause->items) {
      if (directive->kind == DIRECTIVE_REFLECT && !is_indexable(item->type))
        reject_item(lowering, item, "is not an array, so it has no halo");
      check_item(lowering, clause, item);
    }
    if (clause->kind != CLAUSE_IF && clause->kind != CLAUSE_SELF)
      EACH (argument, clause->arguments)
        require_integer(lowering, clause->at, *argument);
    if (clause->kind == CLAUSE_COLLAPSE)
      check_collapse(lowering, clause);
  }
}

void lower_directive(Lowering *lowering, Marker *marker) {
  marker->is_lowered = true;
  for (int i = 0; i < marker->expressions.count; i++)
    lower_expression(lowering, &marker->expressions.items[i],
                     clang_Cursor_getArgument(marker->call, i + 1));
  check_directive(lowering, marker->directive);
  check_directive(lowering, marker->loop);
}
