/* Going backwards through the queue tells how deep each halo must be at its start, and how far
   beyond its own block each node must compute so that later launches find their halos current. */
#include "runtime/mpi/queue.h"

#include "runtime/cpu/threads.h"
#include "runtime/mpi/sharing.h"

#include <stdlib.h>
#include <string.h>

/* Longer queues gain more from running as one chain on the device than from overlap. */
enum { LONGEST_QUEUE = 128, LONGEST_OVERLAPPED_QUEUE = 3 };

/* What the queue asks of one array's halo. */
typedef struct {
  SpreadArray *array;
  Depth needed;  /* at the start of the queue */
  Depth trusted; /* where it counts on the cells that no launch writes */
  Box changed;   /* the array's, and what the queue writes */
  bool is_written, wraps;
  Box *wanted;
  Shipment *shipment;
} HaloNeed;

static struct {
  NodeTask *first, *last;
  int length;
  HaloNeed *needs;
  int need_count;
} queue;

#define EACH_USE(use, task)                                                                        \
  for (OperandUse * (use) = (task)->uses; (use) < (task)->uses + (task)->message->operand_count;   \
       (use)++)

static HaloNeed *find_need(const SpreadArray *array) {
  for (int index = 0; index < queue.need_count; index++)
    if (queue.needs[index].array == array)
      return &queue.needs[index];
  return NULL;
}

static HaloNeed *need_of(SpreadArray *array) {
  if (find_need(array))
    return find_need(array);
  HaloNeed *needs = reallocarray(queue.needs, queue.need_count + 1, sizeof *needs);
  if (!needs)
    fail_at(NULL, 0, "out of memory");
  queue.needs = needs;
  needs[queue.need_count] = (HaloNeed){array, .changed = array->changed};
  return &needs[queue.need_count++];
}

static bool writes_blocks(const OperandUse *use) {
  return use->is_in_blocks && (use->operand->flags & ACC2MNCL_WRITTEN);
}

static Depth each_side(long (*choose)(long, long), Depth first, const Depth *second) {
  for (int d = 0; d < ACC2MNCL_MAX_RANK; d++)
    for (int side = 0; side < 2; side++)
      first.cells[d][side] = choose(first.cells[d][side], second->cells[d][side]);
  return first;
}

static long sum(long first, long second) {
  return first + second;
}

static bool is_within(const Depth *inner, const Depth *outer) {
  Depth deeper = each_side(greater, *inner, outer);
  return memcmp(&deeper, outer, sizeof deeper) == 0;
}

static bool has_room(const SpreadArray *array, const Depth *depth) {
  for (int d = 0; d < array->block.grid.rank; d++)
    if (greater(depth->cells[d][0], depth->cells[d][1]) > array->blocking.room[d])
      return false;
  return true;
}

/* The task's extra iterations, in the operand's dimensions. */
static Depth extra_cells(const NodeTask *task, const OperandUse *use) {
  Depth depth = {0};
  for (int d = 0; d < use->operand->rank; d++)
    if (use->operand->dimensions[d].axis >= 0)
      memcpy(depth.cells[d], task->extra.cells[use->operand->dimensions[d].axis],
             sizeof depth.cells[d]);
  return depth;
}

static void extend_to_needs(NodeTask *task) {
  task->extra = (Depth){0};
  EACH_USE(use, task)
  for (int d = 0; writes_blocks(use) && d < use->operand->rank; d++) {
    int axis = use->operand->dimensions[d].axis;
    for (int side = 0; side < 2 && axis >= 0 && task->partition.cuts[axis].parts > 1; side++)
      task->extra.cells[axis][side] =
          greater(task->extra.cells[axis][side], need_of(use->array)->needed.cells[d][side]);
  }
}

/* False if the halos have no room for it. */
static bool plan_backwards(void) {
  for (int index = 0; index < queue.need_count; index++)
    queue.needs[index].needed = queue.needs[index].trusted = (Depth){0};
  for (NodeTask *task = queue.last; task; task = task->previous) {
    extend_to_needs(task);
    EACH_USE(use, task) {
      HaloNeed *need = use->renews ? need_of(use->array) : NULL;
      if (need && is_within(&need->needed, &use->array->settled)) {
        need->trusted = each_side(greater, need->trusted, &need->needed);
        need->needed = (Depth){0};
      }
    }
    EACH_USE(use, task) {
      Depth depth = each_side(sum, extra_cells(task, use), &use->reach);
      if (use->is_in_blocks && !has_room(use->array, &depth))
        return false;
      if (use->replica && follows_partition(task, use->operand) &&
          !is_within(&task->extra, &(Depth){0}))
        return false;
      if (use->is_in_blocks && (use->operand->flags & ACC2MNCL_READ))
        need_of(use->array)->needed = each_side(greater, need_of(use->array)->needed, &depth);
    }
  }
  return true;
}

