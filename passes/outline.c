/* Cuts each region into kernels and the control code between them. Independent loops become
   kernels with axes. Other code that loops or writes memory becomes a kernel that runs once.
   What is left, such as a time loop, runs on the host and fetches any device data that it reads. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/flow.h"
#include "passes/hoist.h"
#include "passes/kernel_nest.h"
#include "passes/rewrite.h"
#include "passes/steps.h"

#include <stdlib.h>

typedef struct {
  Unit *unit;
  Region *region;
  int *kernel_count; /* in the unit */
} Outliner;

static Kernel *new_kernel(const Outliner *outliner, Position at) {
  Arena *arena = outliner->unit->arena;
  Kernel *kernel = NEW(
      arena, Kernel,
      .name = format(arena, "%s_kernel%d", outliner->region->function, (*outliner->kernel_count)++),
      at);
  APPEND(arena, outliner->region->kernels, kernel);
  return kernel;
}

static Expr *new_fetch(Arena *arena, Expr *lvalue) {
  return NEW(arena, Expr, EXPR_FETCH, lvalue->type, lvalue->at, .unary = {OP_NONE, lvalue});
}

static bool is_on_device(const Expr *expr) {
  const Symbol *holder = holder_of(expr);
  return is_memory(expr) && !(holder && is_record(holder->type));
}

static bool fetch_loads(Expr **slot, void *arena);

static void fetch_within_lvalue(Arena *arena, Expr *lvalue) {
  if (lvalue->kind == EXPR_MEMBER)
    fetch_within_lvalue(arena, lvalue->member.base);
  else
    walk_expr_children(lvalue, &(Visitor){fetch_loads, .context = arena});
}

static bool fetch_loads(Expr **slot, void *arena) {
  Expr *expr = *slot;
  if (expr->kind == EXPR_UNARY && expr->unary.op == OP_ADDRESS) {
    fetch_within_lvalue(arena, expr->unary.operand);
    return false;
  }
  if (!is_on_device(expr))
    return true;
  if (expr->kind == EXPR_MEMBER &&
      expr->member.base->type->record.fields.items[expr->member.field].bit_width)
    return true;
  fetch_within_lvalue(arena, expr);
  if (expr->type->kind != TYPE_ARRAY)
    *slot = new_fetch(arena, expr);
  return false;
}

/* Copies the reduced section between the device's array and the partial one. */
static Stmt *section_copy(Arena *arena, const Item *item, int dimension, Expr *partial, Expr *array,
                          bool is_inward) {
  if (partial->type->kind != TYPE_ARRAY)
    return new_expr_stmt(arena, is_inward
                                    ? new_assign(arena, OP_NONE, partial, new_fetch(arena, array))
                                    : new_assign(arena, OP_NONE, new_fetch(arena, array), partial));
  const Section *section =
      dimension < item->sections.count ? &item->sections.items[dimension] : &(Section){0};
  Expr *first = section->lower.expr ? copy_expr(arena, section->lower.expr) : new_integer(arena, 0);
  Expr *end = section->length.expr ? new_binary(arena, OP_ADD, copy_expr(arena, first),
                                                copy_expr(arena, section->length.expr))
                                   : copy_expr(arena, partial->type->array.length);
  const Type *long_type = basic_type(TYPE_LONG);
  Symbol *index = new_local(arena, "index", long_type, item->at);
  Stmt *body = section_copy(arena, item, dimension + 1,
                            new_index(arena, partial, new_variable(arena, index)),
                            new_index(arena, array, new_variable(arena, index)), is_inward);
  return new_loop(
      arena, index, first,
      new_binary(arena, OP_SUBTRACT, new_cast(arena, long_type, end), new_integer(arena, 1)), body);
}

static void add_array_result(Arena *arena, Kernel *kernel, const Clause *clause, Stmt **before,
                             Stmt **after) {
  const Item *item = &clause->items.items[0];
  Symbol *array = item_symbol(item), *partial = twin_of(arena, array);
  partial->type = private_type(arena, item, array);
  if (type_size(partial->type) < 0 && partial->type != array->type) {
    Symbol *length =
        new_local(arena, format(arena, "%s_length", array->name), basic_type(TYPE_LONG), item->at);
    *before = new_sequence(arena, *before, new_declare(arena, length, partial->type->array.length));
    partial->type = array_type(arena, partial->type->array.element, new_variable(arena, length));
  }
  rename_symbol(arena, &kernel->body, array, partial);
  APPEND(arena, kernel->results, (Result){partial, clause->op});
  *before = new_sequence(arena, *before, new_declare(arena, partial, NULL));
  *before = new_sequence(
      arena, *before,
      section_copy(arena, item, 0, new_variable(arena, partial), new_variable(arena, array), true));
  *after = new_sequence(arena, *after,
                        section_copy(arena, item, 0, new_variable(arena, partial),
                                     new_variable(arena, array), false));
}

