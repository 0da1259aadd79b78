/* The length of a kernel's instruction stream, from MN-Core 2's published rates. Both arms of a
   branch count, subscripts are free, and two floats go in one word. */
#include "backends/mncore/program.h"

#include "ir/build.h"
#include "ir/walk.h"

enum {
  SIMPLE_CYCLES = 1,
  MULTIPLY_CYCLES = 2,
  ITERATED_CYCLES = 22, /* a division or a library function, by Newton's method or the like */
  UNKNOWN_TRIPS = 16,
};

typedef struct {
  Arena *arena;
  long halves;
  Expr *in_loops;
} Count;

static long cycles_of(const Expr *expr) {
  if (expr->kind == EXPR_CALL)
    return ITERATED_CYCLES;
  if (expr->kind != EXPR_BINARY && expr->kind != EXPR_ASSIGN)
    return 0;
  Operator op = expr->binary.op;
  if (op == OP_DIVIDE || op == OP_REMAINDER)
    return ITERATED_CYCLES;
  return op == OP_MULTIPLY ? MULTIPLY_CYCLES : op == OP_NONE ? 0 : SIMPLE_CYCLES;
}

static bool count_expr(Expr **slot, void *context) {
  Count *count = context;
  count->halves += cycles_of(*slot) * ((*slot)->type->kind == TYPE_FLOAT ? 1 : 2);
  return (*slot)->kind != EXPR_ACCESS;
}

static Expr *count_tree(Arena *arena, Stmt *stmt);

static bool count_loop(Stmt **slot, void *context) {
  Count *count = context;
  Arena *arena = count->arena;
  if ((*slot)->kind != STMT_LOOP)
    return true;
  const Range *range = &(*slot)->loop.range;
  Expr *trips = new_integer(arena, UNKNOWN_TRIPS);
  if (range->least) {
    trips = new_binary(arena, OP_SUBTRACT, range->greatest, range->least);
    trips = new_binary(arena, OP_ADD, trips, new_integer(arena, 1));
    trips = new_binary(arena, OP_MAX, new_cast(arena, basic_type(TYPE_DOUBLE), trips),
                       new_integer(arena, 0));
  }
  Expr *all = new_binary(arena, OP_MULTIPLY, trips, count_tree(arena, (*slot)->loop.body));
  count->in_loops = count->in_loops ? new_binary(arena, OP_ADD, count->in_loops, all) : all;
  return false;
}

/* Even a copy takes a cycle. */
static Expr *count_tree(Arena *arena, Stmt *stmt) {
  Count count = {.arena = arena};
  walk_stmt(&stmt, &(Visitor){count_expr, .stmt = count_loop, .context = &count});
  Expr *own = new_integer(arena, count.halves ? count.halves : 2L * SIMPLE_CYCLES);
  return count.in_loops ? new_binary(arena, OP_ADD, own, count.in_loops) : own;
}

Expr *half_cycles(Arena *arena, const Kernel *kernel) {
  return count_tree(arena, kernel->local_body);
}
