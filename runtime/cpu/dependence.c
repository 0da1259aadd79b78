/* Two operands meet where their addresses are equal. That equation is solved one stride at a time,
   coarsest first, in interval arithmetic: at each stride, only a few differences of subscripts
   leave a remainder that the finer strides can make up. Nothing depends on names or declared
   shapes, so rotating buffers, pointers into the middle of an array and flat views of it all work.
 */
#include "runtime/cpu/dependence.h"

#include "runtime/core/footprint.h"
#include "runtime/layout/box.h"

#include <limits.h>
#include <stdlib.h>

enum {
  MOST_TERMS = ACC2MNCL_MAX_RANK + 1,
  FARTHEST_NEIGHBOUR = 16,
  WIDEST_MARGIN = 12,
};

/* One stride's share of an address. */
typedef struct {
  long stride; /* positive */
  Bounds subscripts;
  int direction; /* or NO_AXIS; otherwise subscript = position + offset */
  Bounds offsets;
  long period;
} Term;

typedef struct {
  long origin, element_bytes;
  int term_count;
  Term terms[MOST_TERMS]; /* by falling stride */
} Address;

/* The two operands' terms for one stride, and where they can meet. */
typedef struct {
  Term sides[2];
  Bounds difference; /* the later's subscript less the earlier's */
} Level;

static const Bounds everywhere = {LONG_MIN / 4, LONG_MAX / 4};

