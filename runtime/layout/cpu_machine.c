/* The host's own cores. Their number and their caches are known only when the program runs. */
#include "runtime/layout/cpu_machine.h"

const Machine cpu_machine = {
    .name = "cpu",
    .summary = "the host's cores, through OpenMP threads",
    .layer_count = 1,
    .layers = {{.name = "thread", .fan_out = 1}},
    .addresses_global_memory = true,
    .has_long_double = true,
    .has_complex = true,
};
