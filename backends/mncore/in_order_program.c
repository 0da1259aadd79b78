/* The kernel's loops as the source has them, for one PE that holds all the data. Each operand is a
   pointer to its cell with subscripts 0. */
#include "backends/mncore/program.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

typedef struct {
  Arena *arena;
  const Kernel *kernel;
  Symbols pointers;
} Flattener;

Stmt *run_once(Arena *arena, Stmt *body) {
  if (!(jumps_of(arena, body) & JUMPS_CONTINUE))
    return body;
  return NEW(arena, Stmt, STMT_DO, body->at,
             .repeat = {.condition = new_integer(arena, 0), .body = body});
}

/* NULL unless the divisor can be seen to be a factor. */
static Expr *exact_quotient(Arena *arena, Expr *expr, long divisor) {
  long value;
  if (is_constant(expr, &value))
    return value % divisor ? NULL : new_integer(arena, value / divisor);
  if (expr->kind != EXPR_BINARY || expr->binary.op != OP_MULTIPLY)
    return divisor == 1 ? expr : NULL;
  Expr *left = exact_quotient(arena, expr->binary.left, divisor);
  Expr *right = left ? expr->binary.right : exact_quotient(arena, expr->binary.right, divisor);
  return right ? new_binary(arena, OP_MULTIPLY, left ? left : expr->binary.left, right) : NULL;
}

static Expr *subscript_of(const Flattener *flattener, const Dimension *dimension, Expr *given) {
  Arena *arena = flattener->arena;
  if (dimension->kind != DIMENSION_FOLLOWS)
    return given;
  Expr *counter = new_variable(arena, flattener->kernel->axes.items[dimension->axis].range.counter);
  Expr *subscript =
      new_binary(arena, OP_ADD, new_binary(arena, OP_ADD, counter, dimension->shift), given);
  if (!dimension->period)
    return subscript;
  subscript = new_binary(arena, OP_REMAINDER, subscript, dimension->period);
  subscript = new_binary(arena, OP_ADD, subscript, dimension->period);
  return new_binary(arena, OP_REMAINDER, subscript, dimension->period);
}

/* In units of so many bytes, or NULL if some stride is not a multiple of them. */
static Expr *offset_of(const Flattener *flattener, const Expr *access, long unit) {
  Arena *arena = flattener->arena;
  const Operand *operand = &flattener->kernel->operands.items[access->access.operand];
  Expr *offset = NULL;
  for (int d = 0; d < operand->dimensions.count; d++) {
    const Dimension *dimension = &operand->dimensions.items[d];
    Expr *stride = exact_quotient(arena, dimension->stride, unit);
    if (!stride)
      return NULL;
    Expr *term = subscript_of(flattener, dimension, access->access.subscripts.items[d]);
    if (!equals_constant(stride, 1))
      term = new_binary(arena, OP_MULTIPLY, term, stride);
    offset = offset ? new_binary(arena, OP_ADD, offset, term) : term;
  }
  return offset ? offset : new_integer(arena, 0);
}

static void flatten_access(Expr **slot, void *context) {
  const Flattener *flattener = context;
  Arena *arena = flattener->arena;
  if ((*slot)->kind != EXPR_ACCESS)
    return;
  Expr *pointer = new_variable(arena, flattener->pointers.items[(*slot)->access.operand]);
  Expr *offset = offset_of(flattener, *slot, type_size((*slot)->type));
  if (!offset) {
    Expr *bytes = new_cast(arena, pointer_type(arena, basic_type(TYPE_UNSIGNED_CHAR)), pointer);
    pointer = new_cast(arena, pointer->type,
                       new_binary(arena, OP_ADD, bytes, offset_of(flattener, *slot, 1)));
    offset = new_integer(arena, 0);
  }
  *slot = new_index(arena, pointer, offset);
}

static Expr *part_end(Arena *arena, Program *program, const Symbol *counter, const char *end) {
  Symbol *symbol = new_local(arena, format(arena, "%s_%s", counter->name, end),
                             common_type(counter->type, counter->type), counter->at);
  APPEND(arena, program->values, (LaunchValue){symbol, format(arena, "%s[0]", end)});
  return new_variable(arena, symbol);
}

Program program_in_order(Arena *arena, const Plan *plan) {
  const Kernel *kernel = plan->kernel;
  Program program = {0};
  EACH (operand, kernel->operands)
    APPEND(arena, program.blocks,
           new_local(arena, operand->pointer->name, pointer_type(arena, operand->element),
                     operand->pointer->at));
  Stmt *nest = copy_stmt(arena, kernel->local_body);
  walk_stmt(&nest, &(Visitor){.after_expr = flatten_access,
                              .context = &(Flattener){arena, kernel, program.blocks}});
  if (!kernel->axes.count)
    nest = run_once(arena, nest);
  for (int axis = kernel->axes.count - 1; axis >= 0; axis--) {
    nest = NEW(arena, Stmt, STMT_LOOP, kernel->at, .loop = {kernel->axes.items[axis].range, nest});
    nest->loop.range.declares = true;
  }
  if (runs_in_parts(kernel)) {
    nest->loop.range.first = part_end(arena, &program, nest->loop.range.counter, "first");
    nest->loop.range.last = part_end(arena, &program, nest->loop.range.counter, "last");
    nest->loop.range.least = nest->loop.range.greatest = NULL;
  }
  APPEND(arena, program.statements, nest);
  return program;
}
