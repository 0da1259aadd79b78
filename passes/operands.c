#include "passes/operands.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/subscript.h"

#include <stdlib.h>

typedef struct {
  Access *access;
  Relation relations[MAX_RANK];
  int operand;
} Use;

typedef struct {
  const Use *leader;
  Relation merged[MAX_RANK];
  Polynomial shifts[MAX_RANK];
  bool is_written;
} Group;

typedef struct {
  Nest *nest;
  Algebra *algebra;
  Kernel *kernel;
  Pins pins;
  LIST(Use) uses;
  LIST(Group) groups;
  Polynomial anchors[MAX_AXES]; /* the first store's shifts, which loads share if they can */
} Grouping;

static int rank_of(const Use *use) {
  return use->access->subscripts.count;
}

static bool is_single(Interval interval) {
  return same_polynomial(interval.low, interval.high);
}

static void follow_pin(const Grouping *grouping, const Access *access, int dimension,
                       Relation *relation) {
  EACH (pin, grouping->pins)
    if (relation->kind == DIMENSION_WHOLE && pin->dimension == dimension &&
        pin->rank == access->subscripts.count &&
        is_near(grouping->algebra, relation->range.low, pin->value) &&
        is_near(grouping->algebra, relation->range.high, pin->value)) {
      relation->kind = DIMENSION_FOLLOWS;
      relation->axis = (int)(pin - grouping->pins.items);
      relation->offset =
          difference(grouping->algebra, access->subscripts.items[dimension].value, pin->value);
      relation->offsets =
          (Interval){difference(grouping->algebra, relation->range.low, pin->value),
                     difference(grouping->algebra, relation->range.high, pin->value)};
    }
}

static Use relate(const Grouping *grouping, Access *access) {
  Use use = {.access = access};
  unsigned taken = 0;
  for (int dimension = 0; dimension < access->subscripts.count; dimension++) {
    Relation *relation = &use.relations[dimension];
    *relation =
        relate_subscript(grouping->nest, grouping->kernel->axes.count - grouping->pins.count, taken,
                         access, dimension);
    if (relation->kind == DIMENSION_IRREGULAR && dimension &&
        !access->subscripts.items[dimension].extent) {
      flatten(grouping->nest, access, access->source->type);
      return (Use){.access = access, {{.kind = DIMENSION_IRREGULAR}}};
    }
    if (relation->kind == DIMENSION_FOLLOWS) {
      taken |= 1U << relation->axis;
      relation->axis += grouping->pins.count;
    }
    follow_pin(grouping, access, dimension, relation);
  }
  return use;
}

static bool is_periodic_anywhere(const Grouping *grouping, const Use *use, int dimension) {
  EACH (other, grouping->uses)
    if (other->access->pointer == use->access->pointer && other->relations[dimension].period.count)
      return true;
  return false;
}

static Polynomial shift_for(const Grouping *grouping, const Use *use, const Relation *relation) {
  Algebra *algebra = grouping->algebra;
  Interval offsets = relation->offsets;
  long span;
  if (relation->kind != DIMENSION_FOLLOWS || relation->period.count)
    return (Polynomial){0};
  if (use->access->writes && is_single(offsets))
    return offsets.low;
  Polynomial anchor = is_periodic_anywhere(grouping, use, (int)(relation - use->relations))
                          ? (Polynomial){0}
                          : grouping->anchors[relation->axis];
  if (!differ_by_constant(algebra, offsets.high, offsets.low, &span) ||
      is_near(algebra, offsets.low, anchor) || is_near(algebra, offsets.high, anchor))
    return anchor;
  return is_near(algebra, offsets.low, (Polynomial){0}) ? (Polynomial){0} : offsets.low;
}

