/* What a kernel's blocks take of a PE's memory, and the tiles to stream when that is too much. */
#ifndef RUNTIME_LAYOUT_LOCAL_MEMORY_H
#define RUNTIME_LAYOUT_LOCAL_MEMORY_H

#include "runtime/layout/division.h"

enum { LOCAL_ALIGNMENT = 8 };

static inline long aligned_bytes(long bytes) {
  return ceiling_divide(bytes, LOCAL_ALIGNMENT) * LOCAL_ALIGNMENT;
}

/* The widest word, of at most 8 bytes, of which an element is a whole number. */
static inline long word_bytes_of(long element_bytes) {
  long word = element_bytes & -element_bytes;
  return word < LOCAL_ALIGNMENT ? word : LOCAL_ALIGNMENT;
}

/* One array in a PE. Its cells are `fixed_bytes` times a factor for each dimension of the grid
   that it follows (block + halo), and times the chunk if it is swept. */
typedef struct {
  double fixed_bytes; /* the element, times the dimensions that every PE holds whole */
  bool follows[MAX_GRID_RANK];
  long halo[MAX_GRID_RANK]; /* both sides together */
  bool is_swept;            /* an inner loop runs along it, and may do so a chunk at a time */
  long beyond_chunk;        /* the further cells that a chunk then needs */
} LocalArray;

typedef struct {
  int array_count;
  const LocalArray *arrays;
  long private_bytes; /* the kernel's own variables */
  long sweep_length;  /* the trips of that inner loop, or 0 */
} LocalDemand;

/* A double, because sizes that are far too large must compare as such. */
double local_bytes_needed(const LocalDemand *demand, const Division *division, long chunk);

/* Shrinks the division's blocks and the sweep's chunk until they fit, for the least traffic to
   global memory. The grid then covers one tile of `extents` at a time. False if nothing fits. */
bool fit_local_memory(const Machine *machine, const LocalDemand *demand, const long *extents,
                      Division *division, long *chunk);

#endif
