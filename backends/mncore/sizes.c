/* Where the arrays' shapes are known, the division and the blocks are settled here and appear in
   the MNCL as literals. Elsewhere they become macros, which the runtime works out the same way. */
#include "backends/mncore/clauses.h"
#include "backends/mncore/plan.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "runtime/layout/local_memory.h"

#include <stdlib.h>
#include <string.h>

/* Arrays whose extents differ by no more than this lie on one grid, as staggered fields do. */
enum { NEAR_EXTENTS = 2 };

/* The widest grid that any kernel lays over an array. */
typedef struct {
  const Symbol *symbol;
  DivisionRequest request;
  UT_hash_handle hh;
} Grid;

typedef struct {
  Unit *unit;
  Clauses clauses;
  Grid *grids;
} Sizer;

/* 0 if it depends on the launch. */
static long private_bytes_of(const Plan *plan) {
  long bytes;
  return is_constant(plan->private_bytes, &bytes) ? bytes : 0;
}

static LocalDemand demand_of(Arena *arena, const Plan *plan) {
  LIST(LocalArray) arrays = {0};
  EACH (block, plan->blocks) {
    LocalArray array = {.fixed_bytes = (double)type_size(block->operand->element)};
    EACH (local, block->dimensions)
      if (local->lie == LIES_ALONG_GRID) {
        array.follows[local->direction] = true;
        array.halo[local->direction] = local->below.value + local->above.value;
      } else if (local->lie == LIES_SWEPT) {
        array.is_swept = true;
        array.beyond_chunk = local->below.value + local->above.value;
      } else if (local->cells.value) {
        array.fixed_bytes *= (double)local->cells.value;
      }
    APPEND(arena, arrays, array);
  }
  EACH (carried, plan->sweep.carried) {
    LocalArray array = {.fixed_bytes = (double)type_size(carried->symbol->type)};
    memset(array.follows, true, sizeof array.follows);
    if (!carried->waits_in_result)
      APPEND(arena, arrays, array);
  }
  return (LocalDemand){arrays.count, arrays.items, private_bytes_of(plan), plan->sweep.chunk.value};
}

double plan_local_bytes(Arena *arena, const Plan *plan, const Division *division, long chunk) {
  LocalDemand demand = demand_of(arena, plan);
  return local_bytes_needed(&demand, division, chunk);
}

static long direction_extent(const Sizer *sizer, const Plan *plan, const Direction *direction) {
  const Range *range = &plan->kernel->axes.items[direction->axis].range;
  long least, greatest;
  if (direction->operand >= 0)
    return array_extent(sizer->unit, &sizer->clauses,
                        &plan->kernel->operands.items[direction->operand], direction->dimension);
  return known_value(sizer->unit, range->least, &least) &&
                 known_value(sizer->unit, range->greatest, &greatest)
             ? greatest - least + 1
             : 0;
}

/* The last before the kernel, or else the first. */
static const Directive *dividing_directive(const ArrayClauses *array, const Kernel *kernel) {
  const Directive *chosen = NULL;
  EACH (directive, array->divisions)
    if (!chosen || (*directive)->at.line <= kernel->at.line)
      chosen = *directive;
  return chosen;
}

/* False if some part is not known. */
static bool read_division(const Unit *unit, Plan *plan, const Block *block, const Clause *clause,
                          const Item *item) {
  int layer = layer_of_clause(unit->machine, clause->layer);
  for (int d = 0; layer >= 0 && d < item->parts.count && d < block->dimensions.count; d++) {
    const LocalDimension *local = &block->dimensions.items[d];
    long parts = 0;
    if (item->parts.items[d].text && !is_constant(item->parts.items[d].expr, &parts))
      return false;
    if (local->lie == LIES_ALONG_GRID)
      plan->request.written[layer][local->direction] = parts;
    plan->division_clause = plan->division_clause ? plan->division_clause : item;
  }
  return true;
}