static bool can_merge(const Grouping *grouping, const Group *group, const Use *use, int dimension) {
  Algebra *algebra = grouping->algebra;
  const Relation *merged = &group->merged[dimension], *own = &use->relations[dimension];
  if ((merged->kind == DIMENSION_FOLLOWS) != (own->kind == DIMENSION_FOLLOWS))
    return false;
  if (own->kind != DIMENSION_FOLLOWS)
    return own->kind == DIMENSION_IRREGULAR || merged->kind == DIMENSION_IRREGULAR ||
           group->is_written || is_near(algebra, merged->range.low, own->range.low) ||
           is_near(algebra, merged->range.high, own->range.high);
  if (merged->axis != own->axis || merged->is_reversed != own->is_reversed)
    return false;
  if (own->period.count || merged->period.count) {
    const Relation *other = own->period.count ? merged : own;
    if (group->shifts[dimension].count ||
        (other->period.count && !same_polynomial(own->period, merged->period)))
      return false;
  }
  Polynomial shift = shift_for(grouping, use, own);
  return use->access->writes ? same_polynomial(shift, group->shifts[dimension])
                             : is_near(algebra, shift, group->shifts[dimension]);
}

static bool can_join(const Grouping *grouping, const Group *group, const Use *use) {
  if (group->leader->access->pointer != use->access->pointer ||
      rank_of(group->leader) != rank_of(use))
    return false;
  for (int dimension = 0; dimension < rank_of(use); dimension++)
    if (!can_merge(grouping, group, use, dimension))
      return false;
  return true;
}

static void merge(Grouping *grouping, Relation *merged, const Relation *own) {
  if (own->kind == DIMENSION_IRREGULAR || merged->kind == DIMENSION_IRREGULAR) {
    merged->kind = DIMENSION_IRREGULAR;
    return;
  }
  merged->range = hull(grouping->nest, merged->range, own->range);
  merged->offsets = hull(grouping->nest, merged->offsets, own->offsets);
  merged->period = own->period.count ? own->period : merged->period;
}

static void assume(Grouping *grouping, Expr *condition) {
  if (condition && condition->kind == EXPR_BINARY && condition->binary.op == OP_AND) {
    assume(grouping, condition->binary.left);
    assume(grouping, condition->binary.right);
    return;
  }
  const Expr *known = grouping->kernel->assumption;
  for (; known && known->kind == EXPR_BINARY && known->binary.op == OP_AND;
       known = known->binary.left)
    if (same_expr(known->binary.right, condition))
      return;
  if (!same_expr(known, condition))
    grouping->kernel->assumption =
        new_conjunction(grouping->algebra->arena, grouping->kernel->assumption, condition);
}

static void place(Grouping *grouping, Use *use) {
  use->operand = 0;
  while (use->operand < grouping->groups.count &&
         !can_join(grouping, &grouping->groups.items[use->operand], use))
    use->operand++;
  bool is_new = use->operand == grouping->groups.count;
  if (is_new)
    APPEND(grouping->algebra->arena, grouping->groups, (Group){.leader = use});
  Group *group = &grouping->groups.items[use->operand];
  group->is_written |= use->access->writes;
  for (int dimension = 0; dimension < rank_of(use); dimension++) {
    const Relation *own = &use->relations[dimension];
    assume(grouping, own->assumption);
    if (!is_new) {
      merge(grouping, &group->merged[dimension], own);
      continue;
    }
    group->merged[dimension] = *own;
    group->shifts[dimension] = shift_for(grouping, use, own);
    if (!use->operand && group->is_written && own->kind == DIMENSION_FOLLOWS)
      grouping->anchors[own->axis] = group->shifts[dimension];
  }
}

static Expr *wide_expr(const Grouping *grouping, Polynomial value) {
  return polynomial_expr(grouping->algebra, value, true);
}

static Expr *halo_width(const Grouping *grouping, Polynomial reach) {
  Arena *arena = grouping->algebra->arena;
  return new_binary(arena, OP_MAX, wide_expr(grouping, reach), new_integer(arena, 0));
}

