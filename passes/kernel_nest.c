#include "passes/kernel_nest.h"

#include "ir/build.h"
#include "ir/walk.h"

static Stmt *loop_nest(Arena *arena, const Kernel *kernel) {
  Stmt *nest = kernel->body;
  for (int axis = kernel->axes.count - 1; axis >= 0; axis--)
    nest = NEW(arena, Stmt, STMT_LOOP, kernel->axes.items[axis].at,
               .loop = {kernel->axes.items[axis].range, nest});
  return nest;
}

static Symbols result_symbols(Arena *arena, const Kernel *kernel) {
  Symbols symbols = {0};
  EACH (result, kernel->results)
    APPEND(arena, symbols, result->symbol);
  return symbols;
}

Nest *analyse_kernel(Arena *arena, const Kernel *kernel, ShapeHints hints) {
  return analyse_nest(arena, loop_nest(arena, kernel), result_symbols(arena, kernel), hints);
}

Stmt *body_of_nest(const Nest *nest, const Kernel *kernel) {
  return kernel->axes.count ? nest->loops.items[kernel->axes.count - 1]->stmt->loop.body
                            : nest->root;
}

void collect_parameters(Arena *arena, Kernel *kernel) {
  Symbols used = free_symbols(arena, loop_nest(arena, kernel)),
          results = result_symbols(arena, kernel);
  kernel->parameters = (Symbols){0};
  EACH (symbol, used)
    if (!(*symbol)->constant && !contains_symbol(results, *symbol))
      APPEND(arena, kernel->parameters, *symbol);
}

Stmt *new_launch(Arena *arena, Kernel *kernel) {
  collect_parameters(arena, kernel);
  return NEW(arena, Stmt, STMT_LAUNCH, kernel->at, .kernel = kernel);
}

const char *dimension_name(int dimension, int rank) {
  return dimension == rank - 1 ? "column" : dimension == rank - 2 ? "row" : "plane";
}

Kernel *kernel_like(Arena *arena, const Kernel *model, const char *name, Stmt *body) {
  Kernel *kernel = NEW(arena, Kernel, .name = name, body->at, .body = body,
                       .is_speculative = model->is_speculative);
  EACH (axis, model->axes) {
    Axis copy = *axis;
    copy.range.first = copy_expr(arena, axis->range.first);
    copy.range.last = copy_expr(arena, axis->range.last);
    copy.range.step = copy_expr(arena, axis->range.step);
    APPEND(arena, kernel->axes, copy);
  }
  return kernel;
}
