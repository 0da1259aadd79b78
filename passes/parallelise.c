/* Chooses the loops that become kernels' axes. Afterwards exactly those have a directive, which
   says `independent`; the outermost of each nest also lists its results as reductions, and says
   `auto` if its independence must be checked at launch. */
#include "ir/build.h"
#include "ir/describe.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/reduction.h"
#include "passes/carried_scalars.h"
#include "passes/hoist.h"
#include "passes/rewrite.h"
#include "passes/steps.h"

/* A loop this short is over components, or is not worth a launch. */
enum { SHORT_LOOP = 32, SHORT_PROMISED_LOOP = 8, MOST_INFERRED_AXES = 3 };

typedef struct {
  Unit *unit;
  Region *region;
  int ordered_depth;   /* loops around the current place that run in order */
  bool breaks_promise; /* one of them was declared independent, so inner promises are void */
} Chooser;

/* A copy of a loop, being tried as a kernel. */
typedef struct {
  const Chooser *chooser;
  const Place *place;
  Stmt *stmt;
  Stmts hoisted;
  CarriedScalars scalars;
  Symbols reduced_arrays;
  Nest *nest;
  bool is_speculative;
} Candidate;

typedef struct {
  const char *reason; /* NULL if the loop is independent */
  bool is_certain;
  Dependence dependence;
} Obstacle;

static bool is_promised(const Chooser *chooser, const Stmt *stmt) {
  return !chooser->breaks_promise &&
         find_clause(directive_of(stmt, DIRECTIVE_LOOP), CLAUSE_INDEPENDENT);
}

static bool makes_few_trips(const Range *range, long few) {
  long first, last;
  return is_constant(range->first, &first) && is_constant(range->last, &last) &&
         (range->descending ? first - last : last - first) < few;
}

static bool is_gang_private(const Region *region, const Symbol *array) {
  return array->storage == STORAGE_LOCAL ? array->type->kind == TYPE_ARRAY
                                         : !is_shared(region, array);
}

static bool may_alias(const Symbol *first, const Symbol *second) {
  return first != second &&
         (first->type->kind == TYPE_POINTER || second->type->kind == TYPE_POINTER);
}

static bool needs_launch_check(const Nest *nest) {
  EACH (store, nest->accesses)
    EACH (other, nest->accesses)
      if (store->writes && (may_alias(store->pointer, other->pointer) ||
                            contains_symbol(nest->guessed, store->pointer)))
        return true;
  return false;
}

static const char *describe_dependence(const Unit *unit, Dependence dependence, bool is_certain) {
  Arena *arena = unit->arena;
  const char *stored = describe_access(unit, *dependence.store->slot);
  if (dependence.store == dependence.other)
    return format(arena, "different trips %s the same %s", is_certain ? "write" : "may write",
                  stored);
  return format(arena, "one trip writes %s and another %s%s%s it as %s", stored,
                is_certain ? "" : "may ", dependence.other->writes ? "write" : "read",
                is_certain ? "s" : "", describe_access(unit, *dependence.other->slot));
}

static void report_obstacle(const Chooser *chooser, const Stmt *stmt, Obstacle obstacle) {
  Unit *unit = chooser->unit;
  const Stmt *loop = loop_of(stmt);
  const char *counter = loop->loop.range.counter->name;
  add_remark(unit, loop->at, "loop over %s not distributed: %s", counter, obstacle.reason);
  if (!obstacle.is_certain || !is_promised(chooser, stmt))
    return;
  report_warning(
      unit->diagnostics, loop->at,
      "the loop over '%s' is marked parallel but carries a dependence, so it runs in order: %s",
      counter, obstacle.reason);
  if (obstacle.dependence.store)
    report_note(unit->diagnostics, (*obstacle.dependence.store->slot)->at, "the store is here");
}

