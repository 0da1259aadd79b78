/* Executes a statement symbolically, to see its accesses through index and pointer temporaries. */
#include "passes/analysis/nest.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

enum { LARGEST_VALUE_NODES = 300 };

typedef struct {
  const Symbol *symbol;
  const Expr *value;
} Binding;

typedef LIST(Binding) Bindings;

typedef struct {
  Nest *nest;
  Arena *arena;
  Symbols addressed; /* these can change unseen */
  Bindings bindings;
  Context context;
  bool is_atomic;
} Walk;

typedef struct {
  const Nest *nest;
  bool found;
} VariantSearch;

static bool find_variant(Expr **slot, void *context) {
  VariantSearch *search = context;
  search->found |=
      (*slot)->kind == EXPR_VARIABLE && contains_symbol(search->nest->variants, (*slot)->variable);
  return !search->found;
}

bool is_variant_expr(const Nest *nest, const Expr *expr) {
  VariantSearch search = {nest, !is_pure(expr)};
  walk_expr((Expr **)&expr, &(Visitor){find_variant, .context = &search});
  return search.found;
}

bool is_variant_atom(const Nest *nest, int atom) {
  return is_variant_expr(nest, nest->algebra.atoms.items[atom]);
}

bool is_invariant(const Nest *nest, Polynomial polynomial) {
  EACH (term, polynomial)
    for (int index = 0; index < term->degree; index++)
      if (is_variant_atom(nest, term->atoms[index]))
        return false;
  return true;
}

const Loop *loop_of_atom(const Context *context, int atom) {
  const Loop *loop = context->loop;
  while (loop && loop->counter != atom)
    loop = loop->outer;
  return loop;
}

const Loop *find_loop(const Nest *nest, const Symbol *counter) {
  EACH (loop, nest->loops)
    if ((*loop)->stmt->loop.range.counter == counter)
      return *loop;
  return NULL;
}

static Context with_fact(Nest *nest, Context context, Polynomial value, bool is_nonzero) {
  context.facts = NEW(nest->algebra.arena, Fact, context.facts, value, is_nonzero);
  return context;
}

Context assuming(Nest *nest, Context context, const Expr *condition, bool holds) {
  Algebra *algebra = &nest->algebra;
  context.is_conditional = true;
  if (condition->kind == EXPR_UNARY && condition->unary.op == OP_NOT)
    return assuming(nest, context, condition->unary.operand, !holds);
  if (condition->kind == EXPR_CAST && is_integer(condition->unary.operand->type) &&
      condition->type->kind == TYPE_BOOL)
    return assuming(nest, context, condition->unary.operand, holds);
  if (condition->kind == EXPR_VARIABLE && is_integer(condition->type))
    condition =
        new_binary(algebra->arena, OP_NOT_EQUAL, (Expr *)condition, new_integer(algebra->arena, 0));
  if (condition->kind != EXPR_BINARY)
    return context;
  Operator op = condition->binary.op;
  const Expr *left = condition->binary.left, *right = condition->binary.right;
  if (op == (holds ? OP_AND : OP_OR))
    return assuming(nest, assuming(nest, context, left, holds), right, holds);
  if (op < OP_EQUAL || op > OP_GREATER_EQUAL || !is_integer(left->type) ||
      !is_integer(right->type) || !is_pure(condition))
    return context;
  Polynomial excess =
      difference(algebra, polynomial_of(algebra, left), polynomial_of(algebra, right));
  if (op == (holds ? OP_NOT_EQUAL : OP_EQUAL))
    return with_fact(nest, context, excess, true);
  if (op <= OP_NOT_EQUAL)
    return with_fact(nest, with_fact(nest, context, excess, false), scaled(algebra, excess, -1),
                     false);
  /* A negative difference wraps round in an unsigned comparison. */
  if (is_unsigned(common_type(left->type, right->type)) &&
      constant_part(polynomial_of(algebra, left)) < 0)
    return context;
  return with_fact(nest, context, comparison_margin(algebra, condition, holds), false);
}

static const Expr *bound_value(Bindings bindings, const Symbol *symbol) {
  EACH (binding, bindings)
    if (binding->symbol == symbol)
      return binding->value;
  return NULL;
}

