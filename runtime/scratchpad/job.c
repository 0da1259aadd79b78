#include "runtime/scratchpad/job.h"

#include "runtime/core/messages.h"
#include "runtime/core/services.h"
#include "runtime/layout/division.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Box own_cells(const Use *use, const Box *box) {
  if (is_empty_box(box))
    return empty_box(use->grid.rank);
  Box cells = use->bounds;
  for (int d = 0; d < cells.rank; d++)
    if (use->axis[d] >= 0) {
      cells.lower[d] = box->lower[use->axis[d]] + use->shift[d];
      cells.upper[d] = box->upper[use->axis[d]] + use->shift[d];
    }
  return cells;
}

Box cells_with_halo(const Use *use, const Box *box) {
  Box cells = own_cells(use, box);
  if (is_empty_box(&cells))
    return cells;
  for (int d = 0; d < cells.rank; d++) {
    cells.lower[d] -= use->below[d];
    cells.upper[d] += use->above[d];
  }
  return cells;
}

Box cut_to_bounds(const Grid *grid, Box cells, const Box *bounds) {
  for (int d = 0; d < cells.rank; d++)
    if (!grid->period[d]) {
      cells.lower[d] = greater(cells.lower[d], bounds->lower[d]);
      cells.upper[d] = lesser(cells.upper[d], bounds->upper[d]);
    }
  return cells;
}

Box written_cells(const Use *use, const Box *box) {
  return cut_to_bounds(&use->grid, own_cells(use, box), &use->bounds);
}

Box touched_cells(const Use *use, const Box *box) {
  return cut_to_bounds(&use->grid, cells_with_halo(use, box), &use->bounds);
}

Box iterations_for(const Use *use, const Box *cells, Box box) {
  if (is_empty_box(cells))
    return empty_box(box.rank);
  for (int d = 0; d < cells->rank; d++) {
    int axis = use->axis[d];
    if (axis >= 0) {
      box.lower[axis] = greater(box.lower[axis], cells->lower[d] - use->shift[d]);
      box.upper[axis] = lesser(box.upper[axis], cells->upper[d] - use->shift[d]);
    }
  }
  return box;
}

bool same_grid(const Grid *first, const Grid *second) {
  return first->buffer == second->buffer && first->origin == second->origin &&
         first->element_bytes == second->element_bytes && first->rank == second->rank &&
         memcmp(first->stride, second->stride, first->rank * sizeof(long)) == 0;
}

bool grid_wraps(const Grid *grid) {
  for (int d = 0; d < grid->rank; d++)
    if (grid->period[d])
      return true;
  return false;
}

bool cells_are_distinct(const Grid *grid, const Box *box) {
  long span = grid->element_bytes;
  for (int d = grid->rank - 1; d >= 0; d--)
    if (box_width(box, d) > 1) {
      if (labs(grid->stride[d]) < span)
        return false;
      span += labs(grid->stride[d]) * (box_width(box, d) - 1);
    }
  return true;
}

bool grid_extent(const Grid *grid, Box *extent) {
  *extent = (Box){.rank = grid->rank};
  for (int d = 0; d < grid->rank; d++) {
    long inner = d + 1 < grid->rank ? grid->stride[d + 1] : grid->element_bytes;
    if (inner <= 0 || grid->stride[d] < inner)
      return false;
    if (d > 0)
      extent->upper[d] = grid->stride[d - 1] / grid->stride[d] - 1;
  }
  extent->lower[0] = floor_divide(-grid->origin, grid->stride[0]);
  extent->upper[0] = floor_divide((long)grid->buffer->bytes - 1 - grid->origin, grid->stride[0]);
  return true;
}

/* Renumbers the cells from the buffer's start, if the operand's rows are then still rows. The
   middle cell serves as the landmark, because a condition may keep the corners from being used. */
static void count_from_start(Use *use) {
  Use moved = *use;
  Box extent;
  if (!grid_extent(&use->grid, &extent))
    return;
  long middle[ACC2MNCL_MAX_RANK], offset = use->grid.origin;
  for (int d = 0; d < extent.rank; d++) {
    middle[d] = use->bounds.lower[d] + box_width(&use->bounds, d) / 2;
    offset += middle[d] * use->grid.stride[d];
  }
  for (int d = 0; d < extent.rank; d++) {
    long change = floor_divide(offset, use->grid.stride[d]) - middle[d];
    offset = floor_remainder(offset, use->grid.stride[d]);
    moved.shift[d] += change;
    moved.bounds.lower[d] += change;
    moved.bounds.upper[d] += change;
    bool leaves_row = moved.bounds.lower[d] < 0 || moved.bounds.upper[d] > extent.upper[d];
    if ((d > 0 && leaves_row) || (change && use->grid.period[d]))
      return;
  }
  moved.grid.origin = offset;
  *use = moved;
}

