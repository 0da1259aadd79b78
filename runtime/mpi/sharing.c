#include "runtime/mpi/sharing.h"

#include "runtime/layout/division.h"

/* On each side, halos add a sixteenth to a block's memory, shared among its divided dimensions. */
enum { BLOCK_PER_HALO = 16, DEEPEST_HALO = 32 };

static bool is_written(const OperandUse *use) {
  return use->operand->flags & ACC2MNCL_WRITTEN;
}

static long offset_from_counter(const OperandUse *use, int d) {
  return use->operand->dimensions[d].shift + use->view.base[d];
}

static bool adopt_blocks(NodeTask *task, const OperandUse *use) {
  const SpreadArray *array = use->array;
  if (!use->has_view || !array->is_in_blocks ||
      !same_cell_grid(&array->block.grid, &use->view.grid))
    return false;
  Partition partition = {0};
  for (int d = 0; d < use->operand->rank; d++) {
    Cut cut = array->blocking.partition.cuts[d];
    int axis = use->operand->dimensions[d].axis;
    if (cut.parts > 1 && axis < 0)
      return false;
    cut.origin -= offset_from_counter(use, d);
    if (cut.parts > 1)
      partition.cuts[axis] = cut;
  }
  task->partition = partition;
  return true;
}

/* The dimensions that are being divided, with the axis and the first counter value of each. */
typedef struct {
  DivisionRequest request;
  int axes[ACC2MNCL_MAX_AXES];
  long origins[ACC2MNCL_MAX_AXES];
} Space;

static void add_to_space(Space *space, int axis, long origin, long extent, long written_parts) {
  int d = space->request.rank++;
  space->axes[d] = axis;
  space->origins[d] = origin;
  space->request.extents[d] = extent;
  space->request.written[0][d] = written_parts;
}

static void divide_space(NodeTask *task, Space *space) {
  Machine cluster = {.layer_count = 1, .layers = {{"node", "node", nodes.count, 0, 1}}};
  long written = 1;
  bool has_choice = false;
  for (int d = 0; d < space->request.rank; d++) {
    written *= greater(space->request.written[0][d], 1);
    has_choice |= !space->request.written[0][d];
  }
  /* Every node must have a share, so ranks that the clause leaves over go to the first dimension.
   */
  if (!has_choice)
    space->request.written[0][0] *= nodes.count / written;
  Division division = divide(&cluster, &space->request);
  long node_step = 1;
  for (int d = division.rank - 1; d >= 0; node_step *= division.parts[d--])
    if (division.parts[d] > 1)
      task->partition.cuts[space->axes[d]] =
          (Cut){division.parts[d], node_step, space->origins[d], division.block[d]};
}

static bool divide_array(NodeTask *task, const OperandUse *use) {
  Space space = {0};
  for (int d = 0; use->has_view && d < use->operand->rank; d++)
    if (use->operand->dimensions[d].axis >= 0)
      add_to_space(&space, use->operand->dimensions[d].axis, -offset_from_counter(use, d),
                   box_width(&use->view.whole, d), use->operand->written_parts[d]);
  if (space.request.rank)
    divide_space(task, &space);
  return space.request.rank;
}

static bool has_node_clause(const OperandUse *use) {
  return use->operand->has_node_clause && !use->array->is_in_blocks;
}

/* Written operands come first, because they must follow the partition and the others need not. */
static bool decide_by_operand(NodeTask *task, bool (*decide)(NodeTask *, const OperandUse *),
                              bool (*is_eligible)(const OperandUse *)) {
  for (int writes = 1; writes >= 0; writes--)
    for (const OperandUse *use = task->uses; use < task->uses + task->message->operand_count; use++)
      if (use->array && is_written(use) == writes && (!is_eligible || is_eligible(use)) &&
          decide(task, use))
        return true;
  return false;
}

static bool follows_every_axis(const NodeTask *task, const OperandUse *use) {
  int followed = 0;
  for (int d = 0; d < use->operand->rank; d++)
    followed += use->operand->dimensions[d].axis >= 0;
  return followed == task->iterations.rank;
}