static bool start_exchange(HaloNeed *need) {
  SpreadArray *array = need->array;
  const Blocking *blocking = &array->blocking;
  if (array->is_undefined ||
      (is_within(&need->needed, &array->fresh) &&
       (!need->wraps || (array->has_fresh_wraps && is_within(&need->needed, &array->settled)))))
    return false;
  Depth depth = each_side(greater, need->needed, &need->trusted);
  Demand demand = {&array->block, need->wanted = allocate(nodes.count * sizeof(Box)),
                   .end_byte = array->bytes};
  for (int node = 0; node < nodes.count; node++)
    need->wanted[node] = share_of(&blocking->partition, &blocking->whole, node, &depth,
                                  need->wraps ? blocking->wraps : NULL);
  for (int d = 0; d < blocking->whole.rank; d++)
    demand.periods[d] = blocking->wraps[d] ? box_width(&blocking->whole, d) : 0;
  need->shipment = start_shipment(&(Supply){&array->block, array->owned}, &demand);
  array->fresh = array->settled = depth;
  array->changed = (Box){0};
  array->has_fresh_wraps = need->wraps;
  return true;
}

static void finish_exchanges(void) {
  for (HaloNeed *need = queue.needs; need < queue.needs + queue.need_count; need++)
    if (need->shipment) {
      finish_shipment(need->shipment);
      free(need->wanted);
      need->shipment = NULL;
    }
}

static Box own_iterations(const NodeTask *task, const Depth *extra) {
  return share_of(&task->partition, &task->iterations, nodes.own, extra, NULL);
}

/* The iterations that read no halo. */
static Box interior_of(NodeTask *task) {
  Box interior = own_iterations(task, NULL);
  EACH_USE(use, task)
  for (int d = 0; use->is_in_blocks && d < use->operand->rank; d++) {
    const acc2mncl_dimension *dimension = &use->operand->dimensions[d];
    const Box *owned = &use->array->owned[nodes.own];
    long offset = dimension->shift + use->view.base[d];
    if (use->reach.cells[d][0])
      interior.lower[dimension->axis] =
          greater(interior.lower[dimension->axis], owned->lower[d] - offset + dimension->below);
    if (use->reach.cells[d][1])
      interior.upper[dimension->axis] =
          lesser(interior.upper[dimension->axis], owned->upper[d] - offset - dimension->above);
  }
  return interior;
}

static void run_around_exchanges(NodeTask *task, void *const *partials) {
  Box all = own_iterations(task, &task->extra), interior = interior_of(task);
  run_on_node(task, &interior, partials);
  if (nodes.unit->target->drain)
    nodes.unit->target->drain();
  finish_exchanges();
  if (is_empty_box(&interior)) {
    run_on_node(task, &all, partials);
    return;
  }
  BoxSet rims = box_difference(&all, &interior);
  for (int index = 0; index < rims.count; index++)
    run_on_node(task, &rims.boxes[index], partials);
  clear_boxes(&rims);
}

static Box written_cells(const OperandUse *use) {
  Box cells = {.rank = use->operand->rank};
  for (int d = 0; d < cells.rank; d++) {
    cells.lower[d] = use->operand->dimensions[d].lower + use->view.base[d];
    cells.upper[d] = use->operand->dimensions[d].upper + use->view.base[d];
  }
  return cells;
}

static void note_stores(NodeTask *task) {
  EACH_USE(use, task)
  if (writes_blocks(use)) {
    SpreadArray *array = use->array;
    Box cells = written_cells(use);
    array->fresh =
        each_side(lesser, extra_cells(task, use), use->renews ? &array->settled : &array->fresh);
    array->changed = box_around(&array->changed, &cells);
    array->is_at_home = false;
    note_new_contents(array);
  }
}

/* Only the last task has results. */
static void run_queue(void *const *partials) {
  bool overlaps = false;
  plan_backwards();
  for (int index = 0; index < queue.need_count; index++) {
    bool has_started = start_exchange(&queue.needs[index]);
    if (nodes.count > 1 && queue.length <= LONGEST_OVERLAPPED_QUEUE)
      overlaps |= has_started;
    else
      finish_exchanges();
  }
  for (NodeTask *task = queue.first, *next; task; task = next, overlaps = false) {
    next = task->next;
    Box iterations = own_iterations(task, &task->extra);
    if (overlaps)
      run_around_exchanges(task, next ? NULL : partials);
    else
      run_on_node(task, &iterations, next ? NULL : partials);
    note_stores(task);
    free_task(task);
  }
  free(queue.needs);
  memset(&queue, 0, sizeof queue);
}

void run_queued_tasks(void) {
  run_queue(NULL);
}

static bool is_queued_for_writing(const SpreadArray *array) {
  return find_need(array) && find_need(array)->is_written;
}

