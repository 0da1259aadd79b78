/* Gives a directive's arguments their IR. Their `text` stays as the user wrote it, for host code: a
   section's are its lower and upper bound, while its `expr` are a C section's start and length. */
#include "frontend/fortran/lower.h"
#include "ir/fortran_text.h"

#include <string.h>

Item item_for(Lowering *lowering, Symbol *symbol) {
  const char *text = symbol->host_text ? symbol->host_text : symbol->name;
  return (Item){lowering->at, {text, new_variable(lowering->arena, symbol)}, .type = symbol->type};
}

void add_clause(Lowering *lowering, Directive *directive, ClauseKind kind, Item item) {
  Clause clause = {kind, directive->at, .modifiers = MODIFIER_IMPLICIT};
  APPEND(lowering->arena, clause.items, item);
  APPEND(lowering->arena, directive->clauses, clause);
}

static void check_names(Lowering *lowering, const Node *node) {
  if (!node)
    return;
  if (node->kind == NODE_NAME)
    resolve_name(lowering, node->text);
  if (node->kind != NODE_APPLY || node->base->kind != NODE_NAME)
    check_names(lowering, node->base);
  EACH (operand, node->operands)
    check_names(lowering, *operand);
}

typedef struct {
  Lowering *lowering;
  const Node *node;
  Value *value;
} Trial;

static void run_trial(void *context) {
  Trial *trial = context;
  trial->value = lower_any(trial->lowering, trial->node);
}

/* NULL if it takes more than one expression of the IR; the host can still evaluate the text. */
static Value *try_lowering(Lowering *lowering, const Node *node) {
  Lowering inner = *lowering;
  Stmts statements = {0};
  inner.output = &statements;
  inner.used = (Values){0};
  inner.trusted = (Symbols){0};
  Trial trial = {&inner, .node = node};
  return try_to(&inner.attempt, run_trial, &trial) && !statements.count ? trial.value : NULL;
}

static void lower_argument(Lowering *lowering, Argument *argument, bool is_logical) {
  if (!argument->text || strcmp(argument->text, "*") == 0)
    return;
  const Node *node = parse_expression_text(&lowering->attempt, argument->text, lowering->at);
  check_names(lowering, node);
  const Value *value = try_lowering(lowering, node);
  if (value && (value->rank || base_of(value->type) != (is_logical ? BASE_LOGICAL : BASE_INTEGER)))
    REFUSE(lowering, "'%s' must be %s scalar", argument->text,
           is_logical ? "a logical" : "an integer");
  argument->expr = value ? copy_expr(lowering->arena, value->element) : NULL;
}

static void lower_section(Lowering *lowering, Section *section, const Value *array, int dimension) {
  lower_argument(lowering, &section->lower, false);
  lower_argument(lowering, &section->length, false);
  Expr *origin = lower_bound(lowering, array, dimension);
  Expr *first = section->lower.text ? section->lower.expr : origin, *last = section->length.expr;
  if (!section->length.text && !array->extent[dimension])
    REFUSE(lowering, "the last dimension of an assumed-size array needs an upper bound here");
  if (section->lower.expr)
    section->lower.expr = copy_expr(lowering->arena, subtract(lowering, first, origin));
  section->length.expr =
      first && last
          ? copy_expr(lowering->arena, trip_count(lowering, first, last, integer(lowering, 1)))
          : NULL;
}

#define COPY_LIST(arena, list)                                                                     \
  do {                                                                                             \
    __typeof__(list) original = (list);                                                            \
    (list).items = NULL;                                                                           \
    (list).count = 0;                                                                              \
    EACH (each, original)                                                                          \
      APPEND(arena, list, *each);                                                                  \
  } while (0)

static void check_rank(Lowering *lowering, const Item *item, const Value *value, int count) {
  if (count && count != value->rank)
    REFUSE(lowering, "'%s' has %d dimension%s, not %d", item->designator.text, value->rank,
           value->rank == 1 ? "" : "s", count);
}

static void lower_dimensions(Lowering *lowering, Item *item, const Value *value) {
  COPY_LIST(lowering->arena, item->sections);
  COPY_LIST(lowering->arena, item->parts);
  COPY_LIST(lowering->arena, item->widths);
  check_rank(lowering, item, value, item->sections.count);
  check_rank(lowering, item, value, item->parts.count);
  check_rank(lowering, item, value, item->widths.count);
  for (int index = 0; index < item->sections.count; index++)
    lower_section(lowering, &item->sections.items[index], value, value->rank - 1 - index);
  EACH (part, item->parts)
    lower_argument(lowering, part, false);
  EACH (width, item->widths) {
    lower_argument(lowering, &width->below, false);
    lower_argument(lowering, &width->above, false);
  }
}

