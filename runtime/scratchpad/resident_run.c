/* Runs a job on resident arrays. Its iterations are divided as an array that is already on the chip
   is, if there is one that will do. Each array then stays as it is, gets a wider halo, or is laid
   out anew. */
#include "runtime/scratchpad/resident.h"

#include "runtime/core/services.h"
#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/search.h"
#include "runtime/scratchpad/task.h"

#include <stdlib.h>
#include <string.h>

/* A job on less of an array than this does not bring it on to the chip. */
static const double LEAST_SHARE = 0.25;

typedef struct {
  Job *job;
  Box domains[MAX_UNITS]; /* they share out all counter values, not only the job's */
  Box boxes[MAX_UNITS];
  int count;
  Resident **arrays; /* one for each buffer; those without a lease are new */
} Layout;

static bool can_reside(const Job *job, const Use *use) {
  Box extent;
  if (use->is_irregular || use->flags & ACC2MNCL_ATOMIC || !grid_extent(&use->grid, &extent) ||
      (use_writes(use) && !(use->flags & ACC2MNCL_OWNED)) ||
      (double)use->grid.buffer->bytes > (double)board.arena.end * board.chip->units)
    return false;
  for (int d = 0; d < extent.rank; d++) {
    long period = use->grid.period[d];
    if (period ? extent.lower[d] != 0 || box_width(&extent, d) != period
               : d > 0 && (use->bounds.lower[d] < 0 || use->bounds.upper[d] > extent.upper[d]))
      return false;
  }
  EACH_USE(other, job) {
    if (other->grid.buffer == use->grid.buffer && !same_grid(&other->grid, &use->grid))
      return false;
  }
  return true;
}

/* Whether each axis is followed by exactly one dimension. */
static bool follows_each_axis(const Job *job, const Use *use) {
  int followers[ACC2MNCL_MAX_AXES] = {0};
  for (int d = 0; d < use->grid.rank; d++)
    if (use->axis[d] >= 0)
      followers[use->axis[d]]++;
  for (int axis = 0; axis < job->box.rank; axis++)
    if (followers[axis] != 1)
      return false;
  return true;
}

static Box open_ended(Box part, const Box *whole) {
  for (int d = 0; d < part.rank && !is_empty_box(&part); d++) {
    if (part.lower[d] == whole->lower[d])
      part.lower[d] = -FAR;
    if (part.upper[d] == whole->upper[d])
      part.upper[d] = FAR;
  }
  return part;
}

static Box counters_of(const Job *job, const Use *use, const Box *cells) {
  return iterations_for(use, cells, open_ended(job->box, &job->box));
}

static bool divide_as_resident(Layout *layout, const Use *use) {
  const Resident *resident = find_resident(use->grid.buffer);
  if (!resident || !resident->is_divided || !same_grid(&resident->grid, &use->grid) ||
      !follows_each_axis(layout->job, use))
    return false;
  Box space = counters_of(layout->job, use, &resident->extent);
  for (int unit = 0; unit < board.chip->units; unit++) {
    const Box *owned = &resident->owned[unit];
    for (int d = 0; d < owned->rank; d++)
      if (use->axis[d] < 0 && !is_empty_box(owned) &&
          box_width(owned, d) != box_width(&resident->extent, d))
        return false;
    layout->domains[unit] = open_ended(counters_of(layout->job, use, owned), &space);
  }
  return true;
}

static bool divide_as_any_resident(Layout *layout) {
  for (int must_write = 1; must_write >= 0; must_write--)
    EACH_USE(use, layout->job) {
      if (use_writes(use) >= must_write && divide_as_resident(layout, use))
        return true;
    }
  return false;
}

static bool divide_anew(Layout *layout) {
  const Job *job = layout->job;
  const Use *anchor = NULL;
  EACH_USE(use, job) {
    if (follows_each_axis(job, use) && (!anchor || use_writes(use) > use_writes(anchor)))
      anchor = use;
  }
  Box space = job->box, extent;
  if (anchor && grid_extent(&anchor->grid, &extent))
    space = counters_of(job, anchor, &extent);
  long parts[ACC2MNCL_MAX_RANK];
  parts_for_units(&space, parts);
  for (int unit = 0; unit < board.chip->units; unit++)
    layout->domains[unit] = open_ended(box_part(space, parts, unit), &space);
  return box_volume(&job->box) >= LEAST_SHARE * box_volume(&space);
}

