#include "runtime/mpi/task.h"

#include "runtime/core/device.h"
#include "runtime/core/footprint.h"
#include "runtime/core/statistics.h"
#include "runtime/cpu/threads.h"
#include "runtime/layout/division.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

acc2mncl_result *results_of(const TaskMessage *message) {
  return (acc2mncl_result *)&message->operands[message->operand_count];
}

static char *arguments_of(const TaskMessage *message) {
  return (char *)&results_of(message)[message->result_count];
}

static void read_node_clause(const acc2mncl_kernel *kernel, const Buffer *buffer,
                             TaskOperand *operand) {
  for (const DivisionHint *hint = buffer->divisions;
       hint < buffer->divisions + buffer->division_count; hint++) {
    if (strcmp(hint->layer, "node") != 0)
      continue;
    long product = 1;
    for (int d = 0; d < hint->rank; d++)
      product *= greater(hint->parts[d], 1);
    if (product > nodes.count)
      fail_at(kernel->file, kernel->line, "node(%s) asks for %ld parts, but the job has %d ranks",
              buffer->name, product, nodes.count);
    operand->has_node_clause = nodes.count % product == 0;
    if (operand->has_node_clause)
      memcpy(operand->written_parts, hint->parts, lesser(hint->rank, operand->rank) * sizeof(long));
    else if (is_first_notice(kernel->node_kernel))
      warn_at(kernel->file, kernel->line,
              "node(%s) is ignored, because %d ranks do not make %ld equal parts", buffer->name,
              nodes.count, product);
  }
}

static void describe_operand(const Launch *launch, int index, TaskOperand *described) {
  const acc2mncl_operand *operand = &launch->call->operands[index];
  const Location *location = &launch->locations[index];
  *described = (TaskOperand){.flags = operand->flags, operand->element_bytes, operand->rank};
  memcpy(described->dimensions, operand->dimensions, operand->rank * sizeof *operand->dimensions);
  const Buffer *buffer = location->buffer;
  if (!buffer)
    return;
  described->array = (ArrayName)buffer;
  snprintf(described->label, sizeof described->label, "%s", buffer->name ? buffer->name : "");
  described->array_bytes = (long)buffer->bytes;
  described->origin = location->origin - buffer->start;
  described->is_undefined = buffer->is_undefined;
  read_node_clause(launch->call->kernel, buffer, described);
  for (acc2mncl_dimension *dimension = described->dimensions;
       dimension < described->dimensions + operand->rank; dimension++)
    if (is_unbounded(dimension)) {
      long stride = greater(labs(dimension->stride), 1);
      dimension->lower = floor_divide(-described->origin, stride);
      dimension->upper = floor_divide(described->array_bytes - 1 - described->origin, stride);
    } else if (dimension->axis == ACC2MNCL_IRREGULAR) {
      dimension->upper = dimension->extent - 1;
    }
}

TaskMessage *describe_launch(const Launch *launch, size_t *bytes) {
  const acc2mncl_call *call = launch->call;
  *bytes = sizeof(TaskMessage) + call->operand_count * sizeof(TaskOperand) +
           call->result_count * sizeof(acc2mncl_result) + call->kernel->argument_bytes;
  TaskMessage *message = allocate(*bytes);
  refer_to(&message->kernel, call->kernel);
  message->box = call->box;
  message->operand_count = call->operand_count;
  message->result_count = call->result_count;
  for (int index = 0; index < call->operand_count; index++)
    describe_operand(launch, index, &message->operands[index]);
  for (int index = 0; index < call->result_count; index++)
    results_of(message)[index] = call->results[index];
  memcpy(arguments_of(message), call->arguments, call->kernel->argument_bytes);
  return message;
}

