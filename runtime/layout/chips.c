/* Epiphany's rates were measured on a Parallella board by others. MPPA's are worked out from link
   widths. `local_bytes` is what a unit has for data before code and stacks are counted. */
#include "runtime/layout/chips.h"

enum { KIB = 1024, MIB = KIB * KIB };

#define EPIPHANY(machine_name, description, cores)                                                 \
  {                                                                                                \
    .machine = {.name = (machine_name),                                                            \
                .summary = (description),                                                          \
                .layer_count = 1,                                                                  \
                .layers = {{"core", 0, (cores), 32L * KIB, 0.3}},                                  \
                .local_bytes = 32L * KIB,                                                          \
                .global_bytes = 1024L * MIB,                                                       \
                .addresses_global_memory = true,                                                   \
                .has_complex = true},                                                              \
    .units = (cores), .workers = 1, .window_bytes = 32L * MIB, .staging_bytes = 2L * MIB,          \
    .loads_pairs = true, .cycles_per_window_byte = 3.7, .bytes_per_row = 4, .bytes_per_task = 56   \
  }

#define MPPA(machine_name, description, clusters, memory, has_ddr_loads, link_cycles, ddr_cycles)  \
  {                                                                                                \
    .machine = {.name = (machine_name),                                                            \
                .summary = (description),                                                          \
                .layer_count = 2,                                                                  \
                .layers = {{"cluster", 0, (clusters), (memory), (link_cycles)},                    \
                           {"PE", 0, 16, 16L * KIB, 0.125}},                                       \
                .local_bytes = (memory),                                                           \
                .global_bytes = 4096L * MIB,                                                       \
                .addresses_global_memory = (has_ddr_loads),                                        \
                .has_complex = true},                                                              \
    .units = (clusters), .workers = 16, .window_bytes = 1024L * MIB, .staging_bytes = 32L * MIB,   \
    .cycles_per_window_byte = (ddr_cycles), .bytes_per_row = 32, .bytes_per_task = 4096            \
  }

const Chip epiphany_chip = EPIPHANY("epiphany", "Adapteva Epiphany-III, 4 x 4 cores; eSDK", 16);
const Chip epiphany64_chip = EPIPHANY("epiphany64", "Adapteva Epiphany-IV, 8 x 8 cores; eSDK", 64);
const Chip coolidge_chip =
    MPPA("mppa", "Kalray MPPA Coolidge, 5 clusters of 16 cores", 5, 4L * MIB, true, 0.0625, 0.025);
const Chip bostan_chip = MPPA("mppa-bostan", "Kalray MPPA Bostan, 16 clusters of 16 cores", 16,
                              2L * MIB, false, 0.25, 0.1);

Division divide_among_units(const Chip *chip, const DivisionRequest *request) {
  Machine units = chip->machine;
  units.layer_count = 1;
  return divide(&units, request);
}
