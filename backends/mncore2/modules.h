/* Blocks, persistent arrays and .cl files for a unit's kernels. All sizes are fixed here; a launch
   of any size runs as one or more tiles of them. */
#ifndef BACKENDS_MNCORE2_MODULES_H
#define BACKENDS_MNCORE2_MODULES_H

#include "backends/backend.h"
#include "backends/mncore2/schedule.h"

/* One .cl file. Its kernels share its persistent arrays. */
typedef struct {
  const char *stem;
  Schedules schedules;
  LIST(PeArray *) arrays;
  Strings array_names; /* as the MNCL has them */
} Module;

typedef LIST(Module) Modules;

/* Leaves to the host the kernels that the dialect cannot express. */
Modules plan_modules(Unit *unit);

long block_cells(const Division *division);
/* The cells of an array along an axis, and in all, with its halo or without. */
long array_width(const PeArray *array, int axis, bool with_halo);
long array_words(const PeArray *array, bool with_halo);
/* The words that one launch of its fill or drain kernel moves. */
int part_words(const PeArray *array);
int array_index(const Module *module, const PeArray *array);
/* Of the variables that pass between phases, for which the module has one array. */
long kept_words(const Module *module);
/* The PEs whose numbers differ only in the axes after this one. */
long axis_stride(const Division *division, int axis);
Halo margin_of(const Schedule *schedule);
/* The trips of a host loop that one launch of the phase's second kernel makes; 1 if it has none. */
long batched_trips(const Schedule *schedule, const Phase *phase);

/* Adds STEM.cl and STEM.param, and names the arrays. */
void emit_mncl(Unit *unit, Module *module, Output *output);
void emit_mncore2_host(Unit *unit, Modules modules, Output *output);

#endif
