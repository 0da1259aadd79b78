/* Liveness of scalars on structured code. */
#ifndef PASSES_ANALYSIS_FLOW_H
#define PASSES_ANALYSIS_FLOW_H

#include "ir/unit.h"

/* What a statement does first with the value that a variable has before it. */
typedef enum {
  USE_NONE,  /* it is not read, and may survive */
  USE_READS, /* it may be read */
  USE_KILLS, /* it is surely overwritten unread */
} Use;

Use first_use(Arena *arena, const Stmt *stmt, const Symbol *symbol);

/* A place in a region: the statement there, and the chain of those around it. */
typedef struct Place {
  const struct Place *outer; /* NULL for the region's body */
  Stmt **slot;
} Place;

/* Whether the value that the variable has after the statement may be read, by the region or, once
   copied out, by the host. */
bool is_live_after(Arena *arena, const Region *region, const Place *place, const Symbol *symbol);

/* Calls `visit` for each statement directly inside the one at `place`. */
void visit_inner_places(const Place *place, void (*visit)(const Place *inner, void *context),
                        void *context);

/* Whether the region works on the device's copy of a captured variable, rather than its own. */
bool is_shared(const Region *region, const Symbol *symbol);

#endif