static bool replace_bound(Expr **slot, void *context) {
  const Walk *walk = context;
  const Expr *value =
      (*slot)->kind == EXPR_VARIABLE ? bound_value(walk->bindings, (*slot)->variable) : NULL;
  if (value)
    *slot = copy_expr(walk->arena, value);
  return !value && !stored_lvalue(*slot);
}

static Expr *resolved(Walk *walk, const Expr *expr) {
  Expr *copy = copy_expr(walk->arena, expr);
  walk_expr(&copy, &(Visitor){replace_bound, .context = walk});
  return copy;
}

static void forget(Walk *walk, const Symbol *symbol) {
  Bindings kept = {0};
  EACH (binding, walk->bindings)
    if (binding->symbol != symbol && !expr_mentions(binding->value, symbol))
      APPEND(walk->arena, kept, *binding);
  walk->bindings = kept;
}

static void forget_assigned(Walk *walk, const Stmt *stmt) {
  Symbols assigned = assigned_symbols(walk->arena, stmt);
  EACH (symbol, assigned)
    forget(walk, *symbol);
}

static bool count_node(Expr **slot, void *count) {
  (void)slot;
  return ++*(int *)count < LARGEST_VALUE_NODES;
}

/* Only pointers may remember loads: an integer that was loaded is best left as it is. */
static bool is_worth_remembering(const Walk *walk, const Symbol *symbol, const Expr *value) {
  int nodes = 0;
  walk_expr((Expr **)&value, &(Visitor){count_node, .context = &nodes});
  if (nodes >= LARGEST_VALUE_NODES || has_side_effects(value) || expr_mentions(value, symbol) ||
      contains_symbol(walk->addressed, symbol))
    return false;
  EACH (addressed, walk->addressed)
    if (is_scalar((*addressed)->type) && expr_mentions(value, *addressed) &&
        symbol->type->kind != TYPE_POINTER)
      return false;
  if (symbol->type->kind == TYPE_POINTER)
    return !reads_memory(value) || !may_change(walk->arena, walk->nest->root, value);
  return is_integer(symbol->type) && is_integer(value->type) && !reads_memory(value);
}

static void bind(Walk *walk, const Symbol *symbol, Expr *value) {
  forget(walk, symbol);
  if (!value || !is_worth_remembering(walk, symbol, value))
    return;
  bool decays = value->type->kind == TYPE_ARRAY && symbol->type->kind == TYPE_POINTER &&
                same_type(value->type->array.element, symbol->type->pointee);
  APPEND(walk->arena, walk->bindings,
         (Binding){symbol, decays ? value : new_cast(walk->arena, symbol->type, value)});
}

/* What differs between the two arms of an `if` becomes a conditional expression. */
static void merge(Walk *walk, const Expr *condition, Bindings taken) {
  Bindings other = walk->bindings;
  walk->bindings = (Bindings){0};
  EACH (binding, taken) {
    const Expr *alternative = bound_value(other, binding->symbol);
    if (!alternative)
      continue;
    Expr *value = (Expr *)binding->value;
    if (!same_expr(value, alternative))
      value = condition
                  ? new_conditional(walk->arena, (Expr *)condition, value, (Expr *)alternative)
                  : NULL;
    if (value && is_worth_remembering(walk, binding->symbol, value))
      APPEND(walk->arena, walk->bindings, (Binding){binding->symbol, value});
  }
}

static void walk_value(Walk *walk, Expr **slot);

static bool visit_value(Expr **slot, void *walk) {
  walk_value(walk, slot);
  return false;
}

static void walk_children(Walk *walk, Expr *expr) {
  walk_expr_children(expr, &(Visitor){visit_value, .context = walk});
}

static bool replace_bound_pointer(Expr **slot, void *walk) {
  return !is_indexable((*slot)->type) ? false : replace_bound(slot, walk);
}

static bool is_part_of_complex(const Expr *expr) {
  return expr->kind == EXPR_UNARY && (expr->unary.op == OP_REAL || expr->unary.op == OP_IMAGINARY);
}

