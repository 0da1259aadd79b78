/* The search for the least halo cost goes down the layers. Divisions that reach the same parts
   have the same future, so only the cheapest of them is carried to the next layer. */
#include "runtime/layout/division.h"

#include <stdlib.h>
#include <string.h>
#include <utarray.h>

typedef struct {
  Division division;
  double cut_cost; /* of the faces between units, over the layers so far */
} Candidate;

typedef struct {
  const Machine *machine;
  const DivisionRequest *request;
  int layer;
  UT_array *found;
} Search;

static const UT_icd candidate_layout = {.sz = sizeof(Candidate)};

double block_surface(int rank, const long *block) {
  double surface = 0;
  for (int face = 0; face < rank; face++) {
    double cells = 1;
    for (int d = 0; d < rank; d++)
      cells *= d == face ? 1 : (double)block[d];
    surface += cells;
  }
  return surface;
}

static void record(const Search *search, Candidate candidate) {
  Division *division = &candidate.division;
  for (int d = 0; d < division->rank; d++) {
    division->parts[d] *= division->layer_parts[search->layer][d];
    division->block[d] = ceiling_divide(search->request->extents[d], division->parts[d]);
    division->used[d] = ceiling_divide(search->request->extents[d], division->block[d]);
  }
  candidate.cut_cost += search->machine->layers[search->layer].cycles_per_byte *
                        block_surface(division->rank, division->block);
  utarray_push_back(search->found, &candidate);
}

static bool has_choice_from(const Search *search, int dimension) {
  for (int d = dimension; d < search->request->rank; d++)
    if (!search->request->written[search->layer][d])
      return true;
  return false;
}

/* Tries every way to share `spare` among the layer's omitted dimensions from `d` on. */
static void share_out(const Search *search, Candidate *candidate, int d, long spare) {
  if (d == search->request->rank) {
    record(search, *candidate);
    return;
  }
  long *parts = &candidate->division.layer_parts[search->layer][d];
  *parts = search->request->written[search->layer][d];
  if (*parts) {
    share_out(search, candidate, d + 1, spare);
    return;
  }
  for (*parts = has_choice_from(search, d + 1) ? 1 : spare; *parts <= spare; ++*parts)
    if (spare % *parts == 0)
      share_out(search, candidate, d + 1, spare / *parts);
}

static int compare(double first, double second) {
  return (first > second) - (first < second);
}

static int by_parts_then_cost(const void *first, const void *second) {
  const Candidate *a = first, *b = second;
  int order = memcmp(a->division.parts, b->division.parts, sizeof a->division.parts);
  if (!order)
    order = compare(a->cut_cost, b->cut_cost);
  return order ? order
               : memcmp(b->division.layer_parts, a->division.layer_parts,
                        sizeof a->division.layer_parts);
}

static bool repeats_parts(const Candidate *candidate, const Candidate *previous) {
  return previous && !memcmp(candidate->division.parts, previous->division.parts,
                             sizeof candidate->division.parts);
}

static void divide_layer(const Search *search, UT_array *before) {
  long spare = search->machine->layers[search->layer].fan_out;
  for (int d = 0; d < search->request->rank; d++)
    if (search->request->written[search->layer][d])
      spare /= search->request->written[search->layer][d];
  const Candidate *previous = NULL;
  for (const Candidate *next = NULL; (next = utarray_next(before, next)); previous = next) {
    Candidate candidate = *next;
    if (!repeats_parts(next, previous))
      share_out(search, &candidate, 0, spare);
  }
  if (utarray_front(search->found))
    utarray_sort(search->found, by_parts_then_cost);
}

static double product(int rank, const long *factors) {
  double result = 1;
  for (int d = 0; d < rank; d++)
    result *= (double)factors[d];
  return result;
}

static bool is_better(const Division *a, const Division *b) {
  int rank = a->rank;
  int order = compare(block_surface(rank, a->block), block_surface(rank, b->block));
  if (!order)
    order = compare(product(rank, a->block), product(rank, b->block));
  if (!order)
    order = compare(block_surface(rank, a->parts), block_surface(rank, b->parts));
  /* Ties fall as MN-Core's published defaults do: 128 x 64, but 16 x 16 x 32. */
  for (int d = 0; !order && d < rank; d++)
    order = compare((double)a->parts[d], (double)b->parts[d]) * (rank == 2 ? -1 : 1);
  return order < 0;
}

Division divide(const Machine *machine, const DivisionRequest *request) {
  DivisionRequest nonempty = *request;
  Candidate best = {.division.rank = request->rank};
  for (int d = 0; d < request->rank; d++) {
    if (nonempty.extents[d] < 1)
      nonempty.extents[d] = 1;
    best.division.parts[d] = best.division.used[d] = 1;
    best.division.block[d] = nonempty.extents[d];
  }
  UT_array *candidates;
  utarray_new(candidates, &candidate_layout);
  utarray_push_back(candidates, &best);
  for (int layer = 0; layer < machine->layer_count; layer++) {
    Search search = {machine, &nonempty, layer, NULL};
    utarray_new(search.found, &candidate_layout);
    divide_layer(&search, candidates);
    utarray_free(candidates);
    candidates = search.found;
  }
  for (const Candidate *next = NULL; (next = utarray_next(candidates, next));)
    if (next == utarray_front(candidates) || is_better(&next->division, &best.division))
      best = *next;
  utarray_free(candidates);
  return best.division;
}
