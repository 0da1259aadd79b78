#include "runtime/mncore2/staging.h"

#include "runtime/layout/division.h"
#include "runtime/layout/mncore2.h"
#include "runtime/mncore/frame.h"
#include "runtime/mncore2/card.h"
#include "runtime/mncore2/numbers.h"

#include <math.h>
#include <stdlib.h>

static Interval buffer_bytes(const Cells *cells) {
  return cells->buffer ? bytes_at(cells->buffer->start, cells->buffer->bytes) : (Interval){0};
}

Interval bytes_of_cells(const Cells *cells, const Box *box) {
  if (is_empty_box(box))
    return (Interval){0};
  long low = (long)cells->origin, high = low + number_bytes(cells->type);
  for (int a = 0; a < cells->rank; a++) {
    long period = cells->axes[a].period, stride = cells->axes[a].stride;
    long first = stride * (period ? 0 : box->lower[a]);
    long last = stride * (period ? period - 1 : box->upper[a]);
    low += lesser(first, last);
    high += greater(first, last);
  }
  return common_part((Interval){greater(low, 0), greater(high, 0)}, buffer_bytes(cells));
}

bool repeats_cells(const Cells *cells, const Box *box) {
  Frame frame = {.element_bytes = number_bytes(cells->type), .bounds = *box};
  for (int a = 0; a < cells->rank; a++) {
    long period = cells->axes[a].period;
    if (period && box_width(box, a) > period)
      return true;
    if (period)
      frame.bounds.upper[a] = box->lower[a] + period - 1;
    frame.stride[a] = cells->axes[a].stride;
  }
  return !box_cells_are_distinct(&frame, &frame.bounds);
}

static long own_words(const Cells *cells) {
  long words = 1;
  for (int a = 0; a < cells->rank; a++)
    words *= cells->axes[a].block;
  return words;
}

/* The address of one word's cell in every PE, or 0 for none. PEs and words count row by row.
   With `replicates`, every PE has the cells along an axis of stride 0; else only their owner. */
static void locate_word(const Cells *cells, const Box *box, long word, bool replicates,
                        uintptr_t *addresses) {
  long located = 1;
  addresses[0] = word < own_words(cells) ? cells->origin : 0;
  for (long a = cells->rank - 1; a >= 0; a--) {
    __typeof__(&cells->axes[0]) axis = &cells->axes[a];
    for (long part = axis->parts - 1; part >= 0; part--) {
      long cell =
          replicates && !axis->stride ? box->lower[a] : part * axis->block + word % axis->block;
      bool is_wanted = cell >= box->lower[a] && cell <= box->upper[a];
      long step =
          axis->stride * (axis->period ? floor_remainder(cell + axis->phase, axis->period) : cell);
      for (long pe = 0; pe < located; pe++)
        addresses[part * located + pe] = is_wanted && addresses[pe] ? addresses[pe] + step : 0;
    }
    located *= axis->parts;
    word /= axis->block;
  }
  Interval allowed = buffer_bytes(cells);
  uintptr_t bytes = number_bytes(cells->type);
  for (long pe = 0; pe < MNCORE2_PES; pe++)
    if (pe >= located || addresses[pe] < allowed.first || addresses[pe] + bytes > allowed.end)
      addresses[pe] = 0;
}

static void run_mover(const acc2mncl_mncore2_file *file, const char *name, long part) {
  *card_staging() = (double)part;
  send_to_card(MNCORE2_SCALARS_ADDRESS, 1);
  run_on_card(file, name);
}

/* Too large for the stacks of some users' threads; the runtime's lock guards it. */
static uintptr_t plane[MNCORE2_PES];

bool fill_array(const acc2mncl_mncore2_file *file, int array, const Cells *cells, const Box *box) {
  long part_words = file->arrays[array].part_words;
  bool is_exact = true, is_wide = cells->type == ACC2MNCL_INT64 || cells->type == ACC2MNCL_UINT64;
  for (long part = 0; part * part_words < own_words(cells); part++) {
    double *value = card_staging();
    for (long word = part * part_words; word < (part + 1) * part_words; word++) {
      locate_word(cells, box, word, true, plane);
      for (int pe = 0; pe < MNCORE2_PES; pe++, value++) {
        *value = plane[pe] ? load_number(cells->type, (void *)plane[pe]) : 0;
        is_exact &= !is_wide || fabs(*value) < MNCORE2_EXACT_LIMIT;
      }
    }
    send_to_card(MNCORE2_DATA_ADDRESS, part_words * MNCORE2_PES);
    run_mover(file, file->arrays[array].fill, part);
  }
  return is_exact;
}

void drain_array(const acc2mncl_mncore2_file *file, int array, const Cells *cells, const Box *box) {
  long part_words = file->arrays[array].part_words;
  for (long part = 0; part * part_words < own_words(cells); part++) {
    run_mover(file, file->arrays[array].drain, part);
    receive_from_card(MNCORE2_DATA_ADDRESS, part_words * MNCORE2_PES);
    const double *value = card_staging();
    for (long word = part * part_words; word < (part + 1) * part_words; word++) {
      locate_word(cells, box, word, false, plane);
      for (int pe = 0; pe < MNCORE2_PES; pe++, value++)
        if (plane[pe])
          store_number(cells->type, (void *)plane[pe], *value);
    }
  }
}
