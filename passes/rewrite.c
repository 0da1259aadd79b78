#include "passes/rewrite.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

Symbol *twin_of(Arena *arena, const Symbol *symbol) {
  return NEW(arena, Symbol, symbol->name, symbol->type, symbol->at, .origins = symbol->origins);
}

typedef struct {
  Arena *arena;
  const Symbol *from;
  Symbol *to;
} Renaming;

static void rename_in_argument(const Renaming *renaming, Argument *argument) {
  argument->expr = copy_expr(renaming->arena, argument->expr);
  substitute_in_expr(renaming->arena, &argument->expr, renaming->from,
                     new_variable(renaming->arena, renaming->to));
}

/* Copies of a statement share its directive, so this makes a new one. */
static Directive *renamed_directive(const Renaming *renaming, const Directive *directive) {
  Arena *arena = renaming->arena;
  Directive *copy = NEW(arena, Directive, .kind = directive->kind, directive->at, directive->text);
  EACH (clause, directive->clauses) {
    Clause clause_copy = *clause;
    clause_copy.items.count = 0;
    EACH (item, clause->items) {
      Item item_copy = *item;
      rename_in_argument(renaming, &item_copy.designator);
      item_copy.sections.count = 0;
      EACH (section, item->sections) {
        Section section_copy = *section;
        rename_in_argument(renaming, &section_copy.lower);
        rename_in_argument(renaming, &section_copy.length);
        APPEND(arena, item_copy.sections, section_copy);
      }
      APPEND(arena, clause_copy.items, item_copy);
    }
    APPEND(arena, copy->clauses, clause_copy);
  }
  return copy;
}

static bool rename_in_stmt(Stmt **slot, void *context) {
  const Renaming *renaming = context;
  Stmt *stmt = *slot;
  if (stmt->kind == STMT_DECLARE && stmt->declare.symbol == renaming->from)
    stmt->declare.symbol = renaming->to;
  else if (stmt->kind == STMT_LOOP && stmt->loop.range.counter == renaming->from)
    stmt->loop.range.counter = renaming->to;
  else if (stmt->kind == STMT_DIRECTIVE)
    stmt->directed.directive = renamed_directive(renaming, stmt->directed.directive);
  return true;
}

static bool rename_in_expr(Expr **slot, void *context) {
  const Renaming *renaming = context;
  if ((*slot)->kind == EXPR_VARIABLE && (*slot)->variable == renaming->from) {
    (*slot)->variable = renaming->to;
    (*slot)->type = renaming->to->type;
  }
  return true;
}

void rename_symbol(Arena *arena, Stmt **slot, const Symbol *from, Symbol *to) {
  walk_stmt(slot, &(Visitor){rename_in_expr, .stmt = rename_in_stmt,
                             .context = &(Renaming){arena, from, to}});
}

static void simplify_address(Expr **slot, void *arena) {
  Expr *expr = *slot;
  if (expr->kind != EXPR_INDEX || expr->index.base->kind != EXPR_UNARY ||
      expr->index.base->unary.op != OP_ADDRESS)
    return;
  Expr *target = expr->index.base->unary.operand;
  if (equals_constant(expr->index.subscript, 0))
    *slot = target;
  else if (target->kind == EXPR_INDEX && target->index.base->type->kind == TYPE_POINTER)
    *slot = new_index(arena, target->index.base,
                      new_binary(arena, OP_ADD, target->index.subscript, expr->index.subscript));
}

void simplify_addresses(Arena *arena, Stmt **slot) {
  walk_stmt(slot, &(Visitor){.after_expr = simplify_address, .context = arena});
}

static Expr *plain_store_to(const Stmt *stmt, const Symbol *symbol) {
  if (stmt->kind != STMT_EXPR || stmt->expr->kind != EXPR_ASSIGN ||
      stmt->expr->binary.op != OP_NONE)
    return NULL;
  const Expr *target = stmt->expr->binary.left;
  return target->kind == EXPR_VARIABLE && target->variable == symbol ? stmt->expr->binary.right
                                                                     : NULL;
}

