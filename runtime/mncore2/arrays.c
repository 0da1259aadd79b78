/* No two arrays hold different values for a cell: a store makes all others that overlap it
   forget, but for those of the same launch, which the compiler has shown to be apart. */
#include "runtime/mncore2/arrays.h"

#include "runtime/core/services.h"
#include "runtime/mncore2/card.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Cells cells;
  Box valid, dirty;
  Interval valid_bytes;
  bool has_fresh_halo, is_being_written;
} Contents;

static const acc2mncl_mncore2_file *current_file;
static Contents *contents;
static int array_count;

static void write_array_back(int array) {
  Contents *held = &contents[array];
  if (!is_empty_box(&held->dirty))
    drain_array(current_file, array, &held->cells, &held->dirty);
  held->dirty = (Box){0};
}

void write_back(Interval bytes) {
  for (int array = 0; array < array_count; array++)
    if (intervals_overlap(bytes, bytes_of_cells(&contents[array].cells, &contents[array].dirty)))
      write_array_back(array);
}

void forget_arrays(Interval bytes) {
  for (int array = 0; array < array_count; array++)
    if (intervals_overlap(bytes, contents[array].valid_bytes))
      contents[array] = (Contents){0};
}

void evict_arrays(Interval bytes) {
  for (int array = 0; array < array_count; array++) {
    if (!contents[array].is_being_written &&
        intervals_overlap(bytes, contents[array].valid_bytes)) {
      write_array_back(array);
      contents[array] = (Contents){0};
    }
  }
}

void switch_to_file(const acc2mncl_mncore2_file *file) {
  if (file == current_file)
    return;
  open_card(&file->api);
  write_back((Interval){0, UINTPTR_MAX});
  free(contents);
  contents = allocate((file->array_count + 1) * sizeof *contents);
  array_count = file->array_count;
  current_file = file;
}

static void set_valid(Contents *held, const Box *box) {
  held->valid = *box;
  held->valid_bytes = bytes_of_cells(&held->cells, box);
}

bool satisfy_claim(const Claim *claim) {
  Contents *held = &contents[claim->array];
  bool is_exact = true;
  if (memcmp(&held->cells, &claim->cells, sizeof held->cells) != 0 ||
      is_empty_interval(held->valid_bytes) || !box_contains(&held->valid, &claim->needed)) {
    write_array_back(claim->array);
    *held = (Contents){.cells = claim->cells};
    set_valid(held, &claim->needed);
    write_back(held->valid_bytes);
    if (claim->is_read)
      is_exact = fill_array(current_file, claim->array, &held->cells, &held->valid);
  } else if (!is_empty_box(&claim->written) && repeats_cells(&held->cells, &held->valid)) {
    write_array_back(claim->array);
  }
  if (claim->needs_halo && !held->has_fresh_halo)
    run_on_card(current_file, current_file->arrays[claim->array].exchange);
  held->has_fresh_halo |= claim->needs_halo;
  return is_exact;
}

static void note_store(const Claim *claim) {
  Contents *held = &contents[claim->array];
  /* A second copy of a stored cell would be stale. */
  if (repeats_cells(&held->cells, &held->valid))
    set_valid(held, &claim->written);
  held->dirty = box_around(&held->dirty, &claim->written);
  held->has_fresh_halo = false;
  held->is_being_written = true;
}

void settle_claims(const Claim *claims, int count) {
  for (const Claim *claim = claims; claim < claims + count; claim++)
    if (!is_empty_interval(bytes_of_cells(&claim->cells, &claim->written)))
      note_store(claim);
  for (const Claim *claim = claims; claim < claims + count; claim++)
    evict_arrays(bytes_of_cells(&claim->cells, &claim->written));
  for (const Claim *claim = claims; claim < claims + count; claim++)
    contents[claim->array].is_being_written = false;
}