static Stmt *outline_nest(const Outliner *outliner, Stmt *stmt) {
  Arena *arena = outliner->unit->arena;
  const Directive *directive = stmt->directed.directive;
  Kernel *kernel = new_kernel(outliner, loop_of(stmt)->at);
  kernel->is_speculative = find_clause(directive, CLAUSE_AUTO);
  for (; directive_of(stmt, DIRECTIVE_LOOP); stmt = loop_of(stmt)->loop.body)
    APPEND(arena, kernel->axes, (Axis){.range = loop_of(stmt)->loop.range, loop_of(stmt)->at});
  kernel->body = new_sequence(arena, NULL, stmt);
  tidy(arena, &kernel->body);
  Stmt *before = NULL, *after = NULL;
  EACH (clause, directive->clauses)
    if (clause->kind == CLAUSE_REDUCTION && is_indexable(item_symbol(clause->items.items)->type))
      add_array_result(arena, kernel, clause, &before, &after);
    else if (clause->kind == CLAUSE_REDUCTION)
      APPEND(arena, kernel->results, (Result){item_symbol(clause->items.items), clause->op});
  Stmt *launch = new_launch(arena, kernel);
  return before ? new_sequence(arena, new_sequence(arena, before, launch), after) : launch;
}

/* The kernel works on its own copy of each scalar that it assigns, and returns those still needed.
 */
static Stmt *outline_once(const Outliner *outliner, const Place *place) {
  Arena *arena = outliner->unit->arena;
  Kernel *kernel = new_kernel(outliner, (*place->slot)->at);
  Stmt *body = copy_stmt(arena, *place->slot);
  Stmts before = hoist_invariant_loads(arena, &body), first = {0}, last = {0};
  EACH (hoisted, before)
    walk_stmt(hoisted, &(Visitor){fetch_loads, .context = arena});
  Symbols outer = free_symbols(arena, body), assigned = assigned_symbols(arena, body);
  EACH (entry, outer) {
    Symbol *symbol = *entry, *own = twin_of(arena, symbol), *given = symbol;
    if (symbol->type->kind == TYPE_ARRAY || !contains_symbol(assigned, symbol))
      continue;
    Use use = first_use(arena, body, symbol);
    bool is_live = is_live_after(outliner->unit->arena, outliner->region, place, symbol);
    if (is_live && use != USE_KILLS) {
      given = new_local(arena, format(arena, "%s_before", symbol->name), symbol->type, symbol->at);
      APPEND(arena, before, new_declare(arena, given, new_variable(arena, symbol)));
    }
    rename_symbol(arena, &body, symbol, own);
    APPEND(arena, first,
           new_declare(arena, own,
                       use == USE_READS || given != symbol ? new_variable(arena, given) : NULL));
    if (is_live) {
      APPEND(arena, kernel->results, (Result){symbol, OP_PICK});
      APPEND(arena, last, new_store(arena, symbol, new_variable(arena, own)));
    }
  }
  kernel->body = new_sequence(arena, new_sequence(arena, new_block(arena, kernel->at, first), body),
                              new_block(arena, kernel->at, last));
  tidy(arena, &kernel->body);
  Stmt *launch = new_launch(arena, kernel);
  return before.count ? new_sequence(arena, new_block(arena, kernel->at, before), launch) : launch;
}

static bool needs_device(const Stmt *stmt) {
  return writes_memory(stmt) || contains_stmt(stmt, STMT_LOOP) || contains_stmt(stmt, STMT_FOR) ||
         contains_stmt(stmt, STMT_DO);
}

static bool find_long_loop(Stmt **slot, void *found) {
  enum { MOST_SHORT_TRIPS = 64 };
  const Range *range = &(*slot)->loop.range;
  long first, last;
  *(bool *)found |= (*slot)->kind == STMT_LOOP &&
                    !(is_constant(range->first, &first) && is_constant(range->last, &last) &&
                      labs(last - first) < MOST_SHORT_TRIPS);
  return true;
}

static bool find_long_nest(Stmt **slot, void *found) {
  if ((*slot)->kind == STMT_LOOP && writes_memory(*slot))
    walk_stmt(&(*slot)->loop.body, &(Visitor){.stmt = find_long_loop, .context = found});
  return true;
}

/* Only the host can stream data through a lock-step PE, so it runs a long nest's outer loops. */
static bool needs_streaming(const Machine *machine, const Stmt *stmt) {
  bool found = false;
  if (machine->is_lock_step && !machine->runs_straight_line_code)
    walk_stmt((Stmt **)&stmt, &(Visitor){.stmt = find_long_nest, .context = &found});
  return found;
}

static bool runs_once(const Unit *unit, const Stmt *stmt) {
  Arena *arena = unit->arena;
  return !needs_streaming(unit->machine, stmt) && stmt->kind != STMT_DECLARE &&
         needs_device(stmt) && !contains_directive(stmt, DIRECTIVE_LOOP) &&
         !contains_directive(stmt, DIRECTIVE_REFLECT) && !jumps_of(arena, stmt);
}

static bool has_device_effects(Arena *arena, Expr *expr) {
  return expr && writes_memory(new_expr_stmt(arena, expr));
}

/* Splits declarations from initialisers that need the device, and joins neighbours that run once.
 */
