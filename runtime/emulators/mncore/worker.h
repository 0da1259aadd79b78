/* A worker is a host thread that runs a range of PEs, one at a time, on one fibre. */
#ifndef RUNTIME_EMULATORS_MNCORE_WORKER_H
#define RUNTIME_EMULATORS_MNCORE_WORKER_H

#include "runtime/emulators/common/fibre.h"
#include "runtime/emulators/mncore/halo.h"

enum { MAX_STAGING_BUFFERS = 64 };

typedef struct {
  short coordinates[MAX_GRID_RANK];
  int line;            /* of its latest collective */
  unsigned long trace; /* a hash of its collectives so far, which must be the same in all PEs */
  int reductions;      /* how many it has made */
  bool is_waiting;     /* in halo_comm */
} Pe;

/* The values of the PEs of one L1B, combined in their order. */
typedef struct Partial {
  acc2mncl_result result;
  struct Partial *next;
  _Alignas(16) char values[];
} Partial;

/* The buffers of one layer that a kernel has used. */
typedef struct {
  const void *starts[MAX_STAGING_BUFFERS];
  int count;
  long bytes;
} StagingUse;

typedef struct {
  _Alignas(64) const BoardLaunch *launch; /* no two workers share a cache line */
  Fibre *fibre;
  long first, end; /* its PEs, by their place among those that take part */
  long place;      /* of the PE that is running */
  Pe *pe;
  long l1b_pes;
  Partial **partials; /* a list for each L1B */
  Partial **next_partial;
  void **arguments;

  /* The stacks of its waiting PEs. Those from the round before are still being read. */
  char *images[2];
  size_t image_bytes[2], image_room[2];
  HaloRequest halo; /* of the waiting PEs */
  char *halo_array;
  /* What the calls before a halo_comm asked for. */
  bool faces_only;
  int period_count, direction_count;
  int periods[ACC2MNCL_MAX_RANK], directions[ACC2MNCL_MAX_RANK];

  StagingUse staging[2];
  long deepest_stack;
  long load_bytes, store_bytes, halo_bytes;
  long staged_bytes, reduced_bytes; /* per PE */
} Worker;

extern _Thread_local __attribute__((tls_model("initial-exec"))) Worker *current_worker;

/* Combines the L1Bs' partial values up the tree and into global memory, and frees them. */
void finish_reductions(Partial **partials, long l1b_count);

#endif
