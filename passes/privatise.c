/* Gives each loop its own counter, and moves into the loop's body the variables that carry nothing
   from one trip to the next. Afterwards, any outer scalar that a body assigns matters to the
   dependence test. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/flow.h"
#include "passes/analysis/nest.h"
#include "passes/rewrite.h"
#include "passes/steps.h"

typedef struct {
  Unit *unit;
  Region *region;
} Privatising;

static bool is_inside_loop(const Place *place) {
  for (place = place->outer; place; place = place->outer)
    if ((*place->slot)->kind == STMT_LOOP)
      return true;
  return false;
}

/* Inner loops leave the host's counters as they were, as GPU compilers do, so that nests stay
   perfect. */
static bool needs_final_value(const Privatising *state, const Place *place, const Symbol *counter) {
  if (!is_inside_loop(place))
    return is_live_after(state->unit->arena, state->region, place, counter);
  Region unshared = *state->region;
  unshared.directive = NEW(state->unit->arena, Directive, .kind = DIRECTIVE_PARALLEL);
  add_implicit_clause(state->unit->arena, unshared.directive, CLAUSE_PRIVATE, (Symbol *)counter);
  return is_live_after(state->unit->arena, &unshared, place, counter);
}

/* Returns the statement that gives the old counter its final value, if one is needed. */
static Stmt *own_counter(const Privatising *state, const Place *place) {
  Arena *arena = state->unit->arena;
  Stmt *loop = loop_of(*place->slot);
  Range *range = &loop->loop.range;
  Symbol *old = range->counter;
  bool is_plain = old->type->kind == TYPE_INT || old->type->kind == TYPE_LONG;
  if (range->declares && is_plain)
    return NULL;
  Stmt *final_store = NULL;
  if (!range->declares && needs_final_value(state, place, old)) {
    if ((jumps_of(arena, loop->loop.body) & ~JUMPS_CONTINUE) ||
        may_change(arena, loop->loop.body, range->first) || reads_memory(range->last))
      return NULL;
    Expr *beyond =
        new_binary(arena, OP_ADD, final_counter(arena, range), copy_expr(arena, range->step));
    final_store = new_store(
        arena, old,
        new_conditional(arena, makes_trips(arena, range), beyond, copy_expr(arena, range->first)));
  }
  TypeKind kind = old->type->kind <= TYPE_INT ? TYPE_INT : TYPE_LONG;
  range->counter = new_local(arena, old->name, basic_type(kind), loop->at);
  range->declares = true;
  Expr *counter = new_variable(arena, range->counter);
  substitute_in_stmt(arena, &loop->loop.body, old,
                     kind == TYPE_INT ? counter : new_cast(arena, old->type, counter));
  return final_store;
}

/* `for (j = i * n; j < (i + 1) * n; j++)` walks a row, which shows once it counts from 0. */
static void count_from_zero(Arena *arena, Stmt *loop) {
  Range *range = &loop->loop.range;
  if (!range->declares || !equals_constant(range->step, 1) || !is_pure(range->first) ||
      !is_pure(range->last) || may_change(arena, loop->loop.body, range->first))
    return;
  Algebra algebra = {.arena = arena};
  Polynomial first = polynomial_of(&algebra, range->first),
             span = difference(&algebra, polynomial_of(&algebra, range->last), first);
  long fixed;
  bool is_a_window = is_constant_polynomial(span, &fixed) && first.count &&
                     first.items[0].degree == 1 && first.items[0].coefficient == 1 &&
                     fixed < WIDEST_HALO;
  bool walks_a_row = false;
  EACH (term, first)
    for (int index = 0; index < term->degree; index++) {
      const Expr *atom = algebra.atoms.items[term->atoms[index]];
      walks_a_row |= atom->kind == EXPR_VARIABLE && atom->variable->storage == STORAGE_LOCAL &&
                     !has_atom(span, term->atoms[index]);
    }
  if (!walks_a_row || is_a_window)
    return;
  Symbol *position = range->counter;
  range->counter =
      new_local(arena, format(arena, "%s_step", position->name), position->type, position->at);
  Stmt *declaration =
      new_declare(arena, position,
                  new_binary(arena, OP_ADD, range->first, new_variable(arena, range->counter)));
  loop->loop.body = new_sequence(arena, declaration, loop->loop.body);
  range->first = new_integer(arena, 0);
  range->last = polynomial_expr(&algebra, span, position->type->kind == TYPE_LONG);
}

