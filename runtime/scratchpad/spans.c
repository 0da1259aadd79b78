#include "runtime/scratchpad/spans.h"

#include "runtime/core/services.h"
#include "runtime/scratchpad/board.h"
#include "runtime/scratchpad/window.h"

#include <stdlib.h>
#include <string.h>

static ByteSpan *span_of(const ByteSpans *spans, const Buffer *buffer) {
  ByteSpan *span = spans->items;
  while (span < spans->items + spans->count && span->buffer != buffer)
    span++;
  return span;
}

static long span_bytes(const ByteSpan *span) {
  return span->bytes.end - span->bytes.first;
}

static int by_size(const void *first, const void *second) {
  return (span_bytes(first) > span_bytes(second)) - (span_bytes(first) < span_bytes(second));
}

static void gather_spans(ByteSpans *spans, const JobArrays *arrays) {
  free(spans->items);
  *spans = (ByteSpans){0};
  spans->items = allocate((arrays->count + 1) * sizeof(ByteSpan));
  for (const JobArray *array = arrays->items; array < arrays->items + arrays->count; array++) {
    if (!array->is_untiled)
      continue;
    const Use *all = &array->all;
    ByteSpan *span = span_of(spans, all->grid.buffer);
    if (!span->buffer)
      spans->items[spans->count++] = (ByteSpan){.buffer = all->grid.buffer, .bytes = all->bytes};
    span->bytes.first = lesser(span->bytes.first, all->bytes.first);
    span->bytes.end = greater(span->bytes.end, all->bytes.end);
    span->is_written |= use_writes(all);
    span->is_loaded |= all->access.is_loaded;
  }
  qsort(spans->items, spans->count, sizeof(ByteSpan), by_size);
}

static int list_direct(const ByteSpans *spans, Buffer **buffers) {
  int count = 0;
  for (int index = 0; index < spans->count; index++)
    if (spans->items[index].is_direct)
      buffers[count++] = spans->items[index].buffer;
  return count;
}

static bool needs_halo_to_wrap(const JobArrays *arrays) {
  for (const JobArray *array = arrays->items; array < arrays->items + arrays->count; array++)
    if (array->is_untiled && grid_wraps(&array->all.grid) && !array->all.access.wraps)
      return true;
  return false;
}

const char *plan_spans(ByteSpans *spans, const JobArrays *arrays, bool is_one_unit, Stretch *room) {
  bool has_direct = board.chip->machine.addresses_global_memory;
  /* The rest is for tiles. */
  long limit = room->end - (room->end - room->first) / (has_direct ? 2 : 8);
  if (needs_halo_to_wrap(arrays))
    return "an array with periodic subscripts overlaps one that the loop writes";
  gather_spans(spans, arrays);
  for (ByteSpan *span = spans->items; span < spans->items + spans->count; span++) {
    long misalignment = (long)(((uintptr_t)span->buffer->start + span->bytes.first) % 8);
    long end = room->first + round_to_8(misalignment + span_bytes(span));
    span->is_direct = end > limit || (span->is_written && has_direct && !is_one_unit);
    if (span->is_direct && !has_direct)
      return "an array that cannot be tiled is too large for local memory";
    spans->must_settle |= span->is_direct && span->is_written && span->is_loaded;
    if (span->is_direct)
      continue;
    spans->needs_one_unit |= span->is_written;
    span->origin = room->first + misalignment - span->bytes.first;
    room->first = end;
  }
  Buffer *direct[spans->count + 1];
  if (!fit_in_window(direct, list_direct(spans, direct)))
    return "arrays that cannot be tiled are too large for the memory that the device can address";
  return NULL;
}

void open_spans(ByteSpans *spans) {
  Buffer *direct[spans->count + 1];
  put_in_window(direct, list_direct(spans, direct));
  for (ByteSpan *span = spans->items; span < spans->items + spans->count; span++)
    if (span->is_direct)
      span->origin = span->is_written ? home_for_writing(span->buffer, span->bytes).offset
                                      : home_for_reading(span->buffer).offset;
}

void transfer_spans(int unit, Opcode command, const ByteSpans *spans) {
  for (const ByteSpan *span = spans->items; span < spans->items + spans->count; span++)
    if (!span->is_direct && (command == COMMAND_GET || span->is_written))
      transfer_cells(unit, command,
                     &(Grid){.buffer = span->buffer, .element_bytes = 1, .rank = 1, .stride = {1}},
                     &(LocalTile){.origin = span->origin, .stride = {1}},
                     &(Box){1, {span->bytes.first}, {span->bytes.end - 1}});
}

Whereabouts place_in_span(const ByteSpans *spans, const Use *use) {
  const ByteSpan *span = span_of(spans, use->grid.buffer);
  Whereabouts place = {.tile.origin = span->origin + use->grid.origin,
                       .flags = PLACE_WRAPS | (span->is_direct ? PLACE_IN_WINDOW : 0)};
  memcpy(place.tile.stride, use->grid.stride, sizeof place.tile.stride);
  return place;
}