/* The variable, member or pointer that holds the value; NULL for a part of an array. */
static Expr *designated_object(Lowering *lowering, const Value *value) {
  if (value->holder || !value->element)
    return value->holder;
  Expr *object = value->element;
  for (int dimension = 0; dimension < value->rank; dimension++) {
    if (object->kind != EXPR_INDEX ||
        !same_expr(object->index.subscript, placeholder(lowering, dimension)))
      return NULL;
    object = object->index.base;
  }
  return object;
}

static bool gives_own_copy(ClauseKind kind) {
  return kind == CLAUSE_PRIVATE || kind == CLAUSE_FIRSTPRIVATE || kind == CLAUSE_REDUCTION;
}

/* Without a section, a private pointer would mean the pointer itself, as in C. */
static void name_whole_array(Lowering *lowering, Item *item, const Value *array) {
  for (int dimension = array->rank; dimension--;) {
    Expr *length = array->extent[dimension];
    if (!length)
      REFUSE(lowering, "the last dimension of an assumed-size array needs an upper bound here");
    APPEND(lowering->arena, item->sections,
           (Section){.length.expr = copy_expr(lowering->arena, length)});
  }
}

static void check_reduction(Lowering *lowering, const Clause *clause, const Item *item,
                            const Value *value) {
  BaseType base = base_of(value->type);
  Operator op = clause->op;
  bool fits = op == OP_AND || op == OP_OR || op == OP_EQUAL ? base == BASE_LOGICAL
              : op == OP_BIT_XOR                    ? base == BASE_LOGICAL || base == BASE_INTEGER
              : op == OP_BIT_AND || op == OP_BIT_OR ? base == BASE_INTEGER
              : op == OP_MIN || op == OP_MAX        ? base == BASE_INTEGER || base == BASE_REAL
                                                    : base <= BASE_COMPLEX;
  if (!fits)
    REFUSE(lowering, "this operator cannot reduce '%s', which is %s", item->designator.text,
           fortran_type(lowering->arena, value->type));
}

/* False if a routine's loop cannot have the clause, because its caller passed part of an array. */
static bool lower_item(Lowering *lowering, Clause *clause, Item item) {
  lowering->at = item.at;
  const Node *node = parse_expression_text(&lowering->attempt, item.designator.text, item.at);
  if (!root_name(node))
    REFUSE(lowering, "expected a variable");
  check_names(lowering, node);
  const char *root = root_name(node)->text;
  if (has_attribute(resolve_name(lowering, root), "PARAMETER") ||
      (clause->kind == CLAUSE_PRIVATE && lowering->body &&
       points_name(lowering->body->actions, root)))
    return true;
  lowering->keeps_paths = clause->kind <= CLAUSE_USE_DEVICE;
  const Value *value = lower_any(lowering, node);
  lowering->keeps_paths = false;
  Expr *object = designated_object(lowering, value);
  bool is_whole = object && object->kind == EXPR_VARIABLE;
  if (lowering->body && !is_whole && (lowering->body->routine || clause->kind == CLAUSE_SUBJECT))
    return !gives_own_copy(clause->kind);
  if (!is_whole && (gives_own_copy(clause->kind) || clause->kind == CLAUSE_USE_DEVICE))
    REFUSE(lowering, "'%s' takes whole variables, not components", clause_name(clause->kind));
  if (!object)
    REFUSE(lowering, "only the last part of '%s' may be an array section", item.designator.text);
  if (clause->kind == CLAUSE_REDUCTION)
    check_reduction(lowering, clause, &item, value);
  item.designator.expr = copy_expr(lowering->arena, object);
  item.type = object->type;
  lower_dimensions(lowering, &item, value);
  if (gives_own_copy(clause->kind) && object->type->kind == TYPE_POINTER && !item.sections.count)
    name_whole_array(lowering, &item, value);
  APPEND(lowering->arena, clause->items, item);
  return true;
}

static Strings common_members(Lowering *lowering, const Item *item) {
  const char *text = item->designator.text;
  const char *name = lower_case_name(lowering->arena, text + strspn(text, "/ "));
  for (const Scope *scope = lowering->scope; scope; scope = scope->parent)
    if (find_group(scope->commons, name))
      return find_group(scope->commons, name)->members;
  refuse(&lowering->attempt, item->at, "there is no common block %s here", text);
}

