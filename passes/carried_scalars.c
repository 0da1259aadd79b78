#include "passes/carried_scalars.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/reduction.h"
#include "passes/rewrite.h"

typedef struct {
  const Symbol *symbol;
  Operator op;
  const Expr *first_mention;
  bool is_first_a_read;
} Search;

static bool find_declared_reduction(Stmt **slot, void *context) {
  Search *search = context;
  if (search->op == OP_NONE)
    search->op = declared_reduction(directive_of(*slot, DIRECTIVE_LOOP), search->symbol);
  return true;
}

static bool find_first_mention(Expr **slot, void *context) {
  Search *search = context;
  const Expr *expr = *slot;
  if (search->first_mention)
    return false;
  bool overwrites = expr->kind == EXPR_ASSIGN && expr->binary.op == OP_NONE &&
                    holder_of(expr->binary.left) == search->symbol &&
                    !expr_mentions(expr->binary.right, search->symbol);
  bool is_addressed = expr->kind == EXPR_UNARY && expr->unary.op == OP_ADDRESS &&
                      holder_of(expr->unary.operand) == search->symbol;
  search->is_first_a_read = expr->kind == EXPR_VARIABLE && expr->variable == search->symbol;
  if (overwrites || is_addressed || search->is_first_a_read)
    search->first_mention = expr;
  return true;
}

static bool is_read_first(Stmt *body, const Symbol *symbol) {
  Search search = {.symbol = symbol};
  walk_stmt(&body, &(Visitor){find_first_mention, .context = &search});
  return search.is_first_a_read;
}

/* Rounding may change only where the user asked for parallel loops. */
static Operator accumulating_operator(const Region *region, Stmt *candidate, const Symbol *symbol,
                                      bool is_promised) {
  Operator declared = declared_reduction(candidate->directed.directive, symbol);
  if (declared != OP_NONE && is_promised)
    return declared;
  Operator found = reduction_operator(loop_of(candidate)->loop.body, symbol);
  if (declared != OP_NONE)
    return found == OP_PICK ? OP_NONE : declared;
  if (is_promised && declared_reduction(region->directive, symbol) != OP_NONE)
    return declared_reduction(region->directive, symbol);
  Search search = {.symbol = symbol, .op = declared_reduction(region->directive, symbol)};
  walk_stmt(&candidate, &(Visitor){.stmt = find_declared_reduction, .context = &search});
  bool is_exact =
      is_integer(symbol->type) || found == OP_MIN || found == OP_MAX || found == OP_PICK;
  return is_exact || is_promised || search.op != OP_NONE ||
                 region->directive->kind == DIRECTIVE_KERNELS
             ? found
             : OP_NONE;
}

typedef struct {
  Arena *arena;
  Symbol *symbol, *value, *is_set;
} Pick;

/* The loop leaves a value in `value` and sets a flag; the variable takes it afterwards. */
static Pick start_pick(Arena *arena, CarriedScalars *scalars, Symbol *symbol) {
  Pick pick = {
      arena, symbol,
      new_local(arena, format(arena, "%s_value", symbol->name), symbol->type, symbol->at),
      new_local(arena, format(arena, "%s_is_set", symbol->name), basic_type(TYPE_INT), symbol->at)};
  APPEND(arena, scalars->results, (Result){pick.value, OP_PICK});
  APPEND(arena, scalars->results, (Result){pick.is_set, OP_PICK});
  APPEND(arena, scalars->before, new_declare(arena, pick.value, NULL));
  APPEND(arena, scalars->before, new_declare(arena, pick.is_set, new_integer(arena, 0)));
  APPEND(arena, scalars->after,
         new_if(arena, new_variable(arena, pick.is_set),
                new_store(arena, symbol, new_variable(arena, pick.value)), NULL));
  return pick;
}

static Stmt *pick_stmt(const Pick *pick, Expr *value) {
  return new_sequence(pick->arena, new_store(pick->arena, pick->value, value),
                      new_store(pick->arena, pick->is_set, new_integer(pick->arena, 1)));
}

