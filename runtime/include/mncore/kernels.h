/* How a generated file describes its MNCL kernels to the runtime. */
#ifndef ACC2MNCL_MNCORE_KERNELS_H
#define ACC2MNCL_MNCORE_KERNELS_H

#include "acc2mncl_kernel.h"

enum { ACC2MNCL_MNCORE_LAYERS = 4, ACC2MNCL_MNCORE_WORD_SIZES = 4 };

/* Calls a kernel on one PE. */
typedef void acc2mncl_mncore_entry(void *const *argument);

/* A mover's argument 0. Argument 1 is its block, and 2 the global memory or the block to copy. */
typedef struct {
  int rows, pitch, length; /* in words */
  int source_pitch;
  int parts;  /* how many PEs get words of their own */
  int shared; /* a bit for each dimension of the grid along which PEs get the same */
} acc2mncl_mncore_move;

typedef struct {
  const char *name;
  const char *text;
  /* For words of 1, 2, 4 and 8 bytes; null for those that no kernel of the file uses. */
  struct {
    acc2mncl_mncore_entry *load, *store, *broadcast;
    int chunk; /* the words per PE that pass through the staging buffers at once */
  } movers[ACC2MNCL_MNCORE_WORD_SIZES];
  acc2mncl_mncore_entry *copy, *clear; /* on bytes */
} acc2mncl_mncore_file;

/* A literal of the MNCL, or a macro that the runtime defines at first launch. */
typedef struct {
  long value;
  const char *macro;
} acc2mncl_mncore_size;

/* Where a dimension of an array lies if not along a dimension of the grid. */
enum {
  ACC2MNCL_MNCORE_FIXED = -1,  /* in every PE, starting at subscript `first` */
  ACC2MNCL_MNCORE_PLACED = -2, /* in every PE, starting where the runtime says */
  ACC2MNCL_MNCORE_SWEPT = -3   /* in every PE, a chunk at a time */
};

typedef struct {
  int direction;
  acc2mncl_mncore_size below, above; /* the room for halos, or the reach beyond a chunk */
  acc2mncl_mncore_size cells;
  long first;
} acc2mncl_mncore_dimension;

typedef struct {
  _Bool reads_halo;
  const acc2mncl_mncore_dimension *dimensions; /* one even for a scalar */
} acc2mncl_mncore_array;

/* A dimension of the grid of PEs. */
typedef struct {
  int axis;
  int operand, dimension; /* what the blocks are aligned to; the loop's range if `operand` is -1 */
  acc2mncl_mncore_size block;
  long used, layer_parts[ACC2MNCL_MNCORE_LAYERS]; /* if the block is a literal */
} acc2mncl_mncore_direction;

typedef struct {
  _Bool is_stale; /* its halos */
  long first[ACC2MNCL_MAX_RANK], period[ACC2MNCL_MAX_RANK];
} acc2mncl_mncore_window;

/* A kernel's argument 0. There follow a block for each operand, a block for each carried variable,
   and the global address of each result. */
typedef struct {
  void *const *parameters;
  /* For each direction: the counter at PE 0's first cell, and the counters to run. */
  long origin[ACC2MNCL_MAX_AXES], first[ACC2MNCL_MAX_AXES], last[ACC2MNCL_MAX_AXES];
  long chunk_first, chunk_last;
  _Bool starts_sweep, ends_sweep;
  const acc2mncl_mncore_window *windows;
} acc2mncl_mncore_tile;

typedef struct {
  double cycles; /* modelled, of one iteration */
  long sweep_first, sweep_last;
  long private_bytes;
  long *lengths; /* the parameters on which those of private arrays depend */
} acc2mncl_mncore_measures;

/* A routine of another file, which specialised code reaches through a pointer. */
typedef struct {
  const char *name;
  void (*address)(void); /* what to call; null if there is nothing */
  /* The versions that its file has, if that was translated. One that uses globals has none for PEs.
   */
  void (*for_host)(void), (*for_pes)(void);
} acc2mncl_mncore_routine;

typedef struct acc2mncl_mncore_kernel {
  const acc2mncl_mncore_file *file;
  /* The kernel over blocks: compiled if all its sizes are literals, else the call to compile. */
  acc2mncl_mncore_entry *entry;
  const char *call;
  /* The kernel for one PE that holds all the data. Its blocks start at subscripts 0. */
  acc2mncl_mncore_entry *in_order;
  _Bool runs_in_parts; /* its outermost loop takes its ends from the tile's direction 0 */
  /* A flat kernel as a nest over rows. Its further parameters, all long, are the flat counter at
     the first cell and the inner extents. */
  const struct acc2mncl_mncore_kernel *reshaped;
  void (*measure)(void *const *parameters, acc2mncl_mncore_measures *measures);
  int length_count;
  const char *const *length_macros;
  int rank;
  const acc2mncl_mncore_direction *directions;
  const acc2mncl_mncore_array *arrays;
  acc2mncl_mncore_size chunk; /* of the sweep; empty if there is none */
  int carried_count;          /* variables that last from chunk to chunk */
  const long *carried_bytes;
  _Bool is_copy; /* of one operand to the other, and nothing else */
  int routine_count;
  const acc2mncl_mncore_routine *routines;
} acc2mncl_mncore_kernel;

#endif
