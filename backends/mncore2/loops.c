/* A loop of a few constant trips is unrolled. The host runs any other, launching its body once a
   trip, and the variables that the body assigns wait in the PEs between trips. */
#include "backends/mncore2/lowering.h"

#include "ir/walk.h"
#include "passes/analysis/effects.h"

enum { MOST_UNROLLED_TRIPS = 16, MOST_UNROLLED_BODIES = 64 };

/* A variable that passes from one trip to the next. */
typedef struct {
  Value *value;
  Symbol *home;
} Carried;

typedef struct {
  LIST(Carried) carried;
  Local *alive; /* the iterations that are still in the loop, if any can leave */
} HostLoop;

static void add_step(Lowering *lowering, Step step) {
  end_phase(lowering);
  APPEND(lowering->arena, lowering->schedule->steps, step);
}

static void send_home(Lowering *lowering, const HostLoop *loop) {
  if (loop->alive)
    loop->alive->values[0] = lowering->active;
  EACH (carried, loop->carried)
    add_store(lowering, new_variable(lowering->arena, carried->home),
              on_pe(lowering, *carried->value));
}

static void fetch_from_home(Lowering *lowering, const HostLoop *loop) {
  EACH (carried, loop->carried)
    *carried->value = copy_of(
        lowering, pe_value(carried->value->type, new_variable(lowering->arena, carried->home)),
        carried->home->name);
  if (loop->alive)
    lowering->active = loop->alive->values[0];
}

static HostLoop start_host_loop(Lowering *lowering, const Stmt *stmt, Step step, bool can_leave) {
  Arena *arena = lowering->arena;
  if (!lowering->schedule->kernel->axes.count)
    give_up(lowering, "it is sequential, and a PE runs no loops");
  lowering->schedule->has_host_loop = true;
  HostLoop loop = {.alive = can_leave ? hidden_local(lowering, "alive", lowering->active) : NULL};
  Symbols assigned = assigned_symbols(arena, stmt);
  EACH (local, lowering->locals) {
    if (!contains_symbol(assigned, (*local)->symbol) && !(can_leave && (*local)->is_control))
      continue;
    EACH (leaf, (*local)->leaves) {
      const char *name = format(arena, "%s%s", (*local)->symbol->name, leaf->suffix);
      APPEND(arena, loop.carried,
             (Carried){&(*local)->values[leaf - (*local)->leaves.items],
                       new_local(arena, name, basic_type(TYPE_DOUBLE), stmt->at)});
    }
  }
  send_home(lowering, &loop);
  add_step(lowering, step);
  fetch_from_home(lowering, &loop);
  return loop;
}

static void end_host_loop(Lowering *lowering, const HostLoop *loop) {
  if (loop->alive)
    raise_flag(lowering, FLAG_GOES_ON, integer_value(lowering, 1));
  send_home(lowering, loop);
  add_step(lowering, (Step){.kind = loop->alive ? STEP_END_IF_IDLE : STEP_END});
  fetch_from_home(lowering, loop);
}

static void lower_body(Lowering *lowering, const Stmt *body) {
  Landing *outer = lowering->reach.on_continue;
  Value before = lowering->active;
  int open_jumps = lowering->open_jumps, scope = lowering->locals.count;
  lowering->reach.on_continue = new_landing(lowering, "continued");
  flatten_stmt(lowering, body);
  land(lowering, lowering->reach.on_continue);
  lowering->reach.on_continue = outer;
  lowering->locals.count = scope;
  if (lowering->open_jumps == open_jumps)
    lowering->active = before;
}

static void break_unless(Lowering *lowering, const Expr *condition) {
  if (condition)
    jump_if(lowering, lowering->reach.on_break,
            opposite(lowering, mask_of(lowering, value_of(lowering, condition))));
}

/* The host repeats it until no PE has an iteration left in it. */
static void lower_uncounted(Lowering *lowering, const Stmt *stmt) {
  EACH (start, stmt->repeat.start)
    flatten_stmt(lowering, *start);
  HostLoop loop = start_host_loop(lowering, stmt, (Step){.kind = STEP_REPEAT}, true);
  if (stmt->kind == STMT_FOR)
    break_unless(lowering, stmt->repeat.condition);
  lower_body(lowering, stmt->repeat.body);
  if (stmt->kind == STMT_DO)
    break_unless(lowering, stmt->repeat.condition);
  if (stmt->repeat.advance)
    effect_of(lowering, stmt->repeat.advance, false);
  end_host_loop(lowering, &loop);
}

/* A bound of `n - 1` must be -1, not a huge number, for an unsigned n of 0. */
static Expr *signed_bound(Arena *arena, Expr *bound) {
  if (!bound || !is_unsigned(bound->type))
    return bound;
  if (bound->kind == EXPR_BINARY && bound->binary.op == OP_SUBTRACT &&
      equals_constant(bound->binary.right, 1))
    return new_binary(arena, OP_SUBTRACT, signed_bound(arena, bound->binary.left),
                      new_integer(arena, 1));
  return new_cast(arena, basic_type(TYPE_LONG), bound);
}

static Range signed_range(Arena *arena, Range range) {
  range.first = signed_bound(arena, range.first);
  range.last = signed_bound(arena, range.last);
  return range;
}