/* False if only the runtime can tell which clauses apply, or what they say. */
static bool read_divisions(const Sizer *sizer, Plan *plan) {
  bool is_known = true;
  EACH (block, plan->blocks) {
    const Symbol *pointer = block->operand->pointer;
    const Directive *directive =
        dividing_directive(clauses_of(&sizer->clauses, pointer), plan->kernel);
    if (!fills_grid(plan, block))
      continue;
    if (!directive) {
      is_known &= pointer->type->kind == TYPE_ARRAY || !sizer->clauses.has_divisions ||
                  sizer->unit->fixed_sizes.count;
      continue;
    }
    is_known = true;
    EACH (clause, directive->clauses)
      EACH (item, clause->items)
        if (clause->kind == CLAUSE_DIVISION && item_symbol(item) == pointer)
          is_known &= read_division(sizer->unit, plan, block, clause, item);
    break;
  }
  return is_known;
}

/* A request whose rank is -1 is left to the runtime. */
static void find_request(const Sizer *sizer, Plan *plan) {
  plan->request.rank = -1;
  if (plan->is_reshaped)
    return;
  bool is_known = read_divisions(sizer, plan) && !plan->macros.count;
  for (int g = 0; g < plan->directions.count; g++) {
    plan->request.extents[g] = direction_extent(sizer, plan, &plan->directions.items[g]);
    is_known &= plan->request.extents[g] > 0;
  }
  if (is_known)
    plan->request.rank = plan->directions.count;
}

static void widen_to_match(DivisionRequest *first, DivisionRequest *second) {
  bool is_near = first->rank == second->rank;
  for (int g = 0; g < first->rank && is_near; g++)
    is_near = labs(first->extents[g] - second->extents[g]) <= NEAR_EXTENTS;
  for (int g = 0; g < first->rank && is_near; g++)
    first->extents[g] = second->extents[g] =
        first->extents[g] > second->extents[g] ? first->extents[g] : second->extents[g];
}

static void share_grid(Sizer *sizer, Plan *plan) {
  EACH (block, plan->blocks) {
    const Symbol *symbol = block->operand->pointer;
    Grid *grid;
    HASH_FIND_PTR(sizer->grids, &symbol, grid);
    if (grid) {
      widen_to_match(&grid->request, &plan->request);
    } else if (plan->request.rank > 0 && fills_grid(plan, block)) {
      grid = NEW(sizer->unit->arena, Grid, .symbol = symbol, plan->request);
      HASH_ADD_PTR(sizer->grids, symbol, grid);
    }
  }
}

/* Whole dimensions that the loops' bounds leave open get the array's extent, if that is known. */
static bool settle_whole_dimensions(const Sizer *sizer, Plan *plan) {
  bool is_settled = true;
  EACH (block, plan->blocks)
    EACH (local, block->dimensions) {
      if ((local->lie != LIES_FIXED && local->lie != LIES_PLACED) || local->cells.value)
        continue;
      long extent = array_extent(sizer->unit, &sizer->clauses, block->operand,
                                 (int)(local - block->dimensions.items));
      if (extent * type_size(block->operand->element) <= sizer->unit->machine->local_bytes / 2)
        local->cells.value = extent;
      is_settled &= local->cells.value > 0;
    }
  return is_settled;
}

static const Range *sweep_range(const Plan *plan) {
  return &plan->sweep.loop->loop.range;
}

/* 0 if unknown. */
static long sweep_length(const Sizer *sizer, const Plan *plan) {
  long first, last, longest = 0;
  if (known_value(sizer->unit, sweep_range(plan)->first, &first) &&
      known_value(sizer->unit, sweep_range(plan)->last, &last))
    return last < first ? 1 : last - first + 1;
  EACH (block, plan->blocks)
    EACH (local, block->dimensions)
      if (local->lie == LIES_SWEPT && !longest)
        longest = array_extent(sizer->unit, &sizer->clauses, block->operand,
                               (int)(local - block->dimensions.items));
  return longest;
}

static void leave_to_runtime(Arena *arena, Plan *plan) {
  EACH (direction, plan->directions)
    direction->block = new_macro(arena, plan, "BLOCK",
                                 plan->kernel->axes.items[direction->axis].range.counter->name, -1);
  if (plan->sweep.loop)
    plan->sweep.chunk = new_macro(arena, plan, "CHUNK", sweep_range(plan)->counter->name, -1);
  EACH (block, plan->blocks)
    EACH (local, block->dimensions)
      if ((local->lie == LIES_FIXED || local->lie == LIES_PLACED) && !local->cells.value)
        local->cells = new_macro(arena, plan, "CELLS", block->operand->pointer->name,
                                 (int)(local - block->dimensions.items));
}