static void regroup(const Unit *unit, Stmt *block) {
  Arena *arena = unit->arena;
  Stmts regrouped = {0};
  Stmt *group = NULL;
  EACH (entry, block->block) {
    Stmt *stmt = *entry;
    if (stmt->kind == STMT_DECLARE && stmt->declare.symbol->constant) {
      stmt->declare.symbol->storage = STORAGE_GLOBAL;
      continue;
    }
    if (stmt->kind == STMT_DECLARE && stmt->declare.symbol->type->kind != TYPE_ARRAY &&
        has_device_effects(arena, stmt->declare.initial)) {
      APPEND(arena, regrouped, new_declare(arena, stmt->declare.symbol, NULL));
      stmt = new_store(arena, stmt->declare.symbol, stmt->declare.initial);
      group = NULL;
    }
    if (!runs_once(unit, stmt)) {
      APPEND(arena, regrouped, stmt);
      group = NULL;
      continue;
    }
    if (!group)
      APPEND(arena, regrouped, group = new_block(arena, stmt->at, (Stmts){0}));
    APPEND(arena, group->block, stmt);
  }
  block->block = regrouped;
}

static Stmt *evaluated_first(Arena *arena, Expr **condition, Stmt *user) {
  Symbol *value = new_local(arena, "condition", (*condition)->type, (*condition)->at);
  Stmt *declaration = new_declare(arena, value, *condition);
  *condition = new_variable(arena, value);
  return new_sequence(arena, declaration, user);
}

/* Conditions with effects on the device become statements. */
static void separate_effects(const Outliner *outliner, Stmt **slot) {
  Arena *arena = outliner->unit->arena;
  Stmt *stmt = *slot;
  bool repeats = stmt->kind == STMT_FOR || stmt->kind == STMT_DO;
  if (stmt->kind == STMT_IF && has_device_effects(arena, stmt->branch.condition)) {
    *slot = evaluated_first(arena, &stmt->branch.condition, stmt);
  } else if (stmt->kind == STMT_SWITCH && has_device_effects(arena, stmt->repeat.condition)) {
    *slot = evaluated_first(arena, &stmt->repeat.condition, stmt);
  } else if (stmt->kind == STMT_FOR &&
             needs_device(new_block(arena, stmt->at, stmt->repeat.start))) {
    *slot = new_sequence(arena, new_block(arena, stmt->at, stmt->repeat.start), stmt);
    stmt->repeat.start = (Stmts){0};
  } else if (stmt->kind == STMT_FOR && has_device_effects(arena, stmt->repeat.condition)) {
    Stmt *leave = new_if(arena, new_unary(arena, OP_NOT, stmt->repeat.condition),
                         NEW(arena, Stmt, .kind = STMT_BREAK, stmt->at), NULL);
    stmt->repeat.body = new_sequence(arena, leave, stmt->repeat.body);
    stmt->repeat.condition = NULL;
    separate_effects(outliner, slot);
  } else if (repeats && (has_device_effects(arena, stmt->repeat.condition) ||
                         has_device_effects(arena, stmt->repeat.advance))) {
    report_error(outliner->unit->diagnostics, stmt->at,
                 "a loop around parallel loops must call routines and store to arrays in its body, "
                 "not in its header");
  }
}

static bool skip_stmt(Stmt **slot, void *context) {
  (void)slot, (void)context;
  return false;
}

static void outline(const Place *place, void *context) {
  const Outliner *outliner = context;
  Arena *arena = outliner->unit->arena;
  if (directive_of(*place->slot, DIRECTIVE_LOOP)) {
    *place->slot = outline_nest(outliner, *place->slot);
  } else if (place->outer && runs_once(outliner->unit, *place->slot)) {
    *place->slot = outline_once(outliner, place);
  } else {
    separate_effects(outliner, place->slot);
    if ((*place->slot)->kind == STMT_BLOCK)
      regroup(outliner->unit, *place->slot);
    visit_inner_places(place, outline, context);
    walk_stmt_children(*place->slot, &(Visitor){fetch_loads, .stmt = skip_stmt, .context = arena});
  }
}

static void collect_captures(Arena *arena, Region *region) {
  Symbols used = free_symbols(arena, region->body);
  EACH (symbol, used) {
    const Item *item = find_item(region->directive, CLAUSE_PRIVATE, *symbol);
    collect_type_symbols(
        arena,
        private_type(arena,
                     item ? item : find_item(region->directive, CLAUSE_FIRSTPRIVATE, *symbol),
                     *symbol),
        &region->captures);
    add_symbol(arena, &region->captures, *symbol);
  }
  Symbols all = region->captures;
  region->captures = (Symbols){0};
  EACH (symbol, all)
    if (!(*symbol)->constant)
      APPEND(arena, region->captures, *symbol);
}

void outline_kernels(Unit *unit) {
  int kernel_count = 0;
  Regions regions = unit_regions(unit);
  EACH (region, regions) {
    outline(&(Place){NULL, &(*region)->body}, &(Outliner){unit, *region, &kernel_count});
    collect_captures(unit->arena, *region);
  }
}
