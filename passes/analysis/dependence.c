/* Settles the common pairs by inspection, and the rest as integer sets with isl. */
#include "passes/analysis/dependence.h"

#include "ir/walk.h"
#include "passes/analysis/bounds.h"

#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/set.h>

enum { OPERATION_LIMIT = 200000, FEW_TRIPS = 4 };

typedef struct {
  Nest *nest;
  const Loop *loop;
  LIST(Term) parameters; /* each invariant product is one unknown */
  Strings variables, constraints;
  bool is_exact;
} Problem;

static bool is_inside(const Access *access, const Loop *loop) {
  return loop_of_atom(&access->context, loop->counter) == loop;
}

static bool are_plainly_apart(Nest *nest, const Loop *loop, const Access *first,
                              const Access *second) {
  Algebra *algebra = &nest->algebra;
  for (int index = 0; index < first->subscripts.count; index++) {
    Polynomial value = first->subscripts.items[index].value;
    long gap, factor;
    if (!differ_by_constant(algebra, value, second->subscripts.items[index].value, &gap) ||
        !is_constant_polynomial(coefficient_of(algebra, value, loop->counter), &factor) ||
        !is_outside_loop(nest, replace_atom(algebra, value, loop->counter, (Polynomial){0}), loop))
      continue;
    if ((factor != 0) == (gap == 0))
      return true;
  }
  return false;
}

static const char *counter_name(Problem *problem, const Loop *loop, char side) {
  return format(problem->nest->algebra.arena, "%c%d",
                loop->depth < problem->loop->depth ? 'c' : side, loop->depth);
}

static const char *parameter_name(Problem *problem, Term term) {
  Arena *arena = problem->nest->algebra.arena;
  term.coefficient = 1;
  int index = 0;
  while (
      index < problem->parameters.count &&
      !same_polynomial((Polynomial){&term, 1}, (Polynomial){&problem->parameters.items[index], 1}))
    index++;
  if (index == problem->parameters.count)
    APPEND(arena, problem->parameters, term);
  return format(arena, "p%d", index);
}

/* NULL if the value is not affine in the counters. */
static const char *affine_text(Problem *problem, Polynomial value, const Access *access,
                               char side) {
  Arena *arena = problem->nest->algebra.arena;
  const char *text = format(arena, "%ld", constant_part(value));
  EACH (term, value) {
    const Loop *loop = term->degree == 1 ? loop_of_atom(&access->context, term->atoms[0]) : NULL;
    if (!loop && !is_invariant(problem->nest, (Polynomial){term, 1}))
      return NULL;
    if (term->degree)
      text = format(arena, "%s + %ld*%s", text, term->coefficient,
                    loop ? counter_name(problem, loop, side) : parameter_name(problem, *term));
  }
  return text;
}

static void constrain(Problem *problem, const char *left, const char *relation, const char *right) {
  Arena *arena = problem->nest->algebra.arena;
  if (left && right)
    APPEND(arena, problem->constraints, format(arena, "%s %s %s", left, relation, right));
  else
    problem->is_exact = false;
}

static void add_loops(Problem *problem, const Access *access, char side) {
  Arena *arena = problem->nest->algebra.arena;
  for (const Loop *loop = access->context.loop; loop; loop = loop->outer) {
    if (side == 'b' && loop->depth < problem->loop->depth)
      continue;
    const char *counter = counter_name(problem, loop, side);
    const char *low = affine_text(problem, loop->bounds.low, access, side),
               *high = affine_text(problem, loop->bounds.high, access, side);
    APPEND(arena, problem->variables, counter);
    constrain(problem, low, "<=", counter);
    constrain(problem, counter, "<=", high);
    const char *first = loop->step < 0 ? high : low;
    if (loop->step != 1 && loop->step != -1)
      constrain(problem,
                first && loop->step ? format(arena, "(%s - (%s)) mod %ld", counter, first,
                                             loop->step < 0 ? -loop->step : loop->step)
                                    : NULL,
                "=", "0");
  }
  for (const Fact *fact = access->context.facts; fact; fact = fact->older)
    constrain(problem, affine_text(problem, fact->value, access, side),
              fact->is_nonzero ? "!=" : ">=", "0");
}

/* The values of the parameters for which the constraints have a solution. */
static isl_set *solvable_parameters(isl_ctx *isl, const Problem *problem, Strings constraints) {
  Arena *arena = problem->nest->algebra.arena;
  Strings parameters = {0};
  for (int index = 0; index < problem->parameters.count; index++)
    APPEND(arena, parameters, format(arena, "p%d", index));
  return isl_set_params(isl_set_read_from_str(
      isl, format(arena, "[%s] -> { [%s] : %s }", join(arena, parameters, ", "),
                  join(arena, problem->variables, ", "),
                  constraints.count ? join(arena, constraints, " and ") : "true")));
}

