/* On a machine with caches, orders a kernel's axes as its data lies in memory. Code written for a
   GPU often has the contiguous loop outermost, and a boundary column's pinned axis starts there. */
#include "passes/interchange.h"

#include "ir/walk.h"

static const Operand *leading_operand(const Kernel *kernel) {
  EACH (operand, kernel->operands)
    if (operand->flags & OPERAND_WRITTEN)
      return operand;
  return kernel->operands.count ? kernel->operands.items : NULL;
}

/* Fills `order` with the axes, slowest first. Returns false unless the operand follows them all. */
static bool order_of(const Kernel *kernel, const Operand *operand, int *order) {
  int count = 0;
  EACH (dimension, operand->dimensions)
    if (dimension->kind == DIMENSION_FOLLOWS)
      order[count++] = dimension->axis;
  return count == kernel->axes.count;
}

/* Whether two loops of the source change places. */
static bool crosses_loops(const Kernel *kernel, const int *order) {
  int last = -1;
  for (int place = 0; place < kernel->axes.count; place++) {
    if (kernel->axes.items[order[place]].is_pinned)
      continue;
    if (order[place] < last)
      return true;
    last = order[place];
  }
  return false;
}

static bool may_cross_loops(const Kernel *kernel) {
  EACH (axis, kernel->axes)
    EACH (other, kernel->axes)
      if (expr_mentions(axis->range.first, other->range.counter) ||
          expr_mentions(axis->range.last, other->range.counter))
        return false;
  /* These may have to run in the source's order. */
  return !kernel->is_speculative && !(kernel->needs & (NEEDS_ORDER | NEEDS_HOST_CALL));
}

static void reorder_axes(Kernel *kernel, const int *order) {
  Axis axes[MAX_AXES];
  int places[MAX_AXES];
  for (int place = 0; place < kernel->axes.count; place++) {
    axes[place] = kernel->axes.items[order[place]];
    places[order[place]] = place;
  }
  for (int place = 0; place < kernel->axes.count; place++)
    kernel->axes.items[place] = axes[place];
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions)
      if (dimension->kind == DIMENSION_FOLLOWS)
        dimension->axis = places[dimension->axis];
}

void interchange_axes(Unit *unit) {
  if (unit->machine->local_bytes)
    return;
  Kernels kernels = unit_kernels(unit);
  EACH (entry, kernels) {
    Kernel *kernel = *entry;
    const Operand *operand = leading_operand(kernel);
    int order[MAX_RANK] = {0};
    if (!operand || !order_of(kernel, operand, order))
      continue;
    bool crosses = crosses_loops(kernel, order);
    if (crosses && !may_cross_loops(kernel))
      continue;
    reorder_axes(kernel, order);
    if (crosses)
      add_remark(unit, kernel->at, "%s: loops interchanged to follow the layout of %s",
                 kernel->name, operand->pointer->name);
  }
}
