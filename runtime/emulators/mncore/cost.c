/* The rates are those of MN-Core 2's manual, and MN-Core's DRAM at 100 GB/s and 500 MHz. */
#include "runtime/emulators/mncore/cost.h"

#include "runtime/emulators/mncore/memory.h"

static const double word_bytes = 8;
static const double dram_bytes_per_cycle = 200;
static const double staging_cycles_per_word = 9; /* 8 from L2B to L1B, and 1 on to the PE */
static const double cycles_per_level = 16;       /* a step and three idle ones */

double transfer_cycles(long bytes, long bytes_per_pe) {
  return (double)bytes / dram_bytes_per_cycle +
         (double)bytes_per_pe / word_bytes * staging_cycles_per_word;
}

double reduction_cycles(long bytes_per_pe) {
  return board_machine->layer_count * (cycles_per_level + (double)bytes_per_pe / word_bytes);
}

static double face_bytes(const HaloRequest *request, int across) {
  double bytes = request->element_bytes;
  for (int d = 0; d < request->rank; d++) {
    const HaloDimension *dimension = &request->dimensions[d];
    int halo = dimension->below + dimension->above;
    /* Corners travel with the later dimensions' faces. */
    bytes *= d == across ? halo : dimension->size - (request->faces_only || d > across ? halo : 0);
  }
  return bytes;
}

/* In lock-step, every PE pays for each layer that cuts the direction anywhere. */
static double direction_cycles(const PeGrid *grid, int direction, double bytes) {
  double cycles = 0, pes_on_face = 1;
  long span = 1;
  for (int layer = board_machine->layer_count - 1; layer >= 0; layer--) {
    const long *parts = grid->layer_parts[layer];
    if (parts[direction] > 1 && span < grid->size[direction])
      cycles += cycles_per_level + bytes / word_bytes +
                bytes * pes_on_face * board_machine->layers[layer].cycles_per_byte;
    span *= parts[direction];
    for (int d = 0; d < grid->rank; d++)
      pes_on_face *= d == direction ? 1 : (double)parts[d];
  }
  return cycles;
}

double halo_cycles(const HaloRequest *request, const PeGrid *grid) {
  double cycles = 0;
  for (int d = 0; d < request->rank; d++)
    if (request->dimensions[d].direction >= 0 && face_bytes(request, d) > 0)
      cycles += direction_cycles(grid, request->dimensions[d].direction, face_bytes(request, d));
  return cycles;
}
