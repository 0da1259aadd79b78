/* Resident arrays. Each unit owns a block of the array and holds it, with a halo, from one launch
   to the next. The owner computes, and pushes halos to its neighbours when a launch needs them. */
#ifndef RUNTIME_SCRATCHPAD_RESIDENT_H
#define RUNTIME_SCRATCHPAD_RESIDENT_H

#include "runtime/layout/chips.h"
#include "runtime/scratchpad/transfer.h"

typedef enum { HALO_STALE, HALO_FACES_FRESH, HALO_FRESH } HaloState;

typedef struct Resident {
  Grid grid;
  Box extent;
  /* The owned boxes share out the extent. Otherwise they are empty, and the units hold read-only
     copies of what they need. */
  bool is_divided;
  Box owned[MAX_UNITS], held[MAX_UNITS];
  int pairing;
  Lease lease; /* the same in every arena */
  bool is_dirty;
  HaloState halo;
  struct Resident *next;
} Resident;

/* Runs the job if its arrays fit on the chip, and otherwise has no effect. */
bool run_resident(Job *job);

/* The arenas' occupants; at most one for a buffer. */
Resident *find_resident(const Buffer *buffer);
LocalTile resident_tile(const Resident *resident, int unit);
double resident_bytes(const Resident *resident);
/* Gives the array its lease, for which there must be room. */
void admit_resident(Resident *resident, bool needs_values);
void refresh_halos(Resident *resident, HaloState wanted);
LeasePool *resident_pool(void);

/* These run the commands. Each takes a buffer, or NULL for all. */
void write_back_residents(const Buffer *buffer);
void evict_residents(const Buffer *buffer);
void discard_resident(const Buffer *buffer);

#endif
