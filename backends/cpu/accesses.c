#include "backends/cpu/accesses.h"

#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/polynomial.h"

#include <string.h>

typedef struct {
  Arena *arena;
  Exprs found;
} Collection;

Expr *access_of(const Expr *lvalue) {
  while (lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_INDEX ||
         (lvalue->kind == EXPR_UNARY &&
          (lvalue->unary.op == OP_REAL || lvalue->unary.op == OP_IMAGINARY)))
    lvalue = lvalue->kind == EXPR_MEMBER  ? lvalue->member.base
             : lvalue->kind == EXPR_INDEX ? lvalue->index.base
                                          : lvalue->unary.operand;
  return lvalue->kind == EXPR_ACCESS ? (Expr *)lvalue : NULL;
}

static void collect_access(Expr **slot, void *context) {
  Collection *collection = context;
  if ((*slot)->kind == EXPR_ACCESS)
    APPEND(collection->arena, collection->found, *slot);
}

Exprs accesses_in(Arena *arena, const Stmt *stmt) {
  Collection collection = {.arena = arena};
  walk_stmt((Stmt **)&stmt, &(Visitor){.after_expr = collect_access, .context = &collection});
  return collection.found;
}

static void collect_store(Expr **slot, void *context) {
  Collection *collection = context;
  Expr *stored = stored_lvalue(*slot);
  if (stored && access_of(stored))
    APPEND(collection->arena, collection->found, stored);
}

Exprs stores_in(Arena *arena, const Stmt *stmt) {
  Collection collection = {.arena = arena};
  walk_stmt((Stmt **)&stmt, &(Visitor){.after_expr = collect_store, .context = &collection});
  return collection.found;
}

int count_through_loops(const Stmt *block) {
  int count = block->block.count;
  while (count > 0 && !contains_stmt(block->block.items[count - 1], STMT_LOOP))
    count--;
  return count;
}

Exprs stores_in_loops(Arena *arena, const Stmt *block) {
  return stores_in(
      arena, new_block(arena, block->at, (Stmts){block->block.items, count_through_loops(block)}));
}

const Operand *operand_of(const FastPlan *plan, const Expr *access) {
  return &plan->kernel->operands.items[access->access.operand];
}

bool mentions_any(const Expr *expr, Symbols symbols) {
  EACH (symbol, symbols)
    if (expr_mentions(expr, *symbol))
      return true;
  return false;
}

bool is_choice(const Expr *expr) {
  return expr->kind == EXPR_CONDITIONAL ||
         (expr->kind == EXPR_BINARY && (expr->binary.op == OP_AND || expr->binary.op == OP_OR));
}

Sweep sweep_along(Arena *arena, int axis, const Range *range) {
  const Symbol *counter = range->counter;
  return (Sweep){axis, range, new_local(arena, counter->name, basic_type(TYPE_LONG), counter->at)};
}

bool varies_along(const Sweep *sweep, const Expr *expr) {
  return sweep->range &&
         (expr_mentions(expr, sweep->range->counter) || expr_mentions(expr, sweep->position));
}

/* `subscript - variable` if that does not mention the variable, else NULL. */
static Expr *offset_from(Arena *arena, const Expr *subscript, Symbol *variable) {
  Algebra algebra = {.arena = arena};
  Polynomial own = polynomial_of(&algebra, new_variable(arena, variable));
  Expr *offset = polynomial_expr(
      &algebra, difference(&algebra, polynomial_of(&algebra, subscript), own), true);
  return expr_mentions(offset, variable) ? NULL : offset;
}

bool steps_with(const FastPlan *plan, const Expr *access, Symbol *variable) {
  const Operand *operand = operand_of(plan, access);
  int varying = 0;
  for (int d = 0; d < operand->dimensions.count; d++) {
    const Expr *subscript = access->access.subscripts.items[d];
    if (!expr_mentions(subscript, variable))
      continue;
    if (!offset_from(plan->unit->arena, subscript, variable) ||
        !equals_constant(operand->dimensions.items[d].stride, type_size(operand->element)))
      return false;
    varying++;
  }
  return varying == 1;
}

