/* A plan in the words of `--info`. Dimensions are in the order of the source's language. */
#include "backends/mncore/plan.h"

#include "ir/printer.h"
#include "ir/walk.h"

static const char *in_source_order(const Unit *unit, Strings parts, const char *separator) {
  Strings ordered = {0};
  for (int p = 0; p < parts.count; p++)
    APPEND(unit->arena, ordered,
           parts.items[unit->language == LANGUAGE_C ? p : parts.count - 1 - p]);
  return join(unit->arena, ordered, separator);
}

static const char *product_text(const Unit *unit, const long *factors, int rank) {
  Strings parts = {0};
  for (int d = 0; d < rank; d++)
    APPEND(unit->arena, parts, format(unit->arena, "%ld", factors[d]));
  return in_source_order(unit, parts, " x ");
}

static void remark_on_division(Unit *unit, const Plan *plan) {
  const Division *division = &plan->division;
  Strings layers = {0};
  for (int layer = 0; layer < unit->machine->layer_count; layer++)
    APPEND(unit->arena, layers,
           format(unit->arena, "%s %s", unit->machine->layers[layer].name,
                  product_text(unit, division->layer_parts[layer], division->rank)));
  add_remark(unit, plan->kernel->at, "%s: divided %s %s (%s), in blocks of %s on %s PEs",
             plan->kernel->name, product_text(unit, division->parts, division->rank),
             plan->division_clause ? "as written" : "for least halo cost",
             join(unit->arena, layers, ", "), product_text(unit, division->block, division->rank),
             product_text(unit, division->used, division->rank));
  KernelLayout layout = {plan->kernel, *division, .local_bytes = plan->local_bytes,
                         .capacity = unit->machine->local_bytes, .is_streamed = plan->is_streamed};
  for (int d = 0; d < division->rank; d++)
    layout.axes[d] = plan->directions.items[d].axis;
  APPEND(unit->arena, unit->layouts, layout);
}

static const char *local_shape(const Unit *unit, const Plan *plan, const Block *block) {
  long extents[MAX_RANK];
  for (int d = 0; d < block->dimensions.count; d++) {
    const LocalDimension *local = &block->dimensions.items[d];
    extents[d] =
        local->lie == LIES_SWEPT ? plan->sweep.chunk.value + local->below.value + local->above.value
        : local->lie == LIES_ALONG_GRID
            ? plan->division.block[local->direction] + local->below.value + local->above.value
            : local->cells.value;
  }
  return product_text(unit, extents, block->dimensions.count);
}

static const char *describe_width(Arena *arena, const Expr *width) {
  long value;
  return is_constant(width, &value) ? format(arena, "%ld", value)
                                    : format(arena, "(%s)", describe_expr(arena, width));
}

static const char *halo_text(const Unit *unit, const Operand *operand) {
  Arena *arena = unit->arena;
  Strings widths = {0};
  bool wraps = false;
  EACH (dimension, operand->dimensions) {
    wraps |= dimension->period != NULL;
    APPEND(arena, widths,
           dimension->kind != DIMENSION_FOLLOWS
               ? "0"
               : format(arena, "%s:%s", describe_width(arena, dimension->below),
                        describe_width(arena, dimension->above)));
  }
  return format(arena, "halo widths %s%s, exchanged %s corners",
                in_source_order(unit, widths, ", "), wraps ? ", periodic" : "",
                operand->flags & OPERAND_DIAGONAL ? "with" : "without");
}

static void remark_on_block(Unit *unit, const Plan *plan, const Block *block) {
  Strings facts = {0};
  if (!plan->macros.count)
    APPEND(unit->arena, facts,
           format(unit->arena, "local block %s", local_shape(unit, plan, block)));
  if (plan->directions.count && !fills_grid(plan, block))
    APPEND(unit->arena, facts, "broadcast");
  if (block->reads_halo)
    APPEND(unit->arena, facts, halo_text(unit, block->operand));
  if (facts.count)
    add_remark(unit, plan->kernel->at, "%s: '%s': %s", plan->kernel->name,
               block->operand->pointer->name, join(unit->arena, facts, "; "));
}

void remark_on_plan(Unit *unit, const Plan *plan) {
  const Kernel *kernel = plan->kernel;
  if (plan->is_reshaped) {
    add_remark(unit, kernel->at,
               "%s: the flat loop runs on %d-dimensional blocks if its arrays lie so", kernel->name,
               plan->directions.count);
    return;
  }
  if (plan->in_order_reason && kernel->axes.count)
    add_remark(unit, kernel->at, "%s: not distributed %s %s; it then runs on one PE, if it fits",
               kernel->name, plan->over_blocks ? "if" : "because", plan->in_order_reason);
  if (!plan->over_blocks)
    return;
  if (plan->macros.count)
    add_remark(unit, kernel->at, "%s: division and bytes per PE are settled at first launch",
               kernel->name);
  else if (plan->directions.count)
    remark_on_division(unit, plan);
  EACH (block, plan->blocks)
    remark_on_block(unit, plan, block);
  if (!plan->macros.count)
    add_remark(unit, kernel->at, "%s: %ld bytes per PE, of %ld%s", kernel->name, plan->local_bytes,
               unit->machine->local_bytes, plan->is_streamed ? "; streamed in tiles" : "");
  if (plan->is_copy)
    add_remark(
        unit, kernel->at,
        "%s: when repeated, the copy becomes a swap of blocks, unless '%s' is read in between",
        kernel->name, kernel->operands.items[1].pointer->name);
}
