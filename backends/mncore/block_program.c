/* The kernel's loops become loops over a PE's block, with the same trips on every PE. A mask keeps
   the cells that are among the kernel's iterations. */
#include "backends/mncore/program.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/rewrite.h"

typedef struct {
  Arena *arena;
  const Plan *plan;
  Program program;
  /* For each direction: the counter over local cells, and its first value. */
  Symbol *cells[MAX_AXES];
  long first_cells[MAX_AXES];
  Symbol *chunk_first;
  Symbol *(*window_firsts)[MAX_RANK];
} Builder;

static Expr *plus(Arena *arena, Expr *expr, long constant) {
  return constant ? new_binary(arena, constant < 0 ? OP_SUBTRACT : OP_ADD, expr,
                               new_integer(arena, constant < 0 ? -constant : constant))
                  : expr;
}

static Expr *size_expr(Arena *arena, Size size) {
  return size.macro ? new_variable(arena, size.macro) : new_integer(arena, size.value);
}

static Expr *plus_size(Arena *arena, Expr *expr, Size size) {
  return size.macro ? new_binary(arena, OP_ADD, expr, size_expr(arena, size)) : expr;
}

static long literal_part(Size size) {
  return size.macro ? 0 : size.value;
}

static Expr *local_extent(const Builder *builder, const LocalDimension *local) {
  Arena *arena = builder->arena;
  Expr *extent = size_expr(arena, local->lie == LIES_ALONG_GRID
                                      ? builder->plan->directions.items[local->direction].block
                                  : local->lie == LIES_SWEPT ? builder->plan->sweep.chunk
                                                             : local->cells);
  extent = plus_size(arena, plus_size(arena, extent, local->below), local->above);
  return plus(arena, extent, literal_part(local->below) + literal_part(local->above));
}

static Symbol *add_value(Builder *builder, const char *name, const char *role, const Type *type,
                         const char *member) {
  Symbol *symbol = new_local(builder->arena, format(builder->arena, "%s_%s", name, role), type,
                             builder->plan->kernel->at);
  APPEND(builder->arena, builder->program.values, (LaunchValue){symbol, member});
  return symbol;
}

static Symbol *add_window_value(Builder *builder, int operand, const char *role, int d) {
  Arena *arena = builder->arena;
  return add_value(builder, builder->plan->blocks.items[operand].operand->pointer->name,
                   format(arena, "%s%d", role, d), basic_type(TYPE_LONG),
                   format(arena, "windows[%d].%s[%d]", operand, role, d));
}

static Exchange exchange_of(Builder *builder, int index) {
  Arena *arena = builder->arena;
  const Operand *operand = builder->plan->blocks.items[index].operand;
  Exchange exchange = {.is_stale = add_value(builder, operand->pointer->name, "is_stale",
                                             basic_type(TYPE_INT),
                                             format(arena, "windows[%d].is_stale", index))};
  bool wraps = false;
  for (int d = 0; d < operand->dimensions.count; d++) {
    bool is_periodic = operand->dimensions.items[d].period;
    wraps |= is_periodic;
    APPEND(arena, exchange.periods,
           is_periodic ? new_variable(arena, add_window_value(builder, index, "period", d))
                       : new_integer(arena, 0));
  }
  exchange.periods.count *= wraps;
  return exchange;
}

static void declare_block(Builder *builder, int index) {
  Arena *arena = builder->arena;
  const Block *block = &builder->plan->blocks.items[index];
  const Type *type = block->operand->element;
  for (int d = block->dimensions.count - 1; d >= 0; d--) {
    const LocalDimension *local = &block->dimensions.items[d];
    type = array_type(arena, type, local_extent(builder, local));
    if (local->lie == LIES_PLACED && !local->is_single)
      builder->window_firsts[index][d] = add_window_value(builder, index, "first", d);
    if (local->lie == LIES_ALONG_GRID &&
        literal_part(local->below) > builder->first_cells[local->direction])
      builder->first_cells[local->direction] = local->below.value;
  }
  const Symbol *pointer = block->operand->pointer;
  APPEND(arena, builder->program.blocks, new_local(arena, pointer->name, type, pointer->at));
  APPEND(arena, builder->program.exchanges,
         block->reads_halo ? exchange_of(builder, index) : (Exchange){0});
}

