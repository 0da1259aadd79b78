/* Addresses, weak store ordering and the cost of moving data. A store waits in a lane, one for
   each source, destination and means. When no core can go on, the newest lane lands first, so a
   flag overtakes any data that the hardware would let it overtake. */
#include "runtime/emulators/epiphany/mesh.h"

#include "runtime/core/services.h"

#include <utlist.h>

enum { LANE_CAPACITY = 8, POLL_BYTES = 64, READS_PER_TURN = 64 };

Mesh mesh = {.chip = {.deliver = deliver_newest_lane}, .side = 4};

/* Bytes a cycle, by means, from published measurements of a Parallella board. */
static const double core_read_rate[] = {0.20, 0.84}, core_write_rate[] = {0.88, 3.41};
static const double window_read_rate[] = {0.007, 0.27}, window_write_rate[] = {0.25, 0.86};

Core *enter_core_call(const char *call) {
  return (Core *)enter_call(&mesh.chip, call);
}

Core *core_in_group(const Group *group, unsigned row, unsigned column) {
  if (row >= group->rows || column >= group->columns)
    fault("there is no core (%u,%u) in a group of %u x %u", row, column, group->rows,
          group->columns);
  return &mesh.cores[(group->row + row) * mesh.side + group->column + column];
}

bool core_holds(const Core *core, const void *address) {
  return image_holds(core->image, address) || stack_holds(&core->processor, address);
}

void *address_in(const Core *other, const Core *self, const void *address) {
  if (other == self || !core_holds(self, address))
    return (void *)address;
  if (!image_holds(self->image, address))
    fault("an address on the stack means nothing in another core");
  if (!other->image)
    fault("the other core has no program loaded");
  return other->image->start + ((const char *)address - self->image->start);
}

static Core *owner_of(Core *self, const void *address) {
  if (core_holds(self, address))
    return self;
  for (Core *core = mesh.cores; core < mesh.cores + mesh.side * mesh.side; core++)
    if (core_holds(core, address))
      return core;
  fault("overflow: the address %p is neither in a core's memory nor in the window", address);
}

Node *locate(Core *self, const Block *block) {
  if (block->start < mesh.window || block->start >= mesh.window + WINDOW_BYTES) {
    Core *owner = owner_of(self, block->start);
    check_local_block(&owner->processor, block);
    return &owner->node;
  }
  if (block->first < mesh.window || block->end > mesh.window + WINDOW_BYTES)
    fault("overflow: a transfer covers bytes %td to %td of the window, which has %d",
          block->first - mesh.window, block->end - mesh.window - 1, WINDOW_BYTES);
  return &mesh.window_node;
}

static void count_traffic(Core *self, const Node *node, long bytes, bool is_store, Means means) {
  if (node == &self->node)
    return;
  self->processor.did_work |= bytes > FLAG_BYTES;
  if (node != &mesh.window_node) {
    device_counts.halo_bytes += bytes;
    self->processor.cycles += bytes / (is_store ? core_write_rate : core_read_rate)[means];
    return;
  }
  const double *rate = is_store ? window_write_rate : window_read_rate;
  *(is_store ? &device_counts.store_bytes : &device_counts.load_bytes) += bytes;
  self->processor.cycles += bytes / rate[means];
  mesh.chip.link_cycles += bytes / rate[BY_DMA];
}

void count_store(Core *self, const Node *node, long bytes, Means means) {
  count_traffic(self, node, bytes, true, means);
}

void check_nothing_arriving(const Node *node, const Block *block) {
  if (block_bytes(block) <= FLAG_BYTES)
    return;
  for (Transfer *store = node->arriving; (store = find_writer(store, block)); store = store->next)
    if (block_bytes(&store->from) > FLAG_BYTES)
      fault("missing fence: data is read while a store to it from %s is still on its way",
            mesh.cores[store->lane / MEANS_COUNT].processor.name);
}

void prepare_read(Core *self, Node *node, const Block *block, Means means) {
  /* Tiles are read again on purpose; only something small and contiguous is polled. */
  bool is_poll = block->start == self->last_read && block->end - block->first <= POLL_BYTES;
  self->last_read = block->start;
  if (!is_poll)
    count_traffic(self, node, block_bytes(block), false, means);
  if (++self->reads % READS_PER_TURN == 0 || is_poll)
    give_way();
  check_nothing_arriving(node, block);
}

static long lane_of(const Core *source, Means means) {
  return (source - mesh.cores) * MEANS_COUNT + means;
}

static void shorten_lane(Node *node, long lane, int length) {
  Transfer *store, *next;
  DL_FOREACH_SAFE(node->arriving, store, next) {
    if (node->lane_lengths[lane] <= length)
      break;
    if (store->lane == lane) {
      land_transfer(&node->arriving, store);
      node->lane_lengths[lane]--;
    }
  }
}

void send_store(Core *self, Node *node, Transfer *store, Means means) {
  long lane = store->lane = lane_of(self, means);
  DL_APPEND(node->arriving, store);
  node->lane_lengths[lane]++;
  shorten_lane(node, lane, node == &self->node ? 0 : LANE_CAPACITY);
  note_progress();
}

void flush_lane(const Core *source, Node *node, Means means) {
  shorten_lane(node, lane_of(source, means), 0);
}

bool deliver_newest_lane(void) {
  Node *newest = &mesh.window_node;
  for (Core *core = mesh.cores; core < mesh.cores + mesh.side * mesh.side; core++) {
    const Transfer *stores = core->node.arriving;
    if (stores && (!newest->arriving || stores->prev->serial > newest->arriving->prev->serial))
      newest = &core->node;
  }
  if (!newest->arriving)
    return false;
  shorten_lane(newest, newest->arriving->prev->lane, 0);
  return true;
}

void clear_node(Node *node) {
  discard_transfers(&node->arriving);
  *node = (Node){0};
}
