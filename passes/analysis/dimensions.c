/* Recovers the dimensions behind flat subscripts such as `i * n + j`. Whatever multiplies a
   varying atom is a stride, and the rest of a subscript is dealt out among the strides, largest
   first. The address stays the same however that goes; whether the dimensions are distinct is
   for a launch to check. */
#include "passes/analysis/bounds.h"

#include "ir/kernel.h"
#include "ir/type.h"
#include "ir/walk.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Polynomial size;
  int depth; /* of the outermost loop that takes this stride; -1 for a loop over components */
} Stride;

typedef LIST(Stride) Strides;
typedef LIST(Access *) Accesses;

/* The one varying atom of the term, -1 if it has none, or -2 if it has several. */
static int varying_atom(const Nest *nest, const Term *term) {
  int found = -1;
  for (int index = 0; index < term->degree; index++)
    if (is_variant_atom(nest, term->atoms[index]))
      found = found == -1 ? term->atoms[index] : -2;
  return found;
}

static Polynomial magnitude(Algebra *algebra, Polynomial value) {
  return value.count && value.items[0].coefficient < 0 ? scaled(algebra, value, -1) : value;
}

static void add_stride(Nest *nest, Strides *strides, Polynomial size, int depth) {
  EACH (stride, *strides)
    if (same_polynomial(stride->size, size)) {
      stride->depth =
          stride->depth < 0 || (depth >= 0 && depth < stride->depth) ? depth : stride->depth;
      return;
    }
  APPEND(nest->algebra.arena, *strides, (Stride){size, depth});
}

static int depth_of(Nest *nest, const Access *access, int atom) {
  const Loop *loop = loop_of_atom(&access->context, atom);
  for (const Loop *outer = access->context.loop; outer && !loop; outer = outer->outer)
    if (expr_mentions(nest->algebra.atoms.items[atom], outer->stmt->loop.range.counter))
      loop = outer;
  long span;
  bool is_short = loop &&
                  differ_by_constant(&nest->algebra, loop->bounds.high, loop->bounds.low, &span) &&
                  span < WIDEST_HALO;
  return is_short ? -1 : loop ? loop->depth : INT_MAX;
}

static bool gather_strides(Nest *nest, const Access *access, Polynomial value, Strides *strides) {
  EACH (term, value) {
    int atom = varying_atom(nest, term);
    if (atom == -2)
      return false;
    if (atom >= 0)
      add_stride(nest, strides,
                 magnitude(&nest->algebra, coefficient_of(&nest->algebra, value, atom)),
                 depth_of(nest, access, atom));
  }
  return true;
}

/* In `2 * i * n + n`, the odd rows show that `n` is a stride too. */
static void gather_row_strides(Nest *nest, Polynomial value, Strides *strides) {
  Algebra *algebra = &nest->algebra;
  for (int index = 0, known = strides->count; index < known; index++) {
    Stride stride = strides->items[index];
    Polynomial rest = stride.size, remainder = value;
    Polynomial row = divide_exactly(algebra, &rest,
                                    constant_polynomial(algebra, stride.size.items[0].coefficient));
    if (rest.count || !row.count || !row.items[0].degree)
      continue;
    divide_exactly(algebra, &remainder, stride.size);
    long rows;
    if (is_constant_polynomial(divide_exactly(algebra, &remainder, row), &rows) && rows)
      add_stride(nest, strides, row, stride.depth);
  }
}

static int compare_strides(const void *first, const void *second) {
  const Stride *left = first, *right = second;
  const Term *left_term = left->size.items, *right_term = right->size.items;
  if (left_term->degree != right_term->degree)
    return right_term->degree - left_term->degree;
  if (memcmp(left_term->atoms, right_term->atoms, left_term->degree * sizeof(int)) != 0 &&
      left->depth != right->depth)
    return left->depth < right->depth ? -1 : 1;
  return (left_term->coefficient < right_term->coefficient) -
         (left_term->coefficient > right_term->coefficient);
}