/* `offset` may be NULL. */
static Expr *cell_index(const Builder *builder, int direction, Size below, Expr *offset) {
  Arena *arena = builder->arena;
  Expr *index = plus_size(arena, new_variable(arena, builder->cells[direction]), below);
  long constant = 0;
  if (offset && !is_constant(offset, &constant)) {
    bool is_negated = offset->kind == EXPR_UNARY && offset->unary.op == OP_NEGATE;
    index = new_binary(arena, is_negated ? OP_SUBTRACT : OP_ADD, index,
                       is_negated ? offset->unary.operand : offset);
    constant = 0;
  }
  return plus(arena, index, constant + literal_part(below) - builder->first_cells[direction]);
}

static Expr *local_subscript(const Builder *builder, int operand, int d, Expr *subscript) {
  Arena *arena = builder->arena;
  const LocalDimension *local = &builder->plan->blocks.items[operand].dimensions.items[d];
  if (local->is_single)
    return new_integer(arena, 0);
  if (local->lie == LIES_ALONG_GRID)
    return cell_index(builder, local->direction, local->below, subscript);
  if (local->lie == LIES_FIXED)
    return plus(arena, subscript, -local->first);
  Symbol *first =
      local->lie == LIES_SWEPT ? builder->chunk_first : builder->window_firsts[operand][d];
  if (local->lie == LIES_SWEPT && local->below.value + local->above.value == 0)
    return new_binary(arena, OP_SUBTRACT,
                      new_variable(arena, builder->plan->sweep.loop->loop.range.counter),
                      new_variable(arena, first));
  return plus(arena, new_binary(arena, OP_SUBTRACT, subscript, new_variable(arena, first)),
              local->below.value);
}

/* With no subscripts, the iteration's own cell. */
static Expr *element_of(const Builder *builder, int operand, Exprs subscripts) {
  Expr *element = new_variable(builder->arena, builder->program.blocks.items[operand]);
  for (int d = 0; d < builder->plan->blocks.items[operand].dimensions.count; d++)
    element = new_index(
        builder->arena, element,
        local_subscript(builder, operand, d, d < subscripts.count ? subscripts.items[d] : NULL));
  return element;
}

static void localise_access(Expr **slot, void *builder) {
  if ((*slot)->kind == EXPR_ACCESS)
    *slot = element_of(builder, (*slot)->access.operand, (*slot)->access.subscripts);
}

/* Where the variable waits between chunks. */
static Expr *carrier_of(Builder *builder, const Carried *carried) {
  Arena *arena = builder->arena;
  const Plan *plan = builder->plan;
  if (carried->waits_in_result)
    return element_of(builder, 0, (Exprs){0});
  const Type *type = carried->symbol->type;
  for (int g = plan->directions.count - 1; g >= 0; g--)
    type = array_type(arena, type, size_expr(arena, plan->directions.items[g].block));
  Symbol *block = new_local(arena, format(arena, "%s_carried", carried->symbol->name), type,
                            carried->symbol->at);
  APPEND(arena, builder->program.blocks, block);
  Expr *element = new_variable(arena, block);
  for (int g = 0; g < plan->directions.count; g++)
    element = new_index(arena, element, cell_index(builder, g, (Size){0}, NULL));
  return element;
}

/* NULL for a carried variable's declaration with no value. */
static Stmt *prologue_stmt(Arena *arena, const Sweep *sweep, Stmt *stmt) {
  EACH (carried, sweep->carried)
    if (stmt->kind == STMT_DECLARE && stmt->declare.symbol == carried->symbol)
      return stmt->declare.initial ? new_store(arena, carried->symbol, stmt->declare.initial)
                                   : NULL;
  return stmt;
}

static void append_when(Builder *builder, Stmts *body, const char *moment, Stmts statements) {
  Arena *arena = builder->arena;
  if (!statements.count)
    return;
  Symbol *flag =
      add_value(builder, moment, "sweep", basic_type(TYPE_INT), format(arena, "%s_sweep", moment));
  APPEND(arena, *body,
         new_if(arena, new_variable(arena, flag), new_block(arena, flag->at, statements), NULL));
}

