/* Where an array's data is: at home in rank 0's buffer, in blocks over the nodes, or both. Home is
   address space that stays untouched until the host reads or writes it. */
#ifndef RUNTIME_MPI_ARRAYS_H
#define RUNTIME_MPI_ARRAYS_H

#include "runtime/mpi/traffic.h"

#include <uthash.h>

/* Node n has part n / node_step % parts, which starts at origin + part * block. The first and last
   parts reach to the ends. */
typedef struct {
  long parts, node_step, origin, block;
} Cut;

typedef struct {
  Cut cuts[ACC2MNCL_MAX_RANK];
} Partition;

/* Cells beyond a block, below and above. */
typedef struct {
  long cells[ACC2MNCL_MAX_RANK][2];
} Depth;

/* A read-only copy of cells that a kernel needs otherwise than the blocks have them. */
typedef struct Replica {
  struct Replica *older;
  Holding holding;
  long periods[ACC2MNCL_MAX_RANK];
  bool is_stale;
  Box wanted[]; /* per node */
} Replica;

typedef struct HostWrite {
  struct HostWrite *older;
  long first, end;
} HostWrite;

typedef struct {
  Partition partition;
  Box whole;
  long room[ACC2MNCL_MAX_RANK]; /* for halos, on each side */
  bool wraps[ACC2MNCL_MAX_RANK];
} Blocking;

typedef struct {
  ArrayName name;
  char *label;
  long bytes;
  Holding home; /* only rank 0 has its buffer */
  bool is_undefined, is_at_home;

  bool is_in_blocks;
  Blocking blocking;
  Holding block;
  Box *owned;             /* per node */
  HostWrite *host_writes; /* made at home, and not yet in the blocks */

  /* Halos are current to `fresh`, and outside `changed` to `settled`. */
  Depth fresh, settled;
  Box changed;
  bool has_fresh_wraps;

  Replica *replicas;
  UT_hash_handle hh;
} SpreadArray;

/* A node's share of `whole`, widened by `depth` (which may be NULL) and not clipped if it wraps. */
Box share_of(const Partition *partition, const Box *whole, int node, const Depth *depth,
             const bool *wraps);

SpreadArray *find_array(ArrayName name);
SpreadArray *first_array(void);
SpreadArray *add_array(ArrayName name, const char *label, long bytes, bool is_undefined);

/* Every node makes the calls below together, while no queued launch writes the array. */
void forget_array(SpreadArray *array);
void lay_out_blocks(SpreadArray *array, const CellGrid *grid, const Blocking *blocking);
void bring_home(SpreadArray *array, long offset, long bytes, Intent intent);
void spread_host_writes(SpreadArray *array);
Replica *replica_of(SpreadArray *array, const CellGrid *grid, const Box *wanted,
                    const long *periods);
void note_new_contents(SpreadArray *array);
/* While no queued launch uses them. */
void trim_replicas(SpreadArray *array);

#endif
