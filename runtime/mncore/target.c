/* The mncore target: a kernel runs over blocks if it can, else in order on one PE. */
#include "runtime/core/services.h"
#include "runtime/layout/mncore.h"
#include "runtime/mncore/job.h"

#include <stdlib.h>
#include <string.h>

static const Machine *machine;

static const Machine *open_mncore(const char *name) {
  machine = strcmp(name, mncore_small_machine.name) ? &mncore_machine : &mncore_small_machine;
  acc2mncl_board_open(machine);
  return machine;
}

const Machine *opened_machine(void) {
  return machine;
}

void launch_tile(const Job *job, acc2mncl_mncore_entry *entry, const PeGrid *grid,
                 const BoardArgument *blocks, int block_count, double cycles) {
  int result_count = job->launch->call->result_count, count = 0;
  BoardArgument arguments[1 + block_count + result_count];
  arguments[count++] = (BoardArgument){.pointer = &job->tile};
  for (int b = 0; b < block_count; b++)
    arguments[count++] = blocks[b];
  for (int r = 0; r < result_count; r++)
    arguments[count++] = (BoardArgument){.pointer = job->launch->partials[r]};
  acc2mncl_board_run(&(BoardLaunch){job->kernel->file->name, entry, *grid, count, arguments,
                                    job->measures.private_bytes, cycles});
}

static void describe_operand(const Job *job, int index) {
  static const acc2mncl_dimension only_cell = {.axis = ACC2MNCL_WHOLE};
  const Location *location = &job->launch->locations[index];
  Operand *operand = &job->operands[index];
  operand->summary = job->launch->call->operands[index];
  if (!operand->summary.rank) {
    operand->summary.rank = 1;
    operand->summary.dimensions = &only_cell;
  }
  operand->array = job->kernel->arrays ? &job->kernel->arrays[index] : NULL;
  operand->buffer = location->buffer;
  operand->view.frame.element_bytes = operand->summary.element_bytes;
  operand->view.frame.bounds.rank = operand->summary.rank;
  if (operand->buffer)
    operand->view = view_of(&operand->summary, &job->launch->call->box, location);
}

static const char *run_job(Job *job) {
  const acc2mncl_mncore_kernel *kernel = job->kernel;
  for (int r = 0; r < kernel->routine_count; r++)
    if (!kernel->routines[r].address ||
        (kernel->routines[r].for_host && !kernel->routines[r].for_pes))
      return "it calls a routine that uses global variables or was not compiled for this target";
  const char *refusal = "its iterations may depend on each other";
  if ((kernel->entry || kernel->call) && !(job->launch->call->box.in_order && kernel->rank)) {
    if (kernel->reshaped && !run_reshaped(job))
      return NULL;
    refusal = choose_sizes(job);
    if (!refusal)
      refusal = run_over_blocks(job);
  }
  return refusal && kernel->in_order ? run_in_order(job) : refusal;
}

const char *run_kernel(const Launch *launch, const acc2mncl_mncore_kernel *kernel,
                       void *const *parameters) {
  Job job = {.machine = machine,
             .launch = launch,
             .kernel = kernel,
             .operand_count = launch->call->operand_count,
             .operands = allocate(launch->call->operand_count * sizeof(Operand)),
             .tile.parameters = parameters};
  long lengths[kernel->length_count + 1];
  job.measures.lengths = lengths;
  kernel->measure(parameters, &job.measures);
  for (int o = 0; o < job.operand_count; o++)
    describe_operand(&job, o);
  const char *refusal = run_job(&job);
  free(job.operands);
  return refusal;
}

static const char *run(const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  if (call->breaks_assumption)
    return "its subscripts do not have the shape that its kernel was compiled for";
  void *parameters[call->kernel->parameter_count + 1];
  for (int p = 0; p < call->kernel->parameter_count; p++)
    parameters[p] = (char *)call->arguments + call->kernel->parameters[p].offset;
  return run_kernel(launch, call->kernel->device, parameters);
}

__attribute__((visibility("default"))) const acc2mncl_target acc2mncl_mncore_target = {
    .open = open_mncore, .run = run, .yield = yield_buffer, .release = release_buffer};
