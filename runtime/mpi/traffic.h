/* Moves cells of one array between nodes. Scattering, gathering, exchanging halos and laying an
   array out anew are all the same: each node wants a box of cells, and their owners send them. */
#ifndef RUNTIME_MPI_TRAFFIC_H
#define RUNTIME_MPI_TRAFFIC_H

#include "runtime/layout/box.h"
#include "runtime/mpi/nodes.h"

#include <mpi.h>

/* A cell lies offset + sum(stride * coordinate) bytes into the whole array. */
typedef struct {
  long rank, offset, element_bytes;
  long strides[ACC2MNCL_MAX_RANK];
} CellGrid;

/* The cells that this node keeps, in a buffer of its own device, last dimension fastest. */
typedef struct {
  CellGrid grid;
  Box cells;
  Buffer *buffer; /* NULL if there are no cells */
} Holding;

typedef struct {
  const Holding *holding; /* its grid has no offset, and its strides nest */
  const Box *owned;       /* per node */
} Supply;

typedef struct {
  const Holding *holding;
  const Box *wanted;               /* per node */
  long periods[ACC2MNCL_MAX_RANK]; /* where not 0, coordinates wrap */
  long first_byte, end_byte;       /* only this part of the array moves */
} Demand;

bool same_cell_grid(const CellGrid *first, const CellGrid *second);
void hold_cells(Holding *holding, const char *name, const CellGrid *grid, const Box *cells);
void release_holding(Holding *holding);
/* In bytes. */
long holding_stride(const Holding *holding, int dimension);

/* Messages in flight. Every node makes these calls together. If both sides have one holding, a
   node's own cells stay as they are. */
typedef struct Shipment Shipment;
Shipment *start_shipment(const Supply *supply, const Demand *demand);
void finish_shipment(Shipment *shipment);
/* Does both, a slice at a time, so that no node needs room for more. */
void ship_cells(const Supply *supply, const Demand *demand);

#endif