/* Goes from `p[i].v[k]` to the element `p[i]`, visiting the subscripts on the way. */
static Expr **element_of(Walk *walk, Expr **slot) {
  for (;;) {
    Expr *expr = *slot;
    if (expr->kind == EXPR_MEMBER || is_part_of_complex(expr)) {
      slot = expr->kind == EXPR_MEMBER ? &expr->member.base : &expr->unary.operand;
      continue;
    }
    if (expr->kind != EXPR_INDEX)
      return slot;
    walk_expr(&expr->index.base, &(Visitor){replace_bound_pointer, .context = walk});
    Expr *base = expr->index.base;
    if (base->kind == EXPR_UNARY && base->unary.op == OP_ADDRESS &&
        equals_constant(expr->index.subscript, 0)) {
      *slot = base->unary.operand;
      continue;
    }
    while (base->kind == EXPR_INDEX && base->type->kind == TYPE_ARRAY)
      base = base->index.base;
    if (base->kind != EXPR_MEMBER || base->type->kind != TYPE_ARRAY)
      return slot;
    walk_value(walk, &expr->index.subscript);
    slot = &expr->index.base;
  }
}

/* Visits the integers that an address is made of. */
static void walk_address(Walk *walk, Expr *expr) {
  if (expr->kind == EXPR_INDEX) {
    walk_address(walk, expr->index.base);
    walk_value(walk, &expr->index.subscript);
  } else if (expr->kind == EXPR_MEMBER) {
    walk_address(walk, expr->member.base);
  } else if (expr->kind == EXPR_UNARY || expr->kind == EXPR_CAST) {
    walk_address(walk, expr->unary.operand);
  } else if (expr->kind == EXPR_BINARY) {
    bool is_left = is_indexable(expr->binary.left->type);
    walk_address(walk, is_left ? expr->binary.left : expr->binary.right);
    walk_value(walk, is_left ? &expr->binary.right : &expr->binary.left);
  }
}

static const Symbol *root_of(const Expr *address) {
  switch (address->kind) {
  case EXPR_VARIABLE:
    return address->variable;
  case EXPR_INDEX:
    return root_of(address->index.base);
  case EXPR_MEMBER:
    return root_of(address->member.base);
  case EXPR_UNARY:
  case EXPR_CAST:
    return root_of(address->unary.operand);
  case EXPR_BINARY:
    return root_of(is_indexable(address->binary.left->type) ? address->binary.left
                                                            : address->binary.right);
  default:
    return NULL;
  }
}

/* A local, a constant table, or a record passed by value. */
static bool is_private(const Nest *nest, const Expr *lvalue) {
  const Symbol *holder = holder_of(lvalue), *root = holder ? holder : root_of(lvalue);
  if (!root || (!holder && holds_pointers(root->type)))
    return contains_symbol(nest->reduced, root);
  return root->constant || root->type->kind != TYPE_ARRAY || contains_symbol(nest->own, root);
}

static void walk_lvalue(Walk *walk, Expr **slot, bool reads, bool writes) {
  Nest *nest = walk->nest;
  Expr **element = element_of(walk, slot);
  if ((*element)->kind != EXPR_INDEX) {
    if ((*element)->kind != EXPR_VARIABLE)
      walk_value(walk, element);
    return;
  }
  Access access = {element,
                   resolved(walk, *element),
                   .reads = reads,
                   .writes = writes,
                   .is_partial = element != slot,
                   .is_atomic = walk->is_atomic,
                   .context = walk->context};
  bool was_atomic = walk->is_atomic;
  walk->is_atomic = false;
  walk_address(walk, *element);
  walk->is_atomic = was_atomic;
  if (is_private(nest, *element))
    return;
  if (read_address(nest, &access))
    APPEND(walk->arena, nest->accesses, access);
  else
    nest->unknown_access = *element;
}

static void walk_store(Walk *walk, Expr *expr) {
  bool is_assignment = expr->kind == EXPR_ASSIGN;
  Expr **target = is_assignment ? &expr->binary.left : &expr->unary.operand;
  Operator op = is_assignment ? expr->binary.op
                : expr->unary.op == OP_PRE_INCREMENT || expr->unary.op == OP_POST_INCREMENT
                    ? OP_ADD
                    : OP_SUBTRACT;
  Expr *value = is_assignment ? resolved(walk, expr->binary.right) : new_integer(walk->arena, 1);
  if (is_assignment)
    walk_value(walk, &expr->binary.right);
  if ((*target)->kind != EXPR_VARIABLE)
    walk_lvalue(walk, target, op != OP_NONE, true);
  else if (is_scalar((*target)->type))
    bind(walk, (*target)->variable,
         op == OP_NONE ? value : new_binary(walk->arena, op, resolved(walk, *target), value));
}

