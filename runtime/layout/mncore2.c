/* Division clauses name the first MN-Core's layers, whose fan-outs differ, so none applies here. */
#include "runtime/layout/mncore2.h"

enum { KIB = 1024 };

const Machine mncore2_machine = {
    .name = "mncore2",
    .summary = "MN-Core 2, 4096 PEs in lock-step; the open SDK's MNCL",
    .layer_count = 4,
    .layers = {{"L2B", .fan_out = 8, 256L * KIB, 0.25},
               {"L1B", .fan_out = 8, 64L * KIB, 0.125},
               {"MAB", .fan_out = 16, 0, 0.0625},
               {"PE", .fan_out = 4, 32L * KIB, 0.125}},
    .local_bytes = 32L * KIB,
    .global_bytes = 16L * KIB * KIB * KIB,
    .is_lock_step = true,
    .runs_straight_line_code = true,
};

bool place_persistent_array(long used[2], long words) {
  for (int memory = 0; memory < 2; memory++) {
    /* The vendor's compiler keeps one word of LM0. */
    if (used[memory] + words <= MNCORE2_MEMORY_WORDS - (memory == 0)) {
      used[memory] += words;
      return true;
    }
  }
  return false;
}

unsigned long boundary_flags(int pe) {
  enum { DATA_EDGE_BIT = 8 };
  int layers = mncore2_machine.layer_count;
  for (int layer = 0; layer < layers; layer++) {
    long size = pes_from_layer(&mncore2_machine, layer);
    int right_bit = layer ? 2 * (layers - 1 - layer) : DATA_EDGE_BIT;
    if (pe % size == 0 || pe % size == size - 1)
      return 1UL << (right_bit + (pe % size == 0));
  }
  return 0;
}
