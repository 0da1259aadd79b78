/* One execution of a directive, and the memory that its data clauses name. */
#ifndef RUNTIME_CORE_SCOPE_H
#define RUNTIME_CORE_SCOPE_H

#include "runtime/core/present.h"

#include <utarray.h>

enum { ACTION_MASK = 0xff };

/* The part of a clause's item that lies in one object. An item that goes through pointers, such
   as a section of a `double **`, has a span for the table and one for each row. */
typedef struct {
  int action;
  const char *name;
  uintptr_t item_base; /* the base of the whole item */
  uintptr_t base, holder;
  Interval host; /* from its first byte to its last; empty for a pointer of unknown extent */
  bool is_table, is_row;
  /* It consists of runs of `run_bytes`, repeated along `rank` sections with gaps between. */
  long run_bytes;
  int rank;
  acc2mncl_section *sections;
  Mapping *mapping; /* the one whose count it changed, or NULL */
} Span;

/* A division clause if `division.layer` is set, else a shadow clause. */
typedef struct {
  uintptr_t base;
  DivisionHint division;
  long shadow[ACC2MNCL_MAX_RANK][2];
} LayoutHint;

struct acc2mncl_scope {
  const acc2mncl_unit *unit; /* NULL for an API call */
  Site site;
  int lifetime;
  bool is_on_host; /* clauses do nothing, and kernels use the host's own data */
  bool is_applied, is_region, has_fallen_back;
  UT_array spans, hints, temporaries;
};

/* `item` points at each element of a UT_array in turn. The loop must not add to the array. */
#define EACH(Type, item, array)                                                                    \
  for (__typeof__(Type) *(item) = utarray_front(array); (item); (item) = utarray_next(array, item))

/* Whether this thread's directives are for the host device. */
bool uses_host_device(void);

/* The data clauses of a whole directive. The caller has the lock. */
void enter_data(acc2mncl_scope *scope);
void exit_data(acc2mncl_scope *scope);
void update_data(acc2mncl_scope *scope);

#endif