static Obstacle memory_obstacle(Candidate *candidate, const Stmt *stmt) {
  Arena *arena = candidate->chooser->unit->arena;
  Nest *nest = candidate->nest;
  bool promised = is_promised(candidate->chooser, stmt);
  if (!promised && nest->unknown_call)
    return (Obstacle){
        .reason = format(arena, "'%s' may have effects", nest->unknown_call->call.function->name)};
  if (!promised && nest->unknown_access)
    return (Obstacle){.reason =
                          format(arena, "%s cannot be followed",
                                 describe_access(candidate->chooser->unit, nest->unknown_access))};
  const Loop *loop = find_loop(nest, loop_of(stmt)->loop.range.counter);
  Symbols pointers = accessed_pointers(nest);
  EACH (pointer, pointers) {
    bool wants_proof = promised && !is_gang_private(candidate->chooser->region, *pointer);
    /* --check takes the promise at its word, so that the run reports the race and its element. */
    if (wants_proof && candidate->chooser->unit->checks)
      continue;
    Dependence dependence =
        (wants_proof ? certain_dependence : possible_dependence)(nest, loop, *pointer);
    if (dependence.store)
      return (Obstacle){describe_dependence(candidate->chooser->unit, dependence, wants_proof),
                        wants_proof, dependence};
  }
  candidate->is_speculative |= !promised && needs_launch_check(nest);
  return (Obstacle){0};
}

static Obstacle form_obstacle(Arena *arena, const Stmt *stmt) {
  if (find_clause(directive_of(stmt, DIRECTIVE_LOOP), CLAUSE_SEQ))
    return (Obstacle){.reason = "it is marked seq"};
  const Stmt *loop = loop_of(stmt);
  if (jumps_of(arena, loop->loop.body) & ~JUMPS_CONTINUE)
    return (Obstacle){.reason = "a jump leaves it early", .is_certain = true};
  return (Obstacle){.reason = loop->loop.range.declares ? NULL : "its counter is used afterwards"};
}

static bool is_array_reduction(const Item *item) {
  const Symbol *symbol = item_symbol(item);
  if (!symbol || !is_indexable(symbol->type) ||
      !is_arithmetic(innermost_type(indexed_type(symbol->type))))
    return false;
  EACH (section, item->sections)
    if ((section->lower.text && !section->lower.expr) ||
        (section->length.text && !section->length.expr))
      return false;
  return (item->sections.count && item->sections.items[0].length.expr) ||
         (symbol->type->kind == TYPE_ARRAY && symbol->type->array.length);
}

static void take_array_reductions(Candidate *candidate, const Directive *from, Directive *into) {
  Arena *arena = candidate->chooser->unit->arena;
  EACH (clause, from->clauses)
    EACH (item, clause->items)
      if (clause->kind == CLAUSE_REDUCTION && is_array_reduction(item) &&
          stmt_mentions(candidate->stmt, item_symbol(item)) &&
          !contains_symbol(candidate->reduced_arrays, item_symbol(item))) {
        APPEND(arena, candidate->reduced_arrays, item_symbol(item));
        Clause *taken = add_implicit_clause(arena, into, CLAUSE_REDUCTION, NULL);
        taken->op = clause->op;
        APPEND(arena, taken->items, *item);
      }
}

static bool is_mentioned_elsewhere(const Candidate *candidate, const Symbol *array) {
  Stmt *loop = *candidate->place->slot;
  *candidate->place->slot = new_block(candidate->chooser->unit->arena, loop->at, (Stmts){0});
  bool is_mentioned = stmt_mentions(candidate->chooser->region->body, array);
  *candidate->place->slot = loop;
  return is_mentioned;
}

/* Each gang has its own copy of a private array. If only this loop uses it, so can each trip. */
static bool privatise_scratch_array(Candidate *candidate, Symbol *array) {
  Arena *arena = candidate->chooser->unit->arena;
  const Directive *construct = candidate->chooser->region->directive;
  if (!is_gang_private(candidate->chooser->region, array) ||
      find_item(construct, CLAUSE_FIRSTPRIVATE, array) || is_mentioned_elsewhere(candidate, array))
    return false;
  const Type *type = private_type(arena, find_item(construct, CLAUSE_PRIVATE, array), array);
  if (type->kind != TYPE_ARRAY)
    return false;
  move_into_body(arena, loop_of(candidate->stmt), array, type);
  return true;
}