static Box needed_cells(const Resident *resident, const Use *use, const Box *box) {
  return cut_to_bounds(&use->grid, touched_cells(use, box), &resident->extent);
}

static bool owners_write(const Layout *layout, const Resident *resident) {
  EACH_USE(use, layout->job) {
    if (use->grid.buffer != resident->grid.buffer || !use_writes(use))
      continue;
    for (int unit = 0; unit < board.chip->units; unit++) {
      Box written =
          cut_to_bounds(&use->grid, written_cells(use, &layout->boxes[unit]), &resident->extent);
      if (!box_contains(&resident->owned[unit], &written))
        return false;
    }
  }
  return true;
}

/* Widens the held boxes to what the job needs, and says whether any changed. */
static bool hold_needed_cells(const Layout *layout, Resident *resident) {
  bool has_grown = false;
  EACH_USE(use, layout->job) {
    if (use->grid.buffer != resident->grid.buffer)
      continue;
    for (int d = 0; d < use->grid.rank; d++)
      resident->grid.period[d] = greater(resident->grid.period[d], use->grid.period[d]);
    for (int unit = 0; unit < board.chip->units; unit++) {
      Box needed = needed_cells(resident, use, &layout->boxes[unit]);
      has_grown |= !box_contains(&resident->held[unit], &needed);
      box_include(&resident->held[unit], needed);
    }
  }
  return has_grown;
}

static void lay_out_anew(const Layout *layout, const Use *use, Resident *resident) {
  EACH_USE(other, layout->job) {
    if (other->grid.buffer == use->grid.buffer && follows_each_axis(layout->job, other) &&
        (!follows_each_axis(layout->job, use) || use_writes(other) > use_writes(use)))
      use = other;
  }
  *resident = (Resident){.grid = use->grid,
                         .is_divided = follows_each_axis(layout->job, use),
                         .pairing = pairing_of(use)};
  grid_extent(&use->grid, &resident->extent);
  Use whole = *use;
  whole.bounds = resident->extent;
  for (int unit = 0; unit < board.chip->units; unit++) {
    Box cells = resident->is_divided ? own_cells(&whole, &layout->domains[unit])
                                     : empty_box(use->grid.rank);
    resident->held[unit] = resident->owned[unit] = box_intersection(&cells, &resident->extent);
  }
}

/* Returns the array as it is, a new description, or NULL if the owners cannot do the writing. */
static Resident *array_for(const Layout *layout, const Use *use, bool keeps_old) {
  Resident *old = keeps_old ? find_resident(use->grid.buffer) : NULL;
  Resident *resident = allocate(sizeof *resident);
  if (old && same_grid(&old->grid, &use->grid) && owners_write(layout, old)) {
    *resident = *old;
    resident->lease = (Lease){0};
    resident->is_dirty = false;
    if (hold_needed_cells(layout, resident))
      return resident;
    free(resident);
    return old;
  }
  lay_out_anew(layout, use, resident);
  hold_needed_cells(layout, resident);
  if (owners_write(layout, resident))
    return resident;
  free(resident);
  return NULL;
}

static void forget_new_arrays(Layout *layout) {
  for (; layout->count > 0; layout->count--)
    if (!layout->arrays[layout->count - 1]->lease.end)
      free(layout->arrays[layout->count - 1]);
}

static bool choose_arrays(Layout *layout, bool keeps_old) {
  double bytes = (double)partials_bytes(layout->job);
  for (int unit = 0; unit < board.chip->units; unit++)
    layout->boxes[unit] = box_intersection(&layout->domains[unit], &layout->job->box);
  EACH_USE(use, layout->job) {
    use->array = 0;
    while (use->array < layout->count &&
           layout->arrays[use->array]->grid.buffer != use->grid.buffer)
      use->array++;
    if (use->array < layout->count)
      continue;
    Resident *resident = array_for(layout, use, keeps_old);
    if (resident) {
      layout->arrays[layout->count++] = resident;
      bytes += resident_bytes(resident);
    }
    if (!resident || bytes > (double)(board.arena.end - board.arena.first)) {
      forget_new_arrays(layout);
      return false;
    }
  }
  return bytes <= (double)(board.arena.end - board.arena.first);
}

static bool needs_old_values(const Job *job, const Resident *resident) {
  bool is_overwritten = false;
  EACH_USE(use, job) {
    if (use->grid.buffer != resident->grid.buffer)
      continue;
    if (use->flags & ACC2MNCL_READ)
      return true;
    is_overwritten |=
        use->flags & ACC2MNCL_COVERED && box_contains(&use->bounds, &resident->extent);
  }
  return !is_overwritten;
}

