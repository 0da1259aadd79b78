/* Runs a kernel over blocks. The grid covers one tile of the iterations at a time; there is only
   one if the data fits. Streaming needs nothing more, as each tile's windows evict the last's. */
#include "runtime/layout/local_memory.h"
#include "runtime/mncore/job.h"
#include "runtime/mncore/trade.h"

#include <string.h>

typedef struct {
  Job *job;
  PeGrid grid;
  int block_count;
  BoardArgument *blocks;
  acc2mncl_mncore_window *windows;
} Run;

#define EACH_OPERAND(operand, job)                                                                 \
  for (Operand * (operand) = (job)->operands; (operand) < (job)->operands + (job)->operand_count;  \
       (operand)++)                                                                                \
    if ((operand)->buffer)

static bool is_written(const Operand *operand) {
  return operand->summary.flags & ACC2MNCL_WRITTEN;
}

static PeGrid whole_grid(const Division *division) {
  PeGrid grid = {.rank = division->rank};
  memcpy(grid.size, division->used, division->rank * sizeof *grid.size);
  memcpy(grid.count, grid.size, sizeof grid.count);
  memcpy(grid.layer_parts, division->layer_parts, sizeof grid.layer_parts);
  return grid;
}

/* The PEs that have iterations in the tile. */
static Box working_pes(const Job *job) {
  Box pes = {.rank = job->kernel->rank};
  for (int g = 0; g < pes.rank; g++) {
    pes.lower[g] = (job->tile.first[g] - job->tile.origin[g]) / job->division.block[g];
    pes.upper[g] = (job->tile.last[g] - job->tile.origin[g]) / job->division.block[g];
  }
  return pes;
}

/* A kernel on one row of the grid needs its broadcast operands only there. */
static PeGrid holders_of(const Run *run, const Operand *operand) {
  PeGrid grid = run->grid;
  Box working = working_pes(run->job);
  for (int g = 0; g < grid.rank; g++)
    if (!follows_direction(&operand->layout, g) && box_width(&working, g) == 1) {
      grid.first[g] = working.lower[g];
      grid.count[g] = 1;
    }
  return grid;
}

static void place_along_grid(const Job *job, Operand *operand, int d) {
  const acc2mncl_dimension *summary = &operand->summary.dimensions[d];
  Spread *spread = &operand->layout.spreads[d];
  long g = spread->direction, shift = summary->shift + operand->view.offset[d];
  long first = job->tile.first[g] + shift, last = job->tile.last[g] + shift;
  spread->cells = job->division.block[g];
  spread->start = job->tile.origin[g] + shift;
  narrow_box(&operand->written, d, first, last);
  if (summary->period) {
    operand->needed.lower[d] = first - summary->below;
    operand->needed.upper[d] = last + summary->above;
  } else {
    narrow_box(&operand->needed, d, first - summary->below, last + summary->above);
  }
}

static void place_operand(const Run *run, Operand *operand) {
  const Job *job = run->job;
  const View *view = &operand->view;
  operand->layout.frame = view->frame;
  operand->layout.grid = holders_of(run, operand);
  operand->needed = operand->written = view->needed;
  for (int d = 0; d < operand->summary.rank; d++) {
    const acc2mncl_mncore_dimension *local = &operand->array->dimensions[d];
    Spread *spread = &operand->layout.spreads[d];
    if (local->direction >= 0) {
      place_along_grid(job, operand, d);
    } else if (local->direction == ACC2MNCL_MNCORE_SWEPT) {
      spread->cells = local->below.value + job->chunk + local->above.value;
      spread->start = job->tile.chunk_first + view->offset[d] - local->below.value;
      narrow_box(&operand->needed, d, spread->start,
                 job->tile.chunk_last + view->offset[d] + local->above.value);
    } else if (local->direction == ACC2MNCL_MNCORE_FIXED) {
      spread->start = local->first + view->offset[d];
    } else {
      bool holds_all = spread->cells >= box_width(&view->frame.bounds, d) &&
                       box_contains(&view->frame.bounds, &view->needed);
      spread->start = holds_all ? view->frame.bounds.lower[d] : view->needed.lower[d];
    }
    run->windows[operand - job->operands].first[d] = spread->start - view->offset[d];
  }
  operand->written = box_intersection(&operand->written, &view->frame.bounds);
}

