#include "runtime/mpi/arrays.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_REPLICAS = 4 };

static SpreadArray *arrays;

Box share_of(const Partition *partition, const Box *whole, int node, const Depth *depth,
             const bool *wraps) {
  Box share = *whole;
  for (int d = 0; d < whole->rank; d++) {
    const Cut *cut = &partition->cuts[d];
    long part = cut->parts > 1 ? node / cut->node_step % cut->parts : 0;
    if (part > 0)
      share.lower[d] = cut->origin + part * cut->block;
    if (part < cut->parts - 1)
      share.upper[d] = cut->origin + (part + 1) * cut->block - 1;
    share.lower[d] -= depth ? depth->cells[d][0] : 0;
    share.upper[d] += depth ? depth->cells[d][1] : 0;
    if (!wraps || !wraps[d]) {
      share.lower[d] = greater(share.lower[d], whole->lower[d]);
      share.upper[d] = lesser(share.upper[d], whole->upper[d]);
    }
  }
  return share;
}

SpreadArray *find_array(ArrayName name) {
  SpreadArray *array;
  HASH_FIND(hh, arrays, &name, sizeof name, array);
  return array;
}

SpreadArray *first_array(void) {
  return arrays;
}

SpreadArray *add_array(ArrayName name, const char *label, long bytes, bool is_undefined) {
  SpreadArray *array = allocate(sizeof *array);
  *array = (SpreadArray){.name = name,
                         memcpy(allocate(strlen(label) + 1), label, strlen(label)),
                         bytes,
                         .is_undefined = is_undefined,
                         .is_at_home = true,
                         .home = {{.rank = 1, .element_bytes = 1, .strides = {1}},
                                  {.rank = 1, .upper = {bytes - 1}},
                                  nodes.own ? NULL : (Buffer *)name},
                         .owned = allocate(nodes.count * sizeof(Box))};
  HASH_ADD(hh, arrays, name, sizeof name, array);
  return array;
}

static void clear_host_writes(SpreadArray *array) {
  while (array->host_writes) {
    HostWrite *write = array->host_writes;
    array->host_writes = write->older;
    free(write);
  }
}

void note_new_contents(SpreadArray *array) {
  array->is_undefined = array->has_fresh_wraps = false;
  for (Replica *replica = array->replicas; replica; replica = replica->older)
    replica->is_stale = true;
}

void trim_replicas(SpreadArray *array) {
  int kept = 0;
  for (Replica **link = &array->replicas, *replica; (replica = *link);)
    if (replica->is_stale || ++kept > KEPT_REPLICAS) {
      *link = replica->older;
      release_holding(&replica->holding);
      free(replica);
    } else {
      link = &replica->older;
    }
}

void forget_array(SpreadArray *array) {
  HASH_DEL(arrays, array);
  note_new_contents(array);
  trim_replicas(array);
  clear_host_writes(array);
  release_holding(&array->block);
  free(array->owned);
  free(array->label);
  free(array);
}

static void ship_from_home(SpreadArray *array, const Demand *demand) {
  Box *owned = allocate(nodes.count * sizeof *owned);
  owned[0] = array->home.cells;
  ship_cells(&(Supply){&array->home, owned}, demand);
  free(owned);
}

static Depth room_of(const Blocking *blocking) {
  Depth room = {0};
  for (int d = 0; d < blocking->whole.rank; d++)
    room.cells[d][0] = room.cells[d][1] = blocking->room[d];
  return room;
}

/* Each node's block with the halo that does not wrap. The caller frees the list. */
static Box *padded_blocks(const Blocking *blocking) {
  Box *blocks = allocate(nodes.count * sizeof *blocks);
  Depth room = room_of(blocking);
  for (int node = 0; node < nodes.count; node++)
    blocks[node] = share_of(&blocking->partition, &blocking->whole, node, &room, NULL);
  return blocks;
}