static Stmt *as_uncounted(Arena *arena, const Stmt *loop) {
  const Range *range = &loop->loop.range;
  Expr *counter = new_variable(arena, range->counter);
  return NEW(arena, Stmt, STMT_FOR, loop->at,
             .repeat = {.condition =
                            new_binary(arena, range->descending ? OP_GREATER_EQUAL : OP_LESS_EQUAL,
                                       counter, signed_bound(arena, range->last)),
                        new_assign(arena, OP_ADD, counter, range->step),
                        loop->loop.body});
}

/* The body sees the host's value of the counter. The variable itself follows, for use after. */
static void lower_trip(Lowering *lowering, const Stmt *loop, Value counter, Value step) {
  const Range *range = &loop->loop.range;
  Place variable = whole_local(lowering, local_of(lowering, range->counter));
  int scope = lowering->locals.count;
  add_local(lowering, range->counter)->values[0] = convert_value(lowering, counter, variable.type);
  lower_body(lowering, loop->loop.body);
  lowering->locals.count = scope;
  if (!range->declares)
    write_place(lowering, variable, binary_operation(lowering, OP_ADD, counter, step));
}

Value is_in_range(Lowering *lowering, const Range *written, Value counter) {
  const Range signed_copy = signed_range(lowering->arena, *written), *range = &signed_copy;
  Value first = named(lowering, value_of(lowering, range->first), "first");
  Value last = value_of(lowering, range->last), step = value_of(lowering, range->step);
  Value mask = integer_value(lowering, 1);
  /* The launch's own bounds need no test. */
  if (first.pe || last.pe)
    mask = both(
        lowering,
        binary_operation(lowering, OP_GREATER_EQUAL, counter, range->descending ? last : first),
        binary_operation(lowering, OP_LESS_EQUAL, counter, range->descending ? first : last));
  if (is_exactly(step, 1) || is_exactly(step, -1))
    return mask;
  Value rest = binary_operation(lowering, OP_REMAINDER,
                                binary_operation(lowering, OP_SUBTRACT, counter, first), step);
  return both(lowering, mask,
              binary_operation(lowering, OP_EQUAL, rest, integer_value(lowering, 0)));
}

/* With `is_masked`, the trips are those that any iteration needs. */
static void lower_on_host(Lowering *lowering, const Stmt *stmt, Range trips, bool is_masked) {
  Arena *arena = lowering->arena;
  const Range *own = &stmt->loop.range;
  trips.counter =
      new_local(arena, own->counter->name,
                basic_type(own->counter->type->kind > TYPE_INT ? TYPE_LONG : TYPE_INT), stmt->at);
  Value counter = host_value(lowering, new_variable(arena, trips.counter));
  HostLoop loop = start_host_loop(lowering, stmt, (Step){STEP_LOOP, .range = trips},
                                  jumps_of(arena, stmt->loop.body) & ~JUMPS_CONTINUE);
  Value active = lowering->active;
  Landing *skipped = new_landing(lowering, "skipped");
  if (is_masked)
    jump_if(lowering, skipped, opposite(lowering, is_in_range(lowering, own, counter)));
  lower_trip(lowering, stmt, counter, value_of(lowering, own->step));
  land(lowering, skipped);
  if (!loop.alive)
    lowering->active = active;
  end_host_loop(lowering, &loop);
}

static bool unroll(Lowering *lowering, const Stmt *loop, const Range *trips) {
  long first, last, step, outer = lowering->reach.unrolled;
  if (!is_constant(trips->first, &first) || !is_constant(trips->last, &last) ||
      !is_constant(trips->step, &step) || !step)
    return false;
  double count = ((double)last - (double)first) / (double)step + 1;
  if (count >= MOST_UNROLLED_TRIPS + 1 || count * (double)outer > MOST_UNROLLED_BODIES)
    return false;
  lowering->reach.unrolled *= count > 1 ? (long)count : 1;
  for (long trip = 0; (double)trip + 1 <= count; trip++)
    lower_trip(lowering, loop, integer_value(lowering, first + trip * step),
               integer_value(lowering, step));
  lowering->reach.unrolled = outer;
  return true;
}

static void lower_counted(Lowering *lowering, const Stmt *loop) {
  const Range signed_copy = signed_range(lowering->arena, loop->loop.range), *range = &signed_copy;
  Value first = value_of(lowering, range->first), step = value_of(lowering, range->step);
  Range trips = {.first = first.host,
                 value_of(lowering, range->last).host,
                 step.host,
                 range->descending,
                 .declares = true};
  Local *counter =
      range->declares ? add_local(lowering, range->counter) : local_of(lowering, range->counter);
  write_place(lowering, whole_local(lowering, counter), first);
  if (trips.first && trips.last && trips.step) {
    if (!unroll(lowering, loop, &trips))
      lower_on_host(lowering, loop, trips, false);
  } else if (range->least && range->greatest && step.host) {
    trips.first = value_of(lowering, range->descending ? range->greatest : range->least).host;
    trips.last = value_of(lowering, range->descending ? range->least : range->greatest).host;
    trips.step = new_integer(lowering->arena, range->descending ? -1 : 1);
    lower_on_host(lowering, loop, trips, true);
  } else {
    lower_uncounted(lowering, as_uncounted(lowering->arena, loop));
  }
}

void flatten_loop(Lowering *lowering, const Stmt *loop) {
  Landing *outer = lowering->reach.on_break;
  lowering->reach.on_break = new_landing(lowering, "broken");
  (loop->kind == STMT_LOOP ? lower_counted : lower_uncounted)(lowering, loop);
  land(lowering, lowering->reach.on_break);
  lowering->reach.on_break = outer;
}
