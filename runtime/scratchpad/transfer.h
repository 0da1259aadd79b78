/* Tiles in the arenas, and the copies that fill and empty them. */
#ifndef RUNTIME_SCRATCHPAD_TRANSFER_H
#define RUNTIME_SCRATCHPAD_TRANSFER_H

#include "runtime/scratchpad/job.h"

/* A cell of it lies at origin + sum(stride * coordinate) in the arena. */
typedef struct {
  long origin, stride[ACC2MNCL_MAX_RANK];
  long bytes;
} LocalTile;

enum { UNPAIRED = -1 };

/* How to pad an operand's tiles for a chip that loads pairs: the parity of the last coordinates
   that should be 8-byte aligned, or UNPAIRED. */
int pairing_of(const Use *use);
LocalTile lay_out_tile(const Grid *grid, const Box *cells, long offset, int pairing);
/* The same tile with `starts` taken from its coordinates. */
LocalTile renumbered_tile(LocalTile tile, int rank, const long *starts);
/* The most that a tile of these widths can take. */
double tile_bytes_at_most(const Grid *grid, const Box *cells, int pairing);

/* COMMAND_GET or COMMAND_PUT. Cells that lie outside the buffer are left out. */
void transfer_cells(int unit, Opcode command, const Grid *grid, const LocalTile *tile,
                    const Box *cells);
/* `from` and `to` must give the cells the same coordinates. */
void push_cells(int unit, uint64_t receivers, const Grid *grid, const LocalTile *from,
                const LocalTile *to, const Box *cells);

#endif
