/* Lowering a whole kernel: its phases, their lines, and what they leave for the host. */
#include "backends/mncore2/lowering.h"

#include "runtime/layout/mncore2.h"

#include <math.h>

void give_up(Lowering *lowering, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  lowering->refusal = format_list(lowering->arena, pattern, arguments);
  va_end(arguments);
  longjmp(lowering->on_refusal, 1);
}

void end_phase(Lowering *lowering) {
  if (lowering->phase->lines.count)
    APPEND(lowering->arena, lowering->schedule->steps,
           (Step){STEP_PHASE, .phase = lowering->phase});
  lowering->phase = arena_allocate(lowering->arena, sizeof(Phase));
  lowering->stored_windows.count = 0;
}

Value copy_of(Lowering *lowering, Value value, const char *name) {
  Arena *arena = lowering->arena;
  Symbol *symbol = new_local(arena, name, basic_type(TYPE_DOUBLE), (Position){0});
  APPEND(arena, lowering->phase->lines, new_declare(arena, symbol, value.pe));
  value.pe = new_variable(arena, symbol);
  return value;
}

Value named(Lowering *lowering, Value value, const char *name) {
  return value.pe && value.pe->kind != EXPR_VARIABLE ? copy_of(lowering, value, name) : value;
}

Value host_result(Lowering *lowering, Step step, const char *name, const Type *type) {
  step.symbol = new_local(lowering->arena, name, type, (Position){0});
  APPEND(lowering->arena, lowering->schedule->steps, step);
  return (Value){type, .host = new_variable(lowering->arena, step.symbol)};
}

void add_store(Lowering *lowering, Expr *target, Expr *value) {
  Arena *arena = lowering->arena;
  APPEND(arena, lowering->phase->lines,
         new_expr_stmt(arena, new_assign(arena, OP_NONE, target, value)));
}

Value inside_mask(const Lowering *lowering) {
  return pe_value(basic_type(TYPE_INT), new_variable(lowering->arena, lowering->schedule->inside));
}

static Expr *add_tally(Lowering *lowering, Tally tally, const char *name) {
  if (lowering->phase->tallies.count == MNCORE2_DATA_PLANES)
    give_up(lowering, "it reduces more than %d numbers", MNCORE2_DATA_PLANES);
  tally.total = new_local(lowering->arena, name, basic_type(TYPE_DOUBLE), (Position){0});
  APPEND(lowering->arena, lowering->phase->tallies, tally);
  return new_variable(lowering->arena, tally.total);
}

void raise_flag(Lowering *lowering, int flag, Value mask) {
  Expr *total = NULL;
  EACH (tally, lowering->phase->tallies)
    if (tally->result == flag)
      total = new_variable(lowering->arena, tally->total);
  if (!total)
    total = add_tally(lowering,
                      (Tally){flag, .type = basic_type(TYPE_DOUBLE),
                              .start = real_literal(lowering->arena, 0), "reduce_add"},
                      flag == FLAG_INEXACT ? "inexact" : "goes_on");
  mask = both(lowering, inside_mask(lowering), both(lowering, lowering->active, mask));
  add_store(lowering, total, new_binary(lowering->arena, OP_ADD, total, on_pe(lowering, mask)));
  lowering->schedule->may_be_inexact |= flag == FLAG_INEXACT;
}

/* Of the type, where the PEs can hold that; else a value beyond all that they can. */
static Value extreme_of(Lowering *lowering, const Type *type, bool is_greatest) {
  Arena *arena = lowering->arena;
  if (is_real(type)) {
    Expr *infinity = NEW(arena, Expr, EXPR_FLOAT, basic_type(TYPE_DOUBLE),
                         .spelling = is_greatest ? "__builtin_inf()" : "-__builtin_inf()");
    return convert_value(lowering, host_value(lowering, infinity), type);
  }
  int bits = type->kind == TYPE_BOOL ? 1 : 8 * (int)type_size(type) - !is_unsigned(type);
  double extreme = is_greatest ? ldexp(1, bits) - 1 : is_unsigned(type) ? 0 : -ldexp(1, bits);
  return pe_value(type, real_literal(arena, extreme));
}