static bool adopt_whole_blocks(NodeTask *task, const OperandUse *use) {
  return follows_every_axis(task, use) && adopt_blocks(task, use);
}

void share_iterations(NodeTask *task) {
  if (decide_by_operand(task, divide_array, has_node_clause) ||
      decide_by_operand(task, adopt_whole_blocks, NULL) ||
      decide_by_operand(task, divide_array, NULL))
    return;
  Space space = {0};
  for (int axis = 0; axis < task->iterations.rank; axis++)
    add_to_space(&space, axis, task->iterations.lower[axis], box_width(&task->iterations, axis), 0);
  divide_space(task, &space);
}

static const Cut *axis_cut(const NodeTask *task, const acc2mncl_dimension *dimension) {
  return dimension->axis >= 0 && task->partition.cuts[dimension->axis].parts > 1
             ? &task->partition.cuts[dimension->axis]
             : NULL;
}

static long parts_followed(const NodeTask *task, const TaskOperand *operand) {
  long parts = 1;
  for (int d = 0; d < operand->rank; d++)
    parts *= axis_cut(task, &operand->dimensions[d])
                 ? axis_cut(task, &operand->dimensions[d])->parts
                 : 1;
  return parts;
}

bool follows_partition(const NodeTask *task, const TaskOperand *operand) {
  return parts_followed(task, operand) > 1;
}

bool fits_blocks(const NodeTask *task, OperandUse *use) {
  const SpreadArray *array = use->array;
  const Blocking *blocking = &array->blocking;
  if (!use->has_view || !array->is_in_blocks ||
      !same_cell_grid(&array->block.grid, &use->view.grid))
    return false;
  use->reach = (Depth){0};
  use->wraps = false;
  for (int d = 0; d < use->operand->rank; d++) {
    const acc2mncl_dimension *dimension = &use->operand->dimensions[d];
    const Cut *wanted = axis_cut(task, dimension), *cut = &blocking->partition.cuts[d];
    if (wanted ? wanted->parts != cut->parts || wanted->block != cut->block ||
                     wanted->node_step != cut->node_step
               : cut->parts > 1)
      return false;
    long slip = wanted ? wanted->origin + offset_from_counter(use, d) - cut->origin : 0;
    if (wanted || dimension->period) {
      use->reach.cells[d][0] =
          greater(dimension->below - slip, dimension->period ? dimension->below : 0);
      use->reach.cells[d][1] =
          greater(dimension->above + slip, dimension->period ? dimension->above : 0);
    }
    if ((slip && is_written(use)) || (dimension->period && !blocking->wraps[d]) ||
        greater(use->reach.cells[d][0], use->reach.cells[d][1]) > blocking->room[d])
      return false;
    use->wraps |= dimension->period != 0;
  }
  return true;
}

bool plan_blocks(const NodeTask *task, const OperandUse *use, Blocking *blocking) {
  if (!use->has_view || parts_followed(task, use->operand) != nodes.count)
    return false;
  const SpreadArray *array = use->array;
  bool keeps_grid = array->is_in_blocks && same_cell_grid(&array->block.grid, &use->view.grid);
  *blocking = (Blocking){.whole = use->view.whole};
  long divided = 0;
  for (int axis = 0; axis < task->iterations.rank; axis++)
    divided += task->partition.cuts[axis].parts > 1;
  for (int d = 0; d < use->operand->rank; d++) {
    const acc2mncl_dimension *dimension = &use->operand->dimensions[d];
    const Cut *cut = axis_cut(task, dimension);
    blocking->wraps[d] = dimension->period || (keeps_grid && array->blocking.wraps[d]);
    if (cut) {
      blocking->partition.cuts[d] = *cut;
      blocking->partition.cuts[d].origin += offset_from_counter(use, d);
      blocking->room[d] = lesser(cut->block / (BLOCK_PER_HALO * greater(divided, 1)), DEEPEST_HALO);
    }
    if (cut || blocking->wraps[d])
      blocking->room[d] =
          greater(greater(blocking->room[d], keeps_grid ? array->blocking.room[d] : 0),
                  greater(dimension->below, dimension->above));
  }
  return true;
}