/* Declarations that only name a value may stand in the way of a perfect nest; they move inwards. */
static Stmt *sink_declarations(Arena *arena, Stmt *loop) {
  Stmt *body = unwrapped(loop->loop.body);
  if (body->kind != STMT_BLOCK || !body->block.count)
    return loop_of(body) ? body : NULL;
  Stmt *inner = body->block.items[body->block.count - 1];
  Symbols assigned = assigned_symbols(arena, body);
  Stmts declarations = {body->block.items, body->block.count - 1};
  EACH (entry, declarations) {
    const Stmt *declaration = *entry;
    if (declaration->kind != STMT_DECLARE || !declaration->declare.initial ||
        !is_scalar(declaration->declare.symbol->type) || !is_pure(declaration->declare.initial) ||
        contains_call(declaration->declare.initial) ||
        contains_symbol(assigned, declaration->declare.symbol))
      return NULL;
  }
  if (!loop_of(inner))
    return NULL;
  inner = copy_stmt(arena, inner);
  Range *range = &loop_of(inner)->loop.range;
  for (int index = declarations.count - 1; index >= 0; index--) {
    const Stmt *declaration = declarations.items[index];
    const Expr *value =
        new_cast(arena, declaration->declare.symbol->type, declaration->declare.initial);
    substitute_in_expr(arena, &range->first, declaration->declare.symbol, value);
    substitute_in_expr(arena, &range->last, declaration->declare.symbol, value);
    substitute_in_expr(arena, &range->step, declaration->declare.symbol, value);
  }
  Stmt **inner_body = &loop_of(inner)->loop.body;
  *inner_body = new_sequence(arena, new_block(arena, body->at, declarations), *inner_body);
  return inner;
}

static bool can_be_inner_axis(Candidate *candidate, const Stmt *inner, int axis_count) {
  Unit *unit = candidate->chooser->unit;
  const Range *range = &loop_of(inner)->loop.range;
  const Directive *directive = directive_of(inner, DIRECTIVE_LOOP);
  bool promised = is_promised(candidate->chooser, inner);
  if (axis_count >= (promised ? MAX_AXES : MOST_INFERRED_AXES) ||
      (makes_few_trips(range, promised ? SHORT_PROMISED_LOOP : SHORT_LOOP) &&
       !find_clause(directive, CLAUSE_COLLAPSE)))
    return false;
  Obstacle obstacle = form_obstacle(unit->arena, inner);
  const Loop *loop = find_loop(candidate->nest, range->counter);
  Interval bounds;
  if (!obstacle.reason && (!is_pure(range->first) || !is_pure(range->last) ||
                           is_variant_expr(candidate->nest, range->step) ||
                           !counter_hull(candidate->nest, loop, &bounds)))
    obstacle.reason = "its bounds depend on data";
  EACH (result, candidate->scalars.results)
    if (!obstacle.reason && result->op != OP_PICK && stmt_mentions(inner, result->symbol) &&
        !find_clause(directive, CLAUSE_COLLAPSE) &&
        reduction_operator(inner, result->symbol) == OP_NONE &&
        declared_reduction(directive, result->symbol) == OP_NONE)
      obstacle.reason = format(unit->arena, "it carries '%s'", result->symbol->name);
  if (!obstacle.reason)
    obstacle = memory_obstacle(candidate, inner);
  if (obstacle.reason)
    report_obstacle(candidate->chooser, inner, obstacle);
  return !obstacle.reason;
}

static bool drop_loop_directive(Stmt **slot, void *context) {
  (void)context;
  if (directive_of(*slot, DIRECTIVE_LOOP))
    *slot = (*slot)->directed.body;
  return true;
}

static Directive *axis_directive(Arena *arena, Position at) {
  Directive *directive = NEW(arena, Directive, .kind = DIRECTIVE_LOOP, at, "loop independent");
  add_implicit_clause(arena, directive, CLAUSE_INDEPENDENT, NULL);
  return directive;
}

static void choose_inner_axes(Candidate *candidate) {
  Arena *arena = candidate->chooser->unit->arena;
  Stmt *loop = loop_of(candidate->stmt), *inner;
  for (int count = 1;
       (inner = sink_declarations(arena, loop)) && can_be_inner_axis(candidate, inner, count);
       count++) {
    loop->loop.body = NEW(arena, Stmt, STMT_DIRECTIVE, inner->at,
                          .directed = {axis_directive(arena, inner->at), loop_of(inner)});
    loop = loop_of(inner);
  }
  walk_stmt(&loop->loop.body, &(Visitor){.stmt = drop_loop_directive});
}

static void evaluate_bound_first(Candidate *candidate, Expr **bound, const char *role) {
  Arena *arena = candidate->chooser->unit->arena;
  if (is_pure(*bound) && !may_change(arena, candidate->stmt, *bound))
    return;
  const Symbol *counter = loop_of(candidate->stmt)->loop.range.counter;
  Symbol *value =
      new_local(arena, format(arena, "%s_%s", counter->name, role), counter->type, counter->at);
  APPEND(arena, candidate->hoisted, new_declare(arena, value, *bound));
  *bound = new_variable(arena, value);
}