bool is_contiguous(const FastPlan *plan, const Sweep *sweep, const Expr *access) {
  return access->kind == EXPR_ACCESS && !expr_mentions(access, sweep->range->counter) &&
         steps_with(plan, access, sweep->position);
}

/* No subscript of the interior wraps. */
void make_subscripts_whole(FastPlan *plan) {
  Arena *arena = plan->unit->arena;
  Exprs accesses = accesses_in(arena, plan->body);
  EACH (access, accesses) {
    Expr **subscript = (*access)->access.subscripts.items;
    EACH (dimension, operand_of(plan, *access)->dimensions) {
      if (dimension->kind == DIMENSION_FOLLOWS) {
        Algebra algebra = {.arena = arena};
        Polynomial offset = add_scaled(&algebra, polynomial_of(&algebra, dimension->shift), 1,
                                       polynomial_of(&algebra, *subscript));
        Expr *counter =
            new_variable(arena, plan->kernel->axes.items[dimension->axis].range.counter);
        *subscript = new_binary(arena, OP_ADD, new_cast(arena, basic_type(TYPE_LONG), counter),
                                polynomial_expr(&algebra, offset, true));
      }
      subscript++;
    }
  }
}

void use_position(FastPlan *plan, const Sweep *sweep) {
  Arena *arena = plan->unit->arena;
  Exprs accesses = accesses_in(arena, plan->body);
  EACH (access, accesses)
    EACH (subscript, (*access)->access.subscripts) {
      Expr *offset = offset_from(arena, *subscript, sweep->range->counter);
      if (offset)
        *subscript = new_binary(arena, OP_ADD, new_variable(arena, sweep->position), offset);
    }
}

void bind_sweep(Printer *printer, const Sweep *sweep, const char *start, const char *index) {
  Arena *arena = printer_arena(printer);
  const Symbol *counter = sweep->range->counter;
  const char *position = format(arena, "(%s + %s)", start, index);
  bind_name(printer, sweep->position, position);
  bind_name(printer, counter,
            format(arena, "((%s)%s + (%s)%s)", declaration_text(printer, counter->type, ""), start,
                   declaration_text(printer, counter->type, ""), index));
}

typedef struct {
  Arena *arena;
  const Expr *cell;
  Symbol *variable;
  bool is_certain;
} Keeping;

static bool replace_cell(Expr **slot, void *context) {
  const Keeping *keeping = context;
  if (!same_expr(*slot, keeping->cell))
    return true;
  *slot = new_variable(keeping->arena, keeping->variable);
  return false;
}

static bool find_certain_store(Stmt **slot, void *context) {
  Keeping *keeping = context;
  const Stmt *stmt = *slot;
  const Expr *stored = stmt->kind == STMT_EXPR ? stored_lvalue(stmt->expr) : NULL;
  keeping->is_certain |= stored && same_expr(stored, keeping->cell);
  return stmt->kind == STMT_BLOCK ||
         (stmt->kind == STMT_LOOP && !jumps_of(keeping->arena, stmt->loop.body));
}

static bool can_keep(const FastPlan *plan, const Expr *cell) {
  Arena *arena = plan->unit->arena;
  if (cell->kind != EXPR_ACCESS || !is_arithmetic(cell->type))
    return false;
  Symbols declared = declared_symbols(arena, plan->body);
  EACH (symbol, declared)
    if (expr_mentions(cell, *symbol))
      return false;
  EACH (subscript, cell->access.subscripts)
    if (reads_memory(*subscript))
      return false;
  Exprs accesses = accesses_in(arena, plan->body);
  EACH (access, accesses)
    if ((*access)->access.operand == cell->access.operand && !same_expr(*access, cell))
      return false;
  Keeping keeping = {.arena = arena, .cell = cell};
  walk_stmt((Stmt **)&plan->body, &(Visitor){.stmt = find_certain_store, .context = &keeping});
  return keeping.is_certain;
}