static bool lower_clause(Lowering *lowering, const Clause *written, Clause *clause) {
  *clause = (Clause){written->kind, written->at,    written->modifiers,
                     written->op,   written->layer, .arguments = written->arguments};
  bool is_possible = true;
  EACH (item, written->items) {
    Strings names = *item->designator.text == '/' ? common_members(lowering, item)
                                                  : (Strings){&item->designator.text, 1};
    EACH (name, names) {
      Item named = *item;
      named.designator.text = *name;
      is_possible &= lower_item(lowering, clause, named);
    }
  }
  /* x .eqv. y is x .neqv. .not. y, so partial results that start false combine by exclusive or. */
  if (clause->op == OP_EQUAL)
    clause->op = OP_BIT_XOR;
  lowering->at = clause->at;
  COPY_LIST(lowering->arena, clause->arguments);
  EACH (argument, clause->arguments)
    if (clause->kind != CLAUSE_DEVICE_TYPE)
      lower_argument(lowering, argument, clause->kind == CLAUSE_IF || clause->kind == CLAUSE_SELF);
  return is_possible;
}

Directive *lower_directive(Lowering *lowering, const Directive *written) {
  Directive *directive =
      NEW(lowering->arena, Directive, written->kind, written->at, .text = written->text);
  bool is_possible = true;
  EACH (each, written->clauses) {
    Clause clause;
    is_possible &= lower_clause(lowering, each, &clause);
    APPEND(lowering->arena, directive->clauses, clause);
  }
  lowering->at = written->at;
  return is_possible ? directive : NULL;
}

static bool is_listed(const Directive *directive, const Symbol *symbol) {
  EACH (clause, directive->clauses)
    EACH (item, clause->items)
      if (clause->kind <= CLAUSE_REDUCTION && item_symbol(item) == symbol)
        return true;
  return false;
}

typedef struct {
  const Symbol *symbol;
  bool found;
} PrivateSearch;

static bool find_private(Stmt **slot, void *context) {
  PrivateSearch *search = context;
  search->found |= (*slot)->kind == STMT_DIRECTIVE &&
                   find_item((*slot)->directed.directive, CLAUSE_PRIVATE, search->symbol);
  return true;
}

static bool names_component(Lowering *lowering, const Item *item, const Value *component) {
  if (!item->designator.expr || item->designator.expr->kind != EXPR_MEMBER)
    return false;
  const Value *value = try_lowering(
      lowering, parse_expression_text(&lowering->attempt, item->designator.text, item->at));
  return value == component;
}

/* A clause names a component as a member, and the region as a symbol of its own. */
static bool repeat_for_component(Lowering *lowering, Directive *directive, const Value *component) {
  EACH (clause, directive->clauses)
    for (int index = 0; index < clause->items.count; index++) {
      Item item = clause->items.items[index];
      if (!names_component(lowering, &item, component))
        continue;
      item.designator.expr = new_variable(lowering->arena, component->host_symbol);
      item.type = component->host_symbol->type;
      APPEND(lowering->arena, clause->items, item);
      return true;
    }
  return false;
}

/* Passes map arrays, but leave pointers alone, and do not know what another file declares. */
void complete_clauses(Lowering *lowering, Region *region) {
  Directive *directive = region->directive;
  EACH (each, lowering->used) {
    const Value *value = *each;
    Symbol *symbol = value->host_symbol;
    bool is_component = value->host_entity != value->host_root;
    PrivateSearch search = {symbol, false};
    walk_stmt(&region->body, &(Visitor){.stmt = find_private, .context = &search});
    if (!stmt_mentions(region->body, symbol) || is_listed(directive, symbol) || search.found ||
        (is_component && repeat_for_component(lowering, directive, value)))
      continue;
    bool is_unchecked = find_clause(directive, CLAUSE_DEFAULT_NONE)
                            ? is_component
                            : symbol->declared_length != NULL;
    if (is_unchecked || (!is_component && is_declared(&lowering->file->library, value->host_root)))
      add_clause(lowering, directive,
                 symbol->declared_length && find_clause(directive, CLAUSE_DEFAULT_PRESENT)
                     ? CLAUSE_PRESENT
                     : CLAUSE_COPY,
                 item_for(lowering, symbol));
  }
}