static void walk_guarded_value(Walk *walk, const Expr *condition, bool holds, Expr **slot) {
  Context outer = walk->context;
  walk->context = assuming(walk->nest, outer, condition, holds);
  walk_value(walk, slot);
  walk->context = outer;
  if (has_side_effects(*slot))
    forget_assigned(walk, new_expr_stmt(walk->arena, *slot));
}

static void walk_call(Walk *walk, Expr *call) {
  walk_children(walk, call);
  if (!is_pure_function(walk->arena, call->call.function))
    walk->nest->unknown_call = call;
}

static void walk_value(Walk *walk, Expr **slot) {
  Expr *expr = *slot;
  if (!expr)
    return;
  Operator op = expr->kind == EXPR_BINARY ? expr->binary.op : OP_NONE;
  if (stored_lvalue(expr)) {
    walk_store(walk, expr);
  } else if (expr->kind == EXPR_CONDITIONAL) {
    const Expr *condition = resolved(walk, expr->conditional.condition);
    walk_value(walk, &expr->conditional.condition);
    walk_guarded_value(walk, condition, true, &expr->conditional.then);
    walk_guarded_value(walk, condition, false, &expr->conditional.otherwise);
  } else if (op == OP_AND || op == OP_OR) {
    const Expr *condition = resolved(walk, expr->binary.left);
    walk_value(walk, &expr->binary.left);
    walk_guarded_value(walk, condition, op == OP_AND, &expr->binary.right);
  } else if (expr->kind == EXPR_CALL) {
    walk_call(walk, expr);
  } else if (is_indexable(expr->type) && expr->kind != EXPR_AGGREGATE) {
    walk_address(walk, expr);
  } else if (expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER) {
    walk_lvalue(walk, slot, true, false);
  } else {
    walk_children(walk, expr);
  }
}

static void walk_statement(Walk *walk, Stmt *stmt);

static bool always_jumps(const Stmt *stmt) {
  if (stmt && stmt->kind == STMT_BLOCK && stmt->block.count)
    return !contains_stmt(stmt, STMT_LABEL) &&
           always_jumps(stmt->block.items[stmt->block.count - 1]);
  return stmt && stmt->kind >= STMT_BREAK && stmt->kind <= STMT_GOTO;
}

static Bindings copy_bindings(Arena *arena, Bindings bindings) {
  Bindings copy = {0};
  EACH (binding, bindings)
    APPEND(arena, copy, *binding);
  return copy;
}

static void walk_if(Walk *walk, Stmt *stmt) {
  const Expr *condition = resolved(walk, stmt->branch.condition);
  walk_value(walk, &stmt->branch.condition);
  Context outer = walk->context;
  Bindings before = copy_bindings(walk->arena, walk->bindings);
  walk->context = assuming(walk->nest, outer, condition, true);
  walk_statement(walk, stmt->branch.then);
  Bindings taken = walk->bindings;
  walk->bindings = before;
  Context untaken = walk->context = assuming(walk->nest, outer, condition, false);
  walk_statement(walk, stmt->branch.otherwise);
  merge(walk, is_pure(condition) && !may_change(walk->arena, stmt, condition) ? condition : NULL,
        taken);
  walk->context = always_jumps(stmt->branch.then) ? untaken : outer;
}

static void walk_counted_loop(Walk *walk, Stmt *stmt) {
  Algebra *algebra = &walk->nest->algebra;
  Range *range = &stmt->loop.range;
  Context outer = walk->context;
  Polynomial first = polynomial_of(algebra, resolved(walk, range->first)),
             last = polynomial_of(algebra, resolved(walk, range->last));
  Loop *loop =
      NEW(walk->arena, Loop, .outer = outer.loop, stmt, outer.loop ? outer.loop->depth + 1 : 0,
          polynomial_of(algebra, new_variable(walk->arena, range->counter)).items[0].atoms[0],
          range->descending ? (Interval){last, first} : (Interval){first, last});
  is_constant(resolved(walk, range->step), &loop->step);
  APPEND(walk->arena, walk->nest->loops, loop);
  walk_value(walk, &range->first);
  walk_value(walk, &range->last);
  walk_value(walk, &range->step);
  forget_assigned(walk, stmt);
  walk->context.loop = loop;
  walk->context.is_conditional |= (jumps_of(walk->arena, stmt->loop.body) & ~JUMPS_CONTINUE) != 0;
  walk_statement(walk, stmt->loop.body);
  walk->context = outer;
  forget_assigned(walk, stmt);
  forget(walk, range->counter);
}

