/* Turns `for` statements into counted loops, and gives each loop directive one of `independent`,
   `auto` and `seq`. `collapse` and `tile` pass that on to the loops that they cover. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/rewrite.h"
#include "passes/steps.h"

typedef struct {
  Unit *unit;
  const Region *region;
  const Stmt *promised; /* a loop whose directive promises that its bounds are invariant */
} Counting;

static bool is_counter(const Expr *expr, const Symbol *counter) {
  while (expr->kind == EXPR_CAST && is_integer(expr->type) &&
         type_size(expr->type) >= type_size(counter->type))
    expr = expr->unary.operand;
  return expr->kind == EXPR_VARIABLE && expr->variable == counter;
}

/* Bounds are signed, so that a loop of no trips has `last` before `first`. */
static Expr *signed_value(Arena *arena, Expr *value) {
  long constant;
  if (is_constant(value, &constant) && constant >= 0 && value->kind == EXPR_INTEGER)
    return new_integer(arena, constant);
  return is_unsigned(common_type(value->type, value->type))
             ? new_cast(arena, basic_type(TYPE_LONG), value)
             : value;
}

static Expr *step_of(Arena *arena, const Expr *advance, const Symbol *counter) {
  if (advance->kind == EXPR_UNARY)
    return new_integer(
        arena,
        advance->unary.op == OP_PRE_INCREMENT || advance->unary.op == OP_POST_INCREMENT ? 1 : -1);
  Operator op = advance->binary.op;
  Expr *amount = advance->binary.right;
  if (op == OP_NONE && amount->kind == EXPR_BINARY) {
    op = amount->binary.op;
    bool is_second = op == OP_ADD && is_counter(amount->binary.right, counter);
    if (!is_second && !is_counter(amount->binary.left, counter))
      return NULL;
    amount = is_second ? amount->binary.left : amount->binary.right;
  }
  if ((op != OP_ADD && op != OP_SUBTRACT) || !is_integer(amount->type))
    return NULL;
  amount = signed_value(arena, amount);
  return op == OP_ADD ? amount : new_unary(arena, OP_NEGATE, amount);
}

static Operator mirrored(Operator relation) {
  return relation == OP_LESS            ? OP_GREATER
         : relation == OP_LESS_EQUAL    ? OP_GREATER_EQUAL
         : relation == OP_GREATER       ? OP_LESS
         : relation == OP_GREATER_EQUAL ? OP_LESS_EQUAL
                                        : relation;
}

/* Reads `i < n`, `n > i`, `i + 1 < n` or `i != n` into the range's direction and last value. */
static bool read_test(Arena *arena, const Expr *test, Range *range) {
  if (test->kind != EXPR_BINARY || test->binary.op < OP_NOT_EQUAL ||
      test->binary.op > OP_GREATER_EQUAL)
    return false;
  bool is_mirrored = expr_mentions(test->binary.right, range->counter);
  Operator relation = is_mirrored ? mirrored(test->binary.op) : test->binary.op;
  const Expr *tested = is_mirrored ? test->binary.right : test->binary.left;
  Expr *limit = is_mirrored ? test->binary.left : test->binary.right;
  if (!is_integer(limit->type))
    return false;
  limit = signed_value(arena, limit);
  if (tested->kind == EXPR_BINARY && tested->binary.op == OP_ADD && is_integer(tested->type)) {
    limit = new_binary(arena, OP_SUBTRACT, limit, signed_value(arena, tested->binary.right));
    tested = tested->binary.left;
  }
  long step = 0;
  bool has_constant_step = is_constant(range->step, &step);
  if (!is_counter(tested, range->counter) || (relation == OP_NOT_EQUAL && step != 1 && step != -1))
    return false;
  range->descending = relation == OP_NOT_EQUAL ? step < 0 : relation >= OP_GREATER;
  bool is_strict = relation != OP_LESS_EQUAL && relation != OP_GREATER_EQUAL;
  range->last = is_strict ? new_binary(arena, range->descending ? OP_ADD : OP_SUBTRACT, limit,
                                       new_integer(arena, 1))
                          : limit;
  return !has_constant_step || (range->descending ? step < 0 : step > 0);
}

static bool read_start(Stmts start, Range *range) {
  const Stmt *last = start.count ? start.items[start.count - 1] : NULL;
  if (last && last->kind == STMT_DECLARE && last->declare.symbol == range->counter) {
    range->declares = true;
    range->first = last->declare.initial;
  } else if (last && last->kind == STMT_EXPR && last->expr->kind == EXPR_ASSIGN &&
             last->expr->binary.op == OP_NONE &&
             is_counter(last->expr->binary.left, range->counter)) {
    range->first = last->expr->binary.right;
  }
  return range->first != NULL;
}

