/* `reflect(a) width(/periodic/...)` makes the shadow beyond one end of `a` show the other end.
   Spelling that out as a subscript with `%` gives it the same meaning on every target. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/steps.h"

typedef struct {
  Symbol *array;
  int dimension;
  const Expr *extent;
} Period;

typedef struct {
  Unit *unit;
  LIST(Period) periods;
} Periods;

static bool is_dimension(const Period *period, const Symbol *array, int dimension) {
  return period->array == array && period->dimension == dimension;
}

static const Expr *mapped_length(const Directive *directive, const Symbol *array) {
  EACH (clause, directive->clauses)
    EACH (item, clause->items)
      if (clause->kind <= CLAUSE_PRESENT && item_symbol(item) == array && item->sections.count)
        return item->sections.items[0].length.expr;
  return NULL;
}

static const Expr *extent_of(const Unit *unit, const Symbol *array, int dimension) {
  const Type *type = array->type;
  for (int outer = 0; outer < dimension && is_indexable(type); outer++)
    type = indexed_type(type);
  if (type->kind == TYPE_ARRAY)
    return type->array.length;
  const Expr *extent = dimension ? NULL : array->declared_length;
  EACH (piece, unit->pieces)
    if (!extent && !dimension && piece->kind != PIECE_TEXT && piece->kind != PIECE_END)
      extent = mapped_length(
          piece->kind == PIECE_REGION ? piece->region->directive : piece->directive, array);
  return extent;
}

static void note_period(Periods *periods, const Item *item, int dimension) {
  Symbol *array = item_symbol(item);
  EACH (period, periods->periods)
    if (is_dimension(period, array, dimension))
      return;
  const Expr *extent = array ? extent_of(periods->unit, array, dimension) : NULL;
  if (extent)
    APPEND(periods->unit->arena, periods->periods, (Period){array, dimension, extent});
  else
    report_error(periods->unit->diagnostics, item->at,
                 "/periodic/ needs the extent of '%s', from its type or a data clause in this file",
                 item->designator.text);
}

static void note_reflect(Periods *periods, const Directive *directive) {
  if (directive->kind == DIRECTIVE_REFLECT)
    EACH (clause, directive->clauses)
      EACH (item, clause->items)
        for (int dimension = 0; dimension < item->widths.count; dimension++)
          if (item->widths.items[dimension].is_periodic)
            note_period(periods, item, dimension);
}

static bool note_inner_reflect(Stmt **slot, void *periods) {
  if ((*slot)->kind == STMT_DIRECTIVE)
    note_reflect(periods, (*slot)->directed.directive);
  return true;
}

static void wrap_subscript(Expr **slot, void *context) {
  const Periods *periods = context;
  Arena *arena = periods->unit->arena;
  Expr *expr = *slot;
  if (expr->kind != EXPR_INDEX)
    return;
  int dimension = 0;
  const Expr *base = expr->index.base;
  for (; base->kind == EXPR_INDEX; base = base->index.base)
    dimension++;
  EACH (period, periods->periods)
    if (base->kind == EXPR_VARIABLE && is_dimension(period, base->variable, dimension)) {
      Expr *raised =
          new_binary(arena, OP_ADD, expr->index.subscript, copy_expr(arena, period->extent));
      expr->index.subscript =
          new_binary(arena, OP_REMAINDER, raised, copy_expr(arena, period->extent));
    }
}

void wrap_periodic_subscripts(Unit *unit) {
  Periods periods = {.unit = unit};
  EACH (piece, unit->pieces)
    if (piece->kind == PIECE_DIRECTIVE)
      note_reflect(&periods, piece->directive);
    else if (piece->kind == PIECE_REGION)
      walk_stmt(&piece->region->body, &(Visitor){.stmt = note_inner_reflect, .context = &periods});
  EACH (piece, unit->pieces)
    if (piece->kind == PIECE_REGION && periods.periods.count)
      walk_stmt(&piece->region->body,
                &(Visitor){.after_expr = wrap_subscript, .context = &periods});
}
