/* Division over MN-Core's layers, and fitting blocks into a PE. */
#include "runtime/layout/local_memory.h"
#include "runtime/layout/mncore.h"

#include <criterion/criterion.h>
#include <math.h>

enum { PES = 8192 };

static Division divide_shape(int rank, long first, long second, long third) {
  return divide(&mncore_machine, &(DivisionRequest){rank, {first, second, third}, {{0}}});
}

Test(division, squares_and_cubes_divide_as_published) {
  for (long side = 32; side <= 4096; side = side * 3 / 2) {
    Division square = divide_shape(2, side, side, 0);
    cr_assert(square.parts[0] == 128 && square.parts[1] == 64, "a square of %ld", side);
  }
  for (long side = 32; side <= 1024; side *= 2) {
    Division cube = divide_shape(3, side, side, side);
    cr_assert(cube.parts[0] == 16 && cube.parts[1] == 16 && cube.parts[2] == 32);
  }
  Division cube = divide_shape(3, 128, 128, 128);
  cr_assert(cube.block[0] == 8 && cube.block[1] == 8 && cube.block[2] == 4);
}

/* The cells within one step of a block, less the block and its edges, counted the long way. */
static double halo_cells(int rank, const long *block) {
  double volume = 1, cells = 0;
  for (int d = 0; d < rank; d++)
    volume *= (double)block[d];
  for (int d = 0; d < rank; d++)
    cells += 2 * volume / (double)block[d];
  return cells;
}

/* Over every way to lay at most `pes` PEs along dimensions d and later, in powers of two. */
static double least_halo(const DivisionRequest *shape, long *block, int d, long pes) {
  if (d == shape->rank)
    return halo_cells(shape->rank, block);
  double least = INFINITY;
  for (long parts = 1; parts <= pes; parts *= 2) {
    block[d] = (shape->extents[d] + parts - 1) / parts;
    least = fmin(least, least_halo(shape, block, d + 1, pes / parts));
  }
  return least;
}

static void check_layers(const Division *division) {
  for (int d = 0; d < division->rank; d++) {
    long parts = 1;
    for (int layer = 0; layer < mncore_machine.layer_count; layer++)
      parts *= division->layer_parts[layer][d];
    cr_assert_eq(parts, division->parts[d]);
  }
  for (int layer = 0; layer < mncore_machine.layer_count; layer++) {
    long parts = 1;
    for (int d = 0; d < division->rank; d++)
      parts *= division->layer_parts[layer][d];
    cr_assert_leq(parts, mncore_machine.layers[layer].fan_out);
  }
}

Test(division, no_division_of_an_odd_shape_has_less_halo) {
  static const long sides[] = {1, 3, 33, 65, 127, 301, 4099};
  enum { SIDES = sizeof sides / sizeof *sides };
  for (int rank = 1, shapes = SIDES; rank <= 4; rank++, shapes *= SIDES)
    for (int number = 0; number < shapes; number += rank == 4 ? 13 : 1) {
      DivisionRequest shape = {.rank = rank};
      for (int d = 0, rest = number; d < rank; d++, rest /= SIDES)
        shape.extents[d] = sides[rest % SIDES];
      Division division = divide(&mncore_machine, &shape);
      long block[MAX_GRID_RANK];
      cr_assert_eq(halo_cells(rank, division.block), least_halo(&shape, block, 0, PES));
      check_layers(&division);
      for (int d = 0; d < rank; d++) {
        cr_assert_geq(division.used[d] * division.block[d], shape.extents[d]);
        cr_assert_lt((division.used[d] - 1) * division.block[d], shape.extents[d]);
      }
    }
}

Test(division, written_parts_are_kept_and_the_rest_chosen) {
  DivisionRequest request = {2, {600, 600}, {[MNCORE_L2B] = {3, 0}, [MNCORE_MAB] = {1, 2}}};
  Division division = divide(&mncore_machine, &request);
  check_layers(&division);
  cr_assert(division.layer_parts[MNCORE_L2B][0] == 3 && division.layer_parts[MNCORE_L2B][1] == 5);
  cr_assert(division.layer_parts[MNCORE_MAB][0] == 1 && division.layer_parts[MNCORE_MAB][1] == 2);
  cr_assert(division.parts[0] == 24 && division.parts[1] == 40);
}

Test(local_memory, a_large_stencil_is_cut_into_tiles_that_fit) {
  const LocalArray arrays[] = {{8, {true, true}, {2, 2}, false, 0},
                               {8, {true, true}, {0}, false, 0}};
  const LocalDemand demand = {2, arrays, 0, 0};
  const long extents[] = {20000, 20000};
  Division division = divide_shape(2, extents[0], extents[1], 0);
  long chunk;
  cr_assert(fit_local_memory(&mncore_machine, &demand, extents, &division, &chunk));
  double bytes = local_bytes_needed(&demand, &division, chunk);
  cr_assert(bytes <= mncore_machine.local_bytes && bytes > mncore_machine.local_bytes / 2.0);
}

Test(local_memory, a_whole_operand_that_is_too_large_is_refused) {
  const LocalArray arrays[] = {{8, {true}, {0}, false, 0}, {.fixed_bytes = 70000}};
  const long extents[] = {100000};
  Division division = divide_shape(1, extents[0], 0, 0);
  long chunk;
  cr_assert_not(fit_local_memory(&mncore_machine, &(LocalDemand){2, arrays, 0, 0}, extents,
                                 &division, &chunk));
}