static bool is_empty(const Stmt *stmt) {
  if (stmt->kind == STMT_IF)
    return is_empty(stmt->branch.then) &&
           (!stmt->branch.otherwise || is_empty(stmt->branch.otherwise)) &&
           !has_side_effects(stmt->branch.condition);
  return (stmt->kind == STMT_BLOCK && !stmt->block.count) || directive_of(stmt, DIRECTIVE_CACHE);
}

static void erase(Stmt *stmt) {
  *stmt = (Stmt){.kind = STMT_BLOCK, stmt->at};
}

static void tidy_declaration(Arena *arena, Stmts block, int position) {
  Stmt *declaration = block.items[position];
  Symbol *symbol = declaration->declare.symbol;
  bool may_be_skipped = false;
  for (int index = position + 1; index < block.count; index++) {
    Stmt *stmt = block.items[index];
    may_be_skipped |= stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
    if (!stmt_mentions(stmt, symbol))
      continue;
    Expr *value = plain_store_to(stmt, symbol);
    if (value && !declaration->declare.initial && !may_be_skipped &&
        !expr_mentions(value, symbol)) {
      Position at = stmt->at;
      *stmt = *new_declare(arena, symbol, value);
      stmt->at = at;
      erase(declaration);
      tidy_declaration(arena, block, index);
    }
    return;
  }
  if (!has_side_effects(declaration->declare.initial))
    erase(declaration);
}

static bool declares_names(const Stmt *block) {
  EACH (inner, block->block)
    if ((*inner)->kind == STMT_DECLARE)
      return true;
  return false;
}

static void tidy_block(Stmt **slot, void *arena) {
  Stmt *stmt = *slot;
  if (stmt->kind != STMT_BLOCK)
    return;
  for (int index = stmt->block.count - 1; index >= 0; index--)
    if (stmt->block.items[index]->kind == STMT_DECLARE)
      tidy_declaration(arena, stmt->block, index);
  Stmts kept = {0};
  EACH (inner, stmt->block) {
    bool is_last = inner == &stmt->block.items[stmt->block.count - 1];
    if ((*inner)->kind == STMT_BLOCK && (is_last || !declares_names(*inner)))
      EACH (spliced, (*inner)->block)
        APPEND(arena, kept, *spliced);
    else if (!is_empty(*inner))
      APPEND(arena, kept, *inner);
  }
  stmt->block = kept;
}

void tidy(Arena *arena, Stmt **slot) {
  walk_stmt(slot, &(Visitor){.after_stmt = tidy_block, .context = arena});
}

typedef struct {
  const Symbol *symbol;
  bool is_read, erases;
} Reading;

static bool skip_own_store(Stmt **slot, void *context) {
  Reading *reading = context;
  Stmt *stmt = *slot;
  const Expr *stored = stmt->kind == STMT_EXPR ? stored_lvalue(stmt->expr) : NULL;
  reading->is_read |= stmt->kind == STMT_DECLARE && stmt_mentions(stmt, reading->symbol);
  reading->is_read |= stmt->kind == STMT_LOOP && stmt->loop.range.counter == reading->symbol;
  if (stmt->kind == STMT_FOR)
    reading->is_read |=
        stmt_mentions(&(Stmt){STMT_BLOCK, .block = stmt->repeat.start}, reading->symbol);
  if (!stored || stored->kind != EXPR_VARIABLE || stored->variable != reading->symbol ||
      (stmt->expr->kind == EXPR_ASSIGN && has_side_effects(stmt->expr->binary.right)))
    return true;
  if (reading->erases)
    erase(stmt);
  return false;
}

static bool note_read(Expr **slot, void *context) {
  Reading *reading = context;
  reading->is_read |= expr_mentions(*slot, reading->symbol);
  return false;
}

void drop_unread_variables(Arena *arena, Stmt **slot) {
  tidy(arena, slot);
  Symbols declared = declared_symbols(arena, *slot), assigned = assigned_symbols(arena, *slot);
  for (int index = declared.count - 1; index >= 0; index--) {
    Reading reading = {.symbol = declared.items[index]};
    if (!contains_symbol(assigned, reading.symbol))
      continue;
    walk_stmt(slot, &(Visitor){note_read, .stmt = skip_own_store, .context = &reading});
    reading.erases = true;
    if (!reading.is_read)
      walk_stmt(slot, &(Visitor){.stmt = skip_own_store, .context = &reading});
  }
  tidy(arena, slot);
}

