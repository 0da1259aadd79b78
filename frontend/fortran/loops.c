/* Lowers do, do while, do concurrent and forall. */
#include "frontend/fortran/lower.h"

#include <string.h>

typedef struct {
  Expr *first, *last, *step;
} Limits;

static Limits lower_limits(Lowering *lowering, const Node *control) {
  Expr *parts[3];
  for (int index = 0; index < 3; index++) {
    const Node *node = control->operands.items[index];
    parts[index] = node ? lower_scalar(lowering, node) : integer(lowering, 1);
    if (!is_integer(parts[index]->type))
      parts[index] = new_cast(lowering->arena, basic_type(TYPE_LONG), parts[index]);
  }
  if (equals_constant(parts[2], 0))
    REFUSE(lowering, "a loop's step cannot be zero");
  return (Limits){parts[0], parts[1], parts[2]};
}

typedef struct {
  const Expr *limit;
  bool found;
} StoreSearch;

static bool find_store(Expr **slot, void *context) {
  StoreSearch *search = context;
  const Expr *stored = changed_object(*slot);
  const Symbol *root = stored ? root_symbol(stored) : NULL;
  bool is_other_part = root && !is_integer(stored->type) && !is_record(stored->type) &&
                       is_record(innermost_type(root->type));
  search->found |= root && !is_other_part && expr_mentions(search->limit, root);
  return true;
}

/* Fortran evaluates the limits once, whatever the body does. */
static Expr *fixed_limit(Lowering *lowering, Expr *limit, Stmt *body, const Symbol *counter) {
  StoreSearch search = {limit, expr_mentions(limit, counter)};
  walk_stmt(&body, &(Visitor){find_store, .context = &search});
  return search.found ? temporary(lowering, "limit", limit->type, limit) : limit;
}

/* With a step of unknown sign, a loop over the trips sets the counter. */
static Stmt *counted_loop(Lowering *lowering, Symbol *counter, bool declares, Limits limits,
                          Stmt *body) {
  Arena *arena = lowering->arena;
  Expr *first = fixed_limit(lowering, limits.first, body, counter);
  Expr *last = fixed_limit(lowering, limits.last, body, counter);
  Expr *step = fixed_limit(lowering, limits.step, body, counter);
  long stride;
  if (is_constant(step, &stride)) {
    Range range = {
        counter, first, last, integer(lowering, stride), stride < 0, .declares = declares};
    return NEW(arena, Stmt, STMT_LOOP, lowering->at, .loop = {range, body});
  }
  Symbol *trip =
      new_local(arena, format(arena, "%s_trip", counter->name), counter->type, counter->at);
  Expr *value = add(lowering, first, multiply(lowering, new_variable(arena, trip), step));
  Expr *variable = new_variable(arena, counter);
  Stmt *start = declares ? new_declare(arena, counter, value)
                         : new_expr_stmt(arena, new_assign(arena, OP_NONE, variable, value));
  Expr *trips = trip_count(lowering, first, last, step);
  if (declares) {
    Stmt *loop =
        new_loop(arena, trip, integer(lowering, 0), subtract(lowering, trips, integer(lowering, 1)),
                 new_sequence(arena, start, body));
    loop->at = lowering->at;
    return loop;
  }
  /* The counter is used afterwards, so it must also take the value that ends the loop. */
  Expr *turn = new_variable(arena, trip);
  Stmt *loop = NEW(arena, Stmt, STMT_FOR, lowering->at, .repeat.body = body);
  APPEND(arena, loop->repeat.start, new_declare(arena, trip, integer(lowering, 0)));
  loop->repeat.condition =
      binary(lowering, OP_COMMA, start->expr, binary(lowering, OP_LESS, turn, trips));
  loop->repeat.advance = new_unary(arena, OP_POST_INCREMENT, turn);
  return loop;
}

static Stmt *lower_loop_body(Lowering *lowering, const Action *loop) {
  Stmts statements = {0}, *outer = begin_output(lowering, &statements);
  lowering->loop_depth++;
  lower_actions(lowering, loop->body);
  lowering->loop_depth--;
  emit_label(lowering, lowering->target->cycle_label);
  return end_output(lowering, outer);
}

/* Binds a new counter in the frame in hand. It is a value, since the body cannot change it. */
static Symbol *own_counter(Lowering *lowering, const char *name) {
  const Entity *entity = resolve_name(lowering, name);
  const Type *type = typed_value(lowering, entity)->type;
  if (base_of(type) != BASE_INTEGER)
    REFUSE(lowering, "on the device a loop's counter must be an integer");
  Symbol *counter = new_local(lowering->arena, name, type, lowering->at);
  bind_entity(lowering, entity, scalar(lowering, type, new_variable(lowering->arena, counter)));
  return counter;
}