static bool find_view(const TaskOperand *operand, ArrayView *view) {
  *view = (ArrayView){.grid = {.rank = operand->rank, .element_bytes = operand->element_bytes},
                      .whole.rank = operand->rank};
  long corner = operand->origin, outer = 0;
  for (int d = 0; d < operand->rank; d++)
    corner += operand->dimensions[d].lower * operand->dimensions[d].stride;
  for (int d = 0; d < operand->rank; d++) {
    const acc2mncl_dimension *dimension = &operand->dimensions[d];
    long stride = view->grid.strides[d] = dimension->stride;
    if (stride <= 0 || outer % stride || dimension->axis == ACC2MNCL_IRREGULAR)
      return false;
    long extent = d ? outer / stride : ceiling_divide(operand->array_bytes, stride),
         coordinate = floor_divide(corner, stride);
    view->whole.upper[d] = extent - 1;
    view->base[d] = coordinate - dimension->lower;
    if ((d && dimension->upper + view->base[d] >= extent) ||
        (dimension->period && (dimension->period != extent || view->base[d])))
      return false;
    corner -= coordinate * stride;
    outer = stride;
  }
  return outer == operand->element_bytes && !corner;
}

static bool overlap(const Location *first, const Location *second) {
  return first->first < second->end && second->first < first->end;
}

const char *obstacle_to_sharing(const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  if (call->box.in_order)
    return "its arrays overlap, so its trips must keep their order";
  if (call->breaks_assumption)
    return "its subscripts do not have the shape that they seemed to";
  for (int written = 0; written < call->operand_count; written++) {
    const Location *location = &launch->locations[written];
    if (!location->buffer || !(call->operands[written].flags & ACC2MNCL_WRITTEN))
      continue;
    TaskOperand operand;
    describe_operand(launch, written, &operand);
    if (!find_view(&operand, &(ArrayView){0}))
      return "it stores to cells that do not form a block of their array";
    for (int other = 0; other < call->operand_count; other++) {
      unsigned flags = call->operands[other].flags;
      if (other != written && launch->locations[other].buffer == location->buffer &&
          ((flags & ACC2MNCL_WRITTEN) ||
           (!(flags & ACC2MNCL_SNAPSHOT) && overlap(location, &launch->locations[other]))))
        return "it stores to an array that it also uses in another way";
    }
  }
  return NULL;
}

NodeTask *create_task(TaskMessage *message) {
  NodeTask *task = allocate(sizeof *task + message->operand_count * sizeof(OperandUse));
  task->message = message;
  task->kernel = referent(&message->kernel);
  task->iterations.rank = task->kernel->axis_count;
  memcpy(task->iterations.lower, message->box.least, sizeof message->box.least);
  memcpy(task->iterations.upper, message->box.greatest, sizeof message->box.greatest);
  for (int index = 0; index < message->operand_count; index++) {
    OperandUse *use = &task->uses[index];
    const TaskOperand *operand = use->operand = &message->operands[index];
    if (!operand->array)
      continue;
    use->array = find_array(operand->array);
    if (!use->array)
      use->array =
          add_array(operand->array, operand->label, operand->array_bytes, operand->is_undefined);
    use->has_view = find_view(operand, &use->view);
  }
  return task;
}

void free_task(NodeTask *task) {
  free(task->message);
  free(task);
}

Box subscripts_used(const TaskOperand *operand, const Box *iterations) {
  Box used = {.rank = operand->rank};
  for (int d = 0; d < operand->rank; d++) {
    const acc2mncl_dimension *dimension = &operand->dimensions[d];
    used.lower[d] = dimension->lower;
    used.upper[d] = dimension->upper;
    if (dimension->axis < 0)
      continue;
    long lower = iterations->lower[dimension->axis] + dimension->shift - dimension->below;
    long upper = iterations->upper[dimension->axis] + dimension->shift + dimension->above;
    used.lower[d] = dimension->period ? lower : greater(lower, dimension->lower);
    used.upper[d] = dimension->period ? upper : lesser(upper, dimension->upper);
  }
  return used;
}

/* Fills a node kernel's arguments in their order, which backends/node_kernels.c gives. */
typedef struct {
  const acc2mncl_parameter *first, *next;
  char *arguments;
} ArgumentWriter;

static void put_argument(ArgumentWriter *writer, const void *value) {
  memcpy(writer->arguments + writer->next->offset, value, writer->next->bytes);
  writer->next++;
}

