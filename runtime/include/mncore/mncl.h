/* What MNCL adds to OpenCL C. Every call here is a collective: all PEs of a launch must make it,
   with the same sizes. */
#ifndef MNCL_H
#define MNCL_H

#ifndef bm1
#define bm1 __local /* an L1B's staging buffer */
#endif
#ifndef bm2
#define bm2 __local /* an L2B's */
#endif
#define MNCL_BUILTIN __attribute__((overloadable)) void

/* Published MNCL. `n` counts elements per PE; the PEs' elements follow each other in global memory.
   `size` includes the halo, and `shadow` gives its lower and upper widths. */

MNCL_BUILTIN distribute(bm1 void *l1, bm2 void *l2, __global const void *source, int n);
MNCL_BUILTIN distribute_pe(__private void *target, bm1 const void *l1, int n);
MNCL_BUILTIN collect_pe(bm1 void *l1, __private const void *source, int n);
MNCL_BUILTIN collect(__global void *target, bm2 void *l2, bm1 const void *l1, int n);
MNCL_BUILTIN halo_comm(__private void *a, size_t bytes, int rank, int size[], int shadow[][2]);

/* The rest is acc2mncl's own. A launch names a grid of PEs, in which get_global_id(d) is a PE's
   coordinate. */

/* PE memory that outlasts a launch. The host allocates it and passes it to kernels. */
#define __persistent __local
MNCL_BUILTIN distribute_pe(__persistent void *target, bm1 const void *l1, int n);
MNCL_BUILTIN collect_pe(bm1 void *l1, __persistent const void *source, int n);
MNCL_BUILTIN halo_comm(__persistent void *a, size_t bytes, int rank, int size[], int shadow[][2]);

/* As `distribute`, but PEs that differ only in the grid dimensions whose bits are set in `shared`
   receive the same elements. */
MNCL_BUILTIN broadcast(bm1 void *l1, bm2 void *l2, __global const void *source, int n, int shared);

/* These three change the next exchange of halos. It leaves out edge and corner cells; */
MNCL_BUILTIN halo_faces_only(void);
/* it wraps each dimension of the array after so many cells, or not at all for 0; */
MNCL_BUILTIN halo_periods(int rank, int periods[]);
/* each dimension of the array lies along this one of the grid, or along none for -1. */
MNCL_BUILTIN halo_directions(int rank, int directions[]);

/* Combine each PE's `n` values up the tree, in a fixed order, and then into `total`. */
MNCL_BUILTIN reduce_add(__global void *total, const void *values, int n);
MNCL_BUILTIN reduce_mul(__global void *total, const void *values, int n);
MNCL_BUILTIN reduce_min(__global void *total, const void *values, int n);
MNCL_BUILTIN reduce_max(__global void *total, const void *values, int n);
MNCL_BUILTIN reduce_bit_and(__global void *total, const void *values, int n);
MNCL_BUILTIN reduce_bit_or(__global void *total, const void *values, int n);
MNCL_BUILTIN reduce_bit_xor(__global void *total, const void *values, int n);
MNCL_BUILTIN reduce_and(__global void *total, const void *values, int n);
MNCL_BUILTIN reduce_or(__global void *total, const void *values, int n);

/* Marks the loop that follows for vector instructions. */
#define __vectorised

#endif