/* Counters are private in a compute region. One needs its variable only if that is read later. */
static bool can_own_counter(Lowering *lowering, const char *name, bool is_directed) {
  const Entity *entity = resolve_name(lowering, name);
  const Procedure *routine = lowering->body->routine;
  const Directive *construct = lowering->statement->parsed.directive;
  bool is_shared = routine ? has_attribute(entity, "DUMMY") || has_attribute(entity, "RESULT") ||
                                 !is_variable(entity)
                           : names_item(construct, name) && !find_clause(construct, CLAUSE_PRIVATE);
  return is_directed || !(is_shared || outlives_its_loops(lowering->body->actions, name));
}

static Stmt *lower_do(Lowering *lowering, const Action *loop, bool is_parallel) {
  const char *name = loop->subject->keyword;
  Limits limits = lower_limits(lowering, loop->subject);
  if (can_own_counter(lowering, name, is_parallel)) {
    Frame frame;
    open_frame(lowering, &frame, NULL);
    Symbol *counter = own_counter(lowering, name);
    Stmt *body = lower_loop_body(lowering, loop);
    lowering->frame = frame.outer;
    return counted_loop(lowering, counter, true, limits, body);
  }
  const Expr *variable = entity_value(lowering, resolve_name(lowering, name))->element;
  if (variable->kind != EXPR_VARIABLE || !is_integer(variable->type))
    REFUSE(lowering, "on the device a loop's counter must be a plain integer variable");
  return counted_loop(lowering, variable->variable, false, limits, lower_loop_body(lowering, loop));
}

static Stmt *lower_while(Lowering *lowering, const Action *loop) {
  Arena *arena = lowering->arena;
  Stmts test = {0}, *outer = begin_output(lowering, &test);
  Expr *condition = loop->subject ? lower_scalar(lowering, loop->subject) : NULL;
  if (condition && test.count) {
    emit(lowering, new_if(arena, new_unary(arena, OP_NOT, condition),
                          NEW(arena, Stmt, STMT_BREAK, .at = loop->at), NULL));
    condition = NULL;
  }
  Stmt *start = end_output(lowering, outer);
  return NEW(arena, Stmt, STMT_FOR, loop->at,
             .repeat = {.condition = condition,
                        .body = new_sequence(arena, start, lower_loop_body(lowering, loop))});
}

/* The dimension that the counter first subscripts in a target, or -1. */
static int subscripted_dimension(Actions actions, const char *counter) {
  EACH (action, actions) {
    if ((*action)->kind == ACTION_ASSIGN) {
      Nodes subscripts = (*action)->operands.items[0]->operands;
      for (int dimension = 0; dimension < subscripts.count; dimension++)
        if (node_mentions(subscripts.items[dimension], counter))
          return dimension;
    }
    int inner = subscripted_dimension((*action)->body, counter);
    if (inner >= 0)
      return inner;
  }
  return -1;
}

/* The iterations may run in any order, so the controls are put in that of memory, fastest first. */
static Nodes ordered_controls(Lowering *lowering, const Action *loop) {
  if (loop->operands.count > MAX_RANK)
    REFUSE(lowering, "this has more than %d counters", MAX_RANK);
  Nodes ordered = {0};
  for (int dimension = -1; ordered.count < loop->operands.count; dimension++)
    for (int index = loop->operands.count; index--;)
      if (subscripted_dimension(loop->body, loop->operands.items[index]->keyword) == dimension)
        APPEND(lowering->arena, ordered, loop->operands.items[index]);
  return ordered;
}

static Stmt *lower_concurrent(Lowering *lowering, const Action *loop) {
  Nodes controls = ordered_controls(lowering, loop);
  Limits limits[MAX_RANK] = {0};
  Symbol *counters[MAX_RANK] = {0};
  for (int index = 0; index < controls.count; index++)
    limits[index] = lower_limits(lowering, controls.items[index]);
  Frame frame;
  open_frame(lowering, &frame, NULL);
  for (int index = 0; index < controls.count; index++)
    counters[index] = own_counter(lowering, controls.items[index]->keyword);
  Stmts statements = {0}, *outer = begin_output(lowering, &statements);
  Expr *mask = loop->subject ? lower_scalar(lowering, loop->subject) : NULL;
  Stmt *body = lower_loop_body(lowering, loop);
  emit(lowering, mask ? new_if(lowering->arena, mask, body, NULL) : body);
  Stmt *nest = end_output(lowering, outer);
  nest = statements.count == 1 ? statements.items[0] : nest;
  lowering->frame = frame.outer;
  for (int index = 0; index < controls.count; index++)
    nest = counted_loop(lowering, counters[index], true, limits[index], nest);
  return nest;
}

