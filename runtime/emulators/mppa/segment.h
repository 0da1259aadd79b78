/* Segments name the memory that one-sided calls reach, and remember who has yet to fence them. */
#ifndef RUNTIME_EMULATORS_MPPA_SEGMENT_H
#define RUNTIME_EMULATORS_MPPA_SEGMENT_H

#include "mppa/mppa_async.h"
#include "runtime/emulators/mppa/cluster.h"

#include <uthash.h>

typedef struct {
  unsigned long long serial, ident;
  Cluster *home;
  char *start;
  size_t bytes;
  bool is_unfenced[MAX_CLUSTERS + 1]; /* by the index of the writer */
  UT_hash_handle by_serial, by_ident;
} Segment;

Segment *find_segment(const mppa_async_segment_t *handle);
/* Faults unless the block is in the segment. */
void check_in_segment(const Segment *segment, const Block *block);
void set_unfenced(Segment *segment, Cluster *writer, bool is_unfenced);
/* Faults if the writer has yet to fence a put to that memory, or to any if `memory` is NULL. */
void check_fenced(const Cluster *writer, const Cluster *memory);
/* Faults if the cluster has left any transfer unfinished. */
void check_all_settled(const Cluster *cluster);
/* Drops the cluster's segments and all that was on its way there. */
void forget_memory(Cluster *cluster);

#endif
