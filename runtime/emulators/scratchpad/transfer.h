/* Data on its way between two memories. A transfer reads its source when it is issued and writes
   its destination only when an emulator lands it, so that a program that looks early sees poison
   or old data. */
#ifndef RUNTIME_EMULATORS_SCRATCHPAD_TRANSFER_H
#define RUNTIME_EMULATORS_SCRATCHPAD_TRANSFER_H

#include <stdbool.h>

/* Runs of bytes, in rows and planes. Strides may be negative. */
typedef struct {
  char *start;
  long run, rows, row_stride, planes, plane_stride;
  char *first, *end; /* bounds on all of it */
} Block;

Block strided_block(const void *start, long run, long rows, long row_stride, long planes,
                    long plane_stride);
Block contiguous_block(const void *start, long bytes);
long block_bytes(const Block *block);
bool blocks_overlap(const Block *a, const Block *b);

/* A list of utlist's doubly linked kind. */
typedef struct Transfer {
  struct Transfer *prev, *next;
  Block to, from;
  long lane;         /* transfers in one lane keep their order */
  long serial;       /* rises with the time of issue */
  const void *event; /* what the issuer will wait on */
  bool is_inbound;   /* its destination is the issuer's own memory */
  char data[];
} Transfer;

/* Starts a transfer, and poisons the destination of an inbound one. */
Transfer *issue_transfer(Block to, Block from, bool is_inbound);
/* The first transfer in the list that uses part of the local block, unless both only read it. */
const Transfer *find_rival(const Transfer *unfinished, const Block *local, bool is_inbound);
/* Faults if there is one. */
void check_buffers_are_free(const Transfer *unfinished, const Block *local, bool is_inbound);
/* Faults if the issuer's buffer was changed since the transfer was issued. */
void check_buffer_is_untouched(const Transfer *transfer);
/* The first transfer in the list that will write to part of the block, or NULL. */
Transfer *find_writer(Transfer *list, const Block *block);

void unlink_transfer(Transfer **list, Transfer *transfer);
/* Takes the transfer off the list, writes its destination and frees it. */
void land_transfer(Transfer **list, Transfer *transfer);
void move_transfer(Transfer **to, Transfer **from, Transfer *transfer);
void discard_transfers(Transfer **list);

#endif
