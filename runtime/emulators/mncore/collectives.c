/* The calls that a PE makes. Only halo_comm depends on other PEs' data, so only it waits; the
   launch finds out afterwards, from their traces, whether all PEs made the same calls. */
#include "mncore/emulated_calls.h"
#include "runtime/core/services.h"
#include "runtime/emulators/mncore/memory.h"
#include "runtime/emulators/mncore/worker.h"
#include "runtime/layout/mncore.h"

#include <stdlib.h>
#include <string.h>

/* Stops the program from whichever thread gets here first. */
#define FAULT(line, ...)                                                                           \
  do {                                                                                             \
    _Pragma("omp critical(acc2mncl_mncore_fault)")                                                 \
        fail_at(current_worker->launch->file, line, __VA_ARGS__);                                  \
  } while (0)

static bool leads(const Worker *worker) {
  return worker->place == worker->first;
}

static Worker *enter(int line, unsigned long detail) {
  static const unsigned long fnv_prime = 0x100000001b3;
  Worker *worker = current_worker;
  worker->pe->line = line;
  worker->pe->trace = ((worker->pe->trace ^ (unsigned)line) * fnv_prime ^ detail) * fnv_prime;
  if (leads(worker)) {
    long depth = fibre_stack_top(worker->fibre) - (char *)__builtin_frame_address(0);
    worker->deepest_stack = depth > worker->deepest_stack ? depth : worker->deepest_stack;
  }
  return worker;
}

long acc2mncl_pe_coordinate(int dimension) {
  const Worker *worker = current_worker;
  return dimension >= 0 && dimension < MAX_GRID_RANK ? worker->pe->coordinates[dimension] : 0;
}

static void check_staging(Worker *worker, int line, int layer, acc2mncl_staging buffer,
                          long bytes) {
  const Layer *unit = &board_machine->layers[layer];
  long needed = bytes * pes_from_layer(board_machine, layer + 1);
  if (bytes < 0 || needed > buffer.bytes)
    FAULT(line, "the transfer needs %ld bytes of an %s buffer that has %ld", needed, unit->name,
          buffer.bytes);
  StagingUse *use = &worker->staging[layer];
  for (int b = 0; b < use->count; b++)
    if (use->starts[b] == buffer.start)
      return;
  use->bytes += buffer.bytes;
  if (use->bytes > unit->memory_bytes)
    FAULT(line, "an %s's memory overflows: %ld bytes are needed and it has %ld", unit->name,
          use->bytes, unit->memory_bytes);
  if (use->count < MAX_STAGING_BUFFERS)
    use->starts[use->count++] = buffer.start;
}

/* Each PE has its own image of the L1B's buffer, of which it uses the start. */
static Worker *enter_l1b(int line, acc2mncl_staging l1, long bytes, const void *global) {
  Worker *worker = enter(line, (unsigned long)global + (unsigned long)bytes);
  if (leads(worker) || bytes < 0 || bytes > l1.bytes)
    check_staging(worker, line, MNCORE_L1B, l1, bytes);
  return worker;
}

static Worker *enter_l2b(int line, acc2mncl_staging l1, acc2mncl_staging l2, long bytes,
                         const void *global) {
  Worker *worker = enter_l1b(line, l1, bytes, global);
  if (leads(worker)) {
    check_staging(worker, line, MNCORE_L2B, l2, bytes);
    worker->staged_bytes += bytes;
  }
  return worker;
}

void acc2mncl_pe_distribute(int line, acc2mncl_staging l1, acc2mncl_staging l2, const void *source,
                            long bytes, int shared) {
  Worker *worker = enter_l2b(line, l1, l2, bytes, source);
  const PeGrid *grid = &worker->launch->grid;
  long place = shared ? 0 : worker->place;
  bool is_replica = false;
  for (int d = 0; shared && d < grid->rank; d++) {
    long coordinate = worker->pe->coordinates[d] - grid->first[d];
    if (shared >> d & 1)
      is_replica |= coordinate > 0;
    else
      place = place * grid->count[d] + coordinate;
  }
  memcpy(l1.start, (const char *)source + place * bytes, bytes);
  worker->load_bytes += is_replica ? 0 : bytes;
}

void acc2mncl_pe_collect(int line, acc2mncl_staging l1, acc2mncl_staging l2, void *target,
                         long bytes) {
  Worker *worker = enter_l2b(line, l1, l2, bytes, target);
  memcpy((char *)target + worker->place * bytes, l1.start, bytes);
  worker->store_bytes += bytes;
}

