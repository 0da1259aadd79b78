#include "runtime/mpi/traffic.h"

#include "runtime/core/device.h"
#include "runtime/core/statistics.h"
#include "runtime/layout/division.h"
#include "runtime/mpi/parcels.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SLICE_BYTES = 1 << 20, MOST_SLICES = 64, LONGEST_MESSAGE = 1 << 30 };

bool same_cell_grid(const CellGrid *first, const CellGrid *second) {
  return first->rank == second->rank && first->offset == second->offset &&
         first->element_bytes == second->element_bytes &&
         memcmp(first->strides, second->strides, first->rank * sizeof(long)) == 0;
}

long holding_stride(const Holding *holding, int dimension) {
  long stride = holding->grid.element_bytes;
  for (int d = dimension + 1; d < holding->grid.rank; d++)
    stride *= greater(box_width(&holding->cells, d), 1);
  return stride;
}

void hold_cells(Holding *holding, const char *name, const CellGrid *grid, const Box *cells) {
  *holding = (Holding){*grid, *cells, NULL};
  if (is_empty_box(cells))
    return;
  size_t bytes = holding_stride(holding, -1);
  holding->buffer = create_buffer(name, bytes, 0);
  if (!holding->buffer)
    fail_at(NULL, 0, "node %d has no memory for its %zu bytes of '%s'", nodes.own, bytes, name);
}

void release_holding(Holding *holding) {
  if (holding->buffer)
    remove_buffer_user(holding->buffer);
  holding->buffer = NULL;
}

typedef enum { MEASURE, PACK, UNPACK } Pass;

/* One walk over what one node sends another. Both walk it in the same order. */
typedef struct {
  const Supply *supply;
  const Demand *demand;
  int from, to;
  Pass pass;
  char *message;
  long bytes;
  long supply_strides[ACC2MNCL_MAX_RANK], demand_strides[ACC2MNCL_MAX_RANK];
} Route;

/* The bytes first..end-1 of the whole array, which belong at `place` in the wanting holding. */
static void walk_run(Route *route, long first, long end, long place) {
  const Holding *source = route->supply->holding;
  const CellGrid *grid = &source->grid;
  const Box *owned = &route->supply->owned[route->from];
  int last = (int)grid->rank - 1;
  end = lesser(end, route->demand->end_byte);
  for (long at = greater(first, route->demand->first_byte), row_end; at < end; at = row_end) {
    long within = at, source_place = 0;
    bool is_owned = true;
    for (int d = 0; d < last; d++) {
      long coordinate = within / grid->strides[d];
      within -= coordinate * grid->strides[d];
      is_owned &= coordinate >= owned->lower[d] && coordinate <= owned->upper[d];
      source_place += (coordinate - source->cells.lower[d]) * route->supply_strides[d];
    }
    long row = at - within;
    row_end = last ? row + grid->strides[last - 1] : end;
    long low = greater(at, row + owned->lower[last] * grid->element_bytes);
    long bytes = lesser(end, row + (owned->upper[last] + 1) * grid->element_bytes) - low;
    if (!is_owned || bytes <= 0)
      continue;
    if (route->pass == PACK)
      memcpy(route->message + route->bytes,
             source->buffer->start + source_place +
                 (low - row - source->cells.lower[last] * grid->element_bytes),
             bytes);
    else if (route->pass == UNPACK)
      memcpy(route->demand->holding->buffer->start + place + (low - first),
             route->message + route->bytes, bytes);
    route->bytes += bytes;
  }
}

static void walk_rows(Route *route, const Box *cells, int d, long first, long place) {
  const Holding *holding = route->demand->holding;
  long stride = holding->grid.strides[d], element = holding->grid.element_bytes;
  bool is_last = d == cells->rank - 1;
  first += cells->lower[d] * stride;
  place += (cells->lower[d] - holding->cells.lower[d]) * route->demand_strides[d];
  if (is_last && stride == element) {
    walk_run(route, first, first + box_width(cells, d) * element, place);
    return;
  }
  for (long step = box_width(cells, d); step > 0;
       step--, first += stride, place += route->demand_strides[d])
    if (is_last)
      walk_run(route, first, first + element, place);
    else
      walk_rows(route, cells, d + 1, first, place);
}

/* Cuts the box where it wraps, into parts whose coordinates are all shifted alike. */
static void walk_parts(Route *route, Box cells, int d, long *shifts) {
  const Holding *holding = route->demand->holding;
  long period = d < cells.rank ? route->demand->periods[d] : 0;
  if (d < cells.rank) {
    for (long end = cells.upper[d]; cells.lower[d] <= end; cells.lower[d] = cells.upper[d] + 1) {
      shifts[d] = period ? floor_divide(cells.lower[d], period) * period : 0;
      cells.upper[d] = period ? lesser(end, shifts[d] + period - 1) : end;
      walk_parts(route, cells, d + 1, shifts);
    }
    return;
  }
  long first = holding->grid.offset;
  bool is_shifted = false;
  Box owned = route->supply->owned[route->from];
  for (d = 0; d < cells.rank; d++) {
    first -= shifts[d] * holding->grid.strides[d];
    is_shifted |= shifts[d] != 0;
    owned.lower[d] += shifts[d];
    owned.upper[d] += shifts[d];
  }
  if (holding == route->supply->holding && route->from == route->to && !is_shifted)
    return;
  if (holding == route->supply->holding)
    cells = box_intersection(&cells, &owned);
  if (!is_empty_box(&cells))
    walk_rows(route, &cells, 0, first, 0);
}