static void walk_other_loop(Walk *walk, Stmt *stmt) {
  EACH (start, stmt->repeat.start)
    walk_statement(walk, *start);
  Context outer = walk->context;
  if (stmt->kind != STMT_SWITCH && !outer.uncounted_loop)
    walk->context.uncounted_loop = stmt;
  walk->context.is_conditional = true;
  forget_assigned(walk, stmt);
  walk_value(walk, &stmt->repeat.condition);
  walk_statement(walk, stmt->repeat.body);
  forget_assigned(walk, stmt);
  walk_value(walk, &stmt->repeat.advance);
  forget_assigned(walk, stmt);
  walk->context = outer;
}

static void walk_block(Walk *walk, Stmt *block) {
  Context outer = walk->context;
  EACH (inner, block->block) {
    if ((*inner)->kind == STMT_LABEL || (*inner)->kind == STMT_CASE) {
      forget_assigned(walk, block);
      walk->context.facts = outer.facts;
      walk->context.is_conditional = true;
    }
    walk_statement(walk, *inner);
    walk->context.is_conditional |= jumps_of(walk->arena, *inner) != 0;
  }
  walk->context = outer;
  EACH (inner, block->block)
    if ((*inner)->kind == STMT_DECLARE)
      forget(walk, (*inner)->declare.symbol);
  if (jumps_of(walk->arena, block) & JUMPS_ELSEWHERE)
    forget_assigned(walk, block);
}

static void walk_statement(Walk *walk, Stmt *stmt) {
  if (!stmt)
    return;
  switch (stmt->kind) {
  case STMT_EXPR:
    walk_value(walk, &stmt->expr);
    break;
  case STMT_DECLARE: {
    Expr *value = resolved(walk, stmt->declare.initial);
    walk_value(walk, &stmt->declare.initial);
    bind(walk, stmt->declare.symbol, value);
    break;
  }
  case STMT_BLOCK:
    walk_block(walk, stmt);
    break;
  case STMT_IF:
    walk_if(walk, stmt);
    break;
  case STMT_LOOP:
    walk_counted_loop(walk, stmt);
    break;
  case STMT_FOR:
  case STMT_DO:
  case STMT_SWITCH:
    walk_other_loop(walk, stmt);
    break;
  case STMT_DIRECTIVE:
    walk->is_atomic = directive_of(stmt, DIRECTIVE_ATOMIC);
    walk_statement(walk, stmt->directed.body);
    walk->is_atomic = false;
    break;
  default:
    break;
  }
}

Nest *analyse_nest(Arena *arena, const Stmt *stmt, Symbols reduced, ShapeHints hints) {
  Nest *nest = NEW(arena, Nest, .algebra = {.arena = arena}, copy_stmt(arena, stmt),
                   declared_symbols(arena, stmt));
  nest->reduced = reduced;
  EACH (symbol, reduced)
    add_symbol(arena, &nest->own, *symbol);
  Symbols assigned = assigned_symbols(arena, stmt);
  EACH (symbol, nest->own)
    APPEND(arena, nest->variants, *symbol);
  EACH (symbol, assigned)
    if ((*symbol)->type->kind != TYPE_ARRAY)
      add_symbol(arena, &nest->variants, *symbol);
  walk_statement(&(Walk){.nest = nest, arena, addressed_symbols(arena, stmt)}, nest->root);
  recover_dimensions(nest, hints);
  return nest;
}

Symbols accessed_pointers(const Nest *nest) {
  Symbols pointers = {0};
  EACH (access, nest->accesses)
    add_symbol(nest->algebra.arena, &pointers, access->pointer);
  return pointers;
}
