/* The emulator's entry points for a running PE. `line` is that of the call in the MNCL file. */
#ifndef ACC2MNCL_EMULATED_CALLS_H
#define ACC2MNCL_EMULATED_CALLS_H

#pragma GCC visibility push(default)

/* A pointer to a kernel's array, with the bytes that it was declared with. */
typedef struct {
  void *start;
  long bytes;
} acc2mncl_staging;

long acc2mncl_pe_coordinate(int dimension);

void acc2mncl_pe_distribute(int line, acc2mncl_staging l1, acc2mncl_staging l2, const void *source,
                            long bytes, int shared);
void acc2mncl_pe_collect(int line, acc2mncl_staging l1, acc2mncl_staging l2, void *target,
                         long bytes);
void acc2mncl_pe_receive(int line, acc2mncl_staging l1, void *target, long bytes);
void acc2mncl_pe_send(int line, acc2mncl_staging l1, const void *source, long bytes);

/* `op` is an acc2mncl_operator, and `type` an acc2mncl_type. */
void acc2mncl_pe_reduce(int line, int op, int type, long element_bytes, void *total,
                        const void *values, long count);

void acc2mncl_pe_halo_faces_only(void);
void acc2mncl_pe_halo_periods(int rank, const int *periods);
void acc2mncl_pe_halo_directions(int rank, const int *directions);
void acc2mncl_pe_halo_comm(int line, void *array, long element_bytes, int rank, const int *size,
                           int (*shadow)[2]);

#pragma GCC visibility pop
#endif
