/* With --mpi each node holds only a block of an array, so the strides that the source spells out
   do not apply. A node kernel is the same loop nest with its bounds, pointers and strides as
   parameters, and any target runs it like a kernel of run-time sizes. Its parameters are:
     - the original's that are not pointers;
     - for each axis, its least and greatest value;
     - for each operand, a pointer, and for each dimension the stride (in elements) and two bounds.
 */
#include "backends/backend.h"

#include "ir/build.h"
#include "ir/walk.h"

typedef struct {
  Arena *arena;
  Kernel *kernel;
  LIST(Exprs) strides; /* per operand, in elements */
} Relocation;

static Expr *add_number(Arena *arena, Kernel *kernel, const char *owner, const char *role) {
  Symbol *symbol =
      new_local(arena, format(arena, "%s_%s", owner, role), basic_type(TYPE_LONG), kernel->at);
  APPEND(arena, kernel->parameters, symbol);
  return new_variable(arena, symbol);
}

/* Nodes keep wrapped cells in their halos, so no dimension stays periodic. */
static void add_operand(Relocation *relocation, const Operand *original) {
  Arena *arena = relocation->arena;
  Kernel *kernel = relocation->kernel;
  const char *name = original->pointer->name;
  Operand operand = {.pointer =
                         new_local(arena, name, pointer_type(arena, original->element), kernel->at),
                     original->element,
                     original->flags};
  APPEND(arena, kernel->parameters, operand.pointer);
  Exprs strides = {0};
  for (int index = 0; index < original->dimensions.count; index++) {
    Dimension dimension = original->dimensions.items[index];
    Expr *stride = add_number(arena, kernel, name, format(arena, "stride%d", index));
    Expr *lower = add_number(arena, kernel, name, format(arena, "lower%d", index));
    Expr *upper = add_number(arena, kernel, name, format(arena, "upper%d", index));
    APPEND(arena, strides,
           index == original->dimensions.count - 1 ? new_integer(arena, 1) : stride);
    dimension.stride = new_binary(arena, OP_MULTIPLY, copy_expr(arena, strides.items[index]),
                                  new_size_of(arena, operand.element));
    dimension.period = NULL;
    if (dimension.kind != DIMENSION_IRREGULAR)
      dimension.extent = NULL;
    if (dimension.kind == DIMENSION_FOLLOWS)
      dimension.lower = lower, dimension.upper = upper;
    APPEND(arena, operand.dimensions, dimension);
  }
  APPEND(arena, kernel->operands, operand);
  APPEND(arena, relocation->strides, strides);
}

static void index_block(Expr **slot, void *context) {
  const Relocation *relocation = context;
  Arena *arena = relocation->arena;
  const Expr *access = *slot;
  if (access->kind != EXPR_ACCESS)
    return;
  const Operand *operand = &relocation->kernel->operands.items[access->access.operand];
  Expr *index = new_integer(arena, 0);
  for (int rank = 0; rank < operand->dimensions.count; rank++) {
    const Dimension *dimension = &operand->dimensions.items[rank];
    Expr *subscript = access->access.subscripts.items[rank];
    if (dimension->kind == DIMENSION_FOLLOWS) {
      Expr *counter =
          new_variable(arena, relocation->kernel->axes.items[dimension->axis].range.counter);
      subscript = new_binary(arena, OP_ADD,
                             new_binary(arena, OP_ADD, counter, copy_expr(arena, dimension->shift)),
                             subscript);
    }
    Expr *stride = copy_expr(arena, relocation->strides.items[access->access.operand].items[rank]);
    index = new_binary(arena, OP_ADD, index, new_binary(arena, OP_MULTIPLY, subscript, stride));
  }
  *slot = new_index(arena, new_variable(arena, operand->pointer), index);
  (*slot)->at = access->at;
}

static Kernel *node_kernel_of(Arena *arena, const Kernel *original) {
  Kernel *kernel =
      NEW(arena, Kernel, .name = format(arena, "%s_node", original->name), original->at,
          .results = original->results, .local_body = copy_stmt(arena, original->local_body),
          .needs = original->needs);
  Relocation relocation = {.arena = arena, kernel};
  EACH (parameter, original->parameters)
    if (!is_indexable((*parameter)->type))
      APPEND(arena, kernel->parameters, *parameter);
  EACH (axis, original->axes) {
    Axis own = *axis;
    own.range.least = add_number(arena, kernel, axis->range.counter->name, "least");
    own.range.greatest = add_number(arena, kernel, axis->range.counter->name, "greatest");
    APPEND(arena, kernel->axes, own);
  }
  EACH (operand, original->operands)
    add_operand(&relocation, operand);
  kernel->body = copy_stmt(arena, original->local_body);
  walk_stmt(&kernel->body, &(Visitor){.after_expr = index_block, .context = &relocation});
  return kernel;
}

/* Why the nodes cannot share the kernel's work, or NULL. */
static const char *obstacle_to_nodes(Arena *arena, const Kernel *kernel) {
  if (!kernel->local_body)
    return "it follows pointers or calls the host";
  if (kernel->needs & NEEDS_ATOMICS)
    return "it has atomics";
  EACH (operand, kernel->operands)
    if ((operand->flags & OPERAND_WRITTEN) && !(operand->flags & OPERAND_OWNED))
      return format(arena, "its stores to '%s' do not follow its loops", operand->pointer->name);
  return NULL;
}

static void plan_kernel(Unit *unit, Kernel *kernel) {
  if (!kernel->axes.count || kernel->fallback_reason)
    return;
  const char *obstacle = obstacle_to_nodes(unit->arena, kernel);
  if (obstacle) {
    report_warning(unit->diagnostics, kernel->at, "this loop runs on one node: %s", obstacle);
    add_remark(unit, kernel->at, "%s: runs on one node: %s", kernel->name, obstacle);
  } else {
    kernel->node_kernel = node_kernel_of(unit->arena, kernel);
    add_remark(unit, kernel->at, "%s: divided over the nodes, each of which runs %s", kernel->name,
               kernel->node_kernel->name);
  }
}

void add_node_kernels(Unit *unit) {
  Regions regions = unit_regions(unit);
  EACH (region, regions) {
    __typeof__((*region)->kernels) originals = (*region)->kernels;
    (*region)->kernels.count = 0;
    EACH (kernel, originals) {
      plan_kernel(unit, *kernel);
      if ((*kernel)->node_kernel)
        APPEND(unit->arena, (*region)->kernels, (*kernel)->node_kernel);
      APPEND(unit->arena, (*region)->kernels, *kernel);
    }
  }
}
