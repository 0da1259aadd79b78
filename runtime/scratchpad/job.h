/* A launch as the planners see it. It owns its data, so it can wait in a queue. */
#ifndef RUNTIME_SCRATCHPAD_JOB_H
#define RUNTIME_SCRATCHPAD_JOB_H

#include "runtime/core/target.h"
#include "runtime/layout/box_parts.h"
#include "runtime/scratchpad/pool.h"
#include "scratchpad/acc2mncl_program.h"

/* A buffer seen as cells: one lies at origin + sum(stride * coordinate). Operands that see the same
   array get the same grid, whatever pointer into it they start from. */
typedef struct {
  Buffer *buffer;
  long origin; /* from the buffer's start */
  long element_bytes;
  int rank;
  long stride[ACC2MNCL_MAX_RANK];
  long period[ACC2MNCL_MAX_RANK]; /* coordinates wrap into 0..period-1, unless this is 0 */
} Grid;

/* An operand. A coordinate is `shift` plus the subscript that the device code works out. */
typedef struct {
  Grid grid; /* with no buffer, nothing is touched */
  unsigned flags;
  acc2mncl_access access;
  bool is_irregular; /* only `bytes` then says what it touches */
  Stretch bytes;     /* of the buffer */
  Box bounds;
  int axis[ACC2MNCL_MAX_RANK]; /* that each dimension follows, or -1 */
  long shift[ACC2MNCL_MAX_RANK], below[ACC2MNCL_MAX_RANK], above[ACC2MNCL_MAX_RANK];
  int array; /* which of a plan's arrays holds it */
} Use;

typedef struct {
  const acc2mncl_kernel *kernel;
  const acc2mncl_device_kernel *code;
  Box box; /* a kernel with no axes has one of a single step */
  /* Where each of the kernel's axes is in `box`. They are put in the order of the dimensions that
     they write, so that jobs on one array agree whatever the order of their loops. */
  int place_of_axis[ACC2MNCL_MAX_AXES];
  bool is_serial;
  char *arguments;
  /* These are the launch's own, so a job with results cannot wait. */
  int result_count;
  const acc2mncl_result *results;
  void *const *partials;
  int use_count;
  Use uses[];
} Job;

/* Beyond any counter or coordinate, with room to add to it. */
static const long FAR = 1L << 60;

#define EACH_USE(use, job)                                                                         \
  for (__typeof__ (&(job)->uses[0])(use) = (job)->uses; (use) < (job)->uses + (job)->use_count;    \
       (use)++)                                                                                    \
    if ((use)->grid.buffer)

/* Release it with free. */
Job *create_job(const Launch *launch);

/* For ACC2MNCL_TRACE: "KERNEL HOW of 40 x 50". */
void log_job(const Job *job, const char *how, const Box *shape);

static inline bool use_writes(const Use *use) {
  return use->flags & ACC2MNCL_WRITTEN;
}

/* For the iterations in a box: their own cells, and those with their neighbours. Neither is cut to
   the operand's bounds in dimensions that follow an axis; `cut_to_bounds` does that. */
Box own_cells(const Use *use, const Box *box);
Box cells_with_halo(const Use *use, const Box *box);
Box cut_to_bounds(const Grid *grid, Box cells, const Box *bounds);
/* The same two, cut to the bounds. */
Box written_cells(const Use *use, const Box *box);
Box touched_cells(const Use *use, const Box *box);
/* The iterations of `box` whose own cells lie in `cells`. */
Box iterations_for(const Use *use, const Box *cells, Box box);

/* Whether they have the same cells at the same coordinates, wrapping aside. */
bool same_grid(const Grid *first, const Grid *second);
bool grid_wraps(const Grid *grid);
/* Whether different coordinates in the box are sure to be different bytes. */
bool cells_are_distinct(const Grid *grid, const Box *box);
/* All the coordinates in the buffer. False unless each row lies within its stride. */
bool grid_extent(const Grid *grid, Box *extent);

#endif
