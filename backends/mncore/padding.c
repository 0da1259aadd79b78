/* An array gets the same room for halos in all kernels, so that they share its blocks. So do arrays
   that are copied to each other, which lets their blocks trade places, and all pointers of one
   shape, which may take turns at the same buffer. */
#include "backends/mncore/clauses.h"
#include "backends/mncore/plan.h"
#include "ir/type.h"
#include "ir/walk.h"

#include <string.h>

/* Shared padding is given up if it would leave no room for blocks this wide. */
enum { LEAST_USEFUL_BLOCK = 4 };

typedef struct {
  const Symbol *array; /* NULL for pointers */
  long element_bytes;
  long directions[MAX_RANK]; /* 1 and up along the grid, -1 for whole */
} FamilyKey;

typedef struct {
  FamilyKey key;
  long below[MAX_RANK], above[MAX_RANK];
  UT_hash_handle hh;
} Family;

typedef struct {
  Arena *arena;
  Family *table;
} Families;

static Family *family_of(Families *families, const Block *block) {
  const Symbol *pointer = block->operand->pointer;
  FamilyKey *key =
      NEW(families->arena, FamilyKey, .array = pointer->type->kind == TYPE_ARRAY ? pointer : NULL,
          type_size(block->operand->element));
  for (int d = 0; d < block->dimensions.count; d++) {
    const LocalDimension *local = &block->dimensions.items[d];
    key->directions[d] = local->lie == LIES_ALONG_GRID ? local->direction + 1 : -1;
  }
  Family *family;
  HASH_FIND(hh, families->table, key, sizeof *key, family);
  if (!family) {
    family = NEW(families->arena, Family, .key = *key);
    HASH_ADD(hh, families->table, key, sizeof *key, family);
  }
  return family;
}

static void widen(long *width, long wanted) {
  *width = wanted > *width ? wanted : *width;
}

static void note_block(Families *families, const Block *block, const Item *shadow) {
  Family *family = family_of(families, block);
  for (int d = 0; d < block->dimensions.count; d++) {
    const LocalDimension *local = &block->dimensions.items[d];
    widen(&family->below[d], local->below.macro ? 0 : local->below.value);
    widen(&family->above[d], local->above.macro ? 0 : local->above.value);
    long width;
    if (!shadow || shadow->widths.count != block->dimensions.count)
      continue;
    if (is_constant(shadow->widths.items[d].below.expr, &width))
      widen(&family->below[d], width);
    if (is_constant(shadow->widths.items[d].above.expr, &width))
      widen(&family->above[d], width);
  }
}

static void match_copy(Families *families, const Plan *plan) {
  Family *pair[] = {family_of(families, &plan->blocks.items[0]),
                    family_of(families, &plan->blocks.items[1])};
  for (int side = 0; side < 2; side++)
    for (int d = 0; d < MAX_RANK; d++) {
      widen(&pair[side]->below[d], pair[!side]->below[d]);
      widen(&pair[side]->above[d], pair[!side]->above[d]);
    }
}

static Block padded(Families *families, Block block) {
  const Family *family = family_of(families, &block);
  block.dimensions.items = arena_copy(families->arena, block.dimensions.items,
                                      block.dimensions.count * sizeof(LocalDimension));
  for (int d = 0; d < block.dimensions.count; d++) {
    LocalDimension *local = &block.dimensions.items[d];
    if (local->lie == LIES_ALONG_GRID && !local->below.macro)
      local->below.value = family->below[d];
    if (local->lie == LIES_ALONG_GRID && !local->above.macro)
      local->above.value = family->above[d];
  }
  return block;
}

static void pad_plan(const Unit *unit, Families *families, Plan *plan) {
  Plan generous = *plan;
  generous.blocks.count = 0;
  generous.blocks.items = NULL;
  EACH (block, plan->blocks)
    APPEND(unit->arena, generous.blocks, padded(families, *block));
  Division small = {.rank = plan->directions.count};
  for (int g = 0; g < small.rank; g++)
    small.block[g] = LEAST_USEFUL_BLOCK;
  if (plan_local_bytes(unit->arena, &generous, &small, 1) <= (double)unit->machine->local_bytes)
    *plan = generous;
}

void share_padding(Unit *unit, Plans plans) {
  Clauses clauses = gather_clauses(unit);
  Families families = {.arena = unit->arena};
  EACH (plan, plans)
    EACH (block, plan->blocks)
      note_block(&families, block, clauses_of(&clauses, block->operand->pointer)->shadow);
  EACH (plan, plans)
    if (plan->is_copy)
      match_copy(&families, plan);
  EACH (plan, plans)
    pad_plan(unit, &families, plan);
  HASH_CLEAR(hh, families.table);
  free_clauses(&clauses);
}
