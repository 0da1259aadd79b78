#include "runtime/scratchpad/task.h"

#include "runtime/core/services.h"
#include "runtime/scratchpad/board.h"

#include <stdlib.h>
#include <string.h>

static long result_bytes(const acc2mncl_result *result) {
  return round_to_8(result->element_bytes * result->count);
}

static long results_bytes(const Job *job) {
  long bytes = 0;
  for (int r = 0; r < job->result_count; r++)
    bytes += result_bytes(&job->results[r]);
  return bytes;
}

static long integer_argument(const Job *job, int index) {
  const acc2mncl_parameter *parameter = &job->kernel->parameters[index];
  const void *value = job->arguments + parameter->offset;
  return parameter->bytes == sizeof(int) ? *(const int *)value : *(const long *)value;
}

/* Sizes that are far too large stop growing, so that they cannot overflow. */
static long worker_bytes(const Job *job) {
  long bytes = results_bytes(job);
  for (int index = 0; index < job->code->private_count; index++) {
    const acc2mncl_private_array *array = &job->code->private_arrays[index];
    long size = array->bytes;
    for (int d = 0; d < array->length_count; d++)
      size = lesser(size, INT32_MAX) *
             lesser(greater(integer_argument(job, array->lengths[d]), 0), INT32_MAX);
    bytes += round_to_8(lesser(size, INT32_MAX));
  }
  return bytes;
}

long partials_bytes(const Job *job) {
  return worker_bytes(job) * board.chip->workers;
}

static void copy_partials(int unit, Opcode command, const Job *job, long offset, char *host) {
  Copy copy = {.local = offset,
               .bytes = results_bytes(job),
               .rows = board.chip->workers,
               .planes = 1,
               .local_row = worker_bytes(job),
               .remote_row = results_bytes(job)};
  add_staged_copy(unit, command, &copy, host);
}

void start_results(int unit, const Job *job, long offset) {
  if (!results_bytes(job))
    return;
  char *identities = allocate(results_bytes(job) * board.chip->workers), *next = identities;
  for (int worker = 0; worker < board.chip->workers; worker++)
    for (int r = 0; r < job->result_count; next += result_bytes(&job->results[r++]))
      set_identity(&job->results[r], next);
  copy_partials(unit, COMMAND_GET, job, offset, identities);
  free(identities);
}

void collect_results(uint64_t units, const Job *job, long offset) {
  long bytes = results_bytes(job) * board.chip->workers;
  if (!bytes)
    return;
  char *partials = allocate(bytes * board.chip->units), *end = partials;
  for (int unit = 0; unit < board.chip->units; unit++)
    if (units >> unit & 1) {
      copy_partials(unit, COMMAND_PUT, job, offset, end);
      end += bytes;
    }
  run_commands_now();
  for (const char *next = partials; next < end;)
    for (int r = 0; r < job->result_count; next += result_bytes(&job->results[r++]))
      combine(&job->results[r], job->partials[r], next);
  free(partials);
}

static char *pack(char *end, const void *value, long bytes) {
  memcpy(end, value, bytes);
  return end + bytes;
}

static char *pack_place(char *start, int rank, const Whereabouts *place, const long *shift) {
  int64_t origin = shift ? renumbered_tile(place->tile, rank, shift).origin : place->tile.origin;
  char *end = pack(start, &origin, sizeof origin);
  for (int d = 0; d < rank; d++)
    end = pack(end, &(int32_t){place->tile.stride[d]}, sizeof(int32_t));
  pack(end, &(int32_t){place->flags}, sizeof(int32_t));
  return start + PLACE_BYTES(rank);
}

static bool is_paired(const Use *use, const Whereabouts *place) {
  int last = use->grid.rank - 1;
  long misalignment = renumbered_tile(place->tile, use->grid.rank, use->shift).origin;
  for (int d = 0; d < last; d++)
    misalignment |= place->tile.stride[d];
  return !place->flags && place->tile.stride[last] == 4 && misalignment % 8 == 0;
}