static void describe_dimension(Use *use, int d, const acc2mncl_dimension *dimension) {
  use->grid.stride[d] = dimension->stride;
  use->bounds.lower[d] = dimension->lower;
  use->bounds.upper[d] = dimension->upper;
  use->is_irregular |= dimension->axis == ACC2MNCL_IRREGULAR;
  use->axis[d] = dimension->axis < 0 ? -1 : dimension->axis;
  if (dimension->axis < 0)
    return;
  use->grid.period[d] = dimension->period;
  use->shift[d] = dimension->shift;
  use->below[d] = dimension->below;
  use->above[d] = dimension->above;
}

static Use describe_use(const acc2mncl_operand *operand, const Location *location,
                        const acc2mncl_access *access) {
  /* A single element counts as a row of one. */
  int rank = operand->rank ? operand->rank : 1;
  Use use = {.grid = {.buffer = location->buffer,
                      .element_bytes = operand->element_bytes,
                      .rank = rank,
                      .stride = {operand->element_bytes}},
             .flags = operand->flags,
             .access = *access,
             .bounds.rank = rank,
             .axis = {-1}};
  if (!location->buffer)
    return use;
  const char *start = location->buffer->start;
  use.grid.origin = location->origin - start;
  use.bytes = (Stretch){location->first - start, location->end - start};
  for (int d = 0; d < operand->rank; d++)
    describe_dimension(&use, d, &operand->dimensions[d]);
  if (!use.is_irregular)
    count_from_start(&use);
  return use;
}

static void order_axes(Job *job) {
  int count = 0, *places = job->place_of_axis;
  for (int axis = 0; axis < job->box.rank; axis++)
    places[axis] = -1;
  EACH_USE(use, job) {
    for (int d = 0; use_writes(use) && d < use->grid.rank; d++)
      if (use->axis[d] >= 0 && places[use->axis[d]] < 0)
        places[use->axis[d]] = count++;
  }
  for (int axis = 0; axis < job->box.rank; axis++)
    if (places[axis] < 0)
      places[axis] = count++;
  EACH_USE(use, job) {
    for (int d = 0; d < use->grid.rank; d++)
      if (use->axis[d] >= 0)
        use->axis[d] = places[use->axis[d]];
  }
}

Job *create_job(const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  const acc2mncl_kernel *kernel = call->kernel;
  size_t head = sizeof(Job) + call->operand_count * sizeof(Use);
  Job *job = allocate(head + kernel->argument_bytes);
  *job = (Job){.kernel = kernel,
               .code = kernel->device,
               .box.rank = kernel->axis_count ? kernel->axis_count : 1,
               .is_serial = call->box.in_order || kernel->needs & ACC2MNCL_NEEDS_ORDER,
               .arguments = (char *)job + head,
               .result_count = call->result_count,
               .results = call->results,
               .partials = launch->partials,
               .use_count = call->operand_count};
  if (kernel->argument_bytes)
    memcpy(job->arguments, call->arguments, kernel->argument_bytes);
  for (int o = 0; o < call->operand_count; o++)
    job->uses[o] = describe_use(&call->operands[o], &launch->locations[o], &job->code->accesses[o]);
  order_axes(job);
  for (int axis = 0; axis < kernel->axis_count; axis++) {
    job->box.lower[job->place_of_axis[axis]] = call->box.least[axis];
    job->box.upper[job->place_of_axis[axis]] = call->box.greatest[axis];
  }
  return job;
}

void log_job(const Job *job, const char *how, const Box *shape) {
  char widths[ACC2MNCL_MAX_RANK * sizeof " x 9223372036854775807"], *end = widths;
  for (int d = 0; d < shape->rank; d++)
    end += sprintf(end, d ? " x %ld" : "%ld", box_width(shape, d));
  trace((Site){job->kernel->file, job->kernel->line}, "%s %s of %s", job->kernel->name, how,
        widths);
}