static void own_variables(const Privatising *state, const Place *place) {
  Arena *arena = state->unit->arena;
  Stmt *loop = loop_of(*place->slot);
  const Directive *directive = directive_of(*place->slot, DIRECTIVE_LOOP);
  Symbols outer = free_symbols(arena, loop->loop.body),
          assigned = assigned_symbols(arena, loop->loop.body);
  EACH (symbol, outer) {
    if (*symbol == loop->loop.range.counter || (*symbol)->constant)
      continue;
    const Item *item = find_item(directive, CLAUSE_PRIVATE, *symbol);
    bool is_temporary = !item && is_scalar((*symbol)->type) && contains_symbol(assigned, *symbol) &&
                        !find_item(directive, CLAUSE_REDUCTION, *symbol) &&
                        first_use(arena, loop->loop.body, *symbol) != USE_READS &&
                        !is_live_after(state->unit->arena, state->region, place, *symbol);
    /* A loop that runs in order shares one copy among its trips, as does one that only reads. */
    bool keeps_value =
        is_scalar((*symbol)->type) && (!item || !item->sections.count) &&
        (!contains_symbol(assigned, *symbol) || find_clause(directive, CLAUSE_SEQ)) &&
        first_use(arena, loop->loop.body, *symbol) == USE_READS;
    if (is_temporary || (item && !keeps_value))
      move_into_body(arena, loop, *symbol, private_type(arena, item, *symbol));
  }
}

/* What `collapse` passed inwards applies to the innermost loop only. */
static void drop_passed_private_clauses(Arena *arena, Stmt *stmt) {
  Directive *directive = directive_of(stmt, DIRECTIVE_LOOP);
  const Clause *collapse = find_clause(directive, CLAUSE_COLLAPSE);
  if (!collapse || !collapse->arguments.count ||
      equals_constant(collapse->arguments.items[0].expr, 1))
    return;
  const Stmt *inner = unwrapped(loop_of(stmt)->loop.body);
  if (!loop_of(inner) || !find_clause(directive_of(inner, DIRECTIVE_LOOP), CLAUSE_PRIVATE))
    return;
  Directive *rest = stmt->directed.directive =
      NEW(arena, Directive, .kind = DIRECTIVE_LOOP, directive->at, directive->text);
  EACH (clause, directive->clauses)
    if (clause->kind != CLAUSE_PRIVATE)
      APPEND(arena, rest->clauses, *clause);
}

static void privatise(const Place *place, void *context) {
  const Privatising *state = context;
  Arena *arena = state->unit->arena;
  Stmt *loop = loop_of(*place->slot);
  if (!loop) {
    visit_inner_places(place, privatise, context);
    return;
  }
  drop_passed_private_clauses(arena, *place->slot);
  Stmt *final_store = own_counter(state, place);
  own_variables(state, place);
  Place loop_place = {place->outer, place->slot},
        directed = {place, &(*place->slot)->directed.body};
  privatise(&(Place){loop == *place->slot ? &loop_place : &directed, &loop->loop.body}, context);
  if (is_inside_loop(place))
    count_from_zero(arena, loop);
  if (final_store)
    *place->slot = new_sequence(arena, *place->slot, final_store);
}

void privatise_scalars(Unit *unit) {
  Regions regions = unit_regions(unit);
  EACH (region, regions) {
    privatise(&(Place){NULL, &(*region)->body}, &(Privatising){unit, *region});
    tidy(unit->arena, &(*region)->body);
  }
}
