/* What the host and the dispatchers say to each other. A unit is an Epiphany core or an MPPA
   cluster. Its local memory for data is the arena; the global memory that it reaches is the window.

   The host plans all work as lists of commands, one list a unit. A command's operands are a record
   near the start of the arena. Successive tiles need nearly the same records, so a list carries
   only the words that change. */
#ifndef ACC2MNCL_COMMANDS_H
#define ACC2MNCL_COMMANDS_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
  COMMAND_SET, /* only changes a record */
  COMMAND_GET,
  COMMAND_PUT,
  COMMAND_PUSH,    /* to other units' arenas */
  COMMAND_RUN,     /* copies go on meanwhile */
  COMMAND_WAIT,    /* for this unit's copies */
  COMMAND_BARRIER, /* for all units; their pushes have then arrived */
  COMMAND_EXIT
} Opcode;

/* From its low bits up, a command's word holds the Opcode, the index of the record's first word in
   the arena, and a mask of the record's words whose new values follow. */
enum { COMMAND_BITS = 4, COMMAND_INDEX_BITS = 12, COMMAND_MASK_BITS = 16 };

/* Planes of rows of bytes. Each plane stride is a multiple of its row stride. */
typedef struct {
  int32_t local, remote; /* offsets in the arena, and in the window or the other arenas */
  int32_t bytes, rows, planes;
  int32_t local_row, remote_row, local_plane, remote_plane, unused;
  uint64_t receivers; /* of a push, one bit a unit */
} Copy;

/* A kernel's inner loop may be swept in chunks, which makes three stages of its body. */
enum {
  TASK_BEFORE = 1 << 0,
  TASK_LOOP = 1 << 1,
  TASK_AFTER = 1 << 2,
  TASK_STAGES = TASK_BEFORE | TASK_LOOP | TASK_AFTER,
  TASK_PAIRED = 1 << 3, /* rows are dense, and the cells of even counters are 8-byte aligned */
  TASK_SETTLES = 1 << 4 /* it may read back what it stores in the window */
};

/* A kernel on a box. The record goes on with Bounds for each axis and for the swept loop, a PLACE
   for each operand and each carried variable, and the arguments, all at multiples of 8 bytes. */
typedef struct {
  int32_t kernel, flags;
  int32_t partials, partial_bytes; /* where the first worker's own memory is, and each one's size */
  int16_t bounds_count, shared_axis, workers, unused; /* workers share out one axis */
} Task;

/* The records that an arena starts with. */
enum { COPY_SLOTS = 10, TASK_SLOTS = 2 };
#define RECORD_BYTES(task_bytes) (COPY_SLOTS * (long)sizeof(Copy) + TASK_SLOTS * (task_bytes))

typedef struct {
  int64_t least, greatest;
} Bounds;

enum {
  PLACE_IN_WINDOW = 1 << 0,
  PLACE_WRAPS = 1 << 1 /* it has no halo, so periodic subscripts must wrap */
};

/* An element lies at origin + sum(stride * subscript) in the arena or the window. */
#define PLACE(rank)                                                                                \
  struct {                                                                                         \
    int64_t origin;                                                                                \
    int32_t stride[rank], flags;                                                                   \
  }
#define PLACE_BYTES(rank) (16 + (rank) / 2 * 8)

/* The window starts with one of these for each unit. */
typedef struct {
  int32_t list, list_words; /* where the commands are */
  int32_t posted, token;    /* how many lists the host has given; a word for fences */
  int64_t finished;         /* how many lists the unit has run, plus 1 once it has started */
  int64_t arena_bytes;
  int64_t doorbell, window_address; /* for chips that need them */
} Mailbox;

#define MAILBOX_FIELD(unit, field) ((unit) * sizeof(Mailbox) + offsetof(Mailbox, field))

_Static_assert(sizeof(Copy) == 48 && sizeof(Task) == 24 && sizeof(Mailbox) == 48 &&
                   sizeof(PLACE(2)) == PLACE_BYTES(2) && sizeof(PLACE(3)) == PLACE_BYTES(3),
               "the host and the device must agree on these layouts");

#endif
