/* A mover takes rows of a block, a chunk at a time, and in global memory each chunk holds the words
   of one PE after another. The host packs cells into that order, and unpacks them. */
#include "runtime/mncore/transfer.h"

#include "runtime/core/services.h"
#include "runtime/layout/local_memory.h"

#include <stdlib.h>
#include <string.h>

enum { STAGING_BYTES = 2 << 20 };

/* One launch of a mover: a box of local cells that is wide in at most two dimensions. */
typedef struct {
  const Window *window;
  const Window *source; /* for a copy between blocks */
  const Box *box;
  const long *periods;
  bool is_store;
  PeGrid grid;
  bool is_shared[MAX_GRID_RANK];
  int shared; /* the same, as bits */
  long parts;
  int row_dimension, last; /* the same if there are no rows */
  Box local;
  long word_bytes, chunk_bytes;
  char *staging, *row;
} Slice;

Patch patch_around(const Layout *layout, const Box *box, bool with_halos) {
  Patch patch = {.grid = layout->grid, .local.rank = box->rank, .cells.rank = box->rank};
  for (int d = 0; d < box->rank; d++) {
    const Spread *spread = &layout->spreads[d];
    long below = with_halos ? spread->below : 0, above = with_halos ? spread->above : 0;
    long lower = box->lower[d] - spread->start, upper = box->upper[d] - spread->start;
    long first = 0, last = 0;
    if (spread->direction >= 0) {
      first = greater(floor_divide(lower - above, spread->cells), 0);
      last = lesser(floor_divide(upper + below, spread->cells),
                    layout->grid.size[spread->direction] - 1);
      patch.grid.first[spread->direction] = first;
      patch.grid.count[spread->direction] = last - first + 1;
    }
    lower = greater(lower - last * spread->cells, -below);
    upper = lesser(upper - first * spread->cells, spread->cells - 1 + above);
    patch.local.lower[d] = lower + spread->below;
    patch.local.upper[d] = upper + spread->below;
    patch.cells.lower[d] = spread->start + first * spread->cells + lower;
    patch.cells.upper[d] = spread->start + last * spread->cells + upper;
  }
  return patch;
}

static long slice_rows(const Slice *slice) {
  return slice->row_dimension == slice->last ? 1 : box_width(&slice->local, slice->row_dimension);
}

static long row_bytes(const Slice *slice) {
  return box_width(&slice->local, slice->last) * slice->window->layout.frame.element_bytes;
}

static void exchange(bool is_store, char *staged, char *global, long bytes) {
  memcpy(is_store ? global : staged, is_store ? staged : global, bytes);
}

static long displacement(const Slice *slice, int d, long coordinate) {
  if (slice->periods && slice->periods[d])
    coordinate = floor_remainder(coordinate, slice->periods[d]);
  return coordinate * slice->window->layout.frame.stride[d];
}

static bool is_in_buffer(const Buffer *buffer, const char *address, long bytes) {
  return address >= buffer->start && address + bytes <= buffer->start + buffer->bytes;
}

/* Between one PE's row, which starts at coordinate `start`, and the row at `global`. */
static void exchange_row(const Slice *slice, char *staged, char *global, long start) {
  const Frame *frame = &slice->window->layout.frame;
  int d = slice->last;
  long bytes = frame->element_bytes, first = greater(start, slice->box->lower[d]);
  long end = lesser(start + box_width(&slice->local, d), slice->box->upper[d] + 1);
  if (first < end && frame->stride[d] == bytes && !(slice->periods && slice->periods[d]) &&
      is_in_buffer(slice->window->buffer, global + first * bytes, (end - first) * bytes)) {
    exchange(slice->is_store, staged + (first - start) * bytes, global + first * bytes,
             (end - first) * bytes);
    return;
  }
  for (long cell = first; cell < end; cell++) {
    char *address = global + displacement(slice, d, cell);
    if (is_in_buffer(slice->window->buffer, address, bytes))
      exchange(slice->is_store, staged + (cell - start) * bytes, address, bytes);
  }
}