/* halo_comm wraps a dimension only if the grid holds all of it. Returns the cells that the grid
   then provides, and widens `wanted` to the whole period. */
static Box wrap_on_grid(const Operand *operand, long *periods, Box *wanted) {
  Box inside = operand->resident->owned;
  for (int d = 0; d < operand->summary.rank; d++) {
    const acc2mncl_dimension *summary = &operand->summary.dimensions[d];
    bool wraps = summary->period && operand->layout.spreads[d].start == 0 &&
                 inside.upper[d] == summary->period - 1;
    periods[d] = wraps ? summary->period : 0;
    if (wraps && operand->array->reads_halo) {
      wanted->lower[d] = 0;
      wanted->upper[d] = inside.upper[d];
      inside.lower[d] -= summary->below;
      inside.upper[d] += summary->above;
    }
  }
  return inside;
}

static void fetch_operand(const Job *job, Operand *operand, acc2mncl_mncore_window *window) {
  Box wanted = operand->needed;
  operand->inside = wrap_on_grid(operand, window->period, &wanted);
  fetch_cells(operand->resident, &wanted);
  operand->resident->has_been_read |= !job->kernel->is_copy;
}

static void fetch_outer_cells(const Operand *operand) {
  long periods[ACC2MNCL_MAX_RANK];
  for (int d = 0; d < operand->summary.rank; d++)
    periods[d] = operand->summary.dimensions[d].period;
  fetch_fringe(operand->resident, &operand->needed, &operand->inside, periods);
}

/* Returns whether the kernel must exchange them. */
static bool refresh_halos(const Operand *operand, const Box *working, const long *periods) {
  Halos *halos = &operand->resident->halos;
  bool needs_corners = operand->summary.flags & ACC2MNCL_DIAGONAL;
  if (!operand->array->reads_halo)
    return false;
  bool is_fresh =
      box_contains(&halos->fresh_pes, working) && (halos->has_corners || !needs_corners);
  for (int d = 0; d < operand->summary.rank; d++)
    is_fresh &= !periods[d] || periods[d] == halos->periods[d];
  if (is_fresh)
    return false;
  /* Wrapped cells take the place of any others beyond the edge. */
  for (int d = 0; d < operand->summary.rank; d++)
    if (periods[d])
      operand->resident->fringe = (Box){0};
  halos->fresh_pes = *working;
  halos->has_corners = needs_corners;
  memcpy(halos->periods, periods, sizeof halos->periods);
  return true;
}

/* PEs that have no iteration take part only to pass halos on. */
static void add_halo_owners(Box *pes, const Operand *operand, const Box *working,
                            const long *periods) {
  for (int d = 0; d < operand->summary.rank; d++) {
    const Spread *spread = &operand->layout.spreads[d];
    long g = spread->direction;
    if (g < 0)
      continue;
    long last = operand->layout.grid.size[g] - 1;
    long below = periods[d] ? last : ceiling_divide(spread->below, spread->cells);
    long above = periods[d] ? last : ceiling_divide(spread->above, spread->cells);
    pes->lower[g] = lesser(pes->lower[g], greater(working->lower[g] - below, 0));
    pes->upper[g] = greater(pes->upper[g], lesser(working->upper[g] + above, last));
  }
}

static void bring_operands(const Run *run) {
  Job *job = run->job;
  EACH_OPERAND (operand, job) {
    place_operand(run, operand);
    pin_existing(operand->buffer, &operand->layout, job->kernel->file);
  }
  EACH_OPERAND (operand, job)
    operand->resident = pin(operand->buffer, &operand->layout, job->kernel->file);
  make_room(job->measures.private_bytes);
  EACH_OPERAND (operand, job)
    if (operand->summary.flags & ACC2MNCL_READ)
      fetch_operand(job, operand, &run->windows[operand - job->operands]);
  EACH_OPERAND (operand, job)
    if (is_written(operand))
      prepare_write(operand->resident, &operand->written,
                    (operand->summary.flags & (ACC2MNCL_COVERED | ACC2MNCL_READ)) ==
                        ACC2MNCL_COVERED);
  /* Last, because any other load may spoil them. */
  EACH_OPERAND (operand, job)
    if (operand->summary.flags & ACC2MNCL_READ)
      fetch_outer_cells(operand);
}