long floor_quotient(long dividend, long divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

static bool is_empty(Bounds bounds) {
  return bounds.low > bounds.high;
}

static Bounds plus(Bounds a, Bounds b) {
  return (Bounds){a.low + b.low, a.high + b.high};
}

static Bounds minus(Bounds a, Bounds b) {
  return (Bounds){a.low - b.high, a.high - b.low};
}

static Bounds times(Bounds a, long factor) {
  return (Bounds){a.low * factor, a.high * factor};
}

static Bounds within(Bounds a, Bounds b) {
  return (Bounds){greater(a.low, b.low), lesser(a.high, b.high)};
}

static void add_term(Address *address, Term term) {
  int at = 0;
  while (at < address->term_count && address->terms[at].stride > term.stride)
    at++;
  Term *slot = &address->terms[at];
  if (at < address->term_count && slot->stride == term.stride) {
    *slot = (Term){.stride = term.stride,
                   .subscripts = plus(slot->subscripts, term.subscripts),
                   .direction = NO_AXIS};
    return;
  }
  for (int i = address->term_count++; i > at; i--)
    address->terms[i] = address->terms[i - 1];
  *slot = term;
}

static void add_dimension(Address *address, const PlacedLaunch *placed,
                          const acc2mncl_dimension *dimension) {
  Term term = {
      .stride = labs(dimension->stride),
      .subscripts = {lowest_subscript(dimension), highest_subscript(dimension)},
      .direction = NO_AXIS,
      .offsets = {dimension->shift - dimension->below, dimension->shift + dimension->above},
      .period = dimension->period};
  if (dimension->stride < 0)
    term.subscripts = minus((Bounds){0, 0}, term.subscripts);
  for (int t = 0; t < DIRECTIONS && dimension->stride > 0 && dimension->axis >= 0; t++) {
    const Course *course = &placed->courses[t];
    if (course->axis != dimension->axis)
      continue;
    if (course->scale == 1) {
      term.direction = t;
    } else if (!term.period && address->term_count == 0) {
      /* A flat loop over a grid: the position is its row, and it may be anywhere in that row. */
      add_term(address, (Term){.stride = term.stride * course->scale,
                               .subscripts = course->positions,
                               .direction = t});
      term.subscripts = plus(term.offsets, (Bounds){0, course->scale - 1});
    }
  }
  if (term.stride)
    add_term(address, term);
}

/* The part of a dimension that an owner stores to. */
static acc2mncl_dimension own_cells(acc2mncl_dimension dimension, const acc2mncl_box *box) {
  if (dimension.axis >= 0 && !dimension.period) {
    dimension.below = dimension.above = 0;
    dimension.lower = greater(dimension.lower, box->least[dimension.axis] + dimension.shift);
    dimension.upper = lesser(dimension.upper, box->greatest[dimension.axis] + dimension.shift);
  }
  return dimension;
}

static void describe_address(const PlacedLaunch *placed, int index, bool only_stores,
                             Address *address) {
  const acc2mncl_call *call = placed->launch->call;
  const acc2mncl_operand *operand = &call->operands[index];
  const Location *location = &placed->launch->locations[index];
  address->term_count = 0;
  if (!has_footprint(call, operand)) {
    address->origin = (long)location->first;
    address->element_bytes = location->end - location->first;
    return;
  }
  address->origin = (long)location->origin;
  address->element_bytes = operand->element_bytes;
  for (int d = 0; d < operand->rank; d++) {
    acc2mncl_dimension dimension = operand->dimensions[d];
    if (only_stores && operand->flags & ACC2MNCL_OWNED)
      dimension = own_cells(dimension, &call->box);
    add_dimension(address, placed, &dimension);
  }
}

/* Returns the number of levels. */
static int pair_terms(const Address addresses[2], Level *levels) {
  int count = 0, next[2] = {0, 0};
  while (next[0] < addresses[0].term_count || next[1] < addresses[1].term_count) {
    long strides[2];
    for (int s = 0; s < 2; s++)
      strides[s] = next[s] < addresses[s].term_count ? addresses[s].terms[next[s]].stride : 0;
    long stride = greater(strides[0], strides[1]);
    Level *level = &levels[count++];
    for (int s = 0; s < 2; s++)
      level->sides[s] = strides[s] == stride ? addresses[s].terms[next[s]++]
                                             : (Term){.stride = stride, .direction = NO_AXIS};
    level->difference = minus(level->sides[1].subscripts, level->sides[0].subscripts);
  }
  return count;
}

/* Narrows each level's difference. Returns false if the addresses are never equal. */
static bool solve(const Address addresses[2], Level *levels, int count) {
  long gap = addresses[0].origin - addresses[1].origin;
  Bounds rest = {gap - addresses[1].element_bytes + 1, gap + addresses[0].element_bytes - 1};
  for (int l = 0; l < count; l++) {
    Bounds share = rest;
    for (int finer = l + 1; finer < count; finer++)
      share = minus(share, times(levels[finer].difference, levels[finer].sides[0].stride));
    long stride = levels[l].sides[0].stride;
    Bounds possible = {-floor_quotient(-share.low, stride), floor_quotient(share.high, stride)};
    levels[l].difference = within(levels[l].difference, possible);
    if (is_empty(levels[l].difference))
      return false;
    rest = minus(rest, times(levels[l].difference, stride));
  }
  return true;
}

/* How far from the nearer end of the grid these positions reach; 0 only if there are none. */
static long margin_of(Bounds positions, Bounds grid) {
  if (is_empty(positions))
    return 0;
  return greater(lesser(positions.high - grid.low, grid.high - positions.low), 0) + 1;
}

static void need_margin(Reach *reach, long margin) {
  reach->margin = greater(reach->margin, margin);
  reach->is_unbounded |= margin > WIDEST_MARGIN;
}

/* Iterations whose subscript wraps around, and those that they may meet, must be in the margin. */
static void add_wrapping(Reach *reach, const Term *term, Bounds positions, const Term *other,
                         Bounds other_positions, int direction, Bounds grid) {
  Bounds reached = plus(positions, term->offsets);
  Bounds outside[2] = {{reached.low, -1}, {term->period, reached.high}};
  for (int end = 0; end < 2; end++) {
    if (is_empty(outside[end]))
      continue;
    long turn = end == 0 ? term->period : -term->period;
    Bounds cells = plus(outside[end], (Bounds){turn, turn}), partners = other_positions;
    reach->is_unbounded |= cells.low < 0 || cells.high >= term->period;
    if (other->direction == direction)
      partners = within(partners, minus(cells, other->offsets));
    need_margin(reach, margin_of(within(positions, minus(outside[end], term->offsets)), grid));
    need_margin(reach, margin_of(partners, grid));
  }
}

static void add_meetings(Reach *reach, const PlacedLaunch *const launches[2], const Level *levels,
                         int count, int direction, Bounds grid) {
  Bounds all[2] = {launches[0]->courses[direction].positions,
                   launches[1]->courses[direction].positions};
  Bounds met[2] = {all[0], all[1]}, lead = everywhere; /* the earlier's position less the later's */
  for (const Level *level = levels; level < levels + count; level++) {
    const Term *sides = level->sides;
    Bounds shifts[2] = {minus((Bounds){0, 0}, level->difference), level->difference};
    for (int s = 0; s < 2; s++) {
      if (sides[s].direction != direction)
        continue;
      Bounds cells = within(sides[s].subscripts, plus(sides[!s].subscripts, shifts[s]));
      met[s] = within(met[s], minus(cells, sides[s].offsets));
      Term other = sides[!s];
      other.offsets = plus(other.offsets, shifts[s]);
      if (sides[s].period)
        add_wrapping(reach, &sides[s], all[s], &other, all[!s], direction, grid);
    }
    if (sides[0].direction == direction && sides[1].direction == direction)
      lead = within(lead, plus(shifts[0], minus(sides[1].offsets, sides[0].offsets)));
  }
  lead = within(lead, minus(met[0], met[1]));
  if (is_empty(met[0]) || is_empty(met[1]) || is_empty(lead))
    return;
  long margin = greater(margin_of(met[0], grid), margin_of(met[1], grid));
  if (margin <= WIDEST_MARGIN || greater(lead.high, -lead.low) > FARTHEST_NEIGHBOUR) {
    need_margin(reach, margin);
    return;
  }
  reach->is_near = true;
  reach->ahead = greater(reach->ahead, lead.high);
  reach->behind = greater(reach->behind, -lead.low);
}

static bool overlap(const Location *a, const Location *b) {
  return a->buffer && a->buffer == b->buffer && a->first < b->end && b->first < a->end;
}

/* Where the stores of one side's operand meet any access of the other side's. */
static void add_conflicts(const PlacedLaunch *const launches[2], const int operands[2], int storer,
                          const Bounds grid[DIRECTIONS], Reach reaches[DIRECTIONS]) {
  if (!(launches[storer]->launch->call->operands[operands[storer]].flags & ACC2MNCL_WRITTEN))
    return;
  Address addresses[2];
  for (int s = 0; s < 2; s++)
    describe_address(launches[s], operands[s], s == storer, &addresses[s]);
  Level levels[2 * MOST_TERMS];
  int count = pair_terms(addresses, levels);
  if (solve(addresses, levels, count))
    for (int t = 0; t < DIRECTIONS; t++)
      add_meetings(&reaches[t], launches, levels, count, t, grid[t]);
}

void find_reaches(const PlacedLaunch *earlier, const PlacedLaunch *later,
                  const Bounds grid[DIRECTIONS], Reach reaches[DIRECTIONS]) {
  const PlacedLaunch *launches[] = {earlier, later};
  for (int t = 0; t < DIRECTIONS; t++)
    reaches[t] = (Reach){0};
  for (int a = 0; a < earlier->launch->call->operand_count; a++)
    for (int b = 0; b < later->launch->call->operand_count; b++)
      if (overlap(&earlier->launch->locations[a], &later->launch->locations[b]))
        for (int storer = 0; storer < 2; storer++)
          add_conflicts(launches, (int[]){a, b}, storer, grid, reaches);
}
