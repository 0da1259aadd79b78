/* A tile is a copy, so it is right only if no store can reach its cells by another way. Whatever
   cannot be shown to be safe is left untiled. */
#include "runtime/scratchpad/arrays.h"

#include "runtime/core/services.h"
#include "runtime/layout/division.h"
#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/window.h"

#include <stdlib.h>
#include <string.h>

/* Operands further apart than this would share a tile that is mostly gap. */
enum { NEAR_SHIFT = 16 };

static bool can_join(const Use *all, const Use *use) {
  if (all->is_irregular || use->is_irregular || !same_grid(&all->grid, &use->grid))
    return false;
  for (int d = 0; d < use->grid.rank; d++) {
    long gap = labs(all->shift[d] - use->shift[d]);
    if (all->axis[d] != use->axis[d] || all->grid.period[d] != use->grid.period[d] ||
        (use->axis[d] >= 0 && gap > (use_writes(all) && use_writes(use) ? 0 : NEAR_SHIFT)))
      return false;
  }
  return boxes_meet(&all->bounds, &use->bounds);
}

static bool stores_own_cells(const Job *job, const Use *use) {
  if (job->is_serial || !(use->flags & ACC2MNCL_OWNED))
    return false;
  Box cells = own_cells(use, &job->box);
  for (int d = 0; d < cells.rank; d++)
    if (use->grid.period[d] && (cells.lower[d] < 0 || cells.upper[d] >= use->grid.period[d]))
      return false;
  return true;
}

static void add_to_array(JobArray *array, const Job *job, const Use *use) {
  Use *all = &array->all;
  unsigned snapshot = job->is_serial ? 0 : all->flags & use->flags & ACC2MNCL_SNAPSHOT;
  all->flags = ((all->flags | use->flags) & ~ACC2MNCL_SNAPSHOT) | snapshot;
  all->access.stages |= use->access.stages;
  all->access.is_loaded |= use->access.is_loaded;
  all->access.wraps &= use->access.wraps;
  all->bytes = (Stretch){lesser(all->bytes.first, use->bytes.first),
                         greater(all->bytes.end, use->bytes.end)};
  box_include(&all->bounds, use->bounds);
  array->is_untiled |= use->is_irregular || use->flags & ACC2MNCL_ATOMIC;
  if (!use_writes(use))
    return;
  memcpy(all->shift, use->shift, sizeof all->shift);
  box_include(&array->written, written_cells(use, &job->box));
  array->is_untiled |= !stores_own_cells(job, use);
}

static long common_divisor(long first, long second) {
  return second ? common_divisor(second, first % second) : labs(first);
}

/* As a[2 * i] and a[2 * i + 1] do. */
static bool interleave(const Grid *first, const Grid *second) {
  long step = 0;
  for (int d = 0; d < first->rank; d++)
    step = common_divisor(step, first->stride[d]);
  for (int d = 0; d < second->rank; d++)
    step = common_divisor(step, second->stride[d]);
  long gap = step ? floor_remainder(second->origin - first->origin, step) : 0;
  return gap >= first->element_bytes && step - gap >= second->element_bytes;
}

static bool may_overlap(const Use *first, const Use *second) {
  if (first->grid.buffer != second->grid.buffer || first->bytes.first >= second->bytes.end ||
      second->bytes.first >= first->bytes.end || interleave(&first->grid, &second->grid))
    return false;
  if (first->is_irregular || second->is_irregular || !same_grid(&first->grid, &second->grid))
    return true;
  Box both = first->bounds;
  box_include(&both, second->bounds);
  return boxes_meet(&first->bounds, &second->bounds) || !cells_are_distinct(&first->grid, &both);
}

static int writers_of(const JobArrays *arrays, const Buffer *buffer) {
  int count = 0;
  for (const JobArray *array = arrays->items; array < arrays->items + arrays->count; array++)
    count += use_writes(&array->all) && array->all.grid.buffer == buffer;
  return count;
}

/* A span may be stored back whole, over whatever lies between its cells. And a buffer with written
   tiles may be forked, which a direct access would not follow. */
void untile_array(JobArrays *arrays, int index) {
  const Buffer *buffer = arrays->items[index].all.grid.buffer;
  arrays->items[index].is_untiled = true;
  for (int other = 0; other < arrays->count && writers_of(arrays, buffer); other++)
    arrays->items[other].is_untiled |= arrays->items[other].all.grid.buffer == buffer;
}

static bool can_write_tiles(const JobArrays *arrays, JobArray *array, bool is_chain) {
  for (const JobArray *other = arrays->items; other < arrays->items + arrays->count; other++) {
    if (other == array || !may_overlap(&array->all, &other->all))
      continue;
    if (is_chain || use_writes(&other->all) || !(other->all.flags & ACC2MNCL_SNAPSHOT))
      return false;
    array->has_other_reader = true;
  }
  return cells_are_distinct(&array->all.grid, &array->all.bounds);
}

JobArrays gather_arrays(Job *const *jobs, int job_count) {
  int most = 1;
  for (int j = 0; j < job_count; j++)
    most += jobs[j]->use_count;
  JobArrays arrays = {.items = allocate(most * sizeof(JobArray))};
  for (int j = 0; j < job_count; j++)
    EACH_USE(use, jobs[j]) {
      use->array = 0;
      while (use->array < arrays.count && !can_join(&arrays.items[use->array].all, use))
        use->array++;
      if (use->array == arrays.count)
        arrays.items[arrays.count++] =
            (JobArray){.all = *use, .written = empty_box(use->grid.rank)};
      add_to_array(&arrays.items[use->array], jobs[j], use);
    }
  for (int index = 0; index < arrays.count; index++) {
    JobArray *array = &arrays.items[index];
    if (array->is_untiled ||
        (use_writes(&array->all) && !can_write_tiles(&arrays, array, job_count > 1)))
      untile_array(&arrays, index);
  }
  return arrays;
}

void fork_array(const JobArrays *arrays, int index) {
  const JobArray *array = &arrays->items[index];
  if (!array->is_untiled && !is_empty_box(&array->written))
    fork_buffer(&array->all.grid,
                writers_of(arrays, array->all.grid.buffer) == 1 ? &array->written : NULL);
}

void join_arrays(const JobArrays *arrays) {
  run_commands_now();
  for (int index = 0; index < arrays->count; index++)
    join_buffer(arrays->items[index].all.grid.buffer);
}
