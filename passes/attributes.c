/* Decides how each variable of the host reaches a region (OpenACC 2.7, section 2.6.2), and adds
   the clauses that say so. Control code keeps a shared scalar in a variable of its own, which it
   fetches on entry and stores on exit, so scalars need no mapping. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/flow.h"
#include "passes/analysis/reduction.h"
#include "passes/rewrite.h"
#include "passes/steps.h"

#include <string.h>

typedef struct {
  Unit *unit;
  Region *region;
  LIST(const Directive *) visible; /* data constructs around the region, and declares before it */
} Sharing;

static bool maps_symbol(const Directive *directive, const Symbol *symbol) {
  EACH (clause, directive->clauses)
    EACH (item, clause->items)
      if (clause->kind <= CLAUSE_LINK && item->designator.expr &&
          (item_symbol(item) == symbol || (item->designator.expr->kind == EXPR_INDEX &&
                                           holder_of(item->designator.expr) == symbol)))
        return true;
  return false;
}

static bool has_visible_clause(const Sharing *sharing, const Symbol *symbol) {
  EACH (directive, sharing->visible)
    if (*directive && maps_symbol(*directive, symbol))
      return true;
  return maps_symbol(sharing->region->directive, symbol);
}

static bool has_default(const Sharing *sharing, ClauseKind kind) {
  bool found = find_clause(sharing->region->directive, kind);
  EACH (directive, sharing->visible)
    found |= find_clause(*directive, kind) != NULL;
  return found;
}

typedef struct {
  const Symbol *symbol;
  bool is_reduced, is_atomic, is_used_outside_its_loops;
} Uses;

static bool note_loop_use(Stmt **slot, void *context) {
  Uses *uses = context;
  const Directive *loop = directive_of(*slot, DIRECTIVE_LOOP);
  if (find_item(loop, CLAUSE_PRIVATE, uses->symbol))
    return false;
  Operator undeclared =
      find_clause(loop, CLAUSE_INDEPENDENT) ? reduction_operator(*slot, uses->symbol) : OP_NONE;
  uses->is_reduced |= find_item(loop, CLAUSE_REDUCTION, uses->symbol) ||
                      (undeclared != OP_NONE && undeclared != OP_PICK);
  return !loop_of(*slot) || loop_of(*slot)->loop.range.counter != uses->symbol;
}

static bool note_expr_use(Expr **slot, void *context) {
  Uses *uses = context;
  uses->is_used_outside_its_loops |=
      (*slot)->kind == EXPR_VARIABLE && (*slot)->variable == uses->symbol;
  return true;
}

static bool note_atomic_store(Expr **slot, void *context) {
  Uses *uses = context;
  const Expr *stored = stored_lvalue(*slot);
  if (!stored || stored->kind != EXPR_VARIABLE || stored->variable != uses->symbol)
    return true;
  uses->is_atomic |= (*slot)->kind == EXPR_UNARY || (*slot)->binary.op != OP_NONE ||
                     expr_mentions((*slot)->binary.right, uses->symbol);
  return true;
}

static bool note_atomic_use(Stmt **slot, void *context) {
  Uses *uses = context;
  const Directive *atomic = directive_of(*slot, DIRECTIVE_ATOMIC);
  if (!atomic)
    return true;
  const Stmt *body = unwrapped((*slot)->directed.body);
  if (find_clause(atomic, CLAUSE_WRITE) && body->kind == STMT_EXPR && stored_lvalue(body->expr))
    uses->is_atomic |= holder_of(stored_lvalue(body->expr)) == uses->symbol;
  walk_stmt(&(*slot)->directed.body, &(Visitor){note_atomic_store, .context = uses});
  return false;
}

static Uses uses_of(Region *region, const Symbol *symbol) {
  Uses uses = {.symbol = symbol};
  walk_stmt(&region->body, &(Visitor){note_expr_use, .stmt = note_loop_use, .context = &uses});
  walk_stmt(&region->body, &(Visitor){.stmt = note_atomic_use, .context = &uses});
  return uses;
}

static void add_data_clause(Sharing *sharing, ClauseKind kind, Symbol *symbol) {
  add_implicit_clause(sharing->unit->arena, sharing->region->directive, kind, symbol);
  add_remark(sharing->unit, sharing->region->directive->at, "implicit %s(%s)", clause_name(kind),
             symbol->name);
}

typedef struct {
  const Symbol *symbol;
  const Item *item;
} ItemSearch;

static bool find_reduced_item(Stmt **slot, void *context) {
  ItemSearch *search = context;
  if (!search->item)
    search->item = find_item(directive_of(*slot, DIRECTIVE_LOOP), CLAUSE_REDUCTION, search->symbol);
  return true;
}

/* A reduction implies a copy of the section that it names. */
static void copy_reduced_section(Sharing *sharing, Symbol *pointer) {
  ItemSearch search = {pointer, find_item(sharing->region->directive, CLAUSE_REDUCTION, pointer)};
  walk_stmt(&sharing->region->body, &(Visitor){.stmt = find_reduced_item, .context = &search});
  if (!search.item || !search.item->sections.count)
    return;
  Item item = *search.item;
  add_data_clause(sharing, CLAUSE_COPY, pointer);
  Directive *directive = sharing->region->directive;
  directive->clauses.items[directive->clauses.count - 1].items.items[0] = item;
}