/* `for (i = n; i-- > 0;)` is how unsigned counters run down. */
static const Expr *countdown_step(const Stmt *loop) {
  const Expr *test = loop->repeat.condition;
  if (loop->repeat.advance || test->kind != EXPR_BINARY || test->binary.op != OP_GREATER)
    return NULL;
  return test->binary.left->kind == EXPR_UNARY && test->binary.left->unary.op == OP_POST_DECREMENT
             ? test->binary.left
             : NULL;
}

static bool is_invariant(const Counting *counting, const Stmt *loop, const Expr *expr,
                         const Symbol *counter) {
  if (has_side_effects(expr) || expr_mentions(expr, counter))
    return false;
  return (loop == counting->promised && reads_memory(expr)) ||
         !may_change(counting->unit->arena, loop->repeat.body, expr);
}

/* `i < n && more` counts to n, and leaves early. */
static Stmt *early_exit(Arena *arena, const Expr *test, Range *range) {
  if (test->kind != EXPR_BINARY || test->binary.op != OP_AND || has_side_effects(test))
    return NULL;
  Expr *left = test->binary.left, *right = test->binary.right;
  Expr *other = read_test(arena, left, range)                      ? right
                : is_pure(right) && read_test(arena, right, range) ? left
                                                                   : NULL;
  if (!other)
    return NULL;
  return new_if(arena, new_unary(arena, OP_NOT, other),
                NEW(arena, Stmt, .kind = STMT_BREAK, test->at), NULL);
}

/* A `while` whose body ends by stepping a variable of its condition is a `for` without a start. */
static void take_advance_from_body(Arena *arena, Stmt *loop) {
  Stmt *body = loop->repeat.body;
  if (loop->repeat.advance || body->kind != STMT_BLOCK || !body->block.count ||
      (jumps_of(arena, body) & ~JUMPS_BREAK))
    return;
  const Stmt *last = body->block.items[body->block.count - 1];
  const Expr *stepped = last->kind == STMT_EXPR ? stored_lvalue(last->expr) : NULL;
  if (!stepped || stepped->kind != EXPR_VARIABLE || !is_integer(stepped->type) ||
      !expr_mentions(loop->repeat.condition, stepped->variable))
    return;
  Symbols declared = declared_symbols(arena, body);
  EACH (symbol, declared)
    if (stmt_mentions(last, *symbol))
      return;
  loop->repeat.advance = last->expr;
  body->block.count--;
}

/* Unsigned bounds near 2^63 or above would change their order when made signed. */
static bool fits_signed_counter(const Range *range) {
  long first = 0, last = 0;
  is_constant(range->first, &first);
  is_constant(range->last, &last);
  return !is_unsigned(range->counter->type) ||
         (first >= -1 && last >= -1 && first < 1L << 62 && last < 1L << 62);
}

/* `for (p = start; p < end; p++)` counts the elements between the two. */
static void count_pointer_loop(const Counting *counting, Stmt **slot, Symbol *pointer) {
  Arena *arena = counting->unit->arena;
  Stmt *loop = *slot;
  const Expr *test = loop->repeat.condition;
  Range walk = {.counter = pointer};
  if (test->kind != EXPR_BINARY ||
      (test->binary.op != OP_LESS && test->binary.op != OP_NOT_EQUAL) ||
      !is_counter(test->binary.left, pointer) || loop->repeat.start.count != 1 ||
      !read_start(loop->repeat.start, &walk) || !(walk.declares || loop == counting->promised) ||
      !equals_constant(step_of(arena, loop->repeat.advance, pointer), 1) ||
      !is_invariant(counting, loop, test->binary.right, pointer) ||
      !is_invariant(counting, loop, walk.first, pointer) ||
      contains_symbol(assigned_symbols(arena, loop->repeat.body), pointer))
    return;
  Symbol *index = new_local(arena, format(arena, "%s_index", pointer->name), basic_type(TYPE_LONG),
                            loop->at),
         *own = twin_of(arena, pointer);
  Symbol *count = new_local(arena, format(arena, "%s_count", pointer->name), index->type, loop->at);
  rename_symbol(arena, &loop->repeat.body, pointer, own);
  Expr *start = new_cast(arena, pointer->type, walk.first);
  Stmt *element = new_declare(
      arena, own, new_binary(arena, OP_ADD, copy_expr(arena, start), new_variable(arena, index)));
  Stmt *counted =
      new_loop(arena, index, new_integer(arena, 0),
               new_binary(arena, OP_SUBTRACT, new_variable(arena, count), new_integer(arena, 1)),
               new_sequence(arena, element, loop->repeat.body));
  counted->at = loop->at;
  *slot = new_sequence(
      arena, new_declare(arena, count, new_binary(arena, OP_SUBTRACT, test->binary.right, start)),
      counted);
}