static void run_on_grid(const Run *run) {
  const Job *job = run->job;
  Box working = working_pes(job), pes = working;
  EACH_OPERAND (operand, job) {
    acc2mncl_mncore_window *window = &run->windows[operand - job->operands];
    run->blocks[operand - job->operands].block = operand->resident->window.block;
    window->is_stale = refresh_halos(operand, &working, window->period);
    if (window->is_stale)
      add_halo_owners(&pes, operand, &working, window->period);
  }
  PeGrid grid = run->grid;
  for (int g = 0; g < grid.rank; g++) {
    grid.first[g] = pes.lower[g];
    grid.count[g] = box_width(&pes, g);
  }
  double share = (double)(job->tile.chunk_last - job->tile.chunk_first + 1) /
                 (double)greater(job->measures.sweep_last - job->measures.sweep_first + 1, 1);
  launch_tile(job, job->entry, &grid, run->blocks, run->block_count,
              job->measures.cycles * share * (double)grid_pes(grid.rank, job->division.block));
}

/* Whether the kernel copies each cell to the same coordinates in the other operand. */
static bool is_aligned_copy(const Job *job) {
  const Operand *pair = job->operands;
  return job->kernel->is_copy &&
         (pair[0].summary.flags | pair[1].summary.flags) & ACC2MNCL_COVERED && pair[0].buffer &&
         pair[1].buffer && same_owners(&pair[0].layout, &pair[1].layout) &&
         box_contains(&pair[0].written, &pair[1].written) &&
         box_contains(&pair[1].written, &pair[0].written);
}

static void run_chunk(const Run *run) {
  Job *job = run->job;
  bring_operands(run);
  if (is_aligned_copy(job)) {
    const Operand *target = &job->operands[!is_written(job->operands)];
    const Operand *source = &job->operands[is_written(job->operands)];
    if (!trade_blocks(target->resident, source->resident, &target->written)) {
      run_on_grid(run);
      pair_if_useful(target->resident, source->resident, &target->written);
    }
  } else {
    run_on_grid(run);
  }
  EACH_OPERAND (operand, job)
    if (is_written(operand))
      note_write(operand->resident, &operand->written);
  EACH_OPERAND (operand, job)
    if (is_written(operand))
      publish_write(operand->resident, &operand->written);
  unpin_all();
}

static void run_sweep(const Run *run) {
  const Job *job = run->job;
  acc2mncl_mncore_tile *tile = &run->job->tile;
  tile->chunk_first = job->measures.sweep_first;
  do {
    tile->chunk_last =
        lesser(tile->chunk_first + greater(job->chunk, 1) - 1, job->measures.sweep_last);
    tile->starts_sweep = tile->chunk_first == job->measures.sweep_first;
    tile->ends_sweep = tile->chunk_last == job->measures.sweep_last;
    run_chunk(run);
    tile->chunk_first += job->chunk;
  } while (!tile->ends_sweep);
}

/* Chooses the tile that holds this counter. */
static void select_tile(Job *job, int g, long counter) {
  long span = job->division.block[g] * job->division.used[g];
  job->tile.origin[g] = counter - floor_remainder(counter - job->origin[g], span);
  job->tile.first[g] = counter;
  job->tile.last[g] = lesser(job->tile.origin[g] + span - 1,
                             job->launch->call->box.greatest[job->kernel->directions[g].axis]);
}

static void run_tiles(const Run *run, int g) {
  Job *job = run->job;
  if (g == job->kernel->rank) {
    run_sweep(run);
    return;
  }
  const acc2mncl_box *loops = &job->launch->call->box;
  int axis = job->kernel->directions[g].axis;
  for (long counter = loops->least[axis]; counter <= loops->greatest[axis];
       counter = job->tile.last[g] + 1) {
    select_tile(job, g, counter);
    run_tiles(run, g + 1);
  }
}