static long walk_route(const Supply *supply, const Demand *demand, int from, int to, Pass pass,
                       char *message) {
  if (is_empty_box(&supply->owned[from]) || is_empty_box(&demand->wanted[to]))
    return 0;
  Route route = {.supply = supply, demand, from, to, pass, message};
  for (int d = 0; d < supply->holding->grid.rank; d++)
    route.supply_strides[d] = holding_stride(supply->holding, d);
  for (int d = 0; d < demand->holding->grid.rank; d++)
    route.demand_strides[d] = holding_stride(demand->holding, d);
  walk_parts(&route, demand->wanted[to], 0, (long[ACC2MNCL_MAX_RANK]){0});
  return route.bytes;
}

typedef struct {
  char *outgoing, *incoming;
} Parcels;

struct Shipment {
  Supply supply;
  Demand demand;
  MPI_Request *requests;
  int request_count;
  Parcels parcels[]; /* per node */
};

static void post(Shipment *shipment, char *message, long bytes, int peer, bool sends) {
  for (long done = 0; done < bytes; done += LONGEST_MESSAGE) {
    MPI_Request *requests =
        reallocarray(shipment->requests, shipment->request_count + 1, sizeof *requests);
    if (!requests)
      fail_at(NULL, 0, "out of memory");
    shipment->requests = requests;
    int length = (int)lesser(bytes - done, LONGEST_MESSAGE);
    if (sends)
      MPI_Isend(message + done, length, MPI_BYTE, peer, 0, MPI_COMM_WORLD,
                &requests[shipment->request_count++]);
    else
      MPI_Irecv(message + done, length, MPI_BYTE, peer, 0, MPI_COMM_WORLD,
                &requests[shipment->request_count++]);
    node_counts.messages += sends;
  }
}

static void take_from_device(const Holding *holding, Intent intent) {
  nodes.unit->target->yield(holding->buffer, 0, holding->buffer->bytes, intent);
  holding->buffer->is_undefined &= intent == INTENT_READ;
}

static void send_to(Shipment *shipment, int peer) {
  const Supply *supply = &shipment->supply;
  const Demand *demand = &shipment->demand;
  long bytes = walk_route(supply, demand, nodes.own, peer, MEASURE, NULL);
  if (!bytes)
    return;
  char *message = take_parcel(bytes);
  take_from_device(supply->holding, INTENT_READ);
  walk_route(supply, demand, nodes.own, peer, PACK, message);
  if (peer == nodes.own) {
    shipment->parcels[peer].incoming = message;
    return;
  }
  post(shipment, shipment->parcels[peer].outgoing = message, bytes, peer, true);
  node_counts.bytes += bytes;
  node_counts.halo_bytes += supply->holding == demand->holding ? bytes : 0;
}

Shipment *start_shipment(const Supply *supply, const Demand *demand) {
  Shipment *shipment = allocate(sizeof *shipment + nodes.count * sizeof(Parcels));
  shipment->supply = *supply;
  shipment->demand = *demand;
  for (int peer = 0; peer < nodes.count; peer++) {
    long bytes = peer == nodes.own ? 0 : walk_route(supply, demand, peer, nodes.own, MEASURE, NULL);
    if (bytes)
      post(shipment, shipment->parcels[peer].incoming = take_parcel(bytes), bytes, peer, false);
  }
  for (int peer = 0; peer < nodes.count; peer++)
    send_to(shipment, peer);
  return shipment;
}

void finish_shipment(Shipment *shipment) {
  MPI_Waitall(shipment->request_count, shipment->requests, MPI_STATUSES_IGNORE);
  for (int peer = 0; peer < nodes.count; peer++) {
    Parcels *parcels = &shipment->parcels[peer];
    if (parcels->incoming) {
      take_from_device(shipment->demand.holding, INTENT_UPDATE);
      walk_route(&shipment->supply, &shipment->demand, peer, nodes.own, UNPACK, parcels->incoming);
    }
    return_parcel(parcels->incoming);
    return_parcel(parcels->outgoing);
  }
  free(shipment->requests);
  free(shipment);
}

static Box slice_of(Box cells, long slice, long slices) {
  int longest = 0;
  for (int d = 1; d < cells.rank && box_width(&cells, longest) < slices; d++)
    longest = box_width(&cells, d) > box_width(&cells, longest) ? d : longest;
  long share = ceiling_divide(greater(box_width(&cells, longest), 1), slices);
  cells.lower[longest] += slice * share;
  cells.upper[longest] = lesser(cells.upper[longest], cells.lower[longest] + share - 1);
  return cells;
}

void ship_cells(const Supply *supply, const Demand *demand) {
  double most = 0;
  for (int node = 0; node < nodes.count; node++)
    if (!is_empty_box(&demand->wanted[node]) && box_volume(&demand->wanted[node]) > most)
      most = box_volume(&demand->wanted[node]);
  long bytes = lesser((long)most * demand->holding->grid.element_bytes,
                      demand->end_byte - demand->first_byte);
  long slices = lesser(ceiling_divide(bytes, LEAST_SLICE_BYTES), MOST_SLICES);
  Box *wanted = allocate(nodes.count * sizeof *wanted);
  Demand part = *demand;
  part.wanted = wanted;
  for (long slice = 0; slice < slices; slice++) {
    for (int node = 0; node < nodes.count; node++)
      wanted[node] = slice_of(demand->wanted[node], slice, slices);
    finish_shipment(start_shipment(supply, &part));
  }
  free(wanted);
}
