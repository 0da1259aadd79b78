/* Lays the launches of a chain over one grid, so that those that share cells share tiles. */
#ifndef RUNTIME_CPU_GRID_H
#define RUNTIME_CPU_GRID_H

#include "runtime/core/launch_copy.h"
#include "runtime/cpu/dependence.h"

typedef struct {
  const Launch *main; /* a large launch, whose axes give the directions */
  int axes[DIRECTIONS];
  Bounds bounds[DIRECTIONS];
  LaunchCopy *const *neighbours; /* launches that show how arrays lie on the grid */
  int neighbour_count;
} Grid;

static inline long grid_length(const Grid *grid, int direction) {
  return grid->bounds[direction].high - grid->bounds[direction].low + 1;
}

/* From the first few of the launches. */
Grid choose_grid(LaunchCopy *const *launches, int count);
/* Returns false if the launch belongs on another grid. */
bool place_launch(const Grid *grid, const Launch *launch, PlacedLaunch *placed);

#endif