static void count_loop(const Counting *counting, Stmt **slot) {
  Arena *arena = counting->unit->arena;
  Stmt *loop = *slot;
  const Expr *countdown = loop->repeat.condition ? countdown_step(loop) : NULL;
  if (!countdown)
    take_advance_from_body(arena, loop);
  const Expr *advance = countdown ? countdown : loop->repeat.advance;
  const Expr *stepped = advance ? stored_lvalue(advance) : NULL;
  if (loop->repeat.condition && !countdown && stepped && stepped->kind == EXPR_VARIABLE &&
      stepped->type->kind == TYPE_POINTER)
    count_pointer_loop(counting, slot, stepped->variable);
  if (!loop->repeat.condition || !stepped || stepped->kind != EXPR_VARIABLE ||
      !is_integer(stepped->type))
    return;
  Range range = {.counter = stepped->variable, .step = step_of(arena, advance, stepped->variable)};
  Stmts before = loop->repeat.start;
  if (read_start(before, &range))
    before.count--;
  else
    range.first = new_variable(arena, range.counter);
  if (countdown) {
    range.descending = true;
    range.last = signed_value(arena, loop->repeat.condition->binary.right);
  }
  Stmt *leave = range.step && !countdown ? early_exit(arena, loop->repeat.condition, &range) : NULL;
  if (!range.step || !is_integer(range.first->type) || has_side_effects(range.first) ||
      (countdown ? !range.declares : !leave && !read_test(arena, loop->repeat.condition, &range)) ||
      !fits_signed_counter(&range) || !is_invariant(counting, loop, range.last, range.counter) ||
      !is_invariant(counting, loop, range.step, range.counter) ||
      contains_symbol(assigned_symbols(arena, loop->repeat.body), range.counter))
    return;
  range.first = signed_value(arena, range.first);
  Stmt *counted = NEW(
      arena, Stmt, STMT_LOOP, loop->at,
      .loop = {range, leave ? new_sequence(arena, leave, loop->repeat.body) : loop->repeat.body});
  if (countdown) {
    Symbol *counter = counted->loop.range.counter =
        new_local(arena, range.counter->name, basic_type(TYPE_LONG), loop->at);
    counted->loop.range.first = new_binary(arena, OP_SUBTRACT, range.first, new_integer(arena, 1));
    substitute_in_stmt(arena, &counted->loop.body, range.counter,
                       new_cast(arena, range.counter->type, new_variable(arena, counter)));
  }
  *slot = before.count ? new_sequence(arena, new_block(arena, loop->at, before), counted) : counted;
}

static long covered_loops(const Directive *directive) {
  const Clause *collapse = find_clause(directive, CLAUSE_COLLAPSE),
               *tile = find_clause(directive, CLAUSE_TILE);
  long count = tile ? tile->arguments.count : 1;
  if (collapse && collapse->arguments.count)
    is_constant(collapse->arguments.items[0].expr, &count);
  return count;
}

static ClauseKind schedule_of(const Counting *counting, const Directive *directive) {
  if (find_clause(directive, CLAUSE_SEQ))
    return CLAUSE_SEQ;
  DirectiveKind construct = counting->region->directive->kind;
  if (find_clause(directive, CLAUSE_AUTO) || construct == DIRECTIVE_SERIAL)
    return CLAUSE_AUTO;
  return find_clause(directive, CLAUSE_INDEPENDENT) || construct == DIRECTIVE_PARALLEL
             ? CLAUSE_INDEPENDENT
             : CLAUSE_AUTO;
}

/* A directive of the loop's own, with the one schedule. */
static Directive *with_schedule(Arena *arena, const Directive *directive, ClauseKind schedule) {
  Directive *copy = NEW(arena, Directive, .kind = DIRECTIVE_LOOP, directive->at, directive->text);
  EACH (clause, directive->clauses)
    if (clause->kind != CLAUSE_SEQ && clause->kind != CLAUSE_AUTO &&
        clause->kind != CLAUSE_INDEPENDENT)
      APPEND(arena, copy->clauses, *clause);
  APPEND(arena, copy->clauses, (Clause){.kind = schedule, directive->at});
  return copy;
}

