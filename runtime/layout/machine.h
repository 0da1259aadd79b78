/* A machine as data. Passes and the runtime ask it; they never test a target's name. */
#ifndef RUNTIME_LAYOUT_MACHINE_H
#define RUNTIME_LAYOUT_MACHINE_H

#include <stdbool.h>

enum { MAX_LAYERS = 5 };

typedef struct {
  const char *name;   /* "L2B" */
  const char *clause; /* the division clause for it, or NULL */
  int fan_out;
  long memory_bytes;      /* of one unit's own memory or staging buffer */
  double cycles_per_byte; /* modelled, for data that passes between two units of this layer */
} Layer;

typedef struct {
  const char *name; /* as given to --target */
  const char *summary;
  int layer_count;
  Layer layers[MAX_LAYERS]; /* outermost first */
  long local_bytes;         /* for data, in one PE; 0 if PEs work on global memory through caches */
  long global_bytes;
  bool is_lock_step;
  bool runs_straight_line_code; /* no loops or subscripts: the back end flattens kernels */
  bool addresses_global_memory;
  bool has_long_double, has_complex;
} Machine;

/* The PEs in all units of `layer` that share a parent; from layer 0, those of the machine. */
long pes_from_layer(const Machine *machine, int layer);
/* The layer that a division clause names, or -1. */
int layer_of_clause(const Machine *machine, const char *clause);

#endif
