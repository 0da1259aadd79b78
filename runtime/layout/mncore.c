/* The first MN-Core. Its 72 KB memories are taken to hold 8192 words of 64 bits. No link rates are
   published for it, so the costs follow its successor's manual. */
#include "runtime/layout/mncore.h"

#include <stddef.h>

enum { KIB = 1024 };

const Machine mncore_machine = {
    .name = "mncore",
    .summary = "MN-Core, 8192 PEs in lock-step; MNCL",
    .layer_count = 4,
    .layers = {{"L2B", "L2", 16, 64L * KIB, 0.25},
               {"L1B", "L1", 8, 64L * KIB, 0.125},
               {"MAB", "mab", 16, 0, 0.0625},
               {"PE", "pe", 4, 64L * KIB, 0.125}},
    .local_bytes = 64L * KIB,
    .global_bytes = 32L * KIB * KIB * KIB,
    .is_lock_step = true,
};

const Machine mncore_small_machine = {
    .name = "mncore-small",
    .summary = "a cut-down MN-Core for tests, 64 PEs with 8 KiB each",
    .layer_count = 4,
    .layers = {{"L2B", NULL, 2, 8L * KIB, 0.25},
               {"L1B", NULL, 2, 8L * KIB, 0.125},
               {"MAB", NULL, 4, 0, 0.0625},
               {"PE", NULL, 4, 8L * KIB, 0.125}},
    .local_bytes = 8L * KIB,
    .global_bytes = 32L * KIB * KIB * KIB,
    .is_lock_step = true,
};