static Stmt **loop_body_slot(Stmt *stmt) {
  return stmt->kind == STMT_LOOP  ? &stmt->loop.body
         : stmt->kind == STMT_FOR ? &stmt->repeat.body
                                  : NULL;
}

/* The one loop among the statements of a body. */
static Stmt **nested_loop(Stmt **slot) {
  Stmt **found = loop_body_slot(*slot) || directive_of(*slot, DIRECTIVE_LOOP) ? slot : NULL;
  if ((*slot)->kind == STMT_BLOCK)
    EACH (inner, (*slot)->block) {
      Stmt **candidate = nested_loop(inner);
      if (found && candidate)
        return NULL;
      found = found ? found : candidate;
    }
  return found;
}

static void cover_inner_loop(const Counting *counting, const Stmt *directed) {
  Arena *arena = counting->unit->arena;
  const Directive *directive = directed->directed.directive;
  long covered = covered_loops(directive);
  Stmt **body = loop_body_slot(directed->directed.body);
  if (covered <= 1 || !body)
    return;
  Stmt **inner = nested_loop(body);
  if (!inner) {
    report_error(counting->unit->diagnostics, directive->at,
                 "this directive covers more loops than are nested here");
    return;
  }
  if (directive_of(*inner, DIRECTIVE_LOOP))
    return;
  Directive *passed = NEW(arena, Directive, .kind = DIRECTIVE_LOOP, directive->at, directive->text);
  APPEND(arena, passed->clauses, (Clause){.kind = schedule_of(counting, directive), directive->at});
  Clause *collapse = add_implicit_clause(arena, passed, CLAUSE_COLLAPSE, NULL);
  APPEND(arena, collapse->arguments,
         (Argument){format(arena, "%ld", covered - 1), new_integer(arena, covered - 1)});
  EACH (clause, directive->clauses)
    if (clause->kind == CLAUSE_PRIVATE || clause->kind == CLAUSE_REDUCTION) {
      APPEND(arena, passed->clauses, *clause);
      passed->clauses.items[passed->clauses.count - 1].modifiers |= MODIFIER_IMPLICIT;
    }
  *inner = NEW(arena, Stmt, STMT_DIRECTIVE, (*inner)->at, .directed = {passed, *inner});
}

static bool count_stmt(Stmt **slot, void *context) {
  Counting *counting = context;
  Arena *arena = counting->unit->arena;
  Stmt *stmt = *slot;
  if (stmt->kind == STMT_DO && equals_constant(stmt->repeat.condition, 0) &&
      !jumps_of(arena, stmt->repeat.body))
    *slot = new_sequence(arena, NULL, stmt->repeat.body);
  if (stmt->kind == STMT_FOR)
    count_loop(counting, slot);
  if (!directive_of(stmt, DIRECTIVE_LOOP))
    return true;

  ClauseKind schedule = schedule_of(counting, stmt->directed.directive);
  stmt->directed.directive = with_schedule(arena, stmt->directed.directive, schedule);
  Stmt *loop = stmt->directed.body = unwrapped(stmt->directed.body);
  if (loop->kind == STMT_FOR && loop->repeat.start.count > 1) {
    Stmts start = loop->repeat.start;
    loop->repeat.start = (Stmts){0};
    APPEND(arena, loop->repeat.start, start.items[--start.count]);
    *slot = new_sequence(arena, new_block(arena, stmt->at, start), stmt);
    return true;
  }
  counting->promised = schedule == CLAUSE_INDEPENDENT ? loop : NULL;
  if (loop->kind == STMT_FOR)
    count_loop(counting, &stmt->directed.body);
  if (stmt->directed.body->kind == STMT_BLOCK && loop->kind == STMT_FOR) {
    Stmts parts = (*slot = stmt->directed.body)->block;
    stmt->directed.body = parts.items[parts.count - 1];
    parts.items[parts.count - 1] = stmt;
    return true;
  }
  cover_inner_loop(counting, stmt);
  if (stmt->directed.body->kind != STMT_LOOP && schedule == CLAUSE_INDEPENDENT) {
    const char *reason = "its trips cannot be counted before it starts";
    report_warning(counting->unit->diagnostics, loop->at, "this loop runs in order: %s", reason);
    add_remark(counting->unit, loop->at, "loop not distributed: %s", reason);
  }
  return true;
}

void count_loops(Unit *unit) {
  Regions regions = unit_regions(unit);
  EACH (region, regions)
    walk_stmt(&(*region)->body,
              &(Visitor){.stmt = count_stmt, .context = &(Counting){.unit = unit, *region}});
}