bool keep_in_variables(FastPlan *plan, Exprs stores) {
  Arena *arena = plan->unit->arena;
  EACH (store, stores)
    if (jumps_of(arena, plan->body) || !can_keep(plan, *store))
      return false;
  bool *is_kept = arena_allocate(arena, plan->kernel->operands.count + 1);
  EACH (store, stores) {
    Expr *cell = *store;
    if (is_kept[cell->access.operand])
      continue;
    is_kept[cell->access.operand] = true;
    const char *name = format(arena, "%s_cell", operand_of(plan, cell)->pointer->name);
    Keeping keeping = {arena, cell, new_local(arena, name, cell->type, cell->at), false};
    walk_stmt(&plan->body, &(Visitor){replace_cell, .context = &keeping});
    Stmt *load = new_declare(arena, keeping.variable, copy_expr(arena, cell));
    Expr *save =
        new_assign(arena, OP_NONE, copy_expr(arena, cell), new_variable(arena, keeping.variable));
    plan->body =
        new_sequence(arena, new_sequence(arena, load, plan->body), new_expr_stmt(arena, save));
    /* A loop of no trips would not have touched the cell. */
    plan->needs_distinct_operands = plan->needs_mapped_operands = true;
  }
  return true;
}

static Expr *element_at(const FastPlan *plan, const Expr *access) {
  Arena *arena = plan->unit->arena;
  const Operand *operand = operand_of(plan, access);
  Expr *bytes = new_cast(arena, pointer_type(arena, basic_type(TYPE_UNSIGNED_CHAR)),
                         new_variable(arena, operand->pointer));
  Expr *index = new_integer(arena, 0);
  for (int d = 0; d < operand->dimensions.count; d++) {
    Expr *stride = copy_expr(arena, operand->dimensions.items[d].stride);
    Expr *subscript = access->access.subscripts.items[d];
    if (equals_constant(stride, type_size(operand->element)))
      index = new_binary(arena, OP_ADD, index, subscript);
    else
      bytes = new_binary(arena, OP_ADD, bytes,
                         new_binary(arena, OP_MULTIPLY,
                                    new_cast(arena, basic_type(TYPE_LONG), subscript), stride));
  }
  return new_index(arena, new_cast(arena, pointer_type(arena, operand->element), bytes), index);
}

static void lower(Expr **slot, void *context) {
  const FastPlan *plan = context;
  Arena *arena = plan->unit->arena;
  Expr *expr = *slot;
  const char *math = expr->kind == EXPR_CALL ? math_generic_name(expr->call.function) : NULL;
  if (expr->kind == EXPR_ACCESS)
    *slot = element_at(plan, expr);
  else if (math && (strcmp(math, "fmax") == 0 || strcmp(math, "fmin") == 0) &&
           expr->type->kind != TYPE_LONG_DOUBLE)
    expr->call.function = NEW(arena, Function, .result = expr->type,
                              .name = format(arena, "acc2mncl_%s", expr->call.function->name));
}

Expr *lowered_expr(const FastPlan *plan, const Expr *expr) {
  Expr *copy = copy_expr(plan->unit->arena, expr);
  walk_expr(&copy, &(Visitor){.after_expr = lower, .context = (void *)plan});
  return copy;
}

void print_lowered(Printer *printer, const FastPlan *plan, const Stmt *stmt) {
  Stmt *copy = copy_stmt(plan->unit->arena, stmt);
  walk_stmt(&copy, &(Visitor){.after_expr = lower, .context = (void *)plan});
  print_contents(printer, copy);
}

void open_inner_loop(Printer *printer, const FastPlan *plan, const Range *range) {
  const char *first = operand_text(printer, lowered_expr(plan, range->first), OP_NONE);
  const char *counter = declare_name(printer, range->counter);
  const Type *type = range->counter->type;
  /* The bounds are signed, whatever the counter is. */
  if (is_unsigned(type)) {
    bind_name(
        printer, range->counter,
        format(printer_arena(printer), "((%s)%s)", declaration_text(printer, type, ""), counter));
    type = basic_type(TYPE_LONG);
  }
  print_line(printer, "for (%s = %s; %s %s %s; %s += %s) {",
             declaration_text(printer, type, counter), first, counter,
             range->descending ? ">=" : "<=",
             operand_text(printer, lowered_expr(plan, range->last), OP_LESS), counter,
             operand_text(printer, lowered_expr(plan, range->step), OP_NONE));
}