void acc2mncl_pe_receive(int line, acc2mncl_staging l1, void *target, long bytes) {
  enter_l1b(line, l1, bytes, NULL);
  memcpy(target, l1.start, bytes);
}

void acc2mncl_pe_send(int line, acc2mncl_staging l1, const void *source, long bytes) {
  enter_l1b(line, l1, bytes, NULL);
  memcpy(l1.start, source, bytes);
}

static Partial **find_partial(Worker *worker) {
  if (!worker->next_partial) {
    worker->next_partial = &worker->partials[worker->place / worker->l1b_pes];
    for (int r = 0; r < worker->pe->reductions && *worker->next_partial; r++)
      worker->next_partial = &(*worker->next_partial)->next;
  }
  return worker->next_partial;
}

void acc2mncl_pe_reduce(int line, int op, int type, long element_bytes, void *total,
                        const void *values, long count) {
  long bytes = element_bytes * count;
  Worker *worker = enter(line, (unsigned long)total + (unsigned long)bytes);
  Partial **slot = find_partial(worker);
  if (!*slot) {
    *slot = allocate(sizeof **slot + bytes);
    (*slot)->result = (acc2mncl_result){total, op, type, element_bytes, count};
    memcpy((*slot)->values, values, bytes);
  } else if ((*slot)->result.count == count && (*slot)->result.element_bytes == element_bytes) {
    combine(&(*slot)->result, (*slot)->values, values);
  }
  worker->next_partial = &(*slot)->next;
  worker->pe->reductions++;
  worker->reduced_bytes += leads(worker) ? bytes : 0;
}

void finish_reductions(Partial **partials, long l1b_count) {
  long fan_out = board_machine->layers[MNCORE_L1B].fan_out;
  while (partials[0]) {
    const acc2mncl_result result = partials[0]->result;
    for (long l1b = 0; l1b < l1b_count; l1b++)
      if (l1b % fan_out)
        combine(&result, partials[l1b - l1b % fan_out]->values, partials[l1b]->values);
    for (long l1b = 0; l1b < l1b_count; l1b += fan_out)
      combine(&result, result.variable, partials[l1b]->values);
    for (long l1b = 0; l1b < l1b_count; l1b++) {
      Partial *done = partials[l1b];
      partials[l1b] = done->next;
      free(done);
    }
  }
}

void acc2mncl_pe_halo_faces_only(void) {
  current_worker->faces_only = true;
}

static int copy_option(int *option, int rank, const int *values) {
  int count = 0;
  for (; count < rank && count < ACC2MNCL_MAX_RANK; count++)
    option[count] = values[count];
  return count;
}

void acc2mncl_pe_halo_periods(int rank, const int *periods) {
  current_worker->period_count = copy_option(current_worker->periods, rank, periods);
}

void acc2mncl_pe_halo_directions(int rank, const int *directions) {
  current_worker->direction_count = copy_option(current_worker->directions, rank, directions);
}

static void note_halo_request(Worker *worker, int line, long element_bytes, int rank,
                              const int *size, int (*shadow)[2]) {
  worker->halo = (HaloRequest){(int)element_bytes, rank, worker->faces_only, {{0}}};
  for (int d = 0; d < rank; d++)
    worker->halo.dimensions[d] =
        (HaloDimension){size[d], shadow[d][0], shadow[d][1],
                        d < worker->direction_count ? worker->directions[d] : d,
                        d < worker->period_count ? worker->periods[d] : 0};
  const char *fault = halo_request_fault(&worker->halo, &worker->launch->grid);
  if (fault)
    FAULT(line, "%s", fault);
}

void acc2mncl_pe_halo_comm(int line, void *array, long element_bytes, int rank, const int *size,
                           int (*shadow)[2]) {
  if (rank < 1 || rank > ACC2MNCL_MAX_RANK)
    FAULT(line, "halo_comm takes 1 to %d dimensions", ACC2MNCL_MAX_RANK);
  unsigned long shape = element_bytes;
  for (int d = 0; d < rank; d++)
    shape = ((shape * 31 + size[d]) * 31 + shadow[d][0]) * 31 + shadow[d][1];
  Worker *worker = enter(line, shape);
  if (leads(worker))
    note_halo_request(worker, line, element_bytes, rank, size, shadow);
  worker->halo_array = array;
  fibre_yield(worker->fibre);
}
