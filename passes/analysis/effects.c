#include "passes/analysis/effects.h"

#include "ir/kernel.h"
#include "ir/library.h"
#include "ir/type.h"
#include "ir/walk.h"

#include <string.h>

enum { DEEPEST_CALL = 8 };

bool is_scalar(const Type *type) {
  return is_arithmetic(type) || type->kind == TYPE_POINTER;
}

Symbol *holder_of(const Expr *lvalue) {
  switch (lvalue->kind) {
  case EXPR_VARIABLE:
    return lvalue->variable;
  case EXPR_MEMBER:
    return holder_of(lvalue->member.base);
  case EXPR_INDEX:
    return lvalue->index.base->type->kind == TYPE_ARRAY ? holder_of(lvalue->index.base) : NULL;
  case EXPR_UNARY:
    return lvalue->unary.op == OP_REAL || lvalue->unary.op == OP_IMAGINARY
               ? holder_of(lvalue->unary.operand)
               : NULL;
  default:
    return NULL;
  }
}

bool is_memory(const Expr *expr) {
  if (expr->kind != EXPR_INDEX && expr->kind != EXPR_MEMBER)
    return expr->kind == EXPR_ACCESS;
  const Symbol *holder = holder_of(expr);
  return !holder || !holder->constant;
}

static bool find_load(Expr **slot, void *found) {
  const Expr *expr = *slot;
  if (expr->kind == EXPR_UNARY && expr->unary.op == OP_ADDRESS && is_memory(expr->unary.operand)) {
    walk_expr_children(expr->unary.operand, &(Visitor){find_load, .context = found});
    return false;
  }
  *(bool *)found |= is_memory(expr) && expr->type->kind != TYPE_ARRAY;
  return !*(bool *)found;
}

bool reads_memory(const Expr *expr) {
  bool found = false;
  walk_expr((Expr **)&expr, &(Visitor){find_load, .context = &found});
  return found;
}

bool is_pure(const Expr *expr) {
  return !has_side_effects(expr) && !reads_memory(expr);
}

typedef struct {
  Arena *arena;
  Symbols symbols;
} Gathering;

static void gather_holder(Gathering *gathering, const Expr *lvalue) {
  Symbol *holder = holder_of(lvalue);
  if (holder && !holder->constant)
    add_symbol(gathering->arena, &gathering->symbols, holder);
}

/* An array that is not being subscripted decays to a pointer. */
static bool gather_addressed(Expr **slot, void *gathering) {
  Expr *expr = *slot;
  if (expr->kind == EXPR_UNARY && expr->unary.op == OP_ADDRESS)
    gather_holder(gathering, expr->unary.operand);
  if (expr->type->kind == TYPE_ARRAY)
    gather_holder(gathering, expr);
  if (expr->kind != EXPR_INDEX)
    return true;
  Visitor visitor = {gather_addressed, .context = gathering};
  for (; expr->kind == EXPR_INDEX; expr = expr->index.base)
    walk_expr(&expr->index.subscript, &visitor);
  if (expr->type->kind == TYPE_ARRAY)
    walk_expr_children(expr, &visitor);
  else
    walk_expr(&expr, &visitor);
  return false;
}

Symbols addressed_symbols(Arena *arena, const Stmt *stmt) {
  Gathering gathering = {.arena = arena};
  walk_stmt((Stmt **)&stmt, &(Visitor){gather_addressed, .context = &gathering});
  return gathering.symbols;
}

static bool gather_stored(Expr **slot, void *gathering) {
  if (stored_lvalue(*slot))
    gather_holder(gathering, stored_lvalue(*slot));
  return true;
}

static bool gather_stepped(Stmt **slot, void *context) {
  Gathering *gathering = context;
  if ((*slot)->kind == STMT_LOOP && !(*slot)->loop.range.declares)
    add_symbol(gathering->arena, &gathering->symbols, (*slot)->loop.range.counter);
  if ((*slot)->kind == STMT_LAUNCH)
    EACH (result, (*slot)->kernel->results)
      add_symbol(gathering->arena, &gathering->symbols, result->symbol);
  return true;
}

Symbols assigned_symbols(Arena *arena, const Stmt *stmt) {
  Gathering gathering = {arena, addressed_symbols(arena, stmt)};
  walk_stmt((Stmt **)&stmt,
            &(Visitor){gather_stored, .stmt = gather_stepped, .context = &gathering});
  return gathering.symbols;
}

static bool gather_declared(Stmt **slot, void *context) {
  Gathering *gathering = context;
  if ((*slot)->kind == STMT_DECLARE)
    APPEND(gathering->arena, gathering->symbols, (*slot)->declare.symbol);
  if ((*slot)->kind == STMT_LOOP && (*slot)->loop.range.declares)
    APPEND(gathering->arena, gathering->symbols, (*slot)->loop.range.counter);
  return true;
}

Symbols declared_symbols(Arena *arena, const Stmt *stmt) {
  Gathering gathering = {.arena = arena};
  walk_stmt((Stmt **)&stmt, &(Visitor){.stmt = gather_declared, .context = &gathering});
  return gathering.symbols;
}

