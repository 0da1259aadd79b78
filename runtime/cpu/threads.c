/* Cuts a kernel's box into slices and shares them among OpenMP threads. */
#include "runtime/cpu/threads.h"

#include "runtime/core/footprint.h"
#include "runtime/core/memory.h"
#include "runtime/core/openmp.h"
#include "runtime/core/services.h"

#include <stdint.h>
#include <stdlib.h>

enum {
  /* Less work than this, in operations, is over before another thread could have started it. */
  LEAST_SLICE_WORK = 1 << 14,
  /* A thread's share is cut further only into slices this many times as large. */
  FINER_SLICE_RATIO = 16,
  REDUCTION_SLICES = 128,
  UNEVEN_SLICES_A_THREAD = 8,
};

_Thread_local Place current_place;

static size_t whole_lines(size_t bytes) {
  return (bytes + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
}

static size_t partial_bytes(const acc2mncl_result *result) {
  return result->count > 0 ? whole_lines(result->count * result->element_bytes) : 0;
}

static size_t partial_set_bytes(const acc2mncl_call *call) {
  size_t bytes = 0;
  for (int r = 0; r < call->result_count; r++)
    bytes += partial_bytes(&call->results[r]);
  return bytes;
}

void **create_partials(const acc2mncl_call *call, long sets) {
  if (call->result_count == 0)
    return NULL;
  long count = sets * call->result_count;
  void **partials =
      allocate(count * sizeof *partials + CACHE_LINE_BYTES + sets * partial_set_bytes(call));
  char *next = (char *)whole_lines((uintptr_t)(partials + count));
  for (long i = 0; i < count; i++) {
    const acc2mncl_result *result = &call->results[i % call->result_count];
    set_identity(result, partials[i] = next);
    next += partial_bytes(result);
  }
  return partials;
}

void merge_partials(const acc2mncl_call *call, void *const *partials, void **lists, long sets) {
  for (long i = 0; i < sets * call->result_count; i++)
    combine(&call->results[i % call->result_count], partials[i % call->result_count], lists[i]);
  free(lists);
}

bool is_divisible(const acc2mncl_call *call) {
  return !call->box.in_order &&
         !(call->kernel->needs & (ACC2MNCL_NEEDS_ORDER | ACC2MNCL_NEEDS_HOST_CALL));
}

double work_of(const acc2mncl_call *call) {
  double work = call->kernel->operations + 1;
  for (int a = 0; a < call->kernel->axis_count; a++)
    work *= (double)axis_length(&call->box, a);
  /* Inner loops show in the footprint. */
  for (int o = 0; o < call->operand_count; o++) {
    double cells = 1;
    for (int d = 0; d < call->operands[o].rank; d++) {
      const acc2mncl_dimension *dimension = &call->operands[o].dimensions[d];
      if (dimension->axis != ACC2MNCL_IRREGULAR)
        cells *= (double)(dimension->upper - dimension->lower + 1);
    }
    work = cells > work ? cells : work;
  }
  return work;
}

/* The outermost axis that is long enough to share evenly, or else the longest. */
static int axis_to_slice(const acc2mncl_call *call) {
  enum { LONG_ENOUGH = 16 };
  int longest = 0;
  for (int a = 1; a < call->kernel->axis_count; a++)
    if (axis_length(&call->box, longest) < LONG_ENOUGH &&
        axis_length(&call->box, a) > axis_length(&call->box, longest))
      longest = a;
  return longest;
}

static bool is_uneven(const acc2mncl_kernel *kernel) {
  return kernel->schedule->is_uneven || kernel->needs & ACC2MNCL_NEEDS_DIVERGENCE;
}

/* A reduction has many slices, which keeps the rounding error of a long sum small. */
static long count_slices(const acc2mncl_call *call, int axis) {
  const acc2mncl_kernel *kernel = call->kernel;
  if (kernel->axis_count == 0 || !is_divisible(call))
    return 1;
  double worthwhile = work_of(call) / (double)(LEAST_SLICE_WORK + partial_set_bytes(call));
  long most = call->result_count && !kernel->schedule->is_blocked ? REDUCTION_SLICES
              : is_uneven(kernel) ? UNEVEN_SLICES_A_THREAD * omp_get_max_threads()
                                  : omp_get_max_threads();
  long slices = 1;
  while (slices < most &&
         (double)(2 * slices * (slices < omp_get_max_threads() ? 1 : FINER_SLICE_RATIO)) <=
             worthwhile)
    slices *= 2;
  slices = slices < most ? slices : most;
  return slices < axis_length(&call->box, axis) ? slices : axis_length(&call->box, axis);
}

static acc2mncl_box slice_of(const acc2mncl_box *box, int axis, long slice, long slices) {
  acc2mncl_box part = *box;
  long length = axis_length(box, axis);
  part.least[axis] = box->least[axis] + length * slice / slices;
  part.greatest[axis] = box->least[axis] + length * (slice + 1) / slices - 1;
  return part;
}

static bool has_mapped_operands(const Launch *launch) {
  for (int o = 0; o < launch->call->operand_count; o++) {
    const acc2mncl_operand *operand = &launch->call->operands[o];
    const Buffer *buffer = launch->locations[o].buffer;
    if (!buffer || buffer->is_borrowed || !has_footprint(launch->call, operand) ||
        !encloses(bytes_at(buffer->start, buffer->bytes), footprint_of(launch->call, operand)))
      return false;
  }
  return true;
}

acc2mncl_box_function *box_function_of(const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  const acc2mncl_schedule *schedule = call->kernel->schedule;
  bool is_fit = schedule->run_fast && !call->box.in_order && !call->breaks_assumption &&
                (!schedule->needs_distinct_operands || call->box.may_repeat) &&
                (!schedule->needs_mapped_operands || has_mapped_operands(launch));
  return is_fit ? schedule->run_fast : call->kernel->run_box;
}

/* Neighbouring slices go to one thread, which finds them in its cache at the next launch. Uneven
   work is dealt out back and forth, which evens out a triangle. */
static int owner_of_slice(const acc2mncl_kernel *kernel, long slice, long slices, int threads) {
  if (!is_uneven(kernel))
    return (int)(slice * threads / slices);
  int turn = (int)(slice % (2L * threads));
  return turn < threads ? turn : 2 * threads - 1 - turn;
}

int run_on_threads(const Launch *launch, Place place) {
  const acc2mncl_call *call = launch->call;
  acc2mncl_box_function *run_box = box_function_of(launch);
  int axis = axis_to_slice(call);
  long slices = count_slices(call, axis);
  if (slices == 1) {
    Place before = current_place;
    current_place = place;
    run_box(call->arguments, &call->box, launch->partials);
    current_place = before;
    return 1;
  }
  void **lists = create_partials(call, slices);
  int team = 1;
#pragma omp parallel
  {
    int thread = omp_get_thread_num(), threads = omp_get_num_threads();
    if (thread == 0)
      team = threads;
    Place before = current_place;
    current_place = place;
    for (long slice = 0; slice < slices; slice++) {
      if (owner_of_slice(call->kernel, slice, slices, threads) != thread)
        continue;
      acc2mncl_box box = slice_of(&call->box, axis, slice, slices);
      run_box(call->arguments, &box, lists ? lists + slice * call->result_count : NULL);
    }
    current_place = before;
  }
  merge_partials(call, launch->partials, lists, slices);
  return team < slices ? team : (int)slices;
}