/* If the gaps are too small, everything leaves and the job's arrays come back side by side. */
static void admit_arrays(Layout *layout, Lease *partials) {
  long bytes = partials_bytes(layout->job);
  for (int index = 0; index < layout->count; index++) {
    Resident *resident = layout->arrays[index];
    if (!resident->lease.end && find_resident(resident->grid.buffer))
      evict_residents(resident->grid.buffer);
    bytes += resident->lease.end ? 0 : (long)resident_bytes(resident);
  }
  Stretch gap = largest_vacancy(resident_pool());
  if (bytes > gap.end - gap.first) {
    write_back_residents(NULL);
    for (int index = 0; index < layout->count; index++)
      if (layout->arrays[index]->lease.end) {
        layout->arrays[index] =
            memcpy(allocate(sizeof(Resident)), layout->arrays[index], sizeof(Resident));
        layout->arrays[index]->lease = (Lease){0};
      }
    discard_resident(NULL);
  }
  for (int index = 0; index < layout->count; index++)
    if (!layout->arrays[index]->lease.end)
      admit_resident(layout->arrays[index], needs_old_values(layout->job, layout->arrays[index]));
  if (partials_bytes(layout->job))
    take_lease(resident_pool(), partials, partials_bytes(layout->job));
}

static HaloState halo_needed(const Layout *layout, const Use *use) {
  const Resident *resident = layout->arrays[use->array];
  HaloState needed = HALO_STALE;
  for (int unit = 0; use->flags & ACC2MNCL_READ && unit < board.chip->units; unit++) {
    const Box *box = &layout->boxes[unit], *owned = &resident->owned[unit];
    Box touched = needed_cells(resident, use, box), own = own_cells(use, box);
    if (box_contains(owned, &touched))
      continue;
    if (use->flags & ACC2MNCL_DIAGONAL || !box_contains(owned, &own))
      return HALO_FRESH;
    needed = HALO_FACES_FRESH;
  }
  return needed;
}

/* The first barrier keeps a push from overwriting a halo that is still being read. */
static void exchange_halos(const Layout *layout) {
  bool has_pushed = false;
  EACH_USE(use, layout->job) {
    Resident *resident = layout->arrays[use->array];
    HaloState needed = resident->halo == HALO_FRESH ? HALO_STALE : halo_needed(layout, use);
    if (needed <= resident->halo)
      continue;
    if (!has_pushed)
      add_barrier();
    has_pushed = true;
    refresh_halos(resident, needed);
  }
  if (has_pushed)
    add_barrier();
}

static void run_blocks(const Layout *layout, long partials) {
  const Job *job = layout->job;
  uint64_t units = 0;
  Whereabouts places[job->use_count + 1];
  memset(places, 0, sizeof places);
  for (int unit = 0; unit < board.chip->units; unit++) {
    if (!is_empty_box(&layout->boxes[unit]))
      start_results(unit, job, partials);
    add_wait(unit);
    if (is_empty_box(&layout->boxes[unit]))
      continue;
    units |= 1ULL << unit;
    EACH_USE(use, job) {
      places[use - job->uses].tile = resident_tile(layout->arrays[use->array], unit);
    }
    order_task(unit, &(TaskOrder){job, layout->boxes[unit], TASK_STAGES, places, NULL, partials});
  }
  EACH_USE(use, job) {
    if (use_writes(use)) {
      layout->arrays[use->array]->is_dirty = true;
      layout->arrays[use->array]->halo = HALO_STALE;
    }
  }
  collect_results(units, job, partials);
}

bool run_resident(Job *job) {
  if (job->is_serial || job->kernel->axis_count == 0)
    return false;
  EACH_USE(use, job) {
    if (!can_reside(job, use))
      return false;
  }
  Resident *arrays[job->use_count + 1];
  Layout layout = {.job = job, .arrays = arrays};
  if (!(divide_as_any_resident(&layout) && choose_arrays(&layout, true)) &&
      !(divide_anew(&layout) && (choose_arrays(&layout, true) || choose_arrays(&layout, false))))
    return false;
  log_job(job, "runs on resident arrays, in a box", &job->box);
  Lease partials = {0};
  admit_arrays(&layout, &partials);
  exchange_halos(&layout);
  run_blocks(&layout, partials.first);
  end_lease(resident_pool(), &partials);
  return true;
}
