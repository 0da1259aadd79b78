/* Either a mirror or the host's memory may be the newer, never both. A forked buffer is written to
   its twin, a second mirror, and the two then change places. They differ only in the cells that
   were written, so a time loop that writes the same cells again needs no copying between them. */
#include "runtime/scratchpad/window.h"

#include "runtime/core/services.h"
#include "runtime/scratchpad/board.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

typedef struct Mirror {
  Buffer *buffer;
  Lease leases[2];
  int current;
  Stretch newer_here, newer_on_host;
  long last_use;
  bool is_forked;
  char *snapshot; /* of a forked buffer that is staged */
  bool has_known_twin;
  Grid twin_grid;
  Box twin_differs;
  struct Mirror *prev, *next; /* least recently used first */
} Mirror;

static Mirror *mirrors;
static LeasePool pool;
static long use_number;

static bool is_empty(Stretch stretch) {
  return stretch.first >= stretch.end;
}

static void widen(Stretch *stretch, Stretch other) {
  if (!is_empty(*stretch))
    other = (Stretch){lesser(stretch->first, other.first), greater(stretch->end, other.end)};
  *stretch = other;
}

static long lease_bytes(const Buffer *buffer) {
  return round_to_8((long)buffer->bytes + 7);
}

static bool is_placed(const Mirror *mirror) {
  return mirror->leases[mirror->current].end;
}

/* Elements stay as well aligned as they are on the host. */
static long offset_of(const Mirror *mirror, int which) {
  return mirror->leases[which].first + (long)((uintptr_t)mirror->buffer->start % 8);
}

static void copy_to_host(Mirror *mirror, Stretch bytes) {
  Stretch *newer = &mirror->newer_here;
  bytes = (Stretch){greater(bytes.first, newer->first), lesser(bytes.end, newer->end)};
  if (is_empty(bytes))
    return;
  board.calls->read(offset_of(mirror, mirror->current) + bytes.first,
                    mirror->buffer->start + bytes.first, bytes.end - bytes.first);
  if (bytes.first == newer->first)
    newer->first = bytes.end;
}

static void displace(Mirror *mirror) {
  run_commands_now();
  copy_to_host(mirror, mirror->newer_here);
  end_lease(&pool, &mirror->leases[0]);
  end_lease(&pool, &mirror->leases[1]);
  mirror->has_known_twin = false;
}

static bool find_room(Lease *lease, long bytes) {
  pool.whole = board.window;
  long spare = pool.whole.end - pool.whole.first;
  Mirror *other;
  DL_FOREACH(mirrors, other) {
    if (other->last_use == use_number && is_placed(other))
      spare -= lease_bytes(other->buffer);
  }
  for (other = mirrors; spare >= bytes; other = other->next) {
    if (take_lease(&pool, lease, bytes))
      return true;
    if (!other || other->last_use == use_number)
      break;
    displace(other);
  }
  return false;
}

static Mirror *use_mirror(Buffer *buffer) {
  Mirror *mirror = buffer->target_state;
  if (mirror && mirror->last_use == use_number)
    return mirror;
  if (mirror) {
    DL_DELETE(mirrors, mirror);
  } else {
    mirror = buffer->target_state = allocate(sizeof *mirror);
    mirror->buffer = buffer;
  }
  DL_APPEND(mirrors, mirror);
  mirror->last_use = use_number;
  if (!is_placed(mirror) && find_room(&mirror->leases[mirror->current], lease_bytes(buffer)))
    mirror->newer_on_host = (Stretch){0, (long)buffer->bytes};
  Stretch newer = mirror->newer_on_host;
  if (is_placed(mirror) && !is_empty(newer))
    board.calls->write(offset_of(mirror, mirror->current) + newer.first,
                       buffer->start + newer.first, newer.end - newer.first);
  mirror->newer_on_host = (Stretch){0};
  return mirror;
}

void begin_window_use(void) {
  use_number++;
}

Home home_for_reading(Buffer *buffer) {
  const Mirror *mirror = use_mirror(buffer);
  if (is_placed(mirror))
    return (Home){.offset = offset_of(mirror, mirror->current)};
  return (Home){.host = mirror->snapshot ? mirror->snapshot : buffer->start};
}

Home home_for_writing(Buffer *buffer, Stretch bytes) {
  Mirror *mirror = use_mirror(buffer);
  if (!is_placed(mirror))
    return (Home){.host = buffer->start};
  widen(&mirror->newer_here, bytes);
  mirror->has_known_twin &= mirror->is_forked;
  return (Home){.offset = offset_of(mirror, mirror->current ^ mirror->is_forked)};
}

bool fit_in_window(Buffer *const *buffers, int count) {
  long bytes = 0;
  for (int index = 0; index < count; index++)
    bytes += lease_bytes(buffers[index]);
  return bytes <= board.window.end - board.window.first;
}

static void vacate_window(void) {
  Mirror *mirror;
  DL_FOREACH(mirrors, mirror) {
    displace(mirror);
  }
  begin_window_use();
}

void put_in_window(Buffer *const *buffers, int count) {
  bool are_placed = true;
  for (int index = 0; index < count; index++)
    are_placed &= is_placed(use_mirror(buffers[index]));
  if (are_placed)
    return;
  /* The gaps were too small. */
  vacate_window();
  for (int index = 0; index < count; index++)
    use_mirror(buffers[index]);
}

void fork_buffer(const Grid *grid, const Box *written) {
  Buffer *buffer = grid->buffer;
  Mirror *mirror = use_mirror(buffer);
  int twin = !mirror->current;
  if (mirror->is_forked)
    return;
  mirror->is_forked = true;
  if (!is_placed(mirror) ||
      (!mirror->leases[twin].end && !find_room(&mirror->leases[twin], lease_bytes(buffer)))) {
    displace(mirror);
    mirror->snapshot = memcpy(allocate(buffer->bytes), buffer->start, buffer->bytes);
    return;
  }
  if (!written || !mirror->has_known_twin || !same_grid(grid, &mirror->twin_grid) ||
      !box_contains(written, &mirror->twin_differs)) {
    copy_to_host(mirror, mirror->newer_here);
    board.calls->write(offset_of(mirror, twin), buffer->start, (long)buffer->bytes);
  }
  mirror->has_known_twin = written;
  if (written) {
    mirror->twin_grid = *grid;
    mirror->twin_differs = *written;
  }
}

void join_buffer(Buffer *buffer) {
  Mirror *mirror = buffer->target_state;
  if (!mirror || !mirror->is_forked)
    return;
  mirror->is_forked = false;
  mirror->current = !mirror->current;
  free(mirror->snapshot);
  mirror->snapshot = NULL;
}

void yield_mirror(Buffer *buffer, Stretch bytes, Intent intent) {
  Mirror *mirror = buffer->target_state;
  if (!mirror)
    return;
  if (intent == INTENT_READ) {
    copy_to_host(mirror, bytes);
    return;
  }
  Stretch newer = mirror->newer_here;
  if (intent == INTENT_UPDATE || bytes.first > newer.first || bytes.end < newer.end)
    copy_to_host(mirror, newer);
  mirror->newer_here = (Stretch){0};
  mirror->has_known_twin = false;
  widen(&mirror->newer_on_host, bytes);
}

void forget_mirror(Buffer *buffer) {
  Mirror *mirror = buffer->target_state;
  if (!mirror)
    return;
  mirror->newer_here = (Stretch){0};
  displace(mirror);
  DL_DELETE(mirrors, mirror);
  free(mirror);
  buffer->target_state = NULL;
}
