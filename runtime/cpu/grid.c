/* The choices made here affect only speed: dependences are worked out from them afterwards. */
#include "runtime/cpu/grid.h"

#include "runtime/cpu/threads.h"

enum {
  NEIGHBOURS = 16,
  LEAST_GRID_LENGTH = 24,
  MOST_COMPONENTS = 32,
  GREATEST_OVERHANG = 32,
  MINOR_WORK_RATIO = 16,
};

static const Launch *main_launch(LaunchCopy *const *launches, int count) {
  double most_work = 0;
  for (int i = 0; i < count; i++)
    if (work_of(&launches[i]->call) > most_work)
      most_work = work_of(&launches[i]->call);
  const Launch *chosen = NULL;
  for (int i = 0; i < count; i++)
    if (work_of(&launches[i]->call) * MINOR_WORK_RATIO >= most_work &&
        (!chosen || launches[i]->call.kernel->axis_count > chosen->call->kernel->axis_count))
      chosen = &launches[i]->launch;
  return chosen ? chosen : &launches[0]->launch;
}

static Course course_along(const acc2mncl_box *box, int axis, long scale) {
  if (axis == NO_AXIS)
    return (Course){.axis = NO_AXIS, .scale = 1};
  return (Course){
      axis,
      scale,
      {floor_quotient(box->least[axis], scale), floor_quotient(box->greatest[axis], scale)}};
}

static bool counts_components(const acc2mncl_box *box, int axis) {
  return axis_length(box, axis) <= MOST_COMPONENTS &&
         2 * axis_length(box, axis) < axis_length(box, axis + 1);
}

Grid choose_grid(LaunchCopy *const *launches, int count) {
  Grid grid = {.neighbours = launches, .neighbour_count = count < NEIGHBOURS ? count : NEIGHBOURS};
  grid.main = main_launch(launches, grid.neighbour_count);
  const acc2mncl_call *call = grid.main->call;
  int first = 0, axis_count = call->kernel->axis_count;
  while (first + 1 < axis_count && counts_components(&call->box, first))
    first++;
  for (int t = 0; t < DIRECTIONS; t++) {
    bool is_long =
        first + t < axis_count && axis_length(&call->box, first + t) >= LEAST_GRID_LENGTH;
    grid.axes[t] = is_long ? first + t : NO_AXIS;
    grid.bounds[t] = course_along(&call->box, grid.axes[t], 1).positions;
  }
  return grid;
}

static bool has_grid_axes(const Grid *grid, const acc2mncl_call *call) {
  return call->kernel->axis_count == grid->main->call->kernel->axis_count;
}

/* How an array lies along one direction. */
typedef struct {
  const char *origin;
  long stride, outer_stride;
} Lie;

static bool find_lie_in(const Launch *launch, int axis, const Buffer *buffer, Lie *lie) {
  for (int o = 0; o < launch->call->operand_count; o++) {
    const acc2mncl_operand *operand = &launch->call->operands[o];
    for (int d = 0; d < operand->rank && launch->locations[o].buffer == buffer; d++) {
      const acc2mncl_dimension *dimension = &operand->dimensions[d];
      if (dimension->axis != axis || dimension->stride <= 0)
        continue;
      *lie = (Lie){launch->locations[o].origin + dimension->shift * dimension->stride,
                   dimension->stride, d > 0 ? dimension[-1].stride : 0};
      return true;
    }
  }
  return false;
}

static bool find_lie(const Grid *grid, int direction, const Buffer *buffer, Lie *lie) {
  for (int i = 0; buffer && i < grid->neighbour_count; i++)
    if (has_grid_axes(grid, &grid->neighbours[i]->call) &&
        find_lie_in(&grid->neighbours[i]->launch, grid->axes[direction], buffer, lie))
      return true;
  return false;
}

/* For a boundary kernel, a point source, or one flat loop over the whole grid. */
static Course course_from_lie(const Launch *launch, int index, int direction, Lie lie) {
  const acc2mncl_call *call = launch->call;
  const acc2mncl_operand *operand = &call->operands[index];
  const Location *location = &launch->locations[index];
  const acc2mncl_dimension *only = operand->dimensions;
  if (direction == 0 && operand->rank == 1 && only->axis >= 0 && only->stride > 0 &&
      lie.stride % only->stride == 0 && location->end - location->first > 2 * lie.stride)
    return course_along(&call->box, only->axis, lie.stride / only->stride);
  for (int d = 0; d < operand->rank; d++)
    if (operand->dimensions[d].axis >= 0 && operand->dimensions[d].stride == lie.stride &&
        axis_length(&call->box, operand->dimensions[d].axis) > 1)
      return course_along(&call->box, operand->dimensions[d].axis, 1);
  long offset = location->first - lie.origin;
  long position = (lie.outer_stride > 0 ? offset % lie.outer_stride : offset) / lie.stride;
  return (Course){NO_AXIS, 1, {position, position}};
}

static Course choose_course(const Grid *grid, const Launch *launch, int direction) {
  const acc2mncl_call *call = launch->call;
  if (grid->axes[direction] == NO_AXIS || has_grid_axes(grid, call))
    return course_along(&call->box, grid->axes[direction], 1);
  for (int o = 0; o < call->operand_count; o++) {
    Lie lie;
    if (find_lie(grid, direction, launch->locations[o].buffer, &lie))
      return course_from_lie(launch, o, direction, lie);
  }
  long start = grid->bounds[direction].low;
  return (Course){NO_AXIS, 1, {start, start}};
}

bool place_launch(const Grid *grid, const Launch *launch, PlacedLaunch *placed) {
  placed->launch = launch;
  Course *courses = placed->courses;
  for (int t = 0; t < DIRECTIONS; t++)
    courses[t] = choose_course(grid, launch, t);
  if (courses[1].axis == courses[0].axis && courses[1].axis != NO_AXIS)
    courses[1] = (Course){NO_AXIS, 1, {grid->bounds[1].low, grid->bounds[1].low}};
  if (work_of(launch->call) * MINOR_WORK_RATIO < work_of(grid->main->call))
    return true;
  /* Anything larger must spread over the threads as the grid does. */
  Bounds positions = courses[0].positions, bounds = grid->bounds[0];
  return positions.low >= bounds.low - GREATEST_OVERHANG &&
         positions.high <= bounds.high + GREATEST_OVERHANG &&
         4 * (positions.high - positions.low + 1) >= 3 * grid_length(grid, 0);
}
