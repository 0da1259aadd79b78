/* The trace goes backwards from the cells that the tile must store. `loaded` holds the cells whose
   values matter at that point of the chain, so at the end it is what must be loaded. */
#include "runtime/scratchpad/trace.h"

#include "runtime/core/services.h"

#include <stdlib.h>

static void trace_job(const TileTrace *trace, int j, const Box *own, bool has_edges) {
  const Job *job = trace->jobs[j];
  Box limits = job->box;
  for (int axis = 0; axis < limits.rank; axis++)
    if (!has_edges || trace->periods[axis]) {
      limits.lower[axis] = -FAR;
      limits.upper[axis] = FAR;
    }
  Box box = box_intersection(own, &limits);
  EACH_USE(use, job) {
    if (use_writes(use) && j < trace->job_count - 1)
      box_include(&box, iterations_for(use, &trace->cells[use->array].loaded, limits));
  }
  trace->boxes[j] = box;
  EACH_USE(use, job) {
    Box *loaded = &trace->cells[use->array].loaded;
    Box written = written_cells(use, &box);
    if (has_edges && use->flags & ACC2MNCL_COVERED && box_contains(&written, loaded))
      *loaded = empty_box(loaded->rank);
  }
  EACH_USE(use, job) {
    Box touched = has_edges ? touched_cells(use, &box) : cells_with_halo(use, &box);
    box_include(&trace->cells[use->array].held, touched);
    if (use->flags & ACC2MNCL_READ)
      box_include(&trace->cells[use->array].loaded, touched);
  }
}

static void trace_chain(const TileTrace *trace, const Box *own, bool has_edges) {
  for (int index = 0; index < trace->arrays.count; index++) {
    const JobArray *array = &trace->arrays.items[index];
    Box stored = use_writes(&array->all) ? own_cells(&array->all, own) : array->written;
    if (has_edges)
      stored = box_intersection(&stored, &array->written);
    trace->cells[index] = (TileCells){stored, stored, stored};
  }
  for (int j = trace->job_count - 1; j >= 0; j--)
    trace_job(trace, j, own, has_edges);
}

void trace_tile(const TileTrace *trace, const Box *own) {
  trace_chain(trace, own, true);
}

Box widest_cells(const TileTrace *trace, int array, const Box *shape) {
  const Use *all = &trace->arrays.items[array].all;
  Box cells = all->bounds;
  for (int d = 0; d < cells.rank; d++)
    if (all->axis[d] >= 0) {
      long width = box_width(&trace->reach[array], d) + box_width(shape, all->axis[d]) - 1;
      if (all->grid.period[d] || width < box_width(&cells, d))
        cells.upper[d] = cells.lower[d] + greater(width, 1) - 1;
    }
  return cells;
}

void fork_shared_arrays(const TileTrace *trace, const Box *space) {
  trace_tile(trace, space);
  for (int index = 0; index < trace->arrays.count; index++) {
    const JobArray *array = &trace->arrays.items[index];
    Box own = own_cells(&array->all, &(Box){.rank = space->rank});
    bool loads_halo =
        !is_empty_box(&trace->cells[index].loaded) && !box_contains(&own, &trace->reach[index]);
    if (loads_halo || array->has_other_reader)
      fork_array(&trace->arrays, index);
  }
}

static bool goes_round(const Use *use, int d, long period) {
  if (use->grid.period[d])
    return use->grid.period[d] == period;
  return !use->shift[d] && !use->below[d] && !use->above[d] && box_width(&use->bounds, d) == period;
}

/* The jobs must all run from 0 to the period, and reach their neighbours only by wrapping. */
static long period_of_chain(const TileTrace *trace, int axis) {
  long period = box_width(&trace->jobs[0]->box, axis);
  bool wraps = false;
  for (int j = 0; j < trace->job_count; j++) {
    const Job *job = trace->jobs[j];
    if (job->box.lower[axis] != 0 || job->box.upper[axis] != period - 1)
      return 0;
    EACH_USE(use, job) {
      for (int d = 0; d < use->grid.rank; d++) {
        if (use->axis[d] != axis)
          continue;
        wraps |= use->grid.period[d];
        if (!goes_round(use, d, period))
          return 0;
      }
    }
  }
  return wraps ? period : 0;
}

/* An operand that stays within the period loses nothing by being called periodic. */
static void make_periodic(Job *job, const long *periods) {
  EACH_USE(use, job) {
    use->access.wraps |= !grid_wraps(&use->grid);
    for (int d = 0; d < use->grid.rank; d++)
      if (use->axis[d] >= 0 && periods[use->axis[d]])
        use->grid.period[d] = periods[use->axis[d]];
  }
}

TileTrace create_trace(Job *const *jobs, int job_count) {
  TileTrace trace = {.jobs = jobs, .job_count = job_count};
  for (int axis = 0; job_count > 1 && axis < jobs[0]->box.rank; axis++)
    trace.periods[axis] = period_of_chain(&trace, axis);
  for (int j = 0; job_count > 1 && j < job_count; j++)
    make_periodic(jobs[j], trace.periods);
  trace.arrays = gather_arrays(jobs, job_count);
  trace.boxes = allocate(job_count * sizeof(Box));
  trace.cells = allocate((trace.arrays.count + 1) * sizeof(TileCells));
  trace.reach = allocate((trace.arrays.count + 1) * sizeof(Box));
  trace_chain(&trace, &(Box){.rank = jobs[0]->box.rank}, false);
  for (int index = 0; index < trace.arrays.count; index++)
    trace.reach[index] = trace.cells[index].held;
  return trace;
}

void free_trace(TileTrace *trace) {
  free(trace->arrays.items);
  free(trace->boxes);
  free(trace->cells);
  free(trace->reach);
}