static void assign_attribute(Sharing *sharing, Symbol *symbol, Symbols assigned) {
  Directive *directive = sharing->region->directive;
  if (symbol->is_host_value || find_item(directive, CLAUSE_PRIVATE, symbol) ||
      find_item(directive, CLAUSE_FIRSTPRIVATE, symbol))
    return;
  Uses uses = uses_of(sharing->region, symbol);
  bool is_reduced = uses.is_reduced || find_item(directive, CLAUSE_REDUCTION, symbol);
  bool is_mapped = has_visible_clause(sharing, symbol);
  if (!uses.is_used_outside_its_loops && !is_scalar(symbol->type)) {
    add_implicit_clause(sharing->unit->arena, directive, CLAUSE_PRIVATE, symbol);
    return;
  }
  if (!is_mapped && !is_reduced && uses.is_used_outside_its_loops &&
      has_default(sharing, CLAUSE_DEFAULT_NONE))
    report_error(sharing->unit->diagnostics, directive->at,
                 "default(none) requires a data clause for '%s'", symbol->name);

  if (symbol->type->kind == TYPE_POINTER) {
    if (is_reduced && !is_mapped)
      copy_reduced_section(sharing, symbol);
  } else if (is_mapped) {
    return;
  } else if (!is_scalar(symbol->type)) {
    if (symbol->type->kind != TYPE_ARRAY || symbol->type->array.length)
      add_data_clause(sharing,
                      has_default(sharing, CLAUSE_DEFAULT_PRESENT) ? CLAUSE_PRESENT
                      : contains_symbol(assigned, symbol)          ? CLAUSE_COPY
                                                                   : CLAUSE_COPYIN,
                      symbol);
  } else if (is_reduced || uses.is_atomic) {
    add_remark(sharing->unit, directive->at, "implicit copy(%s)", symbol->name);
  } else if (directive->kind != DIRECTIVE_KERNELS) {
    add_implicit_clause(sharing->unit->arena, directive, CLAUSE_FIRSTPRIVATE, symbol);
  }
}

/* Kernels reach records, and scalars that they update atomically, through a pointer. */
static void keep_in_memory(Sharing *sharing, Symbol *symbol) {
  Arena *arena = sharing->unit->arena;
  Region *region = sharing->region;
  Symbol *pointer = new_local(arena, symbol->name, pointer_type(arena, symbol->type), symbol->at);
  substitute_in_stmt(arena, &region->body, symbol,
                     new_index(arena, new_variable(arena, pointer), new_integer(arena, 0)));
  Stmt *declaration =
      new_declare(arena, pointer, new_unary(arena, OP_ADDRESS, new_variable(arena, symbol)));
  region->body = new_sequence(arena, declaration, region->body);
}

static bool drop_atomic(Stmt **slot, void *symbol) {
  if (directive_of(*slot, DIRECTIVE_ATOMIC) && stmt_mentions(*slot, symbol))
    *slot = (*slot)->directed.body;
  return true;
}

/* Atomic updates that amount to a reduction are faster as one, and repeatable. */
static void place_atomic_scalar(Sharing *sharing, Symbol *symbol) {
  if (reduction_operator(sharing->region->body, symbol) != OP_NONE)
    walk_stmt(&sharing->region->body, &(Visitor){.stmt = drop_atomic, .context = symbol});
  else if (!find_item(sharing->region->directive, CLAUSE_PRIVATE, symbol) &&
           !find_item(sharing->region->directive, CLAUSE_FIRSTPRIVATE, symbol))
    keep_in_memory(sharing, symbol);
}

static bool find_gang_loop(Stmt **slot, void *found) {
  const Directive *loop = directive_of(*slot, DIRECTIVE_LOOP);
  if (loop && (find_clause(loop, CLAUSE_GANG) ||
               !(find_clause(loop, CLAUSE_SEQ) || find_clause(loop, CLAUSE_WORKER) ||
                 find_clause(loop, CLAUSE_VECTOR))))
    *(bool *)found = true;
  return true;
}

/* A gang's copy of a reduction variable starts afresh, which shows if the gang assigns or reads it.
 */
static void separate_reduction(Sharing *sharing, Symbol *symbol) {
  Arena *arena = sharing->unit->arena;
  Region *region = sharing->region;
  Operator op = declared_reduction(region->directive, symbol);
  if (op == OP_NONE || !is_arithmetic(symbol->type) ||
      reduction_operator(region->body, symbol) == op)
    return;
  Symbol *own = twin_of(arena, symbol);
  rename_symbol(arena, &region->body, symbol, own);
  add_implicit_clause(arena, region->directive, CLAUSE_REDUCTION, own)->op = op;
  bool is_idempotent = op != OP_ADD && op != OP_MULTIPLY && op != OP_BIT_XOR;
  Expr *start = is_idempotent ? new_variable(arena, symbol) : new_integer(arena, op == OP_MULTIPLY);
  Stmt *merge = new_store(
      arena, symbol, new_binary(arena, op, new_variable(arena, symbol), new_variable(arena, own)));
  region->body =
      new_sequence(arena, new_sequence(arena, new_declare(arena, own, start), region->body), merge);
}

