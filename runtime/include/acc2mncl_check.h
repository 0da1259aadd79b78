/* What the serial copies of kernels that `--check` adds call. */
#ifndef ACC2MNCL_CHECK_H
#define ACC2MNCL_CHECK_H

#include "acc2mncl_kernel.h"

#pragma GCC visibility push(default)

enum { ACC2MNCL_LOADS = 1 << 0, ACC2MNCL_STORES = 1 << 1, ACC2MNCL_ATOMICALLY = 1 << 2 };

/* A place in the source that uses memory. */
typedef struct {
  const char *file;
  int line;
  const char *element; /* as in the source, with a tab in place of each subscript */
  int rank;
  long bytes;
  acc2mncl_type type;
  unsigned action;
} acc2mncl_site;

struct acc2mncl_check {
  acc2mncl_box_function *run;
  _Bool calls_outside; /* it calls code that we cannot watch or undo, so it must run only once */
  const char *counters[ACC2MNCL_MAX_AXES]; /* null for an axis that the source does not have */
};

void acc2mncl_start_checking(void);
/* Takes a long for each axis. */
void acc2mncl_check_iteration(int axis_count, ...);
/* Comes just before the access, and returns `address`. `base` is the pointer that it counts from.
   Three longs follow for each tab: the subscript from 0, its stride, and its lower bound. */
void *acc2mncl_check_access(const acc2mncl_site *site, const void *base, const void *address, ...);

#pragma GCC visibility pop
#endif