static Stmt *chunk_body(Builder *builder, Stmt *whole, Symbol *chunk_last) {
  Arena *arena = builder->arena;
  const Sweep *sweep = &builder->plan->sweep;
  Stmts statements = statements_of(&whole);
  Stmts body = {0}, prologue = {0}, saves = {0};
  EACH (carried, sweep->carried) {
    Expr *carrier = carrier_of(builder, carried);
    APPEND(arena, body, new_declare(arena, carried->symbol, copy_expr(arena, carrier)));
    APPEND(arena, saves,
           new_expr_stmt(
               arena, new_assign(arena, OP_NONE, carrier, new_variable(arena, carried->symbol))));
  }
  for (int s = 0; s < sweep->place; s++) {
    Stmt *stmt = prologue_stmt(arena, sweep, statements.items[s]);
    if (stmt && stmt->kind == STMT_DECLARE &&
        contains_symbol(sweep->recomputed, stmt->declare.symbol))
      APPEND(arena, body, stmt);
    else if (stmt)
      APPEND(arena, prologue, stmt);
  }
  append_when(builder, &body, "starts", prologue);
  Stmt *loop = statements.items[sweep->place];
  loop->loop.range.least = loop->loop.range.greatest = NULL;
  loop->loop.range.first = new_variable(arena, builder->chunk_first);
  loop->loop.range.last = new_variable(arena, chunk_last);
  APPEND(arena, body, loop);
  Stmts epilogue = {statements.items + sweep->place + 1, statements.count - sweep->place - 1};
  if (saves.count == 1 && epilogue.count == 1 && epilogue.items[0]->kind == STMT_EXPR &&
      same_expr(epilogue.items[0]->expr, saves.items[0]->expr))
    epilogue.count = 0;
  append_when(builder, &body, "ends", epilogue);
  if (saves.count && epilogue.count)
    body.items[body.count - 1]->branch.otherwise = new_block(arena, whole->at, saves);
  else
    EACH (save, saves)
      APPEND(arena, body, *save);
  return new_block(arena, whole->at, body);
}

static void drop_length_declarations(Stmt **slot, void *context) {
  const Builder *builder = context;
  Stmts *block = &(*slot)->block;
  int kept = 0;
  if ((*slot)->kind != STMT_BLOCK)
    return;
  EACH (stmt, *block)
    if ((*stmt)->kind != STMT_DECLARE || !is_length(builder->plan, (*stmt)->declare.symbol))
      block->items[kept++] = *stmt;
  block->count = kept;
}

static Stmt *local_iteration(Builder *builder) {
  const Plan *plan = builder->plan;
  Stmt *body = copy_stmt(builder->arena, plan->kernel->local_body);
  Symbol *chunk_last = NULL;
  if (plan->sweep.loop) {
    const Symbol *counter = plan->sweep.loop->loop.range.counter;
    builder->chunk_first = add_value(builder, counter->name, "first", counter->type, "chunk_first");
    chunk_last = add_value(builder, counter->name, "last", counter->type, "chunk_last");
  }
  walk_stmt(&body, &(Visitor){.after_expr = localise_access, .context = builder});
  if (chunk_last)
    body = chunk_body(builder, body, chunk_last);
  walk_stmt(&body, &(Visitor){.after_stmt = drop_length_declarations, .context = builder});
  return body;
}

static Expr *compare(Arena *arena, Symbol *counter, Operator op, Expr *bound) {
  return new_binary(arena, op, new_variable(arena, counter), bound);
}

static bool mentions_an_axis(const Kernel *kernel, const Expr *expr) {
  EACH (axis, kernel->axes)
    if (expr_mentions(expr, axis->range.counter))
      return true;
  return false;
}

