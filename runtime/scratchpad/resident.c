/* The arrays that are on the chip, and the copies that keep them true. */
#include "runtime/scratchpad/resident.h"

#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/window.h"

#include <math.h>
#include <stdlib.h>
#include <utlist.h>

static Resident *residents;

LeasePool *resident_pool(void) {
  static LeasePool pool;
  pool.whole = board.arena;
  return &pool;
}

Resident *find_resident(const Buffer *buffer) {
  Resident *resident;
  LL_SEARCH_SCALAR(residents, resident, grid.buffer, buffer);
  return resident;
}

LocalTile resident_tile(const Resident *resident, int unit) {
  return lay_out_tile(&resident->grid, &resident->held[unit], resident->lease.first,
                      resident->pairing);
}

double resident_bytes(const Resident *resident) {
  double bytes = 8;
  for (int unit = 0; unit < board.chip->units; unit++)
    bytes =
        fmax(bytes, tile_bytes_at_most(&resident->grid, &resident->held[unit], resident->pairing));
  return bytes;
}

static void transfer_blocks(const Resident *resident, Opcode command) {
  begin_window_use();
  for (int unit = 0; unit < board.chip->units; unit++) {
    LocalTile tile = resident_tile(resident, unit);
    transfer_cells(unit, command, &resident->grid, &tile,
                   resident->is_divided ? &resident->owned[unit] : &resident->held[unit]);
  }
}

void admit_resident(Resident *resident, bool needs_values) {
  take_lease(resident_pool(), &resident->lease, (long)resident_bytes(resident));
  LL_PREPEND(residents, resident);
  resident->halo = resident->is_divided ? HALO_STALE : HALO_FRESH;
  if (needs_values)
    transfer_blocks(resident, COMMAND_GET);
}

static bool is_corner(const Box *cells, const Box *owned) {
  int outside = 0;
  for (int d = 0; d < cells->rank; d++)
    outside += cells->lower[d] > owned->upper[d] || cells->upper[d] < owned->lower[d];
  return outside > 1;
}

static void push_piece(const Resident *resident, int receiver, const WrappedPiece *piece,
                       HaloState wanted) {
  LocalTile tile = resident_tile(resident, receiver),
            to = renumbered_tile(tile, resident->grid.rank, piece->starts);
  for (int owner = 0; owner < board.chip->units; owner++) {
    Box cells = box_intersection(&piece->box, &resident->owned[owner]);
    if (is_empty_box(&cells) || (owner == receiver && to.origin == tile.origin) ||
        (wanted == HALO_FACES_FRESH && is_corner(&cells, &resident->owned[receiver])))
      continue;
    LocalTile from = resident_tile(resident, owner);
    push_cells(owner, 1ULL << receiver, &resident->grid, &from, &to, &cells);
  }
}

void refresh_halos(Resident *resident, HaloState wanted) {
  for (int unit = 0; unit < board.chip->units; unit++)
    for (WrappedPiece piece = {0};
         next_wrapped_piece(&resident->held[unit], resident->grid.period, &piece);)
      push_piece(resident, unit, &piece, wanted);
  resident->halo = wanted;
}

void write_back_residents(const Buffer *buffer) {
  Resident *resident;
  LL_FOREACH(residents, resident) {
    if ((buffer && resident->grid.buffer != buffer) || !resident->is_dirty)
      continue;
    transfer_blocks(resident, COMMAND_PUT);
    resident->is_dirty = false;
  }
  run_commands_now();
}

void discard_resident(const Buffer *buffer) {
  Resident *resident, *next;
  run_commands_now();
  LL_FOREACH_SAFE(residents, resident, next) {
    if (buffer && resident->grid.buffer != buffer)
      continue;
    end_lease(resident_pool(), &resident->lease);
    LL_DELETE(residents, resident);
    free(resident);
  }
}

void evict_residents(const Buffer *buffer) {
  write_back_residents(buffer);
  discard_resident(buffer);
}