static bool may_overlap(const Operand *first, const Operand *second) {
  Box in_second = translate_box(&first->view.frame, &first->view.needed, &second->view.frame);
  Box in_first = translate_box(&second->view.frame, &second->view.needed, &first->view.frame);
  bool are_inside = box_contains(&first->view.frame.bounds, &first->view.needed) &&
                    box_contains(&second->view.frame.bounds, &second->view.needed);
  return !are_inside || (boxes_meet(&in_second, &second->view.needed) &&
                         boxes_meet(&in_first, &first->view.needed));
}

static bool share_a_window(const Operand *first, const Operand *second) {
  return same_frame(&first->layout.frame, &second->layout.frame) &&
         same_owners(&first->layout, &second->layout) &&
         same_padding(&first->layout, &second->layout);
}

static bool writes_distinct_cells(const Job *job, const Operand *operand) {
  const acc2mncl_box *loops = &job->launch->call->box;
  for (int d = 0; d < operand->summary.rank; d++) {
    const acc2mncl_dimension *summary = &operand->summary.dimensions[d];
    if (summary->period &&
        (loops->least[summary->axis] < 0 || loops->greatest[summary->axis] >= summary->period))
      return false;
  }
  return operand->view.frame.is_nested ||
         box_cells_are_distinct(&operand->view.frame, &operand->view.needed);
}

/* An iteration must see its own stores, which it would not through another window. */
static bool has_hidden_overlap(const Run *run) {
  Job *job = run->job;
  for (int g = 0; g < job->kernel->rank; g++)
    select_tile(job, g, job->launch->call->box.least[job->kernel->directions[g].axis]);
  EACH_OPERAND (operand, job)
    place_operand(run, operand);
  bool is_chunked =
      job->chunk && job->measures.sweep_last - job->measures.sweep_first >= job->chunk;
  EACH_OPERAND (written, job) {
    if (!is_written(written))
      continue;
    if (!writes_distinct_cells(job, written))
      return true;
    EACH_OPERAND (other, job)
      if (other->buffer == written->buffer && !share_a_window(written, other) &&
          (is_written(other) || is_chunked || !(other->summary.flags & ACC2MNCL_SNAPSHOT)) &&
          may_overlap(written, other))
        return true;
  }
  return false;
}

/* For carried variables, and for operands that the launch does not touch. */
static long scratch_bytes(const Job *job, int index) {
  if (index >= job->operand_count)
    return job->kernel->carried_bytes[index - job->operand_count] *
           grid_pes(job->division.rank, job->division.block);
  return job->operands[index].buffer ? 0 : local_stride(&job->operands[index].layout, -1);
}

const char *run_over_blocks(Job *job) {
  int block_count = job->operand_count + job->kernel->carried_count;
  BoardArgument blocks[block_count + 1];
  acc2mncl_mncore_window windows[job->operand_count + 1];
  memset(blocks, 0, sizeof blocks);
  memset(windows, 0, sizeof windows);
  job->tile.windows = windows;
  Run run = {job, whole_grid(&job->division), block_count, blocks, windows};
  const char *refusal = has_hidden_overlap(&run)
                            ? "it writes memory that it also reaches by other subscripts"
                            : find_entry(job);
  if (refusal)
    return refusal;

  for (int b = 0; b < block_count; b++) {
    if (b < job->operand_count && !job->operands[b].buffer)
      place_operand(&run, &job->operands[b]);
    long bytes = aligned_bytes(scratch_bytes(job, b));
    make_room(bytes);
    if (bytes)
      blocks[b].block = acc2mncl_board_allocate(bytes, grid_pes(run.grid.rank, run.grid.size));
  }
  run_tiles(&run, 0);
  for (int b = 0; b < block_count; b++)
    if (scratch_bytes(job, b))
      acc2mncl_board_free(blocks[b].block);
  return NULL;
}
