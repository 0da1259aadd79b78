/* What a unit's generated host code tells the mncore2 runtime. A loop nest runs a tile at a time:
   each PE has a block of the tile's iterations, and the arrays' cells for that block. */
#ifndef ACC2MNCL_MNCORE2_KERNELS_H
#define ACC2MNCL_MNCORE2_KERNELS_H

#include <acc2mncl_kernel.h>
#include <mnc2.h>

#pragma GCC visibility push(default)

/* The program names the calls, so that it can link the SDK's library in place of our emulator. */
typedef struct {
  __typeof__(&mnc2_open) open;
  __typeof__(&mnc2_close) close;
  __typeof__(&mnc2_alloc_host_buffer) alloc_host_buffer;
  __typeof__(&mnc2_free_host_buffer) free_host_buffer;
  __typeof__(&mnc2_send) send;
  __typeof__(&mnc2_recv) recv;
  __typeof__(&mnc2_load_kernel) load_kernel;
  __typeof__(&mnc2_exec_kernel) exec_kernel;
  __typeof__(&mnc2_free_kernel) free_kernel;
} acc2mncl_mncore2_api;

#define ACC2MNCL_MNCORE2_API                                                                       \
  {                                                                                                \
    mnc2_open, mnc2_close, mnc2_alloc_host_buffer, mnc2_free_host_buffer, mnc2_send, mnc2_recv,    \
        mnc2_load_kernel, mnc2_exec_kernel, mnc2_free_kernel                                       \
  }

/* A persistent array, by the names of its kernels. `exchange` is null if it has no halo. */
typedef struct {
  const char *fill, *drain, *exchange;
  int part_words;
} acc2mncl_mncore2_array;

/* One .cl file. Each of its built kernels follows a line with its name and size. */
typedef struct {
  acc2mncl_mncore2_api api;
  const char *kernels, *kernels_end;
  int array_count;
  const acc2mncl_mncore2_array *arrays;
} acc2mncl_mncore2_file;

typedef struct acc2mncl_mncore2_tile acc2mncl_mncore2_tile;

typedef struct {
  long parts, block;
  long below, above; /* cells at each end of a tile that only supply halos */
} acc2mncl_mncore2_axis;

/* A kernel with no axes has one here, of one iteration. */
typedef struct {
  const acc2mncl_mncore2_file *file;
  void (*run_tile)(acc2mncl_mncore2_tile *tile);
  _Bool may_be_inexact; /* a value may leave the range in which the PEs get it right */
  int axis_count;
  acc2mncl_mncore2_axis axes[ACC2MNCL_MAX_AXES];
} acc2mncl_mncore2_kernel;

/* One number of each of an operand's elements. */
typedef struct {
  int operand;
  long offset; /* within the element */
  acc2mncl_type type;
  /* Per dimension: the subscript, or if it follows an axis, the distance from the own cell. */
  long places[ACC2MNCL_MAX_RANK];
} acc2mncl_mncore2_window;

typedef struct {
  int array;
  unsigned flags; /* ACC2MNCL_READ, unless it stores to every iteration's cell; ACC2MNCL_WRITTEN */
  acc2mncl_mncore2_window window;
  long below[ACC2MNCL_MAX_AXES], above[ACC2MNCL_MAX_AXES];
} acc2mncl_mncore2_use;

enum { ACC2MNCL_MNCORE2_INEXACT = -1, ACC2MNCL_MNCORE2_GOES_ON = -2 };

/* What a kernel leaves in the PDM for the host to finish. */
typedef struct {
  int result; /* or one of the two flags above */
  long offset;
  acc2mncl_type type;
  _Bool is_collected; /* a value from every PE, rather than a reduction's partial values */
  _Bool is_negated;   /* the chip finds a least value as the greatest of the negations */
} acc2mncl_mncore2_tally;

/* One launch of an MNCL kernel. */
typedef struct {
  const char *name;
  int use_count, scalar_count, tally_count;
  const acc2mncl_mncore2_use *uses;
  const double *scalars; /* broadcast after each axis's first counter and bounds */
  const acc2mncl_mncore2_tally *tallies;
  /* A kernel that does the work of this many launches in a row, or null. */
  const char *batch_name;
  int batch_trips;
} acc2mncl_mncore2_phase;

void acc2mncl_mncore2_run(acc2mncl_mncore2_tile *tile, const acc2mncl_mncore2_phase *phase);
/* Whether some PE wants another trip of the loop that the last phase ended. */
_Bool acc2mncl_mncore2_goes_on(const acc2mncl_mncore2_tile *tile);
void acc2mncl_mncore2_argument(const acc2mncl_mncore2_tile *tile, void *value, int parameter,
                               long offset, long bytes);
/* A number that is the same for all iterations; 0 if it lies outside its array. */
void acc2mncl_mncore2_read(const acc2mncl_mncore2_tile *tile, void *value,
                           const acc2mncl_mncore2_window *window);
/* Returns a 64-bit integer's value, and notes if it is too large for the PEs. */
double acc2mncl_mncore2_exact(acc2mncl_mncore2_tile *tile, double value);

#pragma GCC visibility pop
#endif
