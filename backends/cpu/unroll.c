/* Compilers vectorise neither a loop with loops inside nor one with arrays of its own, which is how
   wide stencils and lattice codes are written. */
#include "backends/cpu/unroll.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

enum { MOST_TRIPS = 32, MOST_NODES = 8000, MOST_ELEMENTS = 64 };

static void count_node(Expr **slot, void *count) {
  (void)slot;
  ++*(long *)count;
}

static void unroll(Stmt **slot, void *arena) {
  const Stmt *loop = *slot;
  const Range *range = &loop->loop.range;
  long first, last, step, nodes = 0;
  if (loop->kind != STMT_LOOP || !range->declares || !is_constant(range->first, &first) ||
      !is_constant(range->last, &last) || !is_constant(range->step, &step) || step == 0 ||
      jumps_of(arena, loop->loop.body) || contains_stmt(loop->loop.body, STMT_LOOP))
    return;
  long trips = (last - first + step) / step;
  walk_stmt(slot, &(Visitor){.after_expr = count_node, .context = &nodes});
  if (trips > MOST_TRIPS || trips * nodes > MOST_NODES)
    return;
  Stmts copies = {0};
  for (long trip = 0; trip < trips; trip++) {
    Stmt *copy = copy_stmt(arena, loop->loop.body);
    Expr *value = new_cast(arena, range->counter->type, new_integer(arena, first + trip * step));
    substitute_in_stmt(arena, &copy, range->counter, value);
    APPEND(arena, copies, copy);
  }
  *slot = new_block(arena, loop->at, copies);
}

typedef struct {
  Arena *arena;
  const Symbol *array;
  long length;
  bool is_splittable;
  Symbols elements;
} Splitting;

static bool is_element(const Splitting *splitting, const Expr *expr, long *index) {
  return expr->kind == EXPR_INDEX && expr->index.base->kind == EXPR_VARIABLE &&
         expr->index.base->variable == splitting->array &&
         is_constant(expr->index.subscript, index) && *index >= 0 && *index < splitting->length;
}

static bool check_use(Expr **slot, void *context) {
  Splitting *splitting = context;
  long index;
  if ((*slot)->kind == EXPR_VARIABLE && (*slot)->variable == splitting->array)
    splitting->is_splittable = false;
  return !is_element(splitting, *slot, &index);
}

static bool check_declaration(Stmt **slot, void *context) {
  Splitting *splitting = context;
  const Stmt *stmt = *slot;
  if (stmt->kind == STMT_DECLARE && stmt->declare.symbol == splitting->array &&
      stmt->declare.initial && stmt->declare.initial->kind != EXPR_AGGREGATE)
    splitting->is_splittable = false;
  return true;
}

static void replace_use(Expr **slot, void *context) {
  const Splitting *splitting = context;
  long index;
  if (is_element(splitting, *slot, &index))
    *slot = new_variable(splitting->arena, splitting->elements.items[index]);
}

static void declare_elements(const Splitting *splitting, const Expr *initial, Stmts *statements) {
  Arena *arena = splitting->arena;
  for (int index = 0; index < splitting->length; index++) {
    Expr *value = !initial                          ? NULL
                  : index < initial->elements.count ? initial->elements.items[index]
                                                    : new_integer(arena, 0);
    APPEND(arena, *statements, new_declare(arena, splitting->elements.items[index], value));
  }
}

static void replace_declaration(Stmt **slot, void *context) {
  const Splitting *splitting = context;
  if ((*slot)->kind != STMT_BLOCK)
    return;
  Stmts statements = {0};
  EACH (inner, (*slot)->block)
    if ((*inner)->kind == STMT_DECLARE && (*inner)->declare.symbol == splitting->array)
      declare_elements(splitting, (*inner)->declare.initial, &statements);
    else
      APPEND(splitting->arena, statements, *inner);
  (*slot)->block = statements;
}

static void split_array(Arena *arena, Stmt **body, const Symbol *array) {
  Splitting splitting = {.arena = arena, .array = array, .is_splittable = true};
  const Type *type = array->type;
  if (type->kind != TYPE_ARRAY || !is_arithmetic(type->array.element) ||
      !is_constant(type->array.length, &splitting.length) || splitting.length > MOST_ELEMENTS ||
      !stmt_mentions(*body, array))
    return;
  walk_stmt(body, &(Visitor){check_use, .stmt = check_declaration, .context = &splitting});
  if (!splitting.is_splittable)
    return;
  for (long index = 0; index < splitting.length; index++)
    APPEND(arena, splitting.elements,
           new_local(arena, format(arena, "%s_%ld", array->name, index), type->array.element,
                     array->at));
  walk_stmt(body, &(Visitor){.after_expr = replace_use,
                             .after_stmt = replace_declaration,
                             .context = &splitting});
}

void unroll_short_loops(Arena *arena, Stmt **body) {
  walk_stmt(body, &(Visitor){.after_stmt = unroll, .context = arena});
  *body = new_sequence(arena, *body, NULL);
  Symbols declared = declared_symbols(arena, *body);
  EACH (symbol, declared)
    split_array(arena, body, *symbol);
}
