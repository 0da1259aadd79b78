#include "runtime/mncore/resident.h"

#include "runtime/core/services.h"
#include "runtime/layout/local_memory.h"
#include "runtime/mncore/trade.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum {
  MAX_WINDOWS = 8, /* of one buffer, since every write visits them all */
  MAX_BOXES = 48,
  /* A window is loaded whole if this fraction of it is wanted, as the rest soon will be. */
  WHOLE_LOAD_DIVISOR = 4,
};

static Resident *residents;
static long uses, unpinned_uses;

#define EACH_WINDOW(other, buffer)                                                                 \
  for (Resident * (other) = first_resident(buffer); (other); (other) = (other)->sibling)

Resident *first_resident(const Buffer *buffer) {
  return buffer->target_state;
}

static bool is_pinned(const Resident *resident) {
  return resident->last_use > unpinned_uses;
}

static const Frame *frame_of(const Resident *resident) {
  return &resident->window.layout.frame;
}

static void flush(Resident *resident, const Box *box) {
  for (Box part; part = first_overlap(&resident->dirty, box), !is_empty_box(&part);) {
    if (resident->is_behind)
      catch_up(resident);
    store_cells(&resident->window, &part);
    remove_box(&resident->dirty, &part);
  }
}

/* Brings global memory up to date in a box of one of the buffer's frames. */
static void flush_all(const Resident *resident, const Box *box) {
  EACH_WINDOW (other, resident->window.buffer) {
    Box same =
        other->dirty.count ? translate_box(frame_of(resident), box, frame_of(other)) : (Box){0};
    flush(other, &same);
  }
}

void give_up_cells(Resident *resident, const Box *box) {
  Box cells = resident->missing.count > 2 * MAX_BOXES ? resident->owned
                                                      : box_intersection(box, &resident->owned);
  flush(resident, &cells);
  add_box(&resident->missing, &cells);
  resident->fringe = (Box){0};
}

static void destroy(Resident *resident) {
  resident->is_behind = false;
  part_twins(resident);
  Resident *first = first_resident(resident->window.buffer);
  LL_DELETE2(first, resident, sibling);
  resident->window.buffer->target_state = first;
  LL_DELETE(residents, resident);
  acc2mncl_board_free(resident->window.block);
  clear_boxes(&resident->missing);
  clear_boxes(&resident->dirty);
  free(resident);
}

/* Of any buffer if `buffer` is NULL. */
static bool evict_oldest(const Buffer *buffer) {
  Resident *oldest = NULL;
  for (Resident *resident = residents; resident; resident = resident->next)
    if (!is_pinned(resident) && (!buffer || resident->window.buffer == buffer) &&
        (!oldest || resident->last_use < oldest->last_use))
      oldest = resident;
  if (!oldest)
    return false;
  flush(oldest, &oldest->owned);
  destroy(oldest);
  return true;
}

void make_room(long bytes) {
  while (acc2mncl_board_free_bytes() < bytes && evict_oldest(NULL))
    continue;
}

static Resident *find_owners(const Buffer *buffer, const Layout *layout, bool any_padding) {
  EACH_WINDOW (other, buffer)
    if (same_frame(frame_of(other), &layout->frame) && same_owners(&other->window.layout, layout) &&
        (any_padding ? !is_pinned(other) : same_padding(&other->window.layout, layout)))
      return other;
  return NULL;
}

Resident *pin_existing(Buffer *buffer, const Layout *layout, const acc2mncl_mncore_file *file) {
  Resident *resident = find_owners(buffer, layout, false);
  if (resident) {

    resident->window.file = file;
    resident->last_use = ++uses;
  }
  return resident;
}

static void mark_changed(Resident *resident) {
  resident->halos.fresh_pes = (Box){0};
  resident->fringe = (Box){0};
}

/* Cells that only need more or less room round them never leave their PEs. */
static void change_padding(Resident *resident, const Window *window) {
  part_twins(resident);
  copy_block(window, &resident->window);
  acc2mncl_board_free(resident->window.block);
  resident->window = *window;
  mark_changed(resident);
}

static void create(const Window *window) {
  int count = 0;
  EACH_WINDOW (other, window->buffer)
    count++;
  if (count >= MAX_WINDOWS)
    evict_oldest(window->buffer);
  Resident *resident = allocate(sizeof *resident);
  resident->window = *window;
  resident->owned = owned_cells(&window->layout);
  add_box(&resident->missing, &resident->owned);
  resident->sibling = first_resident(window->buffer);
  window->buffer->target_state = resident;
  LL_PREPEND(residents, resident);
}

Resident *pin(Buffer *buffer, const Layout *layout, const acc2mncl_mncore_file *file) {
  if (!find_owners(buffer, layout, false)) {
    long bytes = aligned_bytes(local_stride(layout, -1));
    make_room(bytes);
    Window window = {buffer, *layout,
                     acc2mncl_board_allocate(bytes, grid_pes(layout->grid.rank, layout->grid.size)),
                     file};
    Resident *padded_otherwise = find_owners(buffer, layout, true);
    if (padded_otherwise)
      change_padding(padded_otherwise, &window);
    else
      create(&window);
  }
  return pin_existing(buffer, layout, file);
}

