/* The mncore2 target. A launch that fits one tile leaves its arrays in the PEs; a larger one
   passes through them in tiles that overlap by their halos. */
#include "runtime/core/services.h"
#include "runtime/layout/mncore2.h"
#include "runtime/mncore2/tile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Machine *open_mncore2(const char *name) {
  (void)name;
  return &mncore2_machine;
}

static Interval bytes_of(const Location *location) {
  return bytes_at(location->first, location->end - location->first);
}

static Box iterations_of(const acc2mncl_mncore2_tile *tile) {
  const acc2mncl_call *call = tile->launch->call;
  Box box = {.rank = tile->kernel->axis_count};
  for (int a = 0; a < call->kernel->axis_count; a++) {
    box.lower[a] = call->box.least[a];
    box.upper[a] = call->box.greatest[a];
  }
  return box;
}

/* Taking the whole launch as one tile. */
static bool stores_twice(acc2mncl_mncore2_tile whole, int operand) {
  whole.active = iterations_of(&whole);
  Claim claim = claim_of(&whole, &(acc2mncl_mncore2_use){.flags = ACC2MNCL_WRITTEN,
                                                         {operand, .type = ACC2MNCL_UINT8}});
  return !is_empty_box(&claim.written) && repeats_cells(&claim.cells, &claim.written);
}

/* The compiler orders the accesses through one pointer, but not those through two. */
static bool meets_other_pointer(const Launch *launch, int written) {
  const acc2mncl_operand *operands = launch->call->operands;
  for (int o = 0; o < launch->call->operand_count; o++)
    if (operands[o].parameter != operands[written].parameter &&
        (operands[o].flags & (ACC2MNCL_WRITTEN | ACC2MNCL_SNAPSHOT)) != ACC2MNCL_SNAPSHOT &&
        intervals_overlap(bytes_of(&launch->locations[o]), bytes_of(&launch->locations[written])))
      return true;
  return false;
}

static const char *refusal(const acc2mncl_mncore2_tile *tile) {
  const acc2mncl_call *call = tile->launch->call;
  if (call->box.in_order)
    return "its iterations may depend on each other";
  if (call->breaks_assumption)
    return "its subscripts are not laid out as the compiler assumed";
  for (int a = 0; a < call->kernel->axis_count; a++)
    if (fmax(-(double)call->box.least[a], (double)call->box.greatest[a]) >= MNCORE2_EXACT_LIMIT)
      return "a loop counter is too large for the PEs";
  for (int o = 0; o < call->operand_count; o++)
    if (call->operands[o].flags & ACC2MNCL_WRITTEN &&
        (meets_other_pointer(tile->launch, o) || stores_twice(*tile, o)))
      return "memory that it writes has more than one name";
  return NULL;
}

/* The counter at which an array's subscript is 0. Tiles that start there agree from loop to loop.
 */
static long anchor_of(const acc2mncl_call *call, int axis) {
  for (const acc2mncl_operand *o = call->operands; o < call->operands + call->operand_count; o++)
    for (int d = 0; d < o->rank; d++)
      if (o->dimensions[d].axis == axis)
        return -o->dimensions[d].shift;
  return 0;
}

static void run_tiles(acc2mncl_mncore2_tile *tile, const Box *iterations, int a) {
  if (a == iterations->rank) {
    tile->kernel->run_tile(tile);
    run_waiting(tile);
    return;
  }
  const acc2mncl_mncore2_axis *axis = &tile->kernel->axes[a];
  long width = axis->parts * axis->block, anchor = anchor_of(tile->launch->call, a);
  long first = iterations->lower[a], last = iterations->upper[a];
  bool fits_from_anchor = first - axis->below >= anchor && last + axis->above < anchor + width;
  while (first <= last && !tile->is_inexact) {
    long corner = tile->corner[a] = fits_from_anchor ? anchor : first - axis->below;
    tile->active.lower[a] = first - corner;
    tile->active.upper[a] = lesser(last - corner, width - 1 - axis->above);
    first = corner + tile->active.upper[a] + 1;
    run_tiles(tile, iterations, a + 1);
  }
}

static void run_all_tiles(acc2mncl_mncore2_tile *tile) {
  Box iterations = iterations_of(tile);
  switch_to_file(tile->kernel->file);
  run_tiles(tile, &iterations, 0);
}

/* Keeps a copy of what the launch writes, to put back if the PEs cannot get it right. */
static void run_revocably(acc2mncl_mncore2_tile *tile) {
  const Launch *launch = tile->launch;
  const acc2mncl_call *call = launch->call;
  void *copies[call->operand_count + 1];
  for (int o = 0; o < call->operand_count; o++) {
    Interval bytes = bytes_of(&launch->locations[o]);
    copies[o] = NULL;
    if (call->operands[o].flags & ACC2MNCL_WRITTEN && !is_empty_interval(bytes)) {
      write_back(bytes);
      copies[o] =
          memcpy(allocate(interval_bytes(bytes)), (void *)bytes.first, interval_bytes(bytes));
    }
  }
  run_all_tiles(tile);
  if (tile->is_inexact) {
    evict_arrays((Interval){0, UINTPTR_MAX});
    for (int r = 0; r < call->result_count; r++)
      set_identity(&call->results[r], launch->partials[r]);
  }
  for (int o = 0; o < call->operand_count; o++) {
    if (copies[o] && tile->is_inexact)
      memcpy(launch->locations[o].first, copies[o],
             interval_bytes(bytes_of(&launch->locations[o])));
    free(copies[o]);
  }
}

static const char *run(const Launch *launch) {
  acc2mncl_mncore2_tile tile = {.launch = launch, launch->call->kernel->device};
  tile.active.rank = tile.kernel->axis_count;
  const char *reason = refusal(&tile);
  if (reason)
    return reason;
  (tile.kernel->may_be_inexact ? run_revocably : run_all_tiles)(&tile);
  return tile.is_inexact ? "a value left the range in which the PEs compute exactly" : NULL;
}

static void yield(Buffer *buffer, size_t offset, size_t bytes, Intent intent) {
  Interval range = bytes_at(buffer->start + offset, bytes);
  if (intent == INTENT_READ)
    write_back(range);
  else if (intent == INTENT_OVERWRITE && bytes == buffer->bytes)
    forget_arrays(range);
  else
    evict_arrays(range);
}

static void release(Buffer *buffer) {
  forget_arrays(bytes_at(buffer->start, buffer->bytes));
}

__attribute__((visibility("default"))) const acc2mncl_target acc2mncl_mncore2_target = {
    .open = open_mncore2, .run = run, .yield = yield, .release = release};