static void pick_constant(Stmt **slot, void *context) {
  const Pick *pick = context;
  if ((*slot)->kind == STMT_EXPR && stmt_mentions(*slot, pick->symbol))
    *slot = pick_stmt(pick, (*slot)->expr->binary.right);
}

/* A variable that every trip overwrites ends with the last trip's value. */
static bool keep_last_value(Arena *arena, CarriedScalars *scalars, Stmt *loop, Symbol *symbol) {
  Expr *is_last = NULL;
  Symbols counters = {0};
  for (;; loop = loop_of(unwrapped(loop->loop.body))) {
    const Range *range = &loop->loop.range;
    EACH (outer, counters)
      if (expr_mentions(range->first, *outer) || expr_mentions(range->last, *outer))
        return false;
    APPEND(arena, counters, range->counter);
    is_last = new_conjunction(arena, is_last,
                              new_binary(arena, OP_EQUAL, new_variable(arena, range->counter),
                                         final_counter(arena, range)));
    if (!loop_of(unwrapped(loop->loop.body)))
      break;
  }
  if (first_use(arena, loop->loop.body, symbol) != USE_KILLS || jumps_of(arena, loop->loop.body) ||
      symbol->type->kind == TYPE_POINTER)
    return false;
  Pick pick = start_pick(arena, scalars, symbol);
  Symbol *own = twin_of(arena, symbol);
  rename_symbol(arena, &loop->loop.body, symbol, own);
  Stmt *keep = new_if(arena, is_last, pick_stmt(&pick, new_variable(arena, own)), NULL);
  loop->loop.body = new_sequence(
      arena, new_sequence(arena, new_declare(arena, own, NULL), loop->loop.body), keep);
  return true;
}

static void give_each_trip_a_copy(Arena *arena, Stmt *loop, Symbol *symbol) {
  while (loop_of(unwrapped(loop->loop.body)) &&
         find_clause(directive_of(unwrapped(loop->loop.body), DIRECTIVE_LOOP), CLAUSE_INDEPENDENT))
    loop = loop_of(unwrapped(loop->loop.body));
  Symbol *own = twin_of(arena, symbol);
  rename_symbol(arena, &loop->loop.body, symbol, own);
  loop->loop.body =
      new_sequence(arena, new_declare(arena, own, new_variable(arena, symbol)), loop->loop.body);
}

static bool is_used_after(Unit *unit, const Region *region, const Place *place,
                          const Symbol *symbol) {
  Stmt *loop = *place->slot;
  *place->slot = new_block(unit->arena, loop->at, (Stmts){0});
  bool is_live = is_live_after(unit->arena, region, place, symbol);
  *place->slot = loop;
  return is_live;
}

CarriedScalars separate_scalars(Unit *unit, const Region *region, const Place *place,
                                Stmt *candidate, bool is_promised) {
  Arena *arena = unit->arena;
  Stmt *loop = loop_of(candidate);
  CarriedScalars scalars = {0};
  Symbols outer = free_symbols(arena, loop), assigned = assigned_symbols(arena, loop);
  EACH (entry, outer) {
    Symbol *symbol = *entry;
    if (symbol->type->kind == TYPE_ARRAY || !contains_symbol(assigned, symbol))
      continue;
    Operator op = is_arithmetic(symbol->type)
                      ? accumulating_operator(region, candidate, symbol, is_promised)
                      : OP_NONE;
    if (op == OP_PICK) {
      Pick pick = start_pick(arena, &scalars, symbol);
      walk_stmt(&loop->loop.body, &(Visitor){.after_stmt = pick_constant, .context = &pick});
    } else if (op != OP_NONE) {
      APPEND(arena, scalars.results, (Result){symbol, op});
    } else if (is_promised && !is_read_first(loop->loop.body, symbol) &&
               !is_used_after(unit, region, place, symbol)) {
      give_each_trip_a_copy(arena, loop, symbol);
    } else if (symbol == loop->loop.range.counter ||
               !keep_last_value(arena, &scalars, loop, symbol)) {
      return (CarriedScalars){.carried = symbol,
                              .is_certain = is_read_first(loop->loop.body, symbol)};
    }
  }
  return scalars;
}