void unpin_all(void) {
  unpinned_uses = uses;
}

static void load(Resident *resident, const Box *box) {
  part_twins(resident);
  mark_changed(resident);
  if (resident->window.buffer->is_undefined) {
    /* Fresh global memory is zero. */
    clear_block(&resident->window);
    clear_boxes(&resident->missing);
    return;
  }
  Patch patch = patch_around(&resident->window.layout, box, false);
  Box cells = box_intersection(&patch.cells, &resident->owned);
  flush_all(resident, &cells);
  load_patch(&resident->window, &patch, &cells, NULL);
  remove_box(&resident->missing, &cells);
}

static bool is_worth_loading_whole(const Resident *resident, const Box *box) {
  return resident->missing.count == 1 && box_contains(resident->missing.boxes, &resident->owned) &&
         box_volume(box) * WHOLE_LOAD_DIVISOR >= box_volume(&resident->owned) &&
         !resident->sibling && first_resident(resident->window.buffer) == resident;
}

void fetch_cells(Resident *resident, const Box *box) {
  if (resident->is_behind)
    catch_up(resident);
  if (resident->missing.count > MAX_BOXES || is_worth_loading_whole(resident, box))
    load(resident, &resident->owned);
  for (Box part; part = first_overlap(&resident->missing, box), !is_empty_box(&part);)
    load(resident, &part);
}

void fetch_fringe(Resident *resident, const Box *needed, const Box *inside, const long *periods) {
  size_t period_bytes = needed->rank * sizeof *periods;
  if (memcmp(resident->fringe_periods, periods, period_bytes) != 0)
    resident->fringe = (Box){0};
  if (box_contains(inside, needed) || box_contains(&resident->fringe, needed))
    return;
  memcpy(resident->fringe_periods, periods, period_bytes);
  part_twins(resident);
  /* Another operand of the launch may rely on the fringe so far. */
  Box held = box_around(&resident->fringe, &resident->owned), wanted = box_around(needed, &held);
  BoxSet slabs = box_difference(needed, inside);
  for (int s = 0; s < slabs.count; s++) {
    Patch patch = patch_around(&resident->window.layout, &slabs.boxes[s], true);
    Box cells = box_intersection(&patch.cells, &wanted), wrapped = cells;
    for (int d = 0; d < cells.rank; d++)
      if (periods[d] && (cells.lower[d] < 0 || cells.upper[d] >= periods[d])) {
        wrapped.lower[d] = 0;
        wrapped.upper[d] = periods[d] - 1;
      }
    flush_all(resident, &wrapped);
    load_patch(&resident->window, &patch, &cells, periods);
  }
  clear_boxes(&slabs);
  resident->halos.fresh_pes = (Box){0};
  resident->fringe = *needed;
}

void prepare_write(Resident *resident, const Box *box, bool overwrites) {
  bool keeps_rim = !box_contains(box, &resident->owned) && is_worth_loading_whole(resident, box);
  before_twin_changes(resident, box, overwrites);
  if (!overwrites || keeps_rim || resident->missing.count > MAX_BOXES)
    fetch_cells(resident, box);
  resident->overwritten = overwrites ? *box : (Box){0};
  EACH_WINDOW (other, resident->window.buffer) {
    if (other == resident || !other->dirty.count)
      continue;
    Box same = translate_box(frame_of(resident), box, frame_of(other));
    flush(other, &same);
  }
}

void note_write(Resident *resident, const Box *box) {
  remove_box(&resident->missing, box);
  add_box(&resident->dirty, box);
  mark_changed(resident);
  resident->window.buffer->is_undefined = false;
}

void publish_write(Resident *resident, const Box *box) {
  EACH_WINDOW (other, resident->window.buffer)
    if (other != resident) {
      Box same = translate_box(frame_of(resident), box, frame_of(other));
      give_up_cells(other, &same);
    }
  if (resident->dirty.count > MAX_BOXES)
    flush(resident, &resident->owned);
}

void yield_buffer(Buffer *buffer, size_t offset, size_t bytes, Intent intent) {
  EACH_WINDOW (resident, buffer) {
    Box cells =
        box_of_bytes(frame_of(resident), buffer->start + offset, buffer->start + offset + bytes);
    if (intent == INTENT_OVERWRITE && bytes == buffer->bytes)
      clear_boxes(&resident->dirty);
    if (intent == INTENT_READ)
      flush(resident, &cells);
    else
      give_up_cells(resident, &cells);
  }
}

void release_buffer(Buffer *buffer) {
  for (Resident *resident = first_resident(buffer), *next; resident; resident = next) {
    next = resident->sibling;
    destroy(resident);
  }
}