static Location place_operand(const OperandUse *use, const Box *iterations, ArgumentWriter *writer,
                              acc2mncl_operand *operand, acc2mncl_dimension *dimensions) {
  static const Holding nothing;
  const Holding *holding = use->is_in_blocks ? &use->array->block
                           : use->replica    ? &use->replica->holding
                                             : &nothing;
  const TaskOperand *given = use->operand;
  Box used = subscripts_used(given, iterations);
  long origin = 0, first = 0, last = 0;
  for (int d = 0; d < given->rank; d++) {
    acc2mncl_dimension *dimension = &dimensions[d];
    *dimension = given->dimensions[d];
    dimension->stride = holding->buffer ? holding_stride(holding, d) : given->element_bytes;
    dimension->lower = used.lower[d];
    dimension->upper = used.upper[d];
    dimension->period = 0;
    dimension->extent = dimension->axis == ACC2MNCL_IRREGULAR ? dimension->extent : 0;
    origin +=
        ((use->is_in_blocks ? use->view.base[d] : 0) - holding->cells.lower[d]) * dimension->stride;
    first += used.lower[d] * dimension->stride;
    last += used.upper[d] * dimension->stride;
  }
  Location location = {0};
  Buffer *buffer = holding->buffer;
  if (buffer) {
    first = greater(origin + first, 0);
    last = lesser(origin + last + given->element_bytes, (long)buffer->bytes);
    location.origin = (char *)((uintptr_t)buffer->start + origin);
    if (!is_empty_box(&used) && first < last)
      location = (Location){buffer, location.origin, buffer->start + first, buffer->start + last};
  }
  *operand = (acc2mncl_operand){(int)(writer->next - writer->first), given->flags,
                                given->element_bytes, given->rank, dimensions};
  put_argument(writer, &location.origin);
  for (int d = 0; d < given->rank; d++) {
    put_argument(writer, &(long){dimensions[d].stride / given->element_bytes});
    put_argument(writer, &dimensions[d].lower);
    put_argument(writer, &dimensions[d].upper);
  }
  return location;
}

/* Rank 0 has moved on by now, so the node falls back to its host by itself. */
static void run_on_node_host(const Launch *launch, const char *refusal) {
  const acc2mncl_call *call = launch->call;
  report_fallback(nodes.unit, call->kernel, refusal);
  core_counts.host_regions += !nodes.own || !core_counts.host_regions;
  for (const Location *location = launch->locations;
       location < launch->locations + call->operand_count; location++)
    if (location->buffer)
      nodes.unit->target->yield(location->buffer, 0, location->buffer->bytes, INTENT_UPDATE);
  run_on_threads(launch, PLACE_DEVICE);
}

void run_on_node(const NodeTask *task, const Box *iterations, void *const *partials) {
  if (is_empty_box(iterations))
    return;
  const TaskMessage *message = task->message;
  const acc2mncl_kernel *kernel = task->kernel->node_kernel;
  acc2mncl_operand operands[message->operand_count + 1];
  acc2mncl_dimension dimensions[message->operand_count + 1][ACC2MNCL_MAX_RANK];
  Location locations[message->operand_count + 1];
  ArgumentWriter writer = {kernel->parameters, kernel->parameters,
                           allocate(kernel->argument_bytes)};
  acc2mncl_call call = {
      kernel,   writer.arguments,   .operand_count = message->operand_count, message->result_count,
      operands, results_of(message)};
  for (int index = 0; index < task->kernel->parameter_count; index++)
    if (!task->kernel->parameters[index].is_pointer)
      put_argument(&writer, arguments_of(message) + task->kernel->parameters[index].offset);
  for (int axis = 0; axis < kernel->axis_count; axis++) {
    put_argument(&writer, &iterations->lower[axis]);
    put_argument(&writer, &iterations->upper[axis]);
    call.box.least[axis] = iterations->lower[axis];
    call.box.greatest[axis] = iterations->upper[axis];
  }
  for (int index = 0; index < message->operand_count; index++)
    locations[index] =
        place_operand(&task->uses[index], iterations, &writer, &operands[index], dimensions[index]);

  Launch launch = {&call, locations, partials};
  bool lacks_code = task->kernel->device && !kernel->device;
  const char *refusal = lacks_code ? "the device has no code for a node's share of it"
                                   : nodes.unit->target->run(&launch);
  if (refusal)
    run_on_node_host(&launch, refusal);
  for (int index = 0; index < message->operand_count; index++)
    if (locations[index].buffer && (operands[index].flags & ACC2MNCL_WRITTEN))
      locations[index].buffer->is_undefined = false;
  free(writer.arguments);
}
