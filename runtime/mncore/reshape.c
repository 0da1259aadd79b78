/* Restates a flat launch as a nest over the rows in which its arrays already lie. */
#include "runtime/mncore/job.h"

#include <string.h>

static bool is_flat(const acc2mncl_operand *operand) {
  return operand->rank == 1 && operand->dimensions[0].axis >= 0;
}

static bool is_dense_grid(const Layout *layout, int rank, long element_bytes) {
  const Frame *frame = &layout->frame;
  if (layout_rank(layout) != rank || !frame->is_nested || frame->element_bytes != element_bytes)
    return false;
  long stride = element_bytes;
  for (int d = rank - 1; d >= 0; stride *= box_width(&frame->bounds, d--))
    if (frame->stride[d] != stride || layout->spreads[d].direction != d)
      return false;
  return true;
}

/* Also gives the flat counter's value at the frame's base. */
static const Frame *find_rows(const Launch *flat, int rank, long *start) {
  for (int o = 0; o < flat->call->operand_count; o++) {
    const acc2mncl_operand *operand = &flat->call->operands[o];
    const Location *location = &flat->locations[o];
    if (!is_flat(operand) || !location->buffer)
      continue;
    for (const Resident *resident = first_resident(location->buffer); resident;
         resident = resident->sibling) {
      const Layout *layout = &resident->window.layout;
      *start = (layout->frame.base - location->origin) / operand->element_bytes -
               operand->dimensions[0].shift;
      if (is_dense_grid(layout, rank, operand->element_bytes))
        return &layout->frame;
    }
  }
  return NULL;
}

const char *run_reshaped(const Job *job) {
  const acc2mncl_call *flat = job->launch->call;
  int rank = job->kernel->reshaped->rank, count = flat->kernel->parameter_count;
  long values[ACC2MNCL_MAX_AXES]; /* the flat counter at the first cell, then the inner extents */
  const Frame *frame = find_rows(job->launch, rank, values);
  if (!frame)
    return "its arrays do not lie in rows";
  void *parameters[count + ACC2MNCL_MAX_AXES];
  memcpy(parameters, job->tile.parameters, count * sizeof *parameters);

  acc2mncl_call call = *flat;
  long slice = frame->stride[0] / frame->element_bytes;
  long first = flat->box.least[0] - values[0], end = flat->box.greatest[0] + 1 - values[0];
  for (int d = 0; d < rank; d++) {
    call.box.least[d] = d ? 0 : floor_divide(first, slice);
    call.box.greatest[d] = d ? frame->bounds.upper[d] : ceiling_divide(end, slice) - 1;
    values[d] = d ? box_width(&frame->bounds, d) : values[0];
    parameters[count + d] = &values[d];
  }

  acc2mncl_operand operands[flat->operand_count];
  acc2mncl_dimension dimensions[flat->operand_count][ACC2MNCL_MAX_AXES];
  Location locations[flat->operand_count];
  for (int o = 0; o < flat->operand_count; o++) {
    acc2mncl_operand *operand = &operands[o];
    *operand = flat->operands[o];
    locations[o] = job->launch->locations[o];
    if (!is_flat(operand))
      continue;
    locations[o].origin += (values[0] + operand->dimensions[0].shift) * operand->element_bytes;
    for (int d = 0; d < rank; d++)
      dimensions[o][d] = (acc2mncl_dimension){.axis = d,
                                              .stride = frame->stride[d] / frame->element_bytes *
                                                        operand->element_bytes,
                                              .lower = call.box.least[d],
                                              .upper = call.box.greatest[d]};
    operand->rank = rank;
    operand->dimensions = dimensions[o];
    if (first % slice || end % slice)
      operand->flags &= ~ACC2MNCL_COVERED;
  }
  call.operands = operands;
  return run_kernel(&(Launch){&call, locations, job->launch->partials}, job->kernel->reshaped,
                    parameters);
}
