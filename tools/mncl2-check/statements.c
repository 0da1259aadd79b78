/* Statements and calls. Only a constant condition can leave a loop or skip code. */
#include "tools/mncl2-check/flatten.h"

#include "runtime/layout/mncore2.h"

enum { LARGEST_VARIABLE = 1 << 16, MOST_NODES_RUN = 1 << 24 };

void reject(Flattener *flattener, const Node *node, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report_error(flattener->diagnostics, node->at, "%s",
               format_list(flattener->arena, pattern, arguments));
  va_end(arguments);
  longjmp(flattener->on_error, 1);
}

Variable *declare_variable(Flattener *flattener, Node *declaration) {
  Shape shape = declaration->shape;
  if (declaration->is_persistent)
    reject(flattener, declaration, "only a variable at file scope can be persistent");
  if (shape.elements > LARGEST_VARIABLE)
    reject(flattener, declaration, "'%s' does not fit in a PE", declaration->name);
  long count = shape.elements * shape.width;
  if (!declaration->variable)
    declaration->variable = NEW(flattener->arena, Variable,
                                .parts = arena_allocate(flattener->arena, count * sizeof(Scalar)));
  Variable *variable = declaration->variable;
  *variable = (Variable){variable->parts, .whole.shape = shape, .mask = flattener->mask};
  for (long index = 0; index < count; index++)
    variable->parts[index] = real_scalar(NAN);
  return variable;
}

static Flow run(Flattener *flattener, Node *node);

static Flow run_under(Flattener *flattener, Scalar condition, Node *node) {
  Scalar outer = flattener->mask, returned = flattener->call->returned;
  flattener->mask = both(flattener, outer, condition);
  Flow flow = run(flattener, node);
  flattener->mask = same_scalar(returned, flattener->call->returned)
                        ? outer
                        : both(flattener, outer, negated(flattener, flattener->call->returned));
  return flow;
}

static Flow run_if(Flattener *flattener, const Node *node) {
  Node *const *children = node->children.items;
  bool has_else = node->children.count > 2;
  Scalar condition = condition_of(flattener, children[0]);
  if (condition.kind == SCALAR_CONSTANT)
    return condition.constant.bits ? run(flattener, children[1])
           : has_else              ? run(flattener, children[2])
                                   : FLOW_ON;
  flattener->has_branch = true;
  run_under(flattener, condition, children[1]);
  if (has_else)
    run_under(flattener, negated(flattener, condition), children[2]);
  return FLOW_ON;
}

static bool goes_on(Flattener *flattener, const Node *loop, int operations_before) {
  Scalar condition = condition_of(flattener, loop->children.items[1]);
  if (condition.kind != SCALAR_CONSTANT)
    reject(flattener, loop, "a loop's trips must be a constant; run other loops on the host");
  if (flattener->stream.operations - operations_before > MNCORE2_UNROLLED_OPERATIONS ||
      flattener->nodes_run > MOST_NODES_RUN)
    reject(flattener, loop, "this loop is too long to unroll: the limit is %d operations",
           MNCORE2_UNROLLED_OPERATIONS);
  return condition.constant.bits;
}

static Flow run_loop(Flattener *flattener, const Node *loop) {
  if (!loop->is_unrolled)
    reject(flattener, loop, "a loop must be a whole 'for' under '#pragma unroll'");
  Node *const *children = loop->children.items;
  Scalar outer = flattener->call->loop_mask;
  flattener->call->loop_mask = flattener->mask;
  Flow flow = run(flattener, children[0]);
  for (int operations_before = flattener->stream.operations;
       flow < FLOW_BREAK && goes_on(flattener, loop, operations_before);) {
    flow = run(flattener, children[3]);
    if (flow < FLOW_BREAK)
      run(flattener, children[2]);
  }
  flattener->call->loop_mask = outer;
  return flow == FLOW_RETURN ? flow : FLOW_ON;
}

static Flow run_return(Flattener *flattener, const Node *node) {
  Call *call = flattener->call;
  bool is_first = call->returned.kind == SCALAR_CONSTANT && !call->returned.constant.bits;
  EACH (child, node->children) {
    Value value = value_of(flattener, *child);
    call->result = is_first ? value : chosen(flattener, node, call->returned, call->result, value);
  }
  if (!same_scalar(flattener->mask, call->entry_mask))
    call->returned =
        OPERATE(&flattener->stream, DO_OR, HOLDS_NOTHING, call->returned, flattener->mask);
  return FLOW_RETURN;
}

static Flow run(Flattener *flattener, Node *node) {
  Flow flow = FLOW_ON;
  switch (node->kind) {
  case NODE_SEQUENCE:
    for (int index = 0; index < node->children.count && flow == FLOW_ON; index++)
      flow = run(flattener, node->children.items[index]);
    return flow;
  case NODE_VARIABLE:
    declare_variable(flattener, node);
    run_initialiser(flattener, node);
    return flow;
  case NODE_IF:
    return run_if(flattener, node);
  case NODE_LOOP:
    return run_loop(flattener, node);
  case NODE_BREAK:
  case NODE_CONTINUE:
    if (!same_scalar(flattener->mask, flattener->call->loop_mask))
      reject(flattener, node, "a run-time condition cannot cut a loop short");
    return node->kind == NODE_BREAK ? FLOW_BREAK : FLOW_CONTINUE;
  case NODE_RETURN:
    return run_return(flattener, node);
  default:
    value_of(flattener, node);
    return flow;
  }
}

Value run_body(Flattener *flattener, const Node *function) {
  Call call = {function, flattener->call, .entry_mask = flattener->mask};
  flattener->call = &call;
  run(flattener, function->children.items[function->children.count - 1]);
  flattener->mask = call.entry_mask;
  flattener->call = call.caller;
  return call.result;
}

Value call_function(Flattener *flattener, const Node *function, const Node *call) {
  if (flattener->nodes_run > MOST_NODES_RUN)
    reject(flattener, call, "this kernel is too long");
  for (const Call *caller = flattener->call; caller; caller = caller->caller)
    if (caller->function == function)
      reject(flattener, call, "a function cannot be recursive");
  int count = function->children.count - 1;
  if (call->children.count != count)
    reject(flattener, call, "'%s' takes %d arguments", function->name, count);
  Value arguments[count + 1];
  for (int index = 0; index < count; index++)
    arguments[index] = value_of(flattener, call->children.items[index]);
  for (int index = 0; index < count; index++) {
    declare_variable(flattener, function->children.items[index]);
    initialise(flattener, function->children.items[index], arguments[index]);
  }
  return converted(flattener, call, run_body(flattener, function), call->shape);
}
