/* Cuts a kernel's box into slices and shares them among OpenMP threads. */
#include "runtime/cpu/threads.h"

#include "runtime/core/memory.h"
#include "runtime/core/services.h"

#include <omp.h>
#include <stdint.h>
#include <stdlib.h>

enum {
  /* Less work than this, in operations, is over before another thread could have started it. */
  LEAST_SLICE_WORK = 1 << 14,
  MOST_SLICES = 256,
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

static long axis_length(const acc2mncl_box *box, int axis) {
  return box->greatest[axis] - box->least[axis] + 1;
}

static double work_of(const acc2mncl_call *call) {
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

static long count_slices(const acc2mncl_call *call, int axis) {
  const acc2mncl_kernel *kernel = call->kernel;
  if (kernel->axis_count == 0 || call->box.in_order ||
      kernel->needs & (ACC2MNCL_NEEDS_ORDER | ACC2MNCL_NEEDS_HOST_CALL))
    return 1;
  double most = work_of(call) / (double)(LEAST_SLICE_WORK + partial_set_bytes(call));
  long slices = 1;
  while (slices < MOST_SLICES && (double)(2 * slices) <= most)
    slices *= 2;
  return slices < axis_length(&call->box, axis) ? slices : axis_length(&call->box, axis);
}

static acc2mncl_box slice_of(const acc2mncl_box *box, int axis, long slice, long slices) {
  acc2mncl_box part = *box;
  long length = axis_length(box, axis);
  part.least[axis] = box->least[axis] + length * slice / slices;
  part.greatest[axis] = box->least[axis] + length * (slice + 1) / slices - 1;
  return part;
}

static void run_box_at(Place place, const acc2mncl_call *call, const acc2mncl_box *box,
                       void *const *partials) {
  current_place = place;
  call->kernel->run_box(call->arguments, box, partials);
  current_place = PLACE_HOST_CODE;
}

int run_on_threads(const acc2mncl_call *call, void *const *partials, Place place) {
  int axis = axis_to_slice(call);
  long slices = count_slices(call, axis);
  if (slices == 1) {
    run_box_at(place, call, &call->box, partials);
    return 1;
  }
  void **sets = create_partials(call, slices);
  int threads = 1;
#pragma omp parallel
  {
#pragma omp master
    threads = omp_get_num_threads();
#pragma omp for schedule(static) nowait
    for (long slice = 0; slice < slices; slice++) {
      acc2mncl_box box = slice_of(&call->box, axis, slice, slices);
      run_box_at(place, call, &box, sets ? sets + slice * call->result_count : NULL);
    }
  }
  for (long i = 0; i < slices * call->result_count; i++)
    combine(&call->results[i % call->result_count], partials[i % call->result_count], sets[i]);
  free(sets);
  return threads < slices ? threads : (int)slices;
}
