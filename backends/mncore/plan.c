/* The part of a plan that follows from the kernel alone: its grid, and how each operand lies. */
#include "backends/mncore/plan.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

#include <ctype.h>
#include <string.h>

enum { MOST_COMPONENTS = 32 };

static bool fixed_size(const Symbol *symbol, long *value, const void *unit) {
  EACH (size, ((const Unit *)unit)->fixed_sizes)
    if (!strcmp(size->name, symbol->name)) {
      *value = size->value;
      return true;
    }
  return false;
}

bool known_value(const Unit *unit, const Expr *expr, long *value) {
  return evaluate(expr, fixed_size, unit, value);
}

Stmts statements_of(Stmt *const *body) {
  while ((*body)->kind == STMT_BLOCK && (*body)->block.count == 1)
    body = (*body)->block.items;
  return (*body)->kind == STMT_BLOCK ? (*body)->block : (Stmts){(Stmt **)body, 1};
}

bool runs_in_parts(const Kernel *kernel) {
  return kernel->axes.count && equals_constant(kernel->axes.items[0].range.step, 1);
}

bool is_launch_invariant(Arena *arena, const Kernel *kernel, const Expr *expr) {
  Symbols used = {0};
  collect_expr_symbols(arena, expr, &used);
  EACH (symbol, used)
    if (!(*symbol)->constant && !contains_symbol(kernel->parameters, *symbol))
      return false;
  return true;
}

Size new_macro(Arena *arena, Plan *plan, const char *kind, const char *name, int dimension) {
  char *text = dimension < 0 ? format(arena, "%s_%s", kind, name)
                             : format(arena, "%s_%s_%d", kind, name, dimension);
  for (char *letter = text; *letter; letter++)
    *letter = (char)toupper((unsigned char)*letter);
  EACH (taken, plan->macros)
    if (!strcmp((*taken)->name, text))
      text = format(arena, "%s_%d", text, plan->macros.count);
  Symbol *macro = new_local(arena, text, basic_type(TYPE_INT), plan->kernel->at);
  APPEND(arena, plan->macros, macro);
  return (Size){1, macro};
}

static int followed_count(const Operand *operand) {
  int count = 0;
  EACH (dimension, operand->dimensions)
    count += dimension->kind == DIMENSION_FOLLOWS;
  return count;
}

bool fills_grid(const Plan *plan, const Block *block) {
  int followed = 0;
  EACH (local, block->dimensions)
    followed += local->lie == LIES_ALONG_GRID;
  return followed == plan->directions.count && followed;
}

static int direction_of(const Plan *plan, int axis) {
  EACH (direction, plan->directions)
    if (direction->axis == axis)
      return (int)(direction - plan->directions.items);
  return -1;
}

/* Written operands come first in a kernel, so they win among equals. */
static void choose_directions(Arena *arena, Plan *plan) {
  const Kernel *kernel = plan->kernel;
  for (int count = kernel->axes.count; count > 0; count--)
    EACH (operand, kernel->operands)
      EACH (dimension, operand->dimensions)
        if (followed_count(operand) == count && dimension->kind == DIMENSION_FOLLOWS &&
            direction_of(plan, dimension->axis) < 0)
          APPEND(arena, plan->directions,
                 (Direction){.axis = dimension->axis,
                             (int)(operand - kernel->operands.items),
                             (int)(dimension - operand->dimensions.items)});
  for (int axis = 0; axis < kernel->axes.count; axis++)
    if (direction_of(plan, axis) < 0)
      APPEND(arena, plan->directions, (Direction){.axis = axis, .operand = -1});
}

/* A size of 0 cells is yet to be found. */
static LocalDimension whole_dimension(const Unit *unit, const Operand *operand,
                                      const Dimension *dimension) {
  long extent = 0, lower, upper;
  bool has_extent = known_value(unit, dimension->extent, &extent) && extent > 0;
  if (dimension->kind == DIMENSION_IRREGULAR)
    return (LocalDimension){dimension->extent ? LIES_FIXED : LIES_PLACED, .cells.value = extent};
  bool has_lower = is_constant(dimension->lower, &lower);
  /* All components stay together, so that kernels which use different ones share a layout. */
  if (has_extent && extent <= MOST_COMPONENTS && has_lower && followed_count(operand))
    return (LocalDimension){LIES_FIXED, .cells.value = extent};
  if (same_expr(dimension->lower, dimension->upper))
    return (LocalDimension){LIES_PLACED, .cells.value = 1, .is_single = true};
  if (has_lower && known_value(unit, dimension->upper, &upper)) {
    lower = dimension->extent && lower < 0 ? 0 : lower;
    upper = has_extent && upper >= extent ? extent - 1 : upper;
    return (LocalDimension){LIES_FIXED, .cells.value = upper < lower ? 1 : upper - lower + 1,
                            .first = lower};
  }
  if (has_extent && extent * type_size(operand->element) <= unit->machine->local_bytes / 4)
    return (LocalDimension){LIES_FIXED, .cells.value = extent};
  return (LocalDimension){has_lower && lower == 0 ? LIES_FIXED : LIES_PLACED, .cells.value = 0};
}

static Size halo_size(const Unit *unit, Plan *plan, const Operand *operand, int d,
                      const Expr *width, const char *kind) {
  Size size = {0};
  return is_constant(width, &size.value)
             ? size
             : new_macro(unit->arena, plan, kind, operand->pointer->name, d);
}