static void exchange_chunks(const Slice *slice, char *staged_row, long part) {
  long bytes = row_bytes(slice);
  for (long done = 0; done < bytes; done += slice->chunk_bytes) {
    long chunk = lesser(slice->chunk_bytes, bytes - done);
    exchange(slice->is_store, staged_row + done * slice->parts + part * chunk, slice->row + done,
             chunk);
  }
}

static void exchange_part(const Slice *slice, long part, const long *coordinates) {
  const Layout *layout = &slice->window->layout;
  long start[ACC2MNCL_MAX_RANK];
  char *global = layout->frame.base;
  for (int d = 0; d <= slice->last; d++) {
    const Spread *spread = &layout->spreads[d];
    start[d] = spread->start - spread->below + slice->local.lower[d] +
               (spread->direction < 0 ? 0 : coordinates[spread->direction] * spread->cells);
    if (d == slice->last || d == slice->row_dimension)
      continue;
    if (start[d] < slice->box->lower[d] || start[d] > slice->box->upper[d])
      return;
    global += displacement(slice, d, start[d]);
  }
  int d = slice->row_dimension;
  long bytes = row_bytes(slice), rows = slice_rows(slice);
  for (long row = 0; row < rows; row++) {
    char *staged = slice->staging + row * bytes * slice->parts, *global_row = global;
    if (d != slice->last) {
      if (start[d] + row < slice->box->lower[d] || start[d] + row > slice->box->upper[d])
        continue;
      global_row += displacement(slice, d, start[d] + row);
    }
    if (bytes <= slice->chunk_bytes) {
      exchange_row(slice, staged + part * bytes, global_row, start[slice->last]);
      continue;
    }
    if (slice->is_store)
      exchange_chunks(slice, staged, part);
    exchange_row(slice, slice->row, global_row, start[slice->last]);
    if (!slice->is_store)
      exchange_chunks(slice, staged, part);
  }
}

static void exchange_slice(const Slice *slice) {
  const PeGrid *grid = &slice->grid;
  long coordinates[MAX_GRID_RANK];
  memcpy(coordinates, grid->first, sizeof coordinates);
  for (long part = 0; part < slice->parts; part++) {
    exchange_part(slice, part, coordinates);
    for (int d = grid->rank - 1;
         d >= 0 && (slice->is_shared[d] || ++coordinates[d] == grid->first[d] + grid->count[d]);
         d--)
      coordinates[d] = grid->first[d];
  }
}

static BoardArgument block_argument(const Window *window, const Slice *slice) {
  BoardArgument argument = {.block = window->block};
  for (int d = 0; d <= slice->last; d++)
    argument.offset += local_stride(&window->layout, d) *
                       (slice->local.lower[d] + window->layout.spreads[d].below -
                        slice->window->layout.spreads[d].below);
  return argument;
}

static void run_mover(const Slice *slice, acc2mncl_mncore_entry *entry, BoardArgument other) {
  const Window *source = slice->source ? slice->source : slice->window;
  acc2mncl_mncore_move move = {.rows = slice_rows(slice),
                               .pitch = local_stride(&slice->window->layout, slice->row_dimension) /
                                        slice->word_bytes,
                               .length = row_bytes(slice) / slice->word_bytes,
                               .source_pitch = local_stride(&source->layout, slice->row_dimension),
                               .parts = slice->parts,
                               .shared = slice->shared};
  BoardArgument arguments[] = {{.pointer = &move}, block_argument(slice->window, slice), other};
  long words = slice->source ? move.rows * move.length / LOCAL_ALIGNMENT : 0;
  acc2mncl_board_run(&(BoardLaunch){slice->window->file->name, entry, slice->grid, 3, arguments,
                                    .arithmetic_cycles = (double)words});
}