/* The loops' own constraints, with room for a few trips in each loop of run-time length. */
static Strings roomy_constraints(Problem *problem, int loop_constraints, const Dependence *pair) {
  Algebra *algebra = &problem->nest->algebra;
  Strings constraints = {0};
  for (int index = 0; index < loop_constraints; index++)
    APPEND(algebra->arena, constraints, problem->constraints.items[index]);
  for (int is_other = 0; is_other < 2; is_other++) {
    char side = is_other ? 'b' : 'a';
    const Access *access = is_other ? pair->other : pair->store;
    for (const Loop *loop = access->context.loop; loop; loop = loop->outer) {
      Polynomial span = difference(algebra, loop->bounds.high, loop->bounds.low);
      long fixed;
      if (!is_constant_polynomial(span, &fixed))
        APPEND(algebra->arena, constraints,
               format(algebra->arena, "%s >= %ld", affine_text(problem, span, access, side),
                      FEW_TRIPS * (loop->step < 0 ? -loop->step : loop->step)));
    }
  }
  return constraints;
}

static bool conflicts(Nest *nest, const Loop *loop, const Dependence *pair, bool must) {
  Problem problem = {.nest = nest, loop, .is_exact = true};
  add_loops(&problem, pair->store, 'a');
  add_loops(&problem, pair->other, 'b');
  int loop_constraints = problem.constraints.count;
  constrain(&problem, counter_name(&problem, loop, 'a'), "!=", counter_name(&problem, loop, 'b'));
  for (int index = 0; index < pair->store->subscripts.count; index++)
    constrain(&problem,
              affine_text(&problem, pair->store->subscripts.items[index].value, pair->store, 'a'),
              "=",
              affine_text(&problem, pair->other->subscripts.items[index].value, pair->other, 'b'));
  if (must && !problem.is_exact)
    return false;

  isl_ctx *isl = isl_ctx_alloc();
  isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(isl, OPERATION_LIMIT);
  isl_set *conflicting = solvable_parameters(isl, &problem, problem.constraints);
  isl_bool is_empty = isl_set_is_empty(conflicting);
  bool found = must ? is_empty == isl_bool_false : is_empty != isl_bool_true;
  if (found && must) {
    isl_set *roomy =
        solvable_parameters(isl, &problem, roomy_constraints(&problem, loop_constraints, pair));
    found = isl_set_is_subset(roomy, conflicting) == isl_bool_true;
    isl_set_free(roomy);
  }
  isl_set_free(conflicting);
  isl_ctx_free(isl);
  return found;
}

static bool repeats_earlier(const Nest *nest, const Access *access) {
  for (const Access *earlier = nest->accesses.items; earlier < access; earlier++)
    if (earlier->writes == access->writes && earlier->is_atomic == access->is_atomic &&
        earlier->context.loop == access->context.loop &&
        earlier->context.facts == access->context.facts &&
        earlier->context.is_conditional == access->context.is_conditional &&
        same_expr(earlier->source, access->source))
      return true;
  return false;
}

static bool is_candidate(const Nest *nest, const Access *access, const Loop *loop,
                         const Symbol *pointer, bool must) {
  bool is_doubtful = access->context.is_conditional || access->is_atomic || access->is_partial ||
                     !access->subscripts.count;
  return access->pointer == pointer && is_inside(access, loop) && !(must && is_doubtful) &&
         !repeats_earlier(nest, access);
}

static Dependence find_dependence(Nest *nest, const Loop *loop, const Symbol *pointer, bool must) {
  EACH (store, nest->accesses) {
    if (!store->writes || !is_candidate(nest, store, loop, pointer, must))
      continue;
    EACH (other, nest->accesses) {
      Dependence pair = {store, other};
      if (!(other->writes && other < store) && other->pointer == pointer &&
          !are_plainly_apart(nest, loop, store, other) &&
          is_candidate(nest, other, loop, pointer, must) && conflicts(nest, loop, &pair, must))
        return pair;
    }
  }
  return (Dependence){0};
}

/* A launch cannot check that recovered dimensions are distinct unless it knows their bounds. */
static const Access *unbounded_access(Nest *nest, const Symbol *pointer) {
  Interval bounds;
  EACH (access, nest->accesses)
    for (int index = 1; access->pointer == pointer && index < access->subscripts.count; index++)
      if (!access->subscripts.items[index].extent &&
          !invariant_bounds(nest, access->subscripts.items[index].value, access->context, &bounds))
        return access;
  return NULL;
}

Dependence possible_dependence(Nest *nest, const Loop *loop, const Symbol *pointer) {
  const Access *unbounded = unbounded_access(nest, pointer);
  EACH (store, nest->accesses)
    if (unbounded && store->writes && store->pointer == pointer)
      return (Dependence){store, unbounded};
  return find_dependence(nest, loop, pointer, false);
}

Dependence certain_dependence(Nest *nest, const Loop *loop, const Symbol *pointer) {
  return find_dependence(nest, loop, pointer, true);
}