static Block outline_block(const Unit *unit, Plan *plan, const Operand *operand) {
  Block block = {.operand = operand};
  EACH (dimension, operand->dimensions) {
    int d = block.dimensions.count;
    if (dimension->kind != DIMENSION_FOLLOWS) {
      APPEND(unit->arena, block.dimensions, whole_dimension(unit, operand, dimension));
      continue;
    }
    LocalDimension local = {.lie = LIES_ALONG_GRID, direction_of(plan, dimension->axis)};
    local.below = halo_size(unit, plan, operand, d, dimension->below, "BELOW");
    local.above = halo_size(unit, plan, operand, d, dimension->above, "ABOVE");
    block.reads_halo |= local.below.value || local.above.value;
    APPEND(unit->arena, block.dimensions, local);
  }
  if (!block.dimensions.count)
    APPEND(unit->arena, block.dimensions,
           (LocalDimension){LIES_PLACED, .cells.value = 1, .is_single = true});
  return block;
}

static const char *why_not_over_blocks(Arena *arena, const Kernel *kernel) {
  EACH (operand, kernel->operands)
    if (kernel->axes.count && operand->flags & OPERAND_WRITTEN && !(operand->flags & OPERAND_OWNED))
      return format(arena, "its iterations do not each store to their own cells of '%s'",
                    operand->pointer->name);
  return NULL;
}

/* Whether the launch may find that blocks would hide an iteration's stores from its own loads. */
static const char *possible_overlap(Arena *arena, const Kernel *kernel) {
  EACH (written, kernel->operands)
    EACH (other, kernel->operands)
      if (written != other && written->flags & OPERAND_WRITTEN &&
          (written->pointer == other->pointer || !kernel->axes.count) &&
          (other->flags & OPERAND_WRITTEN || !(other->flags & OPERAND_SNAPSHOT)))
        return format(arena, "its stores to '%s' overlap its other accesses",
                      written->pointer->name);
  return NULL;
}

static bool is_own_cell(const Plan *plan, const Expr *expr) {
  if (expr->kind != EXPR_ACCESS || expr->access.subscripts.count != plan->directions.count)
    return false;
  const Block *block = &plan->blocks.items[expr->access.operand];
  for (int d = 0; d < plan->directions.count; d++)
    if (block->dimensions.items[d].lie != LIES_ALONG_GRID ||
        block->dimensions.items[d].direction != d)
      return false;
  return !block->reads_halo;
}

static bool is_plain_copy(const Plan *plan) {
  const Stmt *only = unwrapped(plan->kernel->local_body);
  if (plan->blocks.count != 2 || only->kind != STMT_EXPR || only->expr->kind != EXPR_ASSIGN ||
      only->expr->binary.op != OP_NONE || !plan->directions.count)
    return false;
  const Expr *target = only->expr->binary.left, *source = only->expr->binary.right;
  return is_own_cell(plan, target) && is_own_cell(plan, source) &&
         same_type(target->type, source->type) &&
         plan->blocks.items[target->access.operand].operand->flags & OPERAND_COVERED;
}

static Plan outline_plan(Unit *unit, Kernel *kernel) {
  Plan plan = {.kernel = kernel};
  find_private_arrays(unit, &plan);
  plan.in_order_reason = why_not_over_blocks(unit->arena, kernel);
  /* A version for one PE is never specialised. */
  if (plan.in_order_reason && plan.lengths.count)
    fall_back_to_host(unit, kernel, plan.in_order_reason);
  if (plan.in_order_reason)
    return plan;
  plan.over_blocks = true;
  plan.in_order_reason = plan.lengths.count ? NULL : possible_overlap(unit->arena, kernel);
  choose_directions(unit->arena, &plan);
  EACH (operand, kernel->operands)
    APPEND(unit->arena, plan.blocks, outline_block(unit, &plan, operand));
  plan.is_copy = is_plain_copy(&plan);
  return plan;
}

/* The rank in which the unit's nests see arrays that a flat loop could share with them, or 0. */
static int nest_rank(Plans plans) {
  int rank = 0;
  EACH (plan, plans)
    EACH (block, plan->blocks)
      if (fills_grid(plan, block) && block->dimensions.count == plan->directions.count &&
          block->dimensions.count <= MOST_RESHAPED_RANK && block->dimensions.count > rank &&
          !block->operand->dimensions.items[block->dimensions.count - 1].extent)
        rank = block->dimensions.count;
  return rank > 1 ? rank : 0;
}

static Plans with_reshaped(Unit *unit, Plans plans) {
  /* With --size there may be no compiler to specialise them. */
  int rank = unit->fixed_sizes.count ? 0 : nest_rank(plans);
  Plans all = {0};
  EACH (plan, plans) {
    if (rank && can_be_reshaped(plan)) {
      Plan reshaped = outline_plan(unit, reshaped_kernel(unit->arena, plan->kernel, rank));
      reshaped.is_reshaped = true;
      reshaped.is_copy = plan->is_copy;
      APPEND(unit->arena, all, reshaped);
    }
    APPEND(unit->arena, all, *plan);
  }
  return all;
}

Plans plan_kernels(Unit *unit) {
  Plans plans = {0}, kept = {0};
  Kernels kernels = unit_kernels(unit);
  EACH (kernel, kernels)
    if (!(*kernel)->fallback_reason)
      APPEND(unit->arena, plans, outline_plan(unit, *kernel));
  plans = with_reshaped(unit, plans);
  share_padding(unit, plans);
  choose_plan_sizes(unit, plans);
  EACH (plan, plans)
    if (!plan[plan->is_reshaped].kernel->fallback_reason)
      APPEND(unit->arena, kept, *plan);
  return kept;
}
