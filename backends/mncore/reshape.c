/* A flat loop over arrays that other kernels divide as planes or rows would have them laid out anew
   each time. So it gets a second version, as a nest over the same cells, which the runtime prefers
   when it finds the arrays lying that way. */
#include "backends/mncore/plan.h"

#include "ir/build.h"
#include "ir/walk.h"

static bool is_flat(const Operand *operand) {
  const Dimension *only = operand->dimensions.items;
  return operand->dimensions.count == 1 && only->kind == DIMENSION_FOLLOWS && !only->period &&
         equals_constant(only->stride, type_size(operand->element)) &&
         equals_constant(only->below, 0) && equals_constant(only->above, 0);
}

bool can_be_reshaped(const Plan *plan) {
  const Kernel *kernel = plan->kernel;
  if (!plan->over_blocks || plan->kernel->fallback_reason || plan->in_order_reason ||
      kernel->axes.count != 1 || kernel->axes.items[0].is_pinned ||
      !equals_constant(kernel->axes.items[0].range.step, 1))
    return false;
  EACH (block, plan->blocks)
    if (fills_grid(plan, block) && !is_flat(block->operand))
      return false;
  return plan->directions.items[0].operand >= 0;
}

static Expr *add_parameter(Arena *arena, Kernel *kernel, const char *name) {
  Symbol *symbol = new_local(arena, name, basic_type(TYPE_LONG), kernel->at);
  APPEND(arena, kernel->parameters, symbol);
  return new_variable(arena, symbol);
}

/* Its sizes are all left to the runtime. */
static Operand reshaped_operand(Arena *arena, Operand operand, int rank) {
  Expr *zero = new_integer(arena, 0);
  if (!is_flat(&operand))
    return operand;
  operand.dimensions.items = NULL;
  operand.dimensions.count = 0;
  for (int d = 0; d < rank; d++)
    APPEND(arena, operand.dimensions,
           (Dimension){
               .kind = DIMENSION_FOLLOWS, .axis = d, .shift = zero, .below = zero, .above = zero});
  return operand;
}

typedef struct {
  Arena *arena;
  const Kernel *flat;
  int rank;
} Reshaper;

static void reshape_access(Expr **slot, void *context) {
  const Reshaper *reshaper = context;
  Expr *expr = *slot;
  if (expr->kind != EXPR_ACCESS || !is_flat(&reshaper->flat->operands.items[expr->access.operand]))
    return;
  expr->access.subscripts = (Exprs){0};
  for (int d = 0; d < reshaper->rank; d++)
    APPEND(reshaper->arena, expr->access.subscripts, new_integer(reshaper->arena, 0));
}

Kernel *reshaped_kernel(Arena *arena, const Kernel *flat, int rank) {
  static const char *const names[MOST_RESHAPED_RANK] = {"plane", "row", "column"};
  Kernel *kernel = NEW(arena, Kernel, .name = format(arena, "%s_%dd", flat->name, rank), flat->at,
                       .results = flat->results, .needs = flat->needs);
  EACH (parameter, flat->parameters)
    APPEND(arena, kernel->parameters, *parameter);
  EACH (operand, flat->operands)
    APPEND(arena, kernel->operands, reshaped_operand(arena, *operand, rank));

  const Range *loop = &flat->axes.items[0].range;
  Expr *start = add_parameter(arena, kernel, format(arena, "%s_start", loop->counter->name));
  Expr *index = NULL, *one = new_integer(arena, 1);
  for (int d = 0; d < rank; d++) {
    const char *name = names[MOST_RESHAPED_RANK - rank + d];
    Symbol *counter = new_local(arena, name, basic_type(TYPE_LONG), flat->at);
    APPEND(arena, kernel->axes, (Axis){.range = {.counter = counter, .step = one}});
    if (index)
      index = new_binary(arena, OP_MULTIPLY, index,
                         add_parameter(arena, kernel, format(arena, "%ss", name)));
    index = index ? new_binary(arena, OP_ADD, index, new_variable(arena, counter))
                  : new_variable(arena, counter);
  }
  Stmt *body = copy_stmt(arena, flat->local_body);
  walk_stmt(&body,
            &(Visitor){.after_expr = reshape_access, .context = &(Reshaper){arena, flat, rank}});
  Expr *mask = new_conjunction(
      arena, new_binary(arena, OP_GREATER_EQUAL, new_variable(arena, loop->counter), loop->least),
      new_binary(arena, OP_LESS_EQUAL, new_variable(arena, loop->counter), loop->greatest));
  kernel->local_body = new_sequence(
      arena, new_declare(arena, loop->counter, new_binary(arena, OP_ADD, start, index)),
      new_if(arena, mask, body, NULL));
  return kernel;
}