static long floor_quotient(long dividend, long divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

/* How many more strides to take out of `rest` for it to stay within one. */
static long carry(Nest *nest, const Access *access, Polynomial rest, Polynomial stride) {
  Interval bounds;
  long size, low, high;
  bool is_bounded = invariant_bounds(nest, rest, access->context, &bounds);
  if (!is_constant_polynomial(stride, &size))
    return is_bounded && is_constant_polynomial(bounds.high, &high) && high < 0 ? -1 : 0;
  if (is_bounded && is_constant_polynomial(bounds.low, &low) &&
      is_constant_polynomial(bounds.high, &high))
    return floor_quotient(low + (high - low) / 2, size);
  long slack = size / 2 < WIDEST_HALO ? size / 2 : WIDEST_HALO;
  return floor_quotient(constant_part(is_bounded ? bounds.low : rest) + slack, size);
}

static Polynomial take_stride(Nest *nest, const Access *access, Polynomial *rest,
                              Polynomial stride) {
  Algebra *algebra = &nest->algebra;
  Polynomial taken = {0}, fixed = {0};
  EACH (term, *rest) {
    int atom = varying_atom(nest, term);
    if (atom < 0) {
      fixed = add_scaled(algebra, fixed, 1, term_polynomial(algebra, *term));
      continue;
    }
    Polynomial coefficient = coefficient_of(algebra, *rest, atom);
    if (!has_atom(taken, atom) && same_polynomial(magnitude(algebra, coefficient), stride))
      taken = add_scaled(
          algebra, taken, 1,
          term_polynomial(algebra,
                          (Term){coefficient.items[0].coefficient < 0 ? -1 : 1, 1, {atom}}));
  }
  taken = add_scaled(algebra, taken, 1, divide_exactly(algebra, &fixed, stride));
  long more =
      carry(nest, access, difference(algebra, *rest, product(algebra, taken, stride)), stride);
  taken = plus_constant(algebra, taken, more);
  *rest = difference(algebra, *rest, product(algebra, taken, stride));
  return taken;
}

static Subscripts split(Nest *nest, const Access *access, const Subscript *whole, Strides strides) {
  Subscripts parts = {0};
  Polynomial rest = whole->value;
  EACH (stride, strides) {
    bool is_last = stride == &strides.items[strides.count - 1];
    Polynomial value = is_last ? rest : take_stride(nest, access, &rest, stride->size);
    APPEND(nest->algebra.arena, parts,
           (Subscript){product(&nest->algebra, whole->stride, stride->size), value,
                       strides.count == 1 ? whole->extent : NULL});
  }
  return parts;
}

static void sort_strides(Strides strides) {
  qsort(strides.items, strides.count, sizeof(Stride), compare_strides);
}

/* Only then are guessed dimensions sure to be distinct. */
static bool stays_within_rows(Nest *nest, Accesses accesses, Strides strides) {
  Algebra *algebra = &nest->algebra;
  EACH (access, accesses) {
    Subscripts parts = split(nest, *access, (*access)->subscripts.items, strides);
    for (int index = 1; index < parts.count; index++) {
      Interval bounds;
      long low, room;
      Polynomial outer = strides.items[index - 1].size,
                 extent = divide_exactly(algebra, &outer, strides.items[index].size);
      if (outer.count ||
          !invariant_bounds(nest, parts.items[index].value, (*access)->context, &bounds))
        return false;
      bool is_near_start = is_constant_polynomial(bounds.low, &low) && low >= 0;
      bool is_near_end = differ_by_constant(algebra, extent, bounds.high, &room) && room > 0;
      long span;
      bool is_short =
          differ_by_constant(algebra, bounds.high, bounds.low, &span) && span < WIDEST_HALO;
      if (!(is_near_start && is_near_end) && !(is_short && (is_near_start || is_near_end)))
        return false;
    }
  }
  return true;
}

/* A boundary kernel such as `u[j] = 0` does not show the shape that the other kernels use. */
static Strides hinted_strides(Nest *nest, Accesses accesses, Strides strides, ShapeHints hints) {
  EACH (hint, hints) {
    if (strcmp(hint->pointer, accesses.items[0]->pointer->name) != 0 ||
        hint->strides.count <= strides.count)
      continue;
    Strides hinted = {0};
    EACH (stride, hint->strides)
      add_stride(nest, &hinted, polynomial_of(&nest->algebra, *stride), hinted.count);
    EACH (stride, strides)
      add_stride(nest, &hinted, stride->size, INT_MAX);
    if (hinted.count == hint->strides.count && stays_within_rows(nest, accesses, hinted))
      return hinted;
  }
  return strides;
}

static Strides strides_of(Nest *nest, Accesses accesses, int dimension, int room) {
  Strides strides = {0}, unit = {0};
  add_stride(nest, &unit, constant_polynomial(&nest->algebra, 1), INT_MAX);
  add_stride(nest, &strides, unit.items[0].size, INT_MAX);
  EACH (access, accesses)
    if (!gather_strides(nest, *access, (*access)->subscripts.items[dimension].value, &strides))
      return unit;
  EACH (access, accesses)
    gather_row_strides(nest, (*access)->subscripts.items[dimension].value, &strides);
  sort_strides(strides);
  return strides.count > room ? unit : strides;
}

static bool have_same_strides(const Access *first, const Access *second) {
  if (first->subscripts.count != second->subscripts.count)
    return false;
  for (int index = 0; index < first->subscripts.count; index++)
    if (!same_polynomial(first->subscripts.items[index].stride,
                         second->subscripts.items[index].stride))
      return false;
  return true;
}

static bool share_strides(Nest *nest, Accesses accesses) {
  bool are_alike = true;
  EACH (access, accesses) {
    if (!same_type((*access)->source->type, accesses.items[0]->source->type))
      return false;
    are_alike &= have_same_strides(*access, accesses.items[0]);
  }
  EACH (access, accesses)
    if (!are_alike && !flatten(nest, *access, (*access)->source->type))
      return false;
  return true;
}

static void recover(Nest *nest, Accesses accesses, ShapeHints hints) {
  Arena *arena = nest->algebra.arena;
  if (!share_strides(nest, accesses)) {
    nest->unknown_access = accesses.items[0]->source;
    EACH (access, accesses)
      (*access)->subscripts.count = 0;
    return;
  }
  int declared_rank = accesses.items[0]->subscripts.count, rank = declared_rank;
  Subscripts *recovered = arena_allocate(arena, accesses.count * sizeof(Subscripts));
  for (int dimension = 0; dimension < declared_rank; dimension++) {
    Strides strides = strides_of(nest, accesses, dimension, MAX_RANK - rank + 1);
    if (declared_rank == 1)
      strides = hinted_strides(nest, accesses, strides, hints);
    rank += strides.count - 1;
    for (int index = 0; index < accesses.count; index++) {
      Subscripts parts = split(nest, accesses.items[index],
                               &accesses.items[index]->subscripts.items[dimension], strides);
      EACH (part, parts)
        APPEND(arena, recovered[index], *part);
    }
  }
  for (int index = 0; index < accesses.count; index++)
    accesses.items[index]->subscripts = recovered[index];
  if (rank > declared_rank)
    add_symbol(arena, &nest->guessed, accesses.items[0]->pointer);
}

void recover_dimensions(Nest *nest, ShapeHints hints) {
  Symbols pointers = accessed_pointers(nest);
  EACH (pointer, pointers) {
    Accesses accesses = {0};
    EACH (access, nest->accesses)
      if (access->pointer == *pointer)
        APPEND(nest->algebra.arena, accesses, access);
    if (accesses.count)
      recover(nest, accesses, hints);
  }
}
