#include "passes/analysis/flow.h"

#include "ir/walk.h"
#include "passes/analysis/effects.h"

static Use possibly(Use use) {
  return use == USE_READS ? USE_READS : USE_NONE;
}

static Use then(Use first, Use second) {
  return first == USE_NONE ? second : first;
}

static Use expr_use(const Expr *expr, const Symbol *symbol) {
  if (!expr_mentions(expr, symbol))
    return USE_NONE;
  if (expr->kind == EXPR_BINARY && expr->binary.op == OP_COMMA)
    return then(expr_use(expr->binary.left, symbol), expr_use(expr->binary.right, symbol));
  if (expr->kind != EXPR_ASSIGN)
    return USE_READS;
  const Expr *target = expr->binary.left;
  bool overwrites =
      expr->binary.op == OP_NONE && target->kind == EXPR_VARIABLE && target->variable == symbol;
  if (!overwrites && expr_mentions(target, symbol))
    return USE_READS;
  return then(expr_use(expr->binary.right, symbol), overwrites ? USE_KILLS : USE_NONE);
}

/* After a jump, a store no longer happens on every path. It still shields the reads that follow it
   in the block, up to the next place that a jump can enter. */
static Use sequence_use(Arena *arena, Stmts statements, int start, const Symbol *symbol) {
  bool may_have_jumped = false, is_shielded = false;
  for (int index = start; index < statements.count; index++) {
    const Stmt *stmt = statements.items[index];
    is_shielded &= stmt->kind != STMT_LABEL && stmt->kind != STMT_CASE;
    Use use = is_shielded ? USE_NONE : first_use(arena, stmt, symbol);
    if (use == USE_READS || (use == USE_KILLS && !may_have_jumped))
      return use;
    is_shielded |= use == USE_KILLS;
    may_have_jumped = may_have_jumped || jumps_of(arena, stmt);
  }
  return USE_NONE;
}

static Use bounds_use(const Range *range, const Symbol *symbol) {
  return expr_mentions(range->last, symbol) || expr_mentions(range->step, symbol) ? USE_READS
                                                                                  : USE_NONE;
}

/* From the end of one trip to the end of the next. */
static Use trip_use(Arena *arena, const Stmt *stmt, const Symbol *symbol) {
  if (stmt->kind == STMT_LOOP)
    return stmt->loop.range.counter == symbol
               ? USE_READS
               : then(bounds_use(&stmt->loop.range, symbol),
                      possibly(first_use(arena, stmt->loop.body, symbol)));
  if (expr_mentions(stmt->repeat.advance, symbol) || expr_mentions(stmt->repeat.condition, symbol))
    return USE_READS;
  return possibly(first_use(arena, stmt->repeat.body, symbol));
}

Use first_use(Arena *arena, const Stmt *stmt, const Symbol *symbol) {
  if (!stmt)
    return USE_NONE;
  switch (stmt->kind) {
  case STMT_EXPR:
    return expr_use(stmt->expr, symbol);
  case STMT_DECLARE:
    return stmt->declare.symbol == symbol ? USE_KILLS
           : stmt_mentions(stmt, symbol)  ? USE_READS
                                          : USE_NONE;
  case STMT_BLOCK:
    return stmt_mentions(stmt, symbol) ? sequence_use(arena, stmt->block, 0, symbol) : USE_NONE;
  case STMT_IF: {
    Use taken = first_use(arena, stmt->branch.then, symbol),
        other = first_use(arena, stmt->branch.otherwise, symbol);
    return then(expr_use(stmt->branch.condition, symbol),
                taken == other ? taken : then(possibly(taken), possibly(other)));
  }
  case STMT_LOOP:
    return then(expr_use(stmt->loop.range.first, symbol),
                stmt->loop.range.counter == symbol ? USE_KILLS : trip_use(arena, stmt, symbol));
  case STMT_DO:
    return then(jumps_of(arena, stmt->repeat.body) ? USE_NONE
                                                   : first_use(arena, stmt->repeat.body, symbol),
                trip_use(arena, stmt, symbol));
  case STMT_FOR:
  case STMT_SWITCH:
    return then(sequence_use(arena, stmt->repeat.start, 0, symbol), trip_use(arena, stmt, symbol));
  case STMT_DIRECTIVE:
    if (find_item(stmt->directed.directive, CLAUSE_PRIVATE, symbol))
      return USE_NONE;
    return first_use(arena, stmt->directed.body, symbol);
  default:
    return stmt_mentions(stmt, symbol) ? USE_READS : USE_NONE;
  }
}

bool is_shared(const Region *region, const Symbol *symbol) {
  return symbol->storage != STORAGE_LOCAL &&
         !find_item(region->directive, CLAUSE_PRIVATE, symbol) &&
         !find_item(region->directive, CLAUSE_FIRSTPRIVATE, symbol);
}

static bool has_label(Stmts statements) {
  EACH (stmt, statements)
    if ((*stmt)->kind == STMT_LABEL)
      return true;
  return false;
}

bool is_live_after(Arena *arena, const Region *region, const Place *place, const Symbol *symbol) {

  bool may_have_jumped = false;
  for (; place->outer; place = place->outer) {
    const Stmt *outer = *place->outer->slot;
    may_have_jumped = may_have_jumped || jumps_of(arena, *place->slot);
    if (outer->kind == STMT_BLOCK) {
      int next = (int)(place->slot - outer->block.items) + 1;
      for (int start = 0; has_label(outer->block) && start < outer->block.count; start++)
        if (outer->block.items[start]->kind == STMT_LABEL &&
            sequence_use(arena, outer->block, start, symbol) == USE_READS)
          return true;
      Use use = sequence_use(arena, outer->block, next, symbol);
      if (use == USE_READS || (use == USE_KILLS && !may_have_jumped))
        return use == USE_READS;
    } else if (outer->kind == STMT_LOOP || outer->kind == STMT_FOR || outer->kind == STMT_DO) {
      if (trip_use(arena, outer, symbol) == USE_READS)
        return true;
    }
  }
  return is_shared(region, symbol) && symbol->read_by_host;
}

typedef struct {
  const Place *outer;
  void (*visit)(const Place *inner, void *context);
  void *context;
} Descent;

static bool skip_expr(Expr **slot, void *context) {
  (void)slot, (void)context;
  return false;
}

static bool descend(Stmt **slot, void *context) {
  Descent *descent = context;
  descent->visit(&(Place){descent->outer, slot}, descent->context);
  return false;
}

void visit_inner_places(const Place *place, void (*visit)(const Place *inner, void *context),
                        void *context) {
  walk_stmt_children(*place->slot, &(Visitor){skip_expr, .stmt = descend,
                                              .context = &(Descent){place, visit, context}});
}