static Value identity_of(Lowering *lowering, Operator op, const Type *type) {
  if (op == OP_MIN || op == OP_MAX)
    return extreme_of(lowering, type, op == OP_MIN);
  long identity = op == OP_BIT_AND ? -1 : op == OP_MULTIPLY || op == OP_AND;
  return convert_value(lowering, integer_value(lowering, identity), type);
}

static Value combined(Lowering *lowering, Operator op, Value total, Value value) {
  if (op == OP_PICK)
    return choose(lowering, mask_of(lowering, value), value, total);
  if (op == OP_AND || op == OP_OR)
    return (op == OP_AND ? both : either)(lowering, total, mask_of(lowering, value));
  return convert_value(lowering, binary_operation(lowering, op, total, value), total.type);
}

/* The chip adds and finds the greatest. For the rest, the host combines every PE's total. */
static void tally_result(Lowering *lowering, int result, const Leaf *leaf, Value value) {
  const Result *own = &lowering->schedule->kernel->results.items[result];
  Operator op = own->op;
  bool adds = op == OP_ADD && (is_real(leaf->type) || leaf->type->kind < TYPE_LONG);
  bool orders = op == OP_MIN || op == OP_MAX || op == OP_AND || op == OP_OR;
  Tally tally = {result,
                 leaf->offset,
                 leaf->type,
                 .start = on_pe(lowering, identity_of(lowering, op, leaf->type)),
                 adds     ? "reduce_add"
                 : orders ? "reduce_max"
                          : "collect",
                 op == OP_MIN || op == OP_AND};
  Expr *total = add_tally(lowering, tally,
                          format(lowering->arena, "%s%s_total", own->symbol->name, leaf->suffix));
  value = named(lowering, value, own->symbol->name);
  Expr *next = adds ? new_binary(lowering->arena, OP_ADD, total, on_pe(lowering, value))
                    : on_pe(lowering, combined(lowering, op, pe_value(leaf->type, total), value));
  add_store(lowering, total, select_on_pe(lowering, inside_mask(lowering), next, total));
}

static void declare_counters(Lowering *lowering) {
  Schedule *schedule = lowering->schedule;
  const Kernel *kernel = schedule->kernel;
  for (int axis = 0; axis < schedule->division->rank; axis++)
    schedule->counters[axis] = new_local(
        lowering->arena, kernel->axes.count ? kernel->axes.items[axis].range.counter->name : "once",
        basic_type(TYPE_DOUBLE), kernel->at);
  schedule->inside = new_local(lowering->arena, "inside", basic_type(TYPE_DOUBLE), kernel->at);
  EACH (axis, kernel->axes) {
    Symbol *counter = axis->range.counter;
    Value value =
        pe_value(counter->type,
                 new_variable(lowering->arena, schedule->counters[axis - kernel->axes.items]));
    add_local(lowering, counter)->values[0] = value;
    lowering->active =
        named(lowering,
              both(lowering, lowering->active, is_in_range(lowering, &axis->range, value)), "mask");
  }
}

static void lower_iteration(Lowering *lowering) {
  const Kernel *kernel = lowering->schedule->kernel;
  Value everywhere = lowering->active = integer_value(lowering, 1);
  EACH (result, kernel->results) {
    Local *local = add_local(lowering, result->symbol);
    for (int index = 0; index < local->leaves.count; index++)
      local->values[index] = identity_of(lowering, result->op, local->values[index].type);
  }
  declare_counters(lowering);
  lowering->reach.on_continue = new_landing(lowering, "continued");
  flatten_stmt(lowering, kernel->local_body);
  lowering->active = everywhere;
  for (int result = 0; result < kernel->results.count; result++) {
    const Local *local = lowering->locals.items[result];
    for (int index = 0; index < local->leaves.count; index++)
      tally_result(lowering, result, &local->leaves.items[index], local->values[index]);
  }
  end_phase(lowering);
}

const char *lower_kernel(Arena *arena, Schedule *schedule) {
  Lowering *lowering = NEW(arena, Lowering, arena, schedule,
                           .phase = arena_allocate(arena, sizeof(Phase)), .reach.unrolled = 1);
  if (!setjmp(lowering->on_refusal))
    lower_iteration(lowering);
  return lowering->refusal;
}