static void move_slice(Slice *slice) {
  const acc2mncl_mncore_file *file = slice->window->file;
  int size = __builtin_ctzl(slice->word_bytes);
  if (slice->source) {
    run_mover(slice, file->copy, block_argument(slice->source, slice));
  } else if (slice->is_store) {
    run_mover(slice, file->movers[size].store, (BoardArgument){.pointer = slice->staging});
    exchange_slice(slice);
  } else {
    exchange_slice(slice);
    run_mover(slice, slice->shared ? file->movers[size].broadcast : file->movers[size].load,
              (BoardArgument){.pointer = slice->staging});
  }
}

/* Cuts dimensions d and later of `local` into pieces of at most `widths`. */
static void move_slices(Slice *slice, const Box *local, const long *widths, int d) {
  if (d > slice->last) {
    move_slice(slice);
    return;
  }
  for (long lower = local->lower[d]; lower <= local->upper[d]; lower += widths[d]) {
    slice->local.lower[d] = lower;
    slice->local.upper[d] = lesser(lower + widths[d] - 1, local->upper[d]);
    move_slices(slice, local, widths, d + 1);
  }
}

static void find_parts(Slice *slice) {
  slice->parts = 1;
  for (int d = 0; d < slice->grid.rank; d++) {
    slice->is_shared[d] = !follows_direction(&slice->window->layout, d) && slice->grid.count[d] > 1;
    slice->shared |= slice->is_shared[d] << d;
    slice->parts *= slice->is_shared[d] ? 1 : slice->grid.count[d];
  }
}

static char *staging_memory(long bytes) {
  static char *memory;
  static long room;
  if (bytes > room) {
    free(memory);
    memory = allocate(room = bytes);
  }
  return memory;
}

static void move_patch(Slice slice, const Patch *patch) {
  const Box *local = &patch->local;
  long element_bytes = slice.window->layout.frame.element_bytes;
  slice.grid = patch->grid;
  slice.local = *local;
  slice.row_dimension = slice.last = (int)local->rank - 1;
  long widths[ACC2MNCL_MAX_RANK] = {0};
  for (int d = slice.last - 1; d >= 0; d--) {
    widths[d] = 1;
    if (d == slice.last - 1 || box_width(local, d) > box_width(local, slice.row_dimension))
      slice.row_dimension = d;
  }
  find_parts(&slice);
  slice.word_bytes = slice.source ? 1 : word_bytes_of(element_bytes);
  slice.chunk_bytes =
      slice.word_bytes * slice.window->file->movers[__builtin_ctzl(slice.word_bytes)].chunk;

  long cells = greater(STAGING_BYTES / (element_bytes * (slice.source ? 1 : slice.parts)), 1);
  long length = lesser(cells, box_width(local, slice.last));
  widths[slice.row_dimension] = cells / length;
  widths[slice.last] = length;
  if (!slice.source) {
    slice.row = staging_memory((length + cells * slice.parts) * element_bytes);
    slice.staging = slice.row + length * element_bytes;
  }
  move_slices(&slice, local, widths, 0);
}

void load_patch(const Window *window, const Patch *patch, const Box *box, const long *periods) {
  move_patch((Slice){.window = window, .box = box, .periods = periods}, patch);
}

void store_cells(const Window *window, const Box *box) {
  Patch patch = patch_around(&window->layout, box, false);
  move_patch((Slice){.window = window, .box = box, .is_store = true}, &patch);
}

void copy_block(const Window *target, const Window *source) {
  Box owned = owned_cells(&target->layout);
  if (is_empty_box(&owned))
    return;
  Patch patch = patch_around(&target->layout, &owned, false);
  move_patch((Slice){.window = target, .source = source}, &patch);
}

void clear_block(const Window *window) {
  acc2mncl_mncore_move move = {.length = local_stride(&window->layout, -1)};
  BoardArgument arguments[] = {{.pointer = &move}, {.block = window->block}};
  acc2mncl_board_run(&(BoardLaunch){window->file->name, window->file->clear, window->layout.grid, 2,
                                    arguments,
                                    .arithmetic_cycles = (double)move.length / LOCAL_ALIGNMENT});
}