/* What triangular and strided loops leave out of their box. */
static Expr *shape_mask(Arena *arena, const Kernel *kernel, Expr *mask) {
  EACH (axis, kernel->axes) {
    const Range *range = &axis->range;
    Operator onwards = range->descending ? OP_LESS_EQUAL : OP_GREATER_EQUAL;
    Operator backwards = range->descending ? OP_GREATER_EQUAL : OP_LESS_EQUAL;
    if (mentions_an_axis(kernel, range->first))
      mask = new_conjunction(arena, mask, compare(arena, range->counter, onwards, range->first));
    if (mentions_an_axis(kernel, range->last))
      mask = new_conjunction(arena, mask, compare(arena, range->counter, backwards, range->last));
    if (equals_constant(range->step, range->descending ? -1 : 1))
      continue;
    Expr *phase =
        new_binary(arena, OP_REMAINDER, compare(arena, range->counter, OP_SUBTRACT, range->first),
                   range->step);
    mask = new_conjunction(arena, mask, new_binary(arena, OP_EQUAL, phase, new_integer(arena, 0)));
  }
  return mask;
}

static Expr *pe_coordinate(Arena *arena, int direction) {
  static Function get_global_id = {.name = "get_global_id"};
  get_global_id.result = basic_type(TYPE_UNSIGNED_LONG);
  Exprs arguments = {0};
  APPEND(arena, arguments, new_integer(arena, direction));
  return new_call(arena, &get_global_id, arguments);
}

/* Declares the counter's value at the PE's cell 0, and returns its declaration for any cell. */
static Stmt *locate_pe(Builder *builder, int g, Expr **mask) {
  Arena *arena = builder->arena;
  const Direction *direction = &builder->plan->directions.items[g];
  Symbol *counter = builder->plan->kernel->axes.items[direction->axis].range.counter;
  const Type *type = common_type(counter->type, counter->type);
  Symbol *values[3];
  const char *roles[] = {"origin", "first", "last"};
  for (int v = 0; v < 3; v++)
    values[v] =
        add_value(builder, counter->name, roles[v], type, format(arena, "%s[%d]", roles[v], g));
  *mask = new_conjunction(
      arena, *mask, compare(arena, counter, OP_GREATER_EQUAL, new_variable(arena, values[1])));
  *mask = new_conjunction(arena, *mask,
                          compare(arena, counter, OP_LESS_EQUAL, new_variable(arena, values[2])));

  Symbol *base = new_local(arena, format(arena, "%s_base", counter->name), type, counter->at);
  Expr *skipped = new_binary(arena, OP_MULTIPLY, new_cast(arena, type, pe_coordinate(arena, g)),
                             size_expr(arena, direction->block));
  APPEND(arena, builder->program.statements,
         new_declare(
             arena, base,
             plus(arena, compare(arena, values[0], OP_ADD, skipped), -builder->first_cells[g])));
  builder->cells[g] =
      new_local(arena, format(arena, "l%s", counter->name), basic_type(TYPE_INT), counter->at);
  return new_declare(arena, counter,
                     compare(arena, base, OP_ADD, new_variable(arena, builder->cells[g])));
}

Program program_over_blocks(Arena *arena, const Plan *plan) {
  Builder builder = {.arena = arena, plan};
  builder.window_firsts = arena_allocate(arena, plan->blocks.count * sizeof *builder.window_firsts);
  for (int o = 0; o < plan->blocks.count; o++)
    declare_block(&builder, o);
  Expr *mask = NULL;
  Stmts innermost = {0};
  for (int g = 0; g < plan->directions.count; g++)
    APPEND(arena, innermost, locate_pe(&builder, g, &mask));
  Stmt *nest = local_iteration(&builder);
  if (mask) {
    APPEND(arena, innermost, new_if(arena, shape_mask(arena, plan->kernel, mask), nest, NULL));
    nest = new_block(arena, plan->kernel->at, innermost);
  } else {
    nest = run_once(arena, nest);
  }
  for (int g = plan->directions.count - 1; g >= 0; g--) {
    Expr *end =
        plus(arena, size_expr(arena, plan->directions.items[g].block), builder.first_cells[g]);
    nest = new_loop(arena, builder.cells[g], new_integer(arena, builder.first_cells[g]),
                    plus(arena, end, -1), nest);
    if (g == plan->directions.count - 1 && !contains_stmt(nest->loop.body, STMT_LOOP))
      builder.program.vector_loop = nest;
  }
  APPEND(arena, builder.program.statements, nest);
  return builder.program;
}
