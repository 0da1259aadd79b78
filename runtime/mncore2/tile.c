#include "runtime/mncore2/tile.h"

#include "runtime/core/services.h"
#include "runtime/layout/division.h"
#include "runtime/layout/mncore2.h"
#include "runtime/mncore2/card.h"
#include "runtime/mncore2/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* `first` is the subscript of the tile's first cell. */
static void follow_axis(Claim *claim, const acc2mncl_dimension *dimension, long first) {
  int a = dimension->axis;
  long *lower = &claim->needed.lower[a], *upper = &claim->needed.upper[a];
  claim->cells.axes[a].stride = dimension->stride;
  if (dimension->period && (first + *lower < 0 || first + *upper >= dimension->period)) {
    claim->cells.axes[a].period = dimension->period;
    claim->cells.axes[a].phase = floor_remainder(first, dimension->period);
    return;
  }
  claim->cells.origin += dimension->stride * first;
  if (!dimension->period) {
    *lower = greater(*lower, dimension->lower - first);
    *upper = lesser(*upper, dimension->upper - first);
  }
}

Claim claim_of(const acc2mncl_mncore2_tile *tile, const acc2mncl_mncore2_use *use) {
  const acc2mncl_mncore2_window *window = &use->window;
  const acc2mncl_operand *operand = &tile->launch->call->operands[window->operand];
  const Location *location = &tile->launch->locations[window->operand];
  Claim claim = {use->array,
                 {location->buffer, (uintptr_t)location->origin + window->offset, window->type,
                  .rank = tile->kernel->axis_count},
                 tile->active,
                 .is_read = use->flags & ACC2MNCL_READ};
  for (int a = 0; a < claim.cells.rank; a++) {
    claim.cells.axes[a].parts = tile->kernel->axes[a].parts;
    claim.cells.axes[a].block = 1;
    claim.needed.lower[a] -= use->below[a];
    claim.needed.upper[a] += use->above[a];
    claim.needs_halo |= use->below[a] || use->above[a];
  }
  for (int d = 0; d < operand->rank; d++) {
    const acc2mncl_dimension *dimension = &operand->dimensions[d];
    int a = dimension->axis;
    if (a < 0) {
      claim.cells.origin += dimension->stride * window->places[d];
      continue;
    }
    claim.cells.axes[a].block = tile->kernel->axes[a].block;
    follow_axis(&claim, dimension, tile->corner[a] + dimension->shift + window->places[d]);
  }
  if (use->flags & ACC2MNCL_WRITTEN)
    claim.written = box_intersection(&tile->active, &claim.needed);
  return claim;
}

static void add_waiting(acc2mncl_mncore2_tile *tile, const acc2mncl_mncore2_phase *phase) {
  double *next = tile->scalars + tile->waiting_scalars;
  for (int a = 0; a < tile->kernel->axis_count; a++) {
    *next++ = (double)tile->corner[a];
    *next++ = (double)(tile->corner[a] + tile->active.lower[a]);
    *next++ = (double)(tile->corner[a] + tile->active.upper[a]);
  }
  for (int s = 0; s < phase->scalar_count; s++)
    *next++ = phase->scalars[s];
  tile->waiting_name = phase->name;
  tile->waiting_scalars = (int)(next - tile->scalars);
  tile->waiting_trips++;
}

/* Shares the waiting scalars among the launches. */
static void launch_waiting(acc2mncl_mncore2_tile *tile, const char *name, int launches) {
  for (int launch = 0; launch < launches; launch++) {
    int count = tile->waiting_scalars / launches;
    memcpy(card_staging(), tile->scalars + launch * count, count * sizeof(double));
    send_to_card(MNCORE2_SCALARS_ADDRESS, count);
    run_on_card(tile->kernel->file, name);
  }
  tile->waiting_trips = tile->waiting_scalars = 0;
}

void run_waiting(acc2mncl_mncore2_tile *tile) {
  launch_waiting(tile, tile->waiting_name, tile->waiting_trips);
}

static void finish_tally(acc2mncl_mncore2_tile *tile, const acc2mncl_mncore2_tally *tally,
                         double value) {
  if (tally->result < 0) {
    *(tally->result == ACC2MNCL_MNCORE2_INEXACT ? &tile->is_inexact : &tile->goes_on) |= value != 0;
    return;
  }
  acc2mncl_result one = {NULL, tile->launch->call->results[tally->result].op, tally->type,
                         number_bytes(tally->type), 1};
  max_align_t number;
  store_number(tally->type, &number, tally->is_negated ? -value : value);
  combine(&one, (char *)tile->launch->partials[tally->result] + tally->offset, &number);
}

static void receive_tallies(acc2mncl_mncore2_tile *tile, const acc2mncl_mncore2_phase *phase) {
  tile->goes_on = false;
  for (int t = 0; t < phase->tally_count; t++) {
    long count = phase->tallies[t].is_collected ? MNCORE2_PES : MNCORE2_PARTIALS;
    receive_from_card(MNCORE2_DATA_ADDRESS + t * MNCORE2_PES, count);
    for (long index = 0; index < count; index++)
      finish_tally(tile, &phase->tallies[t], card_staging()[index]);
  }
}

void acc2mncl_mncore2_run(acc2mncl_mncore2_tile *tile, const acc2mncl_mncore2_phase *phase) {
  if (phase->name != tile->waiting_name)
    run_waiting(tile);
  Claim *claims = allocate((phase->use_count + 1) * sizeof *claims);
  for (int u = 0; u < phase->use_count && !tile->is_inexact; u++) {
    claims[u] = claim_of(tile, &phase->uses[u]);
    tile->is_inexact = !satisfy_claim(&claims[u]);
  }
  if (!tile->is_inexact) {
    add_waiting(tile, phase);
    if (tile->waiting_trips >= phase->batch_trips)
      launch_waiting(tile, phase->batch_name ? phase->batch_name : phase->name, 1);
    receive_tallies(tile, phase);
    settle_claims(claims, phase->use_count);
  }
  free(claims);
}

bool acc2mncl_mncore2_goes_on(const acc2mncl_mncore2_tile *tile) {
  return tile->goes_on && !tile->is_inexact;
}

void acc2mncl_mncore2_argument(const acc2mncl_mncore2_tile *tile, void *value, int parameter,
                               long offset, long bytes) {
  const acc2mncl_call *call = tile->launch->call;
  memcpy(value, (char *)call->arguments + call->kernel->parameters[parameter].offset + offset,
         bytes);
}

void acc2mncl_mncore2_read(const acc2mncl_mncore2_tile *tile, void *value,
                           const acc2mncl_mncore2_window *window) {
  const Location *location = &tile->launch->locations[window->operand];
  Claim claim = claim_of(tile, &(acc2mncl_mncore2_use){.window = *window});
  long bytes = number_bytes(window->type);
  Interval wanted = bytes_at((void *)claim.cells.origin, bytes);
  memset(value, 0, bytes);
  if (location->buffer && !is_empty_interval(wanted) &&
      encloses(bytes_at(location->first, location->end - location->first), wanted)) {
    write_back(wanted);
    memcpy(value, (void *)wanted.first, bytes);
  }
}

double acc2mncl_mncore2_exact(acc2mncl_mncore2_tile *tile, double value) {
  tile->is_inexact |= fabs(value) >= MNCORE2_EXACT_LIMIT;
  return value;
}