static void leave_to_host(Unit *unit, Plan *plan, double bytes) {
  fall_back_to_host(unit, plan->kernel,
                    format(unit->arena, "it needs %.0f bytes in one PE, which has %ld", bytes,
                           unit->machine->local_bytes));
}

static void stream(Unit *unit, Plan *plan) {
  LocalDemand demand = demand_of(unit->arena, plan);
  double bytes = local_bytes_needed(&demand, &plan->division, 1);
  long chunk;
  plan->is_streamed = true;
  if (plan->division_clause && bytes > (double)unit->machine->local_bytes)
    report_error(unit->diagnostics, plan->division_clause->at,
                 "this division of '%s' does not fit: the loop at line %d needs %.0f bytes in each "
                 "PE, and %ld are available",
                 plan->division_clause->designator.text, plan->kernel->at.line, bytes,
                 unit->machine->local_bytes);
  else if (!fit_local_memory(unit->machine, &demand, plan->request.extents, &plan->division,
                             &chunk))
    leave_to_host(unit, plan, local_bytes_needed(&demand, &plan->division, 1));
  else if (plan->sweep.loop)
    plan->sweep.chunk.value = chunk;
}

static void size_plan(const Sizer *sizer, Plan *plan) {
  Unit *unit = sizer->unit;
  Arena *arena = unit->arena;
  bool is_known = plan->request.rank >= 0;
  if (is_known)
    plan->division = divide(unit->machine, &plan->request);
  bool is_settled = is_known && settle_whole_dimensions(sizer, plan);
  double bytes = is_settled ? plan_local_bytes(arena, plan, &plan->division, 1) : 0;
  if (!is_settled || bytes > (double)unit->machine->local_bytes) {
    find_sweep(arena, plan);
    if (plan->sweep.loop)
      plan->sweep.chunk.value = sweep_length(sizer, plan);
    if (!is_known || !settle_whole_dimensions(sizer, plan) ||
        (plan->sweep.loop && !plan->sweep.chunk.value)) {
      leave_to_runtime(arena, plan);
      return;
    }
    stream(unit, plan);
  }
  for (int g = 0; g < plan->directions.count; g++)
    plan->directions.items[g].block.value = plan->division.block[g];
  plan->local_bytes = (long)plan_local_bytes(arena, plan, &plan->division, plan->sweep.chunk.value);
}

/* The least that one PE must hold to run the kernel in order, as far as is known. */
static double in_order_bytes(const Unit *unit, const Plan *plan) {
  double most = 0;
  EACH (operand, plan->kernel->operands) {
    double bytes = (double)type_size(operand->element);
    EACH (dimension, operand->dimensions) {
      long lower = 0, upper, stride;
      bool is_known = known_value(unit, dimension->lower, &lower) &&
                      known_value(unit, dimension->upper, &upper);
      bool is_cut =
          dimension->kind == DIMENSION_FOLLOWS && !dimension->axis && runs_in_parts(plan->kernel);
      if (is_known && !is_cut && known_value(unit, dimension->stride, &stride))
        bytes += (double)labs(stride) * (double)(upper - lower);
    }
    most = bytes > most ? bytes : most;
  }
  return most + (double)private_bytes_of(plan);
}

void choose_plan_sizes(Unit *unit, Plans plans) {
  Sizer sizer = {.unit = unit, gather_clauses(unit)};
  EACH (plan, plans)
    find_request(&sizer, plan);
  /* The second round reaches the kernels that came before the widest. */
  for (int round = 0; round < 2; round++)
    EACH (plan, plans)
      share_grid(&sizer, plan);
  EACH (plan, plans) {
    double whole = in_order_bytes(unit, plan);
    bool fits_one_pe = whole <= (double)unit->machine->local_bytes;
    if (plan->over_blocks)
      size_plan(&sizer, plan);
    else if (!fits_one_pe)
      fall_back_to_host(unit, plan->kernel,
                        format(unit->arena, "%s, and its %.0f bytes do not fit in one PE",
                               plan->in_order_reason, whole));
    if (!fits_one_pe)
      plan->in_order_reason = NULL;
  }
  HASH_CLEAR(hh, sizer.grids);
  free_clauses(&sizer.clauses);
}