static Dimension dimension_of(Grouping *grouping, const Group *group, int index) {
  Algebra *algebra = grouping->algebra;
  const Subscript *subscript = &group->leader->access->subscripts.items[index];
  const Relation *merged = &group->merged[index];
  Dimension dimension = {
      .kind = merged->kind,
      wide_expr(grouping, scaled(algebra, subscript->stride, merged->is_reversed ? -1 : 1)),
      merged->is_reversed ? NULL : copy_expr(algebra->arena, subscript->extent)};
  if (merged->kind == DIMENSION_IRREGULAR)
    return dimension;
  dimension.lower = wide_expr(grouping, merged->range.low);
  dimension.upper = wide_expr(grouping, merged->range.high);
  if (merged->kind == DIMENSION_WHOLE)
    return dimension;
  dimension.axis = merged->axis;
  dimension.shift = wide_expr(grouping, group->shifts[index]);
  dimension.below =
      halo_width(grouping, difference(algebra, group->shifts[index], merged->offsets.low));
  dimension.above =
      halo_width(grouping, difference(algebra, merged->offsets.high, group->shifts[index]));
  if (merged->period.count) {
    dimension.period = wide_expr(grouping, merged->period);
    assume(grouping, lies_within(grouping->nest, merged->range, merged->period));
  }
  return dimension;
}

static int offset_dimensions(const Group *group, const Use *use) {
  int count = 0;
  for (int dimension = 0; dimension < rank_of(use); dimension++)
    count += use->relations[dimension].kind == DIMENSION_FOLLOWS &&
             !same_polynomial(use->relations[dimension].offset, group->shifts[dimension]);
  return count;
}

static bool is_owned(const Grouping *grouping, const Group *group, const Use *store) {
  int followed = 0;
  for (int dimension = 0; dimension < rank_of(store); dimension++)
    followed += store->relations[dimension].kind == DIMENSION_FOLLOWS;
  return followed == grouping->kernel->axes.count && !offset_dimensions(group, store);
}

static bool is_sure_store(const Access *access) {
  return access->writes && !access->is_partial && !access->context.is_conditional;
}

/* Each loop around the store must sweep one dimension of the operand from end to end. */
static bool covers(const Grouping *grouping, const Group *group, const Use *store) {
  Nest *nest = grouping->nest;
  int swept = 0;
  for (int dimension = 0; dimension < rank_of(store); dimension++) {
    const Relation *own = &store->relations[dimension], *merged = &group->merged[dimension];
    if (merged->kind == DIMENSION_IRREGULAR || merged->period.count ||
        !same_polynomial(own->range.low, merged->range.low) ||
        !same_polynomial(own->range.high, merged->range.high))
      return false;
    swept += !is_invariant(nest, store->access->subscripts.items[dimension].value);
  }
  for (const Loop *loop = store->access->context.loop; loop; loop = loop->outer, swept--) {
    int uses = 0;
    EACH (subscript, store->access->subscripts) {
      long factor;
      uses += is_constant_polynomial(
                  coefficient_of(grouping->algebra, subscript->value, loop->counter), &factor) &&
              labs(factor) == 1 &&
              is_invariant(nest, replace_atom(grouping->algebra, subscript->value, loop->counter,
                                              (Polynomial){0}));
    }
    if (uses != 1 || labs(loop->step) != 1 || !is_invariant(nest, loop->bounds.low) ||
        !is_invariant(nest, loop->bounds.high))
      return false;
  }
  return !swept && is_sure_store(store->access);
}

static bool reads_own_store(const Grouping *grouping, const Use *load) {
  for (const Use *store = grouping->uses.items; store < load; store++) {
    const Loop *loop = store->access->context.loop;
    bool is_same = is_sure_store(store->access) && store->operand == load->operand &&
                   (!loop || loop_of_atom(&load->access->context, loop->counter));
    for (int dimension = 0; is_same && dimension < rank_of(load); dimension++)
      is_same = load->relations[dimension].kind != DIMENSION_IRREGULAR &&
                same_polynomial(store->access->subscripts.items[dimension].value,
                                load->access->subscripts.items[dimension].value);
    if (is_same)
      return true;
  }
  return false;
}

static const Loop *outermost_inner_loop(const Grouping *grouping, const Use *use) {
  const Loop *found = NULL;
  for (const Loop *loop = use->access->context.loop; loop; loop = loop->outer)
    if (loop->depth >= grouping->kernel->axes.count - grouping->pins.count)
      found = loop;
  return found;
}

