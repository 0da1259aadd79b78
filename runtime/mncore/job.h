/* One launch on its way to the PEs. */
#ifndef RUNTIME_MNCORE_JOB_H
#define RUNTIME_MNCORE_JOB_H

#include "runtime/mncore/resident.h"

typedef struct {
  acc2mncl_operand summary; /* a scalar has one dimension here */
  const acc2mncl_mncore_array *array;
  Buffer *buffer; /* NULL if the launch touches nothing through it */
  View view;
  Layout layout;
  /* For the tile in hand. */
  Resident *resident;
  Box needed, written;
  Box inside; /* the cells that the PEs own or get from each other */
} Operand;

typedef struct {
  const Machine *machine;
  const Launch *launch;
  const acc2mncl_mncore_kernel *kernel;
  int operand_count;
  Operand *operands;
  acc2mncl_mncore_measures measures;
  acc2mncl_mncore_tile tile;

  long origin[MAX_GRID_RANK]; /* for each direction, the counter at the arrays' first cell */
  Division division;
  long chunk;
  acc2mncl_mncore_entry *entry;
} Job;

/* Each of these may return the reason why the host must run the launch, and has then no effect. */

/* Settles the origin, the division, the chunk and the sizes in the operands' layouts. */
const char *choose_sizes(Job *job);
/* Settles the entry, compiling it for those sizes if need be. */
const char *find_entry(Job *job);
const char *run_over_blocks(Job *job);
const char *run_in_order(Job *job);
const char *run_reshaped(const Job *job);
const char *run_kernel(const Launch *launch, const acc2mncl_mncore_kernel *kernel,
                       void *const *parameters);

/* `blocks` has an argument for each operand and carried variable. */
void launch_tile(const Job *job, acc2mncl_mncore_entry *entry, const PeGrid *grid,
                 const BoardArgument *blocks, int block_count, double cycles);
/* NULL until the program has opened this target. */
const Machine *opened_machine(void);
/* A reason that lasts until the next. */
const char *lack_of_memory(const Machine *machine, double needed_bytes);

#endif