/* With no gang loop every gang runs the whole region, which reductions and atomics can observe. */
static void repeat_for_gangs(Sharing *sharing) {
  Arena *arena = sharing->unit->arena;
  Region *region = sharing->region;
  const Clause *gangs = find_clause(region->directive, CLAUSE_NUM_GANGS);
  bool is_observable = find_clause(region->directive, CLAUSE_REDUCTION) ||
                       contains_directive(region->body, DIRECTIVE_ATOMIC);
  bool has_gang_loop = false;
  walk_stmt(&region->body, &(Visitor){.stmt = find_gang_loop, .context = &has_gang_loop});
  if (!gangs || !is_observable || has_gang_loop || region->directive->kind != DIRECTIVE_PARALLEL)
    return;
  Expr *count = new_integer(arena, 1);
  EACH (argument, gangs->arguments)
    if (argument->expr)
      count = new_binary(arena, OP_MULTIPLY, count, copy_expr(arena, argument->expr));
  Symbols assigned = assigned_symbols(arena, region->body);
  EACH (symbol, assigned)
    if (is_scalar((*symbol)->type) && find_item(region->directive, CLAUSE_FIRSTPRIVATE, *symbol)) {
      Symbol *own = twin_of(arena, *symbol);
      rename_symbol(arena, &region->body, *symbol, own);
      region->body =
          new_sequence(arena, new_declare(arena, own, new_variable(arena, *symbol)), region->body);
    }
  Symbol *gang = new_local(arena, "gang", basic_type(TYPE_INT), region->directive->at);
  region->body =
      new_sequence(arena, NULL, new_loop(arena, gang, new_integer(arena, 1), count, region->body));
}

static bool count_store(Expr **slot, void *count) {
  *(int *)count += stored_lvalue(*slot) != NULL;
  return true;
}

static bool check_atomic(Stmt **slot, void *diagnostics) {
  const Directive *atomic = directive_of(*slot, DIRECTIVE_ATOMIC);
  if (!atomic)
    return true;
  Stmt *body = unwrapped((*slot)->directed.body);
  int stores = 0;
  walk_stmt(&body, &(Visitor){count_store, .context = &stores});
  if (!stores || (body->kind != STMT_EXPR && body->kind != STMT_BLOCK))
    report_error(diagnostics, atomic->at,
                 "'atomic' must be followed by an assignment, an increment or a decrement");
  else if (stores < 2 && find_clause(atomic, CLAUSE_CAPTURE))
    report_error(
        diagnostics, atomic->at,
        "'atomic capture' must both update a variable and keep its value, as in 'v = x++'");
  return false;
}

static void assign_attributes(Sharing *sharing) {
  Arena *arena = sharing->unit->arena;
  Region *region = sharing->region;
  walk_stmt(&region->body, &(Visitor){.stmt = check_atomic, .context = sharing->unit->diagnostics});
  Symbols used = free_symbols(arena, region->body),
          assigned = assigned_symbols(arena, region->body);
  EACH (symbol, used) {
    if (!(*symbol)->constant)
      assign_attribute(sharing, *symbol, assigned);
    /* The host hands one region's value on to the next. */
    (*symbol)->read_by_host |= first_use(arena, region->body, *symbol) == USE_READS;
  }
  EACH (symbol, used)
    separate_reduction(sharing, *symbol);
  repeat_for_gangs(sharing);
  EACH (symbol, used)
    if (is_record((*symbol)->type) && !(*symbol)->constant &&
        !find_item(region->directive, CLAUSE_PRIVATE, *symbol) &&
        !find_item(region->directive, CLAUSE_FIRSTPRIVATE, *symbol) &&
        !find_item(region->directive, CLAUSE_REDUCTION, *symbol))
      keep_in_memory(sharing, *symbol);
    else if (is_scalar((*symbol)->type) && uses_of(region, *symbol).is_atomic)
      place_atomic_scalar(sharing, *symbol);
}

void assign_data_attributes(Unit *unit) {
  Sharing sharing = {.unit = unit};
  LIST(int) open_constructs = {0};
  EACH (piece, unit->pieces) {
    if (piece->kind == PIECE_BEGIN)
      APPEND(unit->arena, open_constructs, sharing.visible.count);
    if (piece->kind == PIECE_BEGIN ||
        (piece->kind == PIECE_DIRECTIVE && piece->directive->kind == DIRECTIVE_DECLARE))
      APPEND(unit->arena, sharing.visible, piece->directive);
    if (piece->kind == PIECE_END && open_constructs.count)
      sharing.visible.count = open_constructs.items[--open_constructs.count];
    if (piece->kind == PIECE_REGION) {
      sharing.region = piece->region;
      assign_attributes(&sharing);
    }
  }
}