static void resend_host_writes(SpreadArray *array) {
  Box *blocks = array->host_writes ? padded_blocks(&array->blocking) : NULL;
  for (const HostWrite *write = array->host_writes; write; write = write->older)
    ship_from_home(array, &(Demand){&array->block, blocks, .first_byte = write->first, write->end});
  free(blocks);
}

void spread_host_writes(SpreadArray *array) {
  resend_host_writes(array);
  clear_host_writes(array);
}

static void supply_current(SpreadArray *array, const Demand *demand) {
  if (array->is_in_blocks)
    spread_host_writes(array);
  if (array->is_undefined)
    return;
  if (array->is_in_blocks)
    ship_cells(&(Supply){&array->block, array->owned}, demand);
  else
    ship_from_home(array, demand);
}

void lay_out_blocks(SpreadArray *array, const CellGrid *grid, const Blocking *blocking) {
  Depth room = room_of(blocking);
  Box held = share_of(&blocking->partition, &blocking->whole, nodes.own, &room, blocking->wraps),
      *blocks = padded_blocks(blocking);
  if (!array->is_in_blocks)
    release_holding(&array->block);
  Holding block;
  hold_cells(&block, array->label, grid, &held);
  supply_current(array, &(Demand){&block, blocks, .end_byte = array->bytes});
  free(blocks);

  release_holding(&array->block);
  array->block = block;
  array->blocking = *blocking;
  for (int node = 0; node < nodes.count; node++)
    array->owned[node] = share_of(&blocking->partition, &blocking->whole, node, NULL, NULL);
  array->is_in_blocks = true;
  array->fresh = array->settled = room;
  array->changed = (Box){0};
  array->has_fresh_wraps = false;
}

static void note_host_write(SpreadArray *array, long first, long end) {
  HostWrite *newest = array->host_writes;
  if (newest && first <= newest->end && end >= newest->first) {
    newest->first = lesser(newest->first, first);
    newest->end = greater(newest->end, end);
    return;
  }
  array->host_writes = allocate(sizeof *newest);
  *array->host_writes = (HostWrite){newest, first, end};
}

void bring_home(SpreadArray *array, long offset, long bytes, Intent intent) {
  bool is_whole = bytes == array->bytes;
  if (!array->is_at_home && !array->is_undefined && intent != INTENT_OVERWRITE) {
    /* They stay listed, because the host may have claimed those bytes and not yet written them. */
    resend_host_writes(array);
    Box *wanted = allocate(nodes.count * sizeof *wanted);
    wanted[0] = (Box){1, {offset}, {offset + bytes - 1}};
    ship_cells(&(Supply){&array->block, array->owned},
               &(Demand){&array->home, wanted, .first_byte = offset, offset + bytes});
    free(wanted);
  }
  array->is_at_home |= is_whole;
  if (intent == INTENT_READ)
    return;
  note_new_contents(array);
  array->is_in_blocks &= !is_whole;
  if (array->is_in_blocks)
    note_host_write(array, offset, offset + bytes);
  else
    clear_host_writes(array);
}

Replica *replica_of(SpreadArray *array, const CellGrid *grid, const Box *wanted,
                    const long *periods) {
  size_t wanted_bytes = nodes.count * sizeof *wanted;
  Replica *replica = array->replicas;
  for (; replica; replica = replica->older)
    if (!replica->is_stale && same_cell_grid(&replica->holding.grid, grid) &&
        memcmp(replica->wanted, wanted, wanted_bytes) == 0 &&
        memcmp(replica->periods, periods, sizeof replica->periods) == 0)
      return replica;
  replica = allocate(sizeof *replica + wanted_bytes);
  replica->older = array->replicas;
  array->replicas = replica;
  memcpy(replica->wanted, wanted, wanted_bytes);
  memcpy(replica->periods, periods, sizeof replica->periods);
  hold_cells(&replica->holding, array->label, grid, &wanted[nodes.own]);
  Demand demand = {&replica->holding, wanted, .end_byte = array->bytes};
  memcpy(demand.periods, periods, sizeof demand.periods);
  supply_current(array, &demand);
  return replica;
}
