/* PEs in lock-step share one instruction stream, so an inner loop makes the trips that any of them
   needs, and each masks out those that it does not. */
#include "ir/build.h"
#include "ir/callees.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/placement.h"
#include "passes/rewrite.h"

typedef struct {
  Arena *arena;
  Symbols uniform; /* variables with the same value on all PEs */
} Stepper;

static const char *host_call_reason(Arena *arena, const Kernel *kernel) {
  Functions callees = functions_called_by(arena, kernel->body);
  EACH (callee, callees)
    if (!(*callee)->body && !(*callee)->routine && !is_math_function(*callee))
      return format(arena, "it calls '%s', which only the host has", (*callee)->name);
  return "it calls a function that only the host has";
}

static const char *unmet_need(Arena *arena, const Machine *machine, const Kernel *kernel) {
  if (kernel->needs & NEEDS_HOST_CALL)
    return host_call_reason(arena, kernel);
  if (!kernel->local_body)
    return "it follows pointers, and a PE cannot address global memory";
  if (kernel->needs & NEEDS_DIVERGENCE && !machine->runs_straight_line_code)
    return "the trips of an inner loop depend on the data, and all PEs run in lock-step";
  if (kernel->needs & NEEDS_VARIABLE_ARRAYS && machine->runs_straight_line_code)
    return "it has a private array whose length is not a constant";
  if (kernel->needs & NEEDS_LONG_DOUBLE && !machine->has_long_double)
    return "the PEs have no long double";
  if (kernel->needs & NEEDS_COMPLEX && !machine->has_complex)
    return "the PEs have no complex numbers";
  return NULL;
}

static bool find_access(Expr **slot, void *found) {
  *(bool *)found |= (*slot)->kind == EXPR_ACCESS;
  return true;
}

static bool is_uniform(const Stepper *stepper, Expr *expr) {
  bool varies = false;
  walk_expr(&expr, &(Visitor){find_access, .context = &varies});
  Symbols used = {0};
  collect_expr_symbols(stepper->arena, expr, &used);
  EACH (symbol, used)
    varies |= !(*symbol)->constant && !contains_symbol(stepper->uniform, *symbol);
  return !varies;
}

typedef struct {
  Arena *arena;
  Symbol *running;
} Breaks;

static bool mask_break(Stmt **slot, void *context) {
  const Breaks *breaks = context;
  StmtKind kind = (*slot)->kind;
  if (kind == STMT_BREAK)
    *slot = new_sequence(breaks->arena,
                         new_store(breaks->arena, breaks->running, new_integer(breaks->arena, 0)),
                         NEW(breaks->arena, Stmt, STMT_CONTINUE, .at = (*slot)->at));
  return kind == STMT_BLOCK || kind == STMT_IF || kind == STMT_DIRECTIVE;
}

/* Whether `trip` is one of the values that the range gives its counter. */
static Expr *own_trip(const Stepper *stepper, const Range *range, Symbol *trip) {
  Arena *arena = stepper->arena;
  Expr *mask = NULL;
  Expr *ends[] = {range->first, range->last};
  for (int end = 0; end < 2; end++)
    if (!is_uniform(stepper, ends[end]))
      mask = new_conjunction(arena, mask,
                             new_binary(arena,
                                        end == range->descending ? OP_GREATER_EQUAL : OP_LESS_EQUAL,
                                        new_variable(arena, trip), copy_expr(arena, ends[end])));
  if (is_uniform(stepper, range->first) || equals_constant(range->step, range->descending ? -1 : 1))
    return mask;
  Expr *distance =
      new_binary(arena, OP_SUBTRACT, new_variable(arena, trip), copy_expr(arena, range->first));
  Expr *phase = new_binary(arena, OP_REMAINDER, distance, copy_expr(arena, range->step));
  return new_conjunction(arena, mask, new_binary(arena, OP_EQUAL, phase, new_integer(arena, 0)));
}

static Range shared_range(const Stepper *stepper, Range range, Symbol *trip) {
  Arena *arena = stepper->arena;
  if (!is_uniform(stepper, range.first)) {
    range.first = copy_expr(arena, range.descending ? range.greatest : range.least);
    range.step = new_integer(arena, range.descending ? -1 : 1);
  }
  if (!is_uniform(stepper, range.last))
    range.last = copy_expr(arena, range.descending ? range.least : range.greatest);
  range.counter = trip;
  range.declares = true;
  return range;
}

/* The value that a loop which does not break leaves in its counter. */
static Stmt *final_store(Arena *arena, const Range *range) {
  Expr *past =
      new_binary(arena, OP_ADD, final_counter(arena, range), copy_expr(arena, range->step));
  return new_store(
      arena, range->counter,
      new_conditional(arena, makes_trips(arena, range), past, copy_expr(arena, range->first)));
}

static Stmt *masked_loop(const Stepper *stepper, Stmt *loop, bool breaks) {
  Arena *arena = stepper->arena;
  const Range range = loop->loop.range;
  Symbol *trip =
      range.declares ? range.counter : new_local(arena, "trip", range.counter->type, loop->at);
  Expr *mask = own_trip(stepper, &range, trip);
  Stmt *body = loop->loop.body, *before = NULL, *after = NULL;
  if (!range.declares) {
    body = new_sequence(arena, new_store(arena, range.counter, new_variable(arena, trip)), body);
    after = final_store(arena, &range);
  }
  if (breaks) {
    Symbol *running = new_local(arena, "running", basic_type(TYPE_INT), loop->at);
    walk_stmt(&body, &(Visitor){.stmt = mask_break, .context = &(Breaks){arena, running}});
    before = new_declare(arena, running, new_integer(arena, 1));
    mask = new_conjunction(arena, new_variable(arena, running), mask);
    after = after ? new_if(arena, new_variable(arena, running), after, NULL) : NULL;
  }
  loop->loop.range = shared_range(stepper, range, trip);
  loop->loop.body = new_if(arena, mask, body, NULL);
  return before || after ? new_sequence(arena, new_sequence(arena, before, loop), after) : loop;
}

static bool step_loop(Stmt **slot, void *context) {
  Stepper stepper = *(Stepper *)context;
  Stmt *loop = *slot;
  if (loop->kind != STMT_LOOP)
    return true;
  const Range *range = &loop->loop.range;
  bool breaks = jumps_of(stepper.arena, loop->loop.body) & JUMPS_BREAK;
  if (breaks || !is_uniform(&stepper, range->first) || !is_uniform(&stepper, range->last))
    *slot = masked_loop(&stepper, loop, breaks);

  Stepper inside = {stepper.arena, {0}};
  EACH (symbol, stepper.uniform)
    APPEND(stepper.arena, inside.uniform, *symbol);
  APPEND(stepper.arena, inside.uniform, range->counter);
  walk_stmt(&loop->loop.body, &(Visitor){.stmt = step_loop, .context = &inside});
  return false;
}

void enforce_lock_step(Unit *unit) {
  if (!unit->machine->is_lock_step)
    return;
  Kernels kernels = unit_kernels(unit);
  EACH (entry, kernels) {
    Kernel *kernel = *entry;
    const char *reason = unmet_need(unit->arena, unit->machine, kernel);
    if (reason)
      fall_back_to_host(unit, kernel, reason);
    else if (kernel->axes.count && !unit->machine->runs_straight_line_code)
      walk_stmt(
          &kernel->local_body,
          &(Visitor){.stmt = step_loop, .context = &(Stepper){unit->arena, kernel->parameters}});
  }
}