static bool find_write(Expr **slot, void *found) {
  const Expr *stored = stored_lvalue(*slot);
  *(bool *)found |= stored && stored->kind != EXPR_VARIABLE;
  *(bool *)found |= stored && is_record(stored->type);
  *(bool *)found |= (*slot)->kind == EXPR_CALL && !is_math_function((*slot)->call.function);
  return !*(bool *)found;
}

bool writes_memory(const Stmt *stmt) {
  bool found = false;
  walk_stmt((Stmt **)&stmt, &(Visitor){find_write, .context = &found});
  return found;
}

typedef struct {
  Arena *arena;
  const Function *function;
  int depth;
  bool is_impure;
} Purity;

static bool is_pure_at_depth(Arena *arena, const Function *function, int depth);

static bool find_impure_call(Expr **slot, void *context) {
  Purity *purity = context;
  if ((*slot)->kind == EXPR_CALL && (*slot)->call.function != purity->function)
    purity->is_impure |=
        !is_pure_at_depth(purity->arena, (*slot)->call.function, purity->depth + 1);
  return !purity->is_impure;
}

static bool is_pure_at_depth(Arena *arena, const Function *function, int depth) {
  if (!function->body || depth > DEEPEST_CALL)
    return is_math_function(function);
  EACH (parameter, function->parameters)
    if (is_indexable((*parameter)->type))
      return false;
  Symbols used = free_symbols(arena, function->body);
  EACH (symbol, used)
    if (!(*symbol)->constant && !contains_symbol(function->parameters, *symbol))
      return false;
  Purity purity = {arena, function, depth, is_indexable(function->result)};
  walk_stmt((Stmt **)&function->body, &(Visitor){find_impure_call, .context = &purity});
  return !purity.is_impure;
}

bool is_pure_function(Arena *arena, const Function *function) {
  return is_pure_at_depth(arena, function, 0);
}

typedef struct {
  Arena *arena;
  const Stmt *stmt;
  const Expr *load;
  bool found;
} Clobber;

static bool same_field(const Expr *first, const Expr *second) {
  return first->member.base->type == second->member.base->type &&
         first->member.field == second->member.field;
}

static bool holds_type(const Type *whole, const Type *part) {
  whole = innermost_type(whole);
  if (is_record(whole) && whole != part)
    EACH (field, whole->record.fields)
      if (holds_type(field->type, part))
        return true;
  return same_type(whole, part);
}

static bool is_in_union(const Expr *lvalue) {
  return lvalue->kind == EXPR_MEMBER &&
         (lvalue->member.base->type->kind == TYPE_UNION || is_in_union(lvalue->member.base));
}

/* Goes by type and by field: an array's element is taken not to be some struct's member. */
static bool may_overlap(const Expr *stored, const Expr *load) {
  const Symbol *stored_in = holder_of(stored), *loaded_from = holder_of(load);
  if (stored->kind == EXPR_VARIABLE && !is_record(stored->type))
    return false;
  if (stored_in && loaded_from && stored_in != loaded_from)
    return false;
  if (is_in_union(stored) || is_in_union(load))
    return true;
  if (is_record(stored->type))
    return holds_type(stored->type,
                      load->kind == EXPR_MEMBER ? load->member.base->type : load->type);
  if (stored->kind == EXPR_MEMBER || load->kind == EXPR_MEMBER)
    return stored->kind == load->kind && same_field(stored, load);
  return same_type(stored->type, load->type);
}

static bool find_overlapping_store(Expr **slot, void *context) {
  Clobber *clobber = context;
  const Expr *expr = *slot, *stored = stored_lvalue(expr);
  clobber->found |= stored && may_overlap(stored, clobber->load);
  if (expr->kind == EXPR_CALL)
    EACH (argument, expr->call.arguments)
      clobber->found |= is_indexable((*argument)->type) && (*argument)->kind != EXPR_STRING;
  return !clobber->found;
}

static bool find_clobbered_load(Expr **slot, void *context) {
  Clobber *clobber = context;
  if (is_memory(*slot) && is_scalar((*slot)->type)) {
    clobber->load = *slot;
    walk_stmt((Stmt **)&clobber->stmt, &(Visitor){find_overlapping_store, .context = clobber});
  }
  return !clobber->found;
}

bool may_change(Arena *arena, const Stmt *stmt, const Expr *expr) {
  Symbols assigned = assigned_symbols(arena, stmt);
  EACH (symbol, assigned)
    if (is_scalar((*symbol)->type) && expr_mentions(expr, *symbol))
      return true;
  Clobber clobber = {.arena = arena, .stmt = stmt};
  walk_expr((Expr **)&expr, &(Visitor){find_clobbered_load, .context = &clobber});
  return clobber.found;
}

typedef struct {
  Arena *arena;
  int loops, switches;
  unsigned jumps;
  Strings targets, labels;
} Jumps;