/* The paired loop loads before it stores, so what it writes must have no other name. */
static bool allows_pairs(const TaskOrder *order) {
  const Job *job = order->job;
  int innermost = job->place_of_axis[greater(job->kernel->axis_count - 1, 0)];
  EACH_USE(use, job) {
    bool moves_along_rows = use->axis[use->grid.rank - 1] == innermost;
    if (moves_along_rows && !is_paired(use, &order->places[use - job->uses]))
      return false;
    EACH_USE(other, job) {
      if (other != use && use_writes(use) && other->array == use->array)
        return false;
    }
  }
  for (int o = 0; o < job->use_count; o++)
    if (!job->uses[o].grid.buffer)
      return false;
  return !job->is_serial;
}

/* The outermost axis that is long enough keeps each worker's cells together. */
static void share_among_workers(const Job *job, const Bounds *box, Task *task) {
  long widest = 0;
  for (int axis = 0; axis < job->kernel->axis_count && widest < 4L * board.chip->workers; axis++)
    if (box[axis].greatest - box[axis].least >= widest) {
      widest = box[axis].greatest - box[axis].least + 1;
      task->shared_axis = axis;
    }
  bool has_lock = board.chip->machine.addresses_global_memory;
  bool is_alone = job->is_serial || (job->kernel->needs & ACC2MNCL_NEEDS_ATOMICS && !has_lock);
  task->workers = is_alone || !widest ? 1 : lesser(board.chip->workers, widest);
}

/* Returns how many there are. */
static int list_bounds(const TaskOrder *order, Bounds *bounds) {
  const Job *job = order->job;
  const Box *box = &order->box;
  int count = 0;
  for (; count < job->kernel->axis_count; count++)
    bounds[count] =
        (Bounds){box->lower[job->place_of_axis[count]], box->upper[job->place_of_axis[count]]};
  if (job->code->has_sweep) {
    bounds[count] = order->carried ? (Bounds){box->lower[count], box->upper[count]}
                                   : (Bounds){INT64_MIN, INT64_MAX};
    count++;
  }
  return count;
}

static char *pack_carried(char *end, const TaskOrder *order, int variable) {
  const Job *job = order->job;
  Whereabouts place = {0};
  if (order->carried) {
    place.tile.origin = order->carried[variable].origin;
    for (int axis = 0; axis < job->kernel->axis_count; axis++)
      place.tile.stride[axis] = order->carried[variable].stride[job->place_of_axis[axis]];
  }
  return pack_place(end, job->kernel->axis_count, &place, NULL);
}

static double iterations_of(const TaskOrder *order) {
  const Job *job = order->job;
  Box box = order->box;
  int axes = job->kernel->axis_count;
  EACH_USE(use, job) {
    int d = use->access.swept;
    if (d < 0)
      continue;
    box.rank = axes;
    Box cells = order->carried ? touched_cells(use, &order->box) : use->bounds;
    return box_volume(&box) * (order->flags & TASK_LOOP ? (double)box_width(&cells, d) : 1);
  }
  return box_volume(&box);
}

void order_task(int unit, const TaskOrder *order) {
  const Job *job = order->job;
  const acc2mncl_kernel *kernel = job->kernel;
  int64_t record[board.program->task_bytes / sizeof(int64_t)];
  memset(record, 0, sizeof record);
  Bounds box[ACC2MNCL_MAX_AXES + 1] = {0};
  Task task = {.kernel = job->code->index,
               .flags = order->flags,
               .partials = order->partials,
               .partial_bytes = worker_bytes(job),
               .bounds_count = list_bounds(order, box)};
  if (board.chip->loads_pairs && allows_pairs(order))
    task.flags |= TASK_PAIRED;
  share_among_workers(job, box, &task);

  char *end = pack(pack((char *)record, &task, sizeof task), box, task.bounds_count * sizeof *box);
  for (int o = 0; o < job->use_count; o++)
    end = pack_place(end, job->uses[o].grid.rank, &order->places[o], job->uses[o].shift);
  for (int c = 0; c < job->code->carried_count; c++)
    end = pack_carried(end, order, c);
  for (int p = 0; p < kernel->parameter_count; p++) {
    const acc2mncl_parameter *parameter = &kernel->parameters[p];
    if (!job->code->takes_parameter[p])
      continue;
    pack(end, job->arguments + parameter->offset, parameter->bytes);
    end += round_to_8(parameter->bytes);
  }
  add_task(unit, (const Task *)record, end - (char *)record,
           iterations_of(order) * job->code->cycles / task.workers);
}