static bool may_follow_other_store(const Grouping *grouping, const Use *use) {
  const Loop *loop = outermost_inner_loop(grouping, use);
  EACH (store, grouping->uses)
    if (store->access->writes && store->operand != use->operand &&
        (store < use || (loop && loop == outermost_inner_loop(grouping, store)) ||
         use->access->context.uncounted_loop))
      return true;
  return false;
}

static unsigned flags_of(const Grouping *grouping, int operand) {
  const Group *group = &grouping->groups.items[operand];
  unsigned flags = OPERAND_SNAPSHOT | (group->is_written ? OPERAND_WRITTEN | OPERAND_OWNED : 0);
  EACH (use, grouping->uses) {
    if (use->operand != operand)
      continue;
    const Access *access = use->access;
    flags |= access->reads && !reads_own_store(grouping, use) ? OPERAND_READ : 0;
    flags |= access->is_atomic ? OPERAND_ATOMIC : 0;
    flags |= offset_dimensions(group, use) > 1 ? OPERAND_DIAGONAL : 0;
    flags |= access->writes && covers(grouping, group, use) ? OPERAND_COVERED : 0;
    if (access->writes && !is_owned(grouping, group, use))
      flags &= ~OPERAND_OWNED;
    if (may_follow_other_store(grouping, use))
      flags &= ~OPERAND_SNAPSHOT;
  }
  return flags;
}

static Expr *access_expr(const Grouping *grouping, const Use *use);

typedef struct {
  const Grouping *grouping;
  const Use *user;
} Nesting;

/* A subscript's polynomial holds copies of the loads in it, which came just before. */
static bool replace_nested_load(Expr **slot, void *context) {
  const Nesting *nesting = context;
  for (const Use *use = nesting->user;
       (*slot)->kind == EXPR_INDEX && use-- > nesting->grouping->uses.items;)
    if (same_expr(use->access->source, *slot)) {
      *slot = access_expr(nesting->grouping, use);
      return false;
    }
  return true;
}

static Expr *access_expr(const Grouping *grouping, const Use *use) {
  Algebra *algebra = grouping->algebra;
  const Group *group = &grouping->groups.items[use->operand];
  Expr *expr = NEW(algebra->arena, Expr, EXPR_ACCESS, use->access->source->type,
                   use->access->source->at, .access = {.operand = use->operand});
  for (int dimension = 0; dimension < rank_of(use); dimension++) {
    const Relation *own = &use->relations[dimension];
    Polynomial value = own->kind == DIMENSION_FOLLOWS
                           ? difference(algebra, own->offset, group->shifts[dimension])
                           : use->access->subscripts.items[dimension].value;
    APPEND(algebra->arena, expr->access.subscripts, polynomial_expr(algebra, value, false));
  }
  walk_expr_children(expr, &(Visitor){replace_nested_load, .context = &(Nesting){grouping, use}});
  return expr;
}

void make_operands(Nest *nest, Kernel *kernel, Pins pins) {
  Arena *arena = nest->algebra.arena;
  Grouping grouping = {.nest = nest, &nest->algebra, kernel, pins};
  EACH (access, nest->accesses)
    APPEND(arena, grouping.uses, relate(&grouping, access));
  for (int writes = 1; writes >= 0; writes--)
    EACH (use, grouping.uses)
      if (use->access->writes == writes)
        place(&grouping, use);
  for (int index = 0; index < grouping.groups.count; index++) {
    const Group *group = &grouping.groups.items[index];
    Operand operand = {.pointer = group->leader->access->pointer,
                       group->leader->access->source->type,
                       flags_of(&grouping, index)};
    for (int dimension = 0; dimension < rank_of(group->leader); dimension++)
      APPEND(arena, operand.dimensions, dimension_of(&grouping, group, dimension));
    APPEND(arena, kernel->operands, operand);
  }
  EACH (use, grouping.uses)
    *use->access->slot = access_expr(&grouping, use);
}