static bool shares_blocks(NodeTask *task, const OperandUse *use) {
  EACH_USE(other, task)
  if (other != use && other->array == use->array &&
      (other->is_in_blocks || fits_blocks(task, other)))
    return true;
  return false;
}

static void give_blocks(NodeTask *task, OperandUse *use) {
  Blocking blocking;
  use->is_in_blocks = fits_blocks(task, use);
  if (use->is_in_blocks || !plan_blocks(task, use, &blocking) ||
      (!(use->operand->flags & ACC2MNCL_WRITTEN) && shares_blocks(task, use)))
    return;
  if (find_need(use->array))
    run_queued_tasks();
  lay_out_blocks(use->array, &use->view.grid, &blocking);
  use->is_in_blocks = fits_blocks(task, use);
}

static void give_replica(const NodeTask *task, OperandUse *use) {
  const TaskOperand *operand = use->operand;
  CellGrid grid = {.rank = operand->rank, operand->origin, operand->element_bytes};
  long periods[ACC2MNCL_MAX_RANK] = {0};
  for (int d = 0; d < operand->rank; d++) {
    grid.strides[d] = operand->dimensions[d].stride;
    periods[d] = operand->dimensions[d].period;
  }
  Box *wanted = allocate(nodes.count * sizeof *wanted);
  for (int node = 0; node < nodes.count; node++) {
    /* A node with no share of its own may still be given extra iterations. */
    Box iterations = follows_partition(task, operand)
                         ? share_of(&task->partition, &task->iterations, node, NULL, NULL)
                         : task->iterations;
    if (!is_empty_box(&iterations))
      wanted[node] = subscripts_used(operand, &iterations);
  }
  use->reach = (Depth){0};
  use->replica = replica_of(use->array, &grid, wanted, periods);
  free(wanted);
}

/* A replica is a copy from before the launch, and wrapped halos are never computed in place. */
static bool must_start_queue(NodeTask *task) {
  EACH_USE(use, task)
  if (use->array && (!use->is_in_blocks || use->wraps) && is_queued_for_writing(use->array))
    return true;
  return queue.length == LONGEST_QUEUE;
}

static void append(NodeTask *task) {
  EACH_USE(use, task)
  if (use->is_in_blocks) {
    HaloNeed *need = need_of(use->array);
    Box cells = written_cells(use);
    use->renews = (use->operand->flags & ACC2MNCL_COVERED) &&
                  (is_empty_box(&need->changed) || box_contains(&cells, &need->changed));
  }
  task->previous = queue.last;
  *(queue.last ? &queue.last->next : &queue.first) = task;
  queue.last = task;
  queue.length++;
}

static void note_queued_uses(NodeTask *task) {
  EACH_USE(use, task) {
    HaloNeed *need = use->is_in_blocks ? need_of(use->array) : NULL;
    Box cells = written_cells(use);
    if (need)
      need->wraps |= use->wraps;
    if (need && writes_blocks(use)) {
      need->is_written = true;
      need->changed = box_around(&need->changed, &cells);
    }
  }
}

static void gather_results(const acc2mncl_call *call, void *const *own, void *const *partials) {
  for (int index = 0; index < call->result_count; index++) {
    const acc2mncl_result *result = &call->results[index];
    long bytes = result->element_bytes * result->count;
    char *all = allocate(nodes.own ? 0 : bytes * nodes.count);
    MPI_Gather(own[index], (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
    for (int node = 0; !nodes.own && node < nodes.count; node++)
      combine(result, partials[index], all + node * bytes);
    free(all);
  }
}

static void run_for_results(const TaskMessage *message, void *const *partials) {
  acc2mncl_result results[message->result_count];
  memcpy(results, results_of(message), sizeof results);
  acc2mncl_call call = {.result_count = message->result_count, .results = results};
  void **own = create_partials(&call, 1);
  run_queue(own);
  gather_results(&call, own, partials);
  free(own);
}

void queue_task(NodeTask *task, void *const *partials) {
  share_iterations(task);
  for (unsigned writes = 2; writes-- > 0;)
    EACH_USE(use, task)
  if (use->array && !(use->operand->flags & ACC2MNCL_WRITTEN) == !writes)
    give_blocks(task, use);
  if (must_start_queue(task))
    run_queued_tasks();
  EACH_USE(use, task)
  if (use->array && !queue.length)
    trim_replicas(use->array);
  EACH_USE(use, task)
  if (use->is_in_blocks)
    spread_host_writes(use->array);
  else if (use->array)
    give_replica(task, use);
  append(task);
  if (task->previous && !plan_backwards()) {
    queue.last = task->previous;
    queue.last->next = NULL;
    queue.length--;
    run_queued_tasks();
    append(task);
  }
  note_queued_uses(task);
  if (task->message->result_count)
    run_for_results(task->message, partials);
}
