/* The emulated chip: its cores, the window of shared DRAM, and the network between them. */
#ifndef RUNTIME_EMULATORS_EPIPHANY_MESH_H
#define RUNTIME_EMULATORS_EPIPHANY_MESH_H

#include "runtime/emulators/scratchpad/processor.h"

enum {
  MAX_SIDE = 8,
  MAX_CORES = MAX_SIDE * MAX_SIDE,
  FIRST_ROW = 32,
  FIRST_COLUMN = 8,
  COLUMN_BITS = 6, /* in the identifier of a core */
  SRAM_BYTES = 32 << 10,
  WINDOW_BYTES = 32 << 20,
  DMA_CHANNELS = 2,
  /* The widest access that arrives in one piece. Anything up to this may be a flag. */
  FLAG_BYTES = 8
};

/* Stores keep their order only if they are sent to one place by the same means. */
typedef enum { BY_CORE, BY_DMA, MEANS_COUNT } Means;

/* A memory that the network reaches, with the stores on their way to it. */
typedef struct {
  Transfer *arriving;
  int lane_lengths[MAX_CORES * MEANS_COUNT];
} Node;

/* Coordinates on the chip. */
typedef struct {
  unsigned row, column, rows, columns;
} Group;

typedef struct {
  Processor processor;
  Node node;
  Image *image;
  Group group;
  unsigned row, column; /* in the group */
  Transfer *channels[DMA_CHANNELS];
  bool was_found_busy[DMA_CHANNELS];
  const void *last_read;
  long reads;
  /* The group's first core holds the barrier. */
  const volatile void *barrier_flags;
  unsigned barrier_arrivals;
  long long barrier_passes;
} Core;

typedef struct {
  Chip chip;
  unsigned side;
  Core cores[MAX_CORES];
  char *window; /* NULL outside e_init and e_finalize */
  Node window_node;
} Mesh;

extern Mesh mesh;

Core *enter_core_call(const char *call);
Core *core_in_group(const Group *group, unsigned row, unsigned column);
bool core_holds(const Core *core, const void *address);
/* Takes a local address of `self` to the same place in `other`; a global one stays as it is. */
void *address_in(const Core *other, const Core *self, const void *address);
/* The memory that holds all of the block. */
Node *locate(Core *self, const Block *block);

/* Counts and checks a read of another memory, before it is made. A repeated read is a poll, and
   lets the other cores run. */
void prepare_read(Core *self, Node *node, const Block *block, Means means);
void check_nothing_arriving(const Node *node, const Block *block);
/* Hands a store to the network, which holds it back for as long as it can. */
void send_store(Core *self, Node *node, Transfer *store, Means means);
void count_store(Core *self, const Node *node, long bytes, Means means);
/* Lands what `source` has sent to the node by that means. */
void flush_lane(const Core *source, Node *node, Means means);
bool deliver_newest_lane(void);
void clear_node(Node *node);

#endif