/* gfortran 12 has no `reduce`, so programs sum in a do concurrent without saying so. */
static bool assigns_scalar(const Action *action, const void *context) {
  (void)context;
  return action->kind == ACTION_CALL ||
         (action->kind == ACTION_ASSIGN && action->operands.items[0]->kind != NODE_APPLY);
}

/* A user's directive on a do concurrent applies to all of its counters. */
static Stmt *direct_concurrent(Lowering *lowering, const Action *loop, Stmt *nest,
                               Directive *directive) {
  Stmt *directed = as_independent(lowering, nest, loop->operands.count);
  if (!directive)
    return directed;
  bool says_how = find_clause(directive, CLAUSE_SEQ) || find_clause(directive, CLAUSE_AUTO);
  EACH (clause, directed->directed.directive->clauses)
    if (!find_clause(directive, clause->kind) && !find_clause(directive, CLAUSE_TILE) && !says_how)
      APPEND(lowering->arena, directive->clauses, *clause);
  directed->directed.directive = directive;
  return directed;
}

void lower_loop(Lowering *lowering, const Action *loop, Directive *directive) {
  bool is_concurrent = loop->kind == ACTION_CONCURRENT;
  bool is_spread = directive ? !find_clause(directive, CLAUSE_SEQ)
                             : is_concurrent && !lowering->directive_depth &&
                                   !any_action(loop->body, assigns_scalar, NULL);
  Target target = {lowering->target, .action = loop};
  lowering->target = &target;
  lowering->at = loop->at;
  lowering->directive_depth += is_spread;
  Stmt *stmt = is_concurrent             ? lower_concurrent(lowering, loop)
               : loop->kind == ACTION_DO ? lower_do(lowering, loop, is_spread)
                                         : lower_while(lowering, loop);
  lowering->directive_depth -= is_spread;
  lowering->target = target.outer;
  if (is_concurrent && (directive || is_spread))
    stmt = direct_concurrent(lowering, loop, stmt, directive);
  else if (directive && stmt->kind == STMT_LOOP)
    stmt = NEW(lowering->arena, Stmt, STMT_DIRECTIVE, directive->at, .directed = {directive, stmt});
  emit(lowering, stmt);
  emit_label(lowering, target.exit_label);
}

/* A scalar that mentions the forall's counters, as an array over them. */
static Value *over_counters(Lowering *lowering, const Value *shape, const Node *node) {
  int emitted = lowering->output->count;
  const Value *element = lower_value(lowering, node);
  if (element->rank || lowering->output->count > emitted)
    refuse(&lowering->attempt, node->at, "in a forall this cannot be translated; use a do loop");
  Value *array = with_element(lowering, shape, element->element);
  array->type = element->type;
  array->derived = element->derived;
  array->is_variable = element->is_variable;
  return array;
}

/* Each assignment is an array assignment whose dimensions are the counters. */
void lower_forall(Lowering *lowering, const Action *forall) {
  Nodes controls = ordered_controls(lowering, forall);
  Value shape = {.rank = controls.count};
  Expr *values[MAX_RANK] = {0};
  for (int index = 0; index < controls.count; index++) {
    Limits limits = lower_limits(lowering, controls.items[index]);
    shape.extent[index] = trip_count(lowering, limits.first, limits.last, limits.step);
    values[index] =
        add(lowering, multiply(lowering, placeholder(lowering, index), limits.step), limits.first);
  }
  Frame frame;
  open_frame(lowering, &frame, NULL);
  for (int index = 0; index < controls.count; index++) {
    const Entity *counter = resolve_name(lowering, controls.items[index]->keyword);
    bind_entity(lowering, counter,
                scalar(lowering, typed_value(lowering, counter)->type, values[index]));
  }
  Value *mask = forall->subject ? over_counters(lowering, &shape, forall->subject) : NULL;
  if (mask && forall->body.count > 1)
    mask = materialise(lowering, "mask", mask);
  EACH (action, forall->body) {
    lowering->at = (*action)->at;
    if ((*action)->kind != ACTION_ASSIGN)
      REFUSE(lowering, "only assignments can be translated in a forall; use a do loop");
    const Value *target = over_counters(lowering, &shape, (*action)->operands.items[0]);
    assign(lowering, target, over_counters(lowering, &shape, (*action)->operands.items[1]), mask);
  }
  lowering->frame = frame.outer;
}
