/* The emulated chip: clusters of PEs, and the I/O subsystem, whose part the host plays. */
#ifndef RUNTIME_EMULATORS_MPPA_CLUSTER_H
#define RUNTIME_EMULATORS_MPPA_CLUSTER_H

#include "runtime/emulators/scratchpad/processor.h"

enum {
  MAX_CLUSTERS = 16,
  PES_PER_CLUSTER = 16,
  ROUND_TRIP_CYCLES = 1100 /* published for Bostan, and borrowed for Coolidge */
};

typedef struct {
  const char *name;
  int clusters;
  long memory_bytes, stack_bytes;
  double link_rate, ddr_rate; /* modelled bytes a cycle: of one cluster, and of all to DDR */
} Model;

extern const Model coolidge, bostan;

typedef struct Cluster Cluster;
typedef struct Promise Promise;

typedef struct {
  Processor processor;
  Cluster *cluster;
  void *(*thread)(void *), *argument, *result;
  bool is_taken;
  /* Loads and stores cannot be seen, so the calls round them say what the cache may hold. */
  bool may_hold_stores, has_purged, may_be_stale;
} Pe;

struct Cluster {
  Image *image; /* NULL if it is not running, and for the I/O subsystem */
  Pe pes[PES_PER_CLUSTER];
  char **arguments;
  int status;
  bool has_rpc, has_async;
  Transfer *unfinished; /* gets and puts that have not been waited for */
  Transfer *unfenced;   /* puts that have */
  Transfer *unseen;     /* data in its memory that the caches still hide */
  Promise *promises;    /* fences and conditions that have not been waited for */
};

typedef struct {
  Chip chip;
  const Model *model;
  Cluster clusters[MAX_CLUSTERS], io;
  int served_clusters;
  bool is_serving;
  unsigned barrier_arrivals;
  long long barrier_passes;
} Mppa;

extern Mppa mppa;

Pe *enter_pe_call(const char *call);
/* For calls that the I/O program may make too. Gives the caller's cluster, or mppa.io. */
Cluster *enter_async_call(const char *call);
Cluster *running_cluster(int index);
/* On the host, this runs the chip. */
void wait_for(Condition *condition, const void *subject, const char *call);

void start_pe(Pe *pe, void (*body)(Processor *));
/* Faults unless the block is in the cluster's memory. The I/O subsystem may use any. */
void check_in_cluster(const Cluster *cluster, const Block *block);
/* Faults unless the current PE's stores have reached the cluster's memory. */
void require_written_back(void);

#endif