static Obstacle try_candidate(Candidate *candidate, Directive *directive) {
  const Chooser *chooser = candidate->chooser;
  Arena *arena = chooser->unit->arena;
  bool promised = is_promised(chooser, candidate->stmt);
  Range *range = &loop_of(candidate->stmt)->loop.range;
  candidate->hoisted = hoist_invariant_loads(arena, &candidate->stmt);
  evaluate_bound_first(candidate, &range->first, "first");
  evaluate_bound_first(candidate, &range->last, "last");
  evaluate_bound_first(candidate, &range->step, "step");
  candidate->scalars =
      separate_scalars(chooser->unit, chooser->region, candidate->place, candidate->stmt, promised);
  if (candidate->scalars.carried)
    return (Obstacle){.reason = format(arena, "'%s' carries a value from one trip to the next",
                                       candidate->scalars.carried->name),
                      .is_certain = candidate->scalars.is_certain};
  take_array_reductions(candidate, candidate->stmt->directed.directive, directive);
  take_array_reductions(candidate, chooser->region->directive, directive);
  for (;;) {
    candidate->nest =
        analyse_nest(arena, candidate->stmt, candidate->reduced_arrays, (ShapeHints){0});
    Obstacle obstacle = memory_obstacle(candidate, candidate->stmt);
    if (!promised || !obstacle.dependence.store ||
        !privatise_scratch_array(candidate, obstacle.dependence.store->pointer))
      return obstacle;
  }
}

static Obstacle try_loop(const Chooser *chooser, const Place *place) {
  Arena *arena = chooser->unit->arena;
  Obstacle obstacle = form_obstacle(arena, *place->slot);
  if (obstacle.reason)
    return obstacle;
  Candidate candidate = {.chooser = chooser, place, copy_stmt(arena, *place->slot)};
  ensure_loop_directive(arena, &candidate.stmt);
  Directive *directive = axis_directive(arena, candidate.stmt->at);
  obstacle = try_candidate(&candidate, directive);
  if (obstacle.reason)
    return obstacle;

  choose_inner_axes(&candidate);
  EACH (result, candidate.scalars.results)
    add_implicit_clause(arena, directive, CLAUSE_REDUCTION, result->symbol)->op = result->op;
  if (candidate.is_speculative)
    add_implicit_clause(arena, directive, CLAUSE_AUTO, NULL);
  candidate.stmt->directed.directive = directive;
  Position at = candidate.stmt->at;
  Stmt *before = new_sequence(arena, new_block(arena, at, candidate.hoisted),
                              new_block(arena, at, candidate.scalars.before));
  *place->slot = new_sequence(arena, new_sequence(arena, before, candidate.stmt),
                              new_block(arena, at, candidate.scalars.after));
  return obstacle;
}

/* Launching a short loop, or a single loop from deep inside others, costs more than it gains. */
static bool is_worth_a_launch(const Chooser *chooser, const Stmt *stmt) {
  const Stmt *loop = loop_of(stmt);
  if (is_promised(chooser, stmt))
    return true;
  return contains_stmt(loop->loop.body, STMT_LOOP)
             ? chooser->ordered_depth < 2 || !chooser->breaks_promise
             : chooser->ordered_depth < 2 &&
                   !makes_few_trips(&loop->loop.range, SHORT_PROMISED_LOOP);
}

static void choose(const Place *place, void *context) {
  Chooser inside = *(Chooser *)context;
  Stmt *stmt = *place->slot;
  if (loop_of(stmt)) {
    Obstacle obstacle = is_worth_a_launch(&inside, stmt)
                            ? try_loop(&inside, place)
                            : (Obstacle){.reason = "it is too small to be worth a launch"};
    if (!obstacle.reason)
      return;
    report_obstacle(&inside, stmt, obstacle);
    inside.breaks_promise |= is_promised(&inside, stmt) && obstacle.is_certain;
  }
  drop_loop_directive(place->slot, NULL);
  stmt = *place->slot;
  inside.ordered_depth +=
      stmt->kind == STMT_LOOP || stmt->kind == STMT_FOR || stmt->kind == STMT_DO;
  visit_inner_places(place, choose, &inside);
}

void parallelise_loops(Unit *unit) {
  Regions regions = unit_regions(unit);
  EACH (region, regions)
    choose(&(Place){NULL, &(*region)->body}, &(Chooser){.unit = unit, *region});
}