static void count_nesting(Jumps *jumps, const Stmt *stmt, int change) {
  jumps->loops +=
      stmt->kind == STMT_LOOP || stmt->kind == STMT_FOR || stmt->kind == STMT_DO ? change : 0;
  jumps->switches += stmt->kind == STMT_SWITCH ? change : 0;
}

static bool enter_for_jumps(Stmt **slot, void *context) {
  Jumps *jumps = context;
  const Stmt *stmt = *slot;
  count_nesting(jumps, stmt, 1);
  if (stmt->kind == STMT_BREAK && !jumps->loops && !jumps->switches)
    jumps->jumps |= JUMPS_BREAK;
  else if (stmt->kind == STMT_CONTINUE && !jumps->loops)
    jumps->jumps |= JUMPS_CONTINUE;
  else if (stmt->kind == STMT_RETURN || (stmt->kind == STMT_CASE && !jumps->switches))
    jumps->jumps |= JUMPS_ELSEWHERE;
  else if (stmt->kind == STMT_GOTO)
    APPEND(jumps->arena, jumps->targets, stmt->label);
  else if (stmt->kind == STMT_LABEL)
    APPEND(jumps->arena, jumps->labels, stmt->label);
  return true;
}

static void leave_for_jumps(Stmt **slot, void *jumps) {
  count_nesting(jumps, *slot, -1);
}

static bool includes_all(Strings whole, Strings part) {
  EACH (wanted, part) {
    bool found = false;
    EACH (member, whole)
      found |= strcmp(*member, *wanted) == 0;
    if (!found)
      return false;
  }
  return true;
}

unsigned jumps_of(Arena *arena, const Stmt *stmt) {
  Jumps jumps = {.arena = arena};
  walk_stmt((Stmt **)&stmt,
            &(Visitor){.stmt = enter_for_jumps, .after_stmt = leave_for_jumps, .context = &jumps});
  bool is_closed =
      includes_all(jumps.labels, jumps.targets) && includes_all(jumps.targets, jumps.labels);
  return jumps.jumps | (is_closed ? 0 : JUMPS_ELSEWHERE);
}

typedef struct {
  StmtKind kind;
  DirectiveKind directive;
  bool found;
} KindSearch;

static bool find_kind(Stmt **slot, void *context) {
  KindSearch *search = context;
  search->found |= search->kind == STMT_DIRECTIVE ? directive_of(*slot, search->directive) != NULL
                                                  : (*slot)->kind == search->kind;
  return !search->found;
}

static bool contains(const Stmt *stmt, KindSearch search) {
  walk_stmt((Stmt **)&stmt, &(Visitor){.stmt = find_kind, .context = &search});
  return search.found;
}

bool contains_stmt(const Stmt *stmt, StmtKind kind) {
  return contains(stmt, (KindSearch){.kind = kind});
}

static bool find_call(Expr **slot, void *found) {
  *(bool *)found |= (*slot)->kind == EXPR_CALL;
  return true;
}

bool contains_call(const Expr *expr) {
  bool found = false;
  walk_expr((Expr **)&expr, &(Visitor){find_call, .context = &found});
  return found;
}

bool contains_directive(const Stmt *stmt, DirectiveKind kind) {
  return contains(stmt, (KindSearch){.kind = STMT_DIRECTIVE, .directive = kind});
}

Directive *directive_of(const Stmt *stmt, DirectiveKind kind) {
  return stmt->kind == STMT_DIRECTIVE && stmt->directed.directive->kind == kind
             ? stmt->directed.directive
             : NULL;
}

const Expr *atomic_target(const Stmt *atomic) {
  const Directive *directive = atomic->directed.directive;
  const Stmt *body = unwrapped(atomic->directed.body);
  const Expr *expr = body->kind == STMT_EXPR ? body->expr : NULL,
             *stored = expr ? stored_lvalue(expr) : NULL;
  if (!stored || find_clause(directive, CLAUSE_CAPTURE))
    return NULL;
  if (find_clause(directive, CLAUSE_READ))
    return expr->kind == EXPR_ASSIGN && is_memory(expr->binary.right) ? expr->binary.right : NULL;
  if (expr->kind == EXPR_UNARY || find_clause(directive, CLAUSE_WRITE))
    return stored;
  const Expr *value = expr->binary.right;
  Operator op = expr->binary.op;
  if (op == OP_NONE && value->kind == EXPR_BINARY && same_expr(value->binary.left, stored))
    op = value->binary.op;
  bool commutes = op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY ||
                  (op >= OP_BIT_AND && op <= OP_BIT_XOR);
  return commutes && is_integer(value->type) == is_integer(stored->type) ? stored : NULL;
}

Stmt *unwrapped(const Stmt *stmt) {
  while (stmt->kind == STMT_BLOCK && stmt->block.count == 1)
    stmt = stmt->block.items[0];
  return (Stmt *)stmt;
}

Stmt *loop_of(const Stmt *stmt) {
  if (directive_of(stmt, DIRECTIVE_LOOP))
    stmt = stmt->directed.body;
  return stmt->kind == STMT_LOOP ? (Stmt *)stmt : NULL;
}
