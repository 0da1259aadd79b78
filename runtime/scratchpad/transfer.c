/* A box of cells becomes a strided block with as few dimensions as possible, and the block becomes
   copies of at most three. */
#include "runtime/scratchpad/transfer.h"

#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/window.h"

#include <stdlib.h>

/* Dimension 0 is the run of bytes, and the others follow fastest first. */
typedef struct {
  long local, remote;
  int rank;
  struct {
    long count, local, remote;
  } steps[ACC2MNCL_MAX_RANK + 1];
} Block;

typedef struct {
  int unit;
  Opcode command;
  const Grid *grid;
  uint64_t receivers;
} Route;

int pairing_of(const Use *use) {
  int last = use->grid.rank - 1;
  bool pairs = board.chip->loads_pairs && use->grid.element_bytes == 4 && use->axis[last] >= 0;
  return pairs ? (int)(use->shift[last] & 1) : UNPAIRED;
}

LocalTile lay_out_tile(const Grid *grid, const Box *cells, long offset, int pairing) {
  LocalTile tile = {.origin = offset, .bytes = grid->element_bytes};
  Box padded = *cells;
  int last = grid->rank - 1;
  if (pairing != UNPAIRED) {
    padded.lower[last] -= (padded.lower[last] - pairing) & 1;
    padded.upper[last] += box_width(&padded, last) & 1;
  }
  /* Cells keep the order that they have in the buffer, so that no copy runs backwards. */
  for (int d = last; d >= 0; d--) {
    bool is_reversed = grid->stride[d] < 0;
    tile.stride[d] = is_reversed ? -tile.bytes : tile.bytes;
    tile.origin -= tile.stride[d] * (is_reversed ? padded.upper[d] : padded.lower[d]);
    tile.bytes *= greater(box_width(&padded, d), 0);
  }
  tile.bytes = round_to_8(tile.bytes);
  return tile;
}

double tile_bytes_at_most(const Grid *grid, const Box *cells, int pairing) {
  Box padded = *cells;
  int last = grid->rank - 1;
  if (pairing != UNPAIRED)
    padded.upper[last] += 2 - (box_width(cells, last) & 1);
  double bytes = box_volume(&padded) * (double)grid->element_bytes;
  return bytes < INT32_MAX ? (double)round_to_8((long)bytes) : bytes;
}

static Block make_block(const Grid *grid, const Box *cells, const LocalTile *tile, long origin,
                        const long *strides) {
  Block block = {tile->origin, origin, 1, {{grid->element_bytes, 1, 1}}};
  for (int d = grid->rank - 1; d >= 0; d--) {
    long corner = strides[d] < 0 ? cells->upper[d] : cells->lower[d];
    long count = box_width(cells, d), local = labs(tile->stride[d]), remote = labs(strides[d]);
    block.local += corner * tile->stride[d];
    block.remote += corner * strides[d];
    __typeof__(*block.steps) *inner = &block.steps[block.rank - 1];
    if (local == inner->count * inner->local && remote == inner->count * inner->remote)
      inner->count *= count;
    else if (count > 1)
      block.steps[block.rank++] = (__typeof__(*inner)){count, local, remote};
  }
  return block;
}

static long remote_end(const Block *block) {
  long end = block->remote + 1;
  for (int d = 0; d < block->rank; d++)
    end += (block->steps[d].count - 1) * block->steps[d].remote;
  return end;
}

/* Whether the block is a part of a C array of at most three dimensions, on both sides. */
static bool is_one_copy(const Block *block) {
  for (int d = 1; d < block->rank; d++) {
    __typeof__(*block->steps) inner = block->steps[d - 1], outer = block->steps[d];
    if (d > 2 || outer.remote > INT32_MAX || outer.remote < inner.count * inner.remote ||
        outer.remote % inner.remote || outer.local % inner.local)
      return false;
  }
  return true;
}

static void send_copy(const Route *route, const Block *block) {
  Copy copy = {.local = block->local, .bytes = block->steps[0].count, .rows = 1, .planes = 1};
  if (block->rank > 1) {
    copy.rows = block->steps[1].count;
    copy.local_row = block->steps[1].local;
    copy.remote_row = block->steps[1].remote;
  }
  if (block->rank > 2) {
    copy.planes = block->steps[2].count;
    copy.local_plane = block->steps[2].local;
    copy.remote_plane = block->steps[2].remote;
  }
  Buffer *buffer = route->grid->buffer;
  Home home = {0};
  if (route->command == COMMAND_GET)
    home = home_for_reading(buffer);
  else if (route->command == COMMAND_PUT)
    home = home_for_writing(buffer, (Stretch){block->remote, remote_end(block)});
  if (home.host) {
    add_staged_copy(route->unit, route->command, &copy, home.host + block->remote);
    return;
  }
  copy.remote = home.offset + block->remote;
  copy.receivers = route->receivers;
  add_copy(route->unit, route->command, &copy);
}

/* Halves the block until each part is one copy and lies wholly inside or outside the buffer. */
static void send_block(const Route *route, Block block) {
  while (block.rank > 1 && block.steps[block.rank - 1].count == 1)
    block.rank--;
  long end = remote_end(&block);
  long limit = route->command == COMMAND_PUSH ? end : (long)route->grid->buffer->bytes;
  if (end <= 0 || block.remote >= limit)
    return;
  if (block.remote >= 0 && end <= limit && is_one_copy(&block)) {
    send_copy(route, &block);
    return;
  }
  int outer = block.rank - 1;
  Block half = block;
  long count = half.steps[outer].count /= 2;
  send_block(route, half);
  block.steps[outer].count -= count;
  block.local += count * block.steps[outer].local;
  block.remote += count * block.steps[outer].remote;
  send_block(route, block);
}

LocalTile renumbered_tile(LocalTile tile, int rank, const long *starts) {
  for (int d = 0; d < rank; d++)
    tile.origin += starts[d] * tile.stride[d];
  return tile;
}

void transfer_cells(int unit, Opcode command, const Grid *grid, const LocalTile *tile,
                    const Box *cells) {
  for (WrappedPiece piece = {0}; next_wrapped_piece(cells, grid->period, &piece);) {
    LocalTile moved = renumbered_tile(*tile, grid->rank, piece.starts);
    send_block(&(Route){unit, command, grid, 0},
               make_block(grid, &piece.box, &moved, grid->origin, grid->stride));
  }
}

void push_cells(int unit, uint64_t receivers, const Grid *grid, const LocalTile *from,
                const LocalTile *to, const Box *cells) {
  if (receivers && !is_empty_box(cells))
    send_block(&(Route){unit, COMMAND_PUSH, grid, receivers},
               make_block(grid, cells, from, to->origin, to->stride));
}
