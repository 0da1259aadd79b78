/* The runtime cannot tell what a hand-written kernel touches, so it gives back everything. */
#include "acc2mncl_mncl.h"
#include "runtime/core/device.h"
#include "runtime/core/statistics.h"
#include "runtime/mncore/job.h"

#include <string.h>

typedef struct {
  void (*call)(void *const *arguments);
  void *const *arguments;
} HandWritten;

static void call_hand_written(void *const *argument) {
  const HandWritten *kernel = argument[0];
  kernel->call(kernel->arguments);
}

static PeGrid grid_of(const Machine *machine, int rank, const long *extents) {
  if (rank < 1 || rank > MAX_GRID_RANK)
    fail_at(NULL, 0, "a grid of PEs has 1 to %d dimensions, not %d", MAX_GRID_RANK, rank);
  PeGrid grid = {.rank = rank};
  DivisionRequest request = {.rank = rank};
  for (int d = 0; d < rank; d++) {
    if (extents[d] < 1 || extents[d] > pes_from_layer(machine, 0) / grid_pes(d, extents))
      fail_at(NULL, 0, "a grid has 1 to %ld PEs on %s", pes_from_layer(machine, 0), machine->name);
    grid.size[d] = grid.count[d] = request.extents[d] = extents[d];
  }
  Division division = divide(machine, &request);
  memcpy(grid.layer_parts, division.layer_parts, sizeof grid.layer_parts);
  return grid;
}

void acc2mncl_launch_mncl(void (*call)(void *const *arguments), void *const *arguments, int rank,
                          const long *extents) {
  lock_runtime();
  const Machine *machine = opened_machine();
  if (!machine)
    fail_at(NULL, 0, "an MNCL kernel needs --target=mncore, and data that is on the device");
  PeGrid grid = grid_of(machine, rank, extents);
  claim_all_buffers();
  make_room(machine->local_bytes);
  BoardArgument kernel = {.pointer = &(HandWritten){call, arguments}};
  acc2mncl_board_run(&(BoardLaunch){.entry = call_hand_written, grid, 1, &kernel});
  core_counts.device_regions++;
  unlock_runtime();
}