Clause *add_implicit_clause(Arena *arena, Directive *directive, ClauseKind kind, Symbol *symbol) {
  Clause clause = {.kind = kind, directive->at, MODIFIER_IMPLICIT};
  if (symbol) {
    Argument designator = {symbol->host_text ? symbol->host_text : symbol->name,
                           new_variable(arena, symbol)};
    APPEND(arena, clause.items, (Item){.at = directive->at, designator, symbol->type});
  }
  APPEND(arena, directive->clauses, clause);
  return &directive->clauses.items[directive->clauses.count - 1];
}

Directive *ensure_loop_directive(Arena *arena, Stmt **slot) {
  if (!directive_of(*slot, DIRECTIVE_LOOP)) {
    Directive *directive = NEW(arena, Directive, .kind = DIRECTIVE_LOOP, (*slot)->at, "loop");
    add_implicit_clause(arena, directive, CLAUSE_AUTO, NULL);
    *slot = NEW(arena, Stmt, STMT_DIRECTIVE, (*slot)->at, .directed = {directive, *slot});
  }
  return (*slot)->directed.directive;
}

Operator declared_reduction(const Directive *directive, const Symbol *symbol) {
  if (directive)
    EACH (clause, directive->clauses)
      EACH (item, clause->items)
        if (clause->kind == CLAUSE_REDUCTION && item_symbol(item) == symbol)
          return clause->op;
  return OP_NONE;
}

Stmt *new_store(Arena *arena, Symbol *symbol, Expr *value) {
  return new_expr_stmt(arena, new_assign(arena, OP_NONE, new_variable(arena, symbol), value));
}

Expr *final_counter(Arena *arena, const Range *range) {
  Expr *last = copy_expr(arena, range->last);
  if (equals_constant(range->step, range->descending ? -1 : 1))
    return last;
  Expr *span =
      new_binary(arena, OP_SUBTRACT, copy_expr(arena, last), copy_expr(arena, range->first));
  return new_binary(arena, OP_SUBTRACT, last,
                    new_binary(arena, OP_REMAINDER, span, copy_expr(arena, range->step)));
}

Expr *makes_trips(Arena *arena, const Range *range) {
  return new_binary(arena, range->descending ? OP_GREATER_EQUAL : OP_LESS_EQUAL,
                    copy_expr(arena, range->first), copy_expr(arena, range->last));
}

const Type *private_type(Arena *arena, const Item *item, const Symbol *symbol) {
  if (!item || symbol->type->kind != TYPE_POINTER || !item->sections.count ||
      !item->sections.items[0].length.expr)
    return symbol->type;
  const Section *section = &item->sections.items[0];
  Expr *length = copy_expr(arena, section->length.expr);
  if (section->lower.expr)
    length = new_binary(arena, OP_ADD, copy_expr(arena, section->lower.expr), length);
  return array_type(arena, symbol->type->pointee, length);
}

void move_into_body(Arena *arena, Stmt *loop, Symbol *symbol, const Type *type) {
  Symbol *own = twin_of(arena, symbol);
  own->type = type;
  rename_symbol(arena, &loop->loop.body, symbol, own);
  loop->loop.body = new_sequence(arena, new_declare(arena, own, NULL), loop->loop.body);
}

static void guard_division(Expr **slot, void *arena) {
  Expr *expr = *slot;
  long divisor;
  if (expr->kind != EXPR_BINARY ||
      (expr->binary.op != OP_DIVIDE && expr->binary.op != OP_REMAINDER) ||
      (is_constant(expr->binary.right, &divisor) && divisor))
    return;
  Expr *given = expr->binary.right;
  expr->binary.right =
      new_conditional(arena, copy_expr(arena, given), given, new_integer(arena, 1));
}

void guard_divisions(Arena *arena, Expr **slot) {
  walk_expr(slot, &(Visitor){.after_expr = guard_division, .context = arena});
}
