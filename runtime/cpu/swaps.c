/* Finds the copies that can be swaps, and keeps track of whose memory each buffer is in. */
#include "runtime/cpu/swaps.h"

#include "runtime/core/footprint.h"
#include "runtime/core/messages.h"
#include "runtime/core/services.h"
#include "runtime/cpu/rim.h"

enum { MOST_SWAPPED = 64 };

typedef struct {
  Buffer *buffer, *home;
} Lodging;

static Lodging lodgings[MOST_SWAPPED];
static int lodging_count;

static Lodging *find_lodging(const Buffer *buffer) {
  for (int i = 0; i < lodging_count; i++)
    if (lodgings[i].buffer == buffer)
      return &lodgings[i];
  return NULL;
}

static Buffer *home_of(Buffer *buffer) {
  const Lodging *lodging = find_lodging(buffer);
  return lodging ? lodging->home : buffer;
}

static void set_home(Buffer *buffer, Buffer *home) {
  Lodging *lodging = find_lodging(buffer);
  if (!lodging)
    lodging = &lodgings[lodging_count++];
  *lodging = home == buffer ? lodgings[--lodging_count] : (Lodging){buffer, home};
}

static void trade_homes(Buffer *a, Buffer *b) {
  Buffer *home = home_of(a);
  set_home(a, home_of(b));
  set_home(b, home);
}

bool is_swapped(const Buffer *buffer) {
  return buffer ? find_lodging(buffer) != NULL : lodging_count > 0;
}

void undo_swaps(void) {
  while (lodging_count > 0) {
    Buffer *buffer = lodgings[0].buffer, *home = lodgings[0].home;
    const Lodging *guest = lodgings;
    while (guest->home != buffer)
      guest++;
    exchange_contents(buffer, home);
    trade_homes(buffer, guest->buffer);
  }
}

static void move_to_homes(LaunchCopy *launch) {
  for (int o = 0; o < launch->call.operand_count; o++) {
    Location *location = &launch->locations[o];
    Buffer *buffer = location->buffer, *home = home_of(buffer);
    if (home == buffer)
      continue;
    uintptr_t origin = (uintptr_t)location->origin + (home->start - buffer->start);
    *location = (Location){home, (char *)origin, home->start + (location->first - buffer->start),
                           home->start + (location->end - buffer->start)};
    set_pointer_argument(&launch->call, launch->call.operands[o].parameter, origin);
    hold_buffer(home);
    drop_buffer(buffer);
  }
}

/* The cells that the first later use of the buffer overwrites, if it does nothing else with it. */
static bool find_overwritten(LaunchCopy *const *queued, int count, const Buffer *buffer,
                             Cells *cells) {
  for (int i = 1; i < count; i++) {
    const acc2mncl_call *call = &queued[i]->call;
    int uses = 0, use = 0;
    for (int o = 0; o < call->operand_count; o++)
      if (queued[i]->locations[o].buffer == buffer)
        uses++, use = o;
    if (uses > 0)
      return uses == 1 && call->operands[use].flags & ACC2MNCL_COVERED &&
             !(call->operands[use].flags & ACC2MNCL_READ) &&
             find_cells(&queued[i]->launch, use, cells);
  }
  return false;
}

/* Within one kernel, as in `old[i] = now[i]; now[i] = next[i];`. Returns whether a later copy uses
   the source at all, and sets `cells` to none unless it overwrites it. */
static bool is_used_by_later_copy(const LaunchCopy *launch, int index, Cells *cells) {
  const acc2mncl_kernel *kernel = launch->call.kernel;
  const Buffer *source = launch->locations[kernel->schedule->copies[index].from].buffer;
  for (int c = index + 1; c < kernel->schedule->copy_count; c++) {
    acc2mncl_copy copy = kernel->schedule->copies[c];
    bool reads = launch->locations[copy.from].buffer == source;
    if (!reads && launch->locations[copy.to].buffer != source)
      continue;
    if (reads || !find_cells(&launch->launch, copy.to, cells))
      cells->rank = 0;
    return true;
  }
  return false;
}

/* A buffer that the program has released is on its way out, and cannot lodge another. */
static bool can_trade(const Buffer *to, const Buffer *from) {
  return to && from && to != from && to->bytes == from->bytes && to->target_state &&
         from->target_state;
}

static bool plan_swap(LaunchCopy *const *queued, int count, int index, Rim *rim) {
  const LaunchCopy *launch = queued[0];
  acc2mncl_copy copy = launch->call.kernel->schedule->copies[index];
  Buffer *source = launch->locations[copy.from].buffer;
  Cells copied, read, overwritten;
  if (!can_trade(launch->locations[copy.to].buffer, source) ||
      !(launch->call.operands[copy.to].flags & ACC2MNCL_COVERED) ||
      !find_cells(&launch->launch, copy.to, &copied) ||
      !find_cells(&launch->launch, copy.from, &read) || !same_cells(&copied, &read))
    return false;
  if (!is_used_by_later_copy(launch, index, &overwritten) &&
      !find_overwritten(queued, count, source, &overwritten))
    return false;
  return overwritten.rank > 0 && find_rim(&copied, &overwritten, source->bytes, rim);
}

/* Each statement may then run as a loop of its own, since iterations share no cell. */
static bool has_aligned_copies(const LaunchCopy *launch) {
  const acc2mncl_call *call = &launch->call;
  for (int a = 0; a < call->operand_count; a++)
    for (int b = 0; b < a; b++)
      if (launch->locations[a].buffer == launch->locations[b].buffer &&
          !are_same_cells(call, &call->operands[a], &call->operands[b]))
        return false;
  return !call->box.in_order;
}

static bool plan_swaps(LaunchCopy *const *queued, int count, Rim *rims) {
  int copies = queued[0]->call.kernel->schedule->copy_count;
  if (copies == 0 || copies > MOST_COPIES || lodging_count + 2 * copies >= MOST_SWAPPED ||
      !has_aligned_copies(queued[0]))
    return false;
  for (int c = 0; c < copies; c++)
    if (!plan_swap(queued, count, c, &rims[c]))
      return false;
  return true;
}

int relocate_launch(LaunchCopy *const *queued, int count, LaunchCopy **relocated) {
  LaunchCopy *launch = queued[0];
  Rim rims[MOST_COPIES];
  if (!plan_swaps(queued, count, rims)) {
    move_to_homes(launch);
    relocated[0] = launch;
    return 1;
  }
  const acc2mncl_kernel *kernel = launch->call.kernel;
  int made = 0;
  for (int c = 0; c < kernel->schedule->copy_count; c++) {
    Buffer *to = launch->locations[kernel->schedule->copies[c].to].buffer;
    Buffer *from = launch->locations[kernel->schedule->copies[c].from].buffer;
    trace((Site){kernel->file, kernel->line}, "'%s' and '%s' are swapped, not copied", to->name,
          from->name);
    if (!rims[c].is_empty)
      relocated[made++] = create_rim_launch(&rims[c], home_of(to), home_of(from));
    trade_homes(to, from);
  }
  free_launch_copy(launch);
  return made;
}
