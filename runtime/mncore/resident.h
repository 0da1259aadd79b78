/* PE memory is a cache of global memory. A buffer may have several resident windows; a cell that is
   dirty in one is missing from all the others. */
#ifndef RUNTIME_MNCORE_RESIDENT_H
#define RUNTIME_MNCORE_RESIDENT_H

#include "runtime/mncore/transfer.h"

typedef struct {
  Box fresh_pes; /* by their coordinates in the grid */
  bool has_corners;
  long periods[ACC2MNCL_MAX_RANK];
} Halos;

typedef struct Resident Resident;

struct Resident {
  Window window;
  Box owned;
  BoxSet missing; /* owned cells whose value is elsewhere */
  BoxSet dirty;   /* those whose value is only here */
  Halos halos;
  Box fringe; /* its cells that no PE owns have been loaded into the PEs that read them */
  long fringe_periods[ACC2MNCL_MAX_RANK];
  long last_use;

  /* For trade.c. */
  bool has_been_read;
  Box overwritten; /* by the latest kernel that wrote it */
  Resident *twin;
  bool is_behind;
  Box traded;

  Resident *next;
  Resident *sibling; /* the buffer's next */
};

Resident *first_resident(const Buffer *buffer);
/* Keeps the window with this layout from eviction until `unpin_all`. NULL if there is none. */
Resident *pin_existing(Buffer *buffer, const Layout *layout, const acc2mncl_mncore_file *file);
/* The same, but makes the window if need be. */
Resident *pin(Buffer *buffer, const Layout *layout, const acc2mncl_mncore_file *file);
void unpin_all(void);
/* Evicts windows until each PE has this much free. */
void make_room(long bytes);

/* Makes the owned cells of the box current. */
void fetch_cells(Resident *resident, const Box *box);
/* Loads the cells of `needed` that lie outside `inside` into the PEs' halos. */
void fetch_fringe(Resident *resident, const Box *needed, const Box *inside, const long *periods);
/* Brings global memory up to date with the window's cells in the box, and forgets them. */
void give_up_cells(Resident *resident, const Box *box);

/* The three steps round a kernel that writes the box; each is taken for all operands in turn. */
void prepare_write(Resident *resident, const Box *box, bool overwrites);
void note_write(Resident *resident, const Box *box);
void publish_write(Resident *resident, const Box *box);

void yield_buffer(Buffer *buffer, size_t offset, size_t bytes, Intent intent);
void release_buffer(Buffer *buffer);

#endif
