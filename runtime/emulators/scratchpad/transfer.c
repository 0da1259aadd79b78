/* Strided blocks, and the checks that every DMA transfer goes through. */
#include "runtime/emulators/scratchpad/transfer.h"

#include "runtime/emulators/scratchpad/poison.h"
#include "runtime/emulators/scratchpad/processor.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#define EACH_RUN(at, block)                                                                        \
  for (long plane = 0; plane < (block)->planes; plane++)                                           \
    for (long row = 0; row < (block)->rows && ((at) = run_start(block, plane, row), true); row++)

static char *run_start(const Block *block, long plane, long row) {
  return block->start + plane * block->plane_stride + row * block->row_stride;
}

static long negative_part(long value) {
  return value < 0 ? value : 0;
}

Block strided_block(const void *start, long run, long rows, long row_stride, long planes,
                    long plane_stride) {
  if (row_stride == run)
    return strided_block(start, run * rows, planes, plane_stride, 1, 0);
  long row_span = (rows - 1) * row_stride, plane_span = (planes - 1) * plane_stride;
  char *first = (char *)start + negative_part(row_span) + negative_part(plane_span);
  char *end = first + labs(row_span) + labs(plane_span) + run;
  return (Block){(char *)start, run, rows, row_stride, planes, plane_stride, first, end};
}

Block contiguous_block(const void *start, long bytes) {
  char *first = (char *)start;
  return (Block){first, bytes, 1, 0, 1, 0, first, first + bytes};
}

long block_bytes(const Block *block) {
  return block->run * block->rows * block->planes;
}

static bool overlaps_range(const Block *block, const char *first, const char *end) {
  long stride = labs(block->row_stride);
  for (long plane = 0; plane < block->planes; plane++) {
    const char *lowest = run_start(block, plane, block->row_stride < 0 ? block->rows - 1 : 0);
    /* Only the lowest run that ends after `first` need be tried. */
    long gap = first - (lowest + block->run);
    long row = gap < 0 ? 0 : stride ? gap / stride + 1 : block->rows;
    if (row < block->rows && lowest + row * stride < end)
      return true;
  }
  return false;
}

bool blocks_overlap(const Block *a, const Block *b) {
  if (a->end <= b->first || b->end <= a->first)
    return false;
  const char *at;
  EACH_RUN(at, a) {
    if (at < b->end && at + a->run > b->first && overlaps_range(b, at, at + a->run))
      return true;
  }
  return false;
}

Transfer *issue_transfer(Block to, Block from, bool is_inbound) {
  static long issued;
  Transfer *transfer = malloc(sizeof *transfer + block_bytes(&from));
  if (!transfer)
    fault("the host has no memory for a transfer of %ld bytes", block_bytes(&from));
  *transfer = (Transfer){.to = to, .from = from, .serial = ++issued, .is_inbound = is_inbound};
  char *data = transfer->data, *at;
  EACH_RUN(at, &from) {
    data = mempcpy(data, at, from.run);
  }
  if (is_inbound)
    EACH_RUN(at, &to) {
      poison(at, to.run);
    }
  return transfer;
}

const Transfer *find_rival(const Transfer *unfinished, const Block *local, bool is_inbound) {
  for (const Transfer *other = unfinished; other; other = other->next)
    if (other->is_inbound ? blocks_overlap(local, &other->to)
                          : is_inbound && blocks_overlap(local, &other->from))
      return other;
  return NULL;
}

void check_buffers_are_free(const Transfer *unfinished, const Block *local, bool is_inbound) {
  const Transfer *rival = find_rival(unfinished, local, is_inbound);
  if (rival)
    fault("missing wait: a transfer uses a buffer that an earlier one is still %s",
          rival->is_inbound ? "filling" : "sending");
}

void check_buffer_is_untouched(const Transfer *transfer) {
  const Block *local = transfer->is_inbound ? &transfer->to : &transfer->from;
  const char *data = transfer->data, *at;
  EACH_RUN(at, local) {
    if (transfer->is_inbound ? !is_poison(at, local->run) : memcmp(at, data, local->run) != 0)
      fault("missing wait: a buffer was changed while a transfer was %s it",
            transfer->is_inbound ? "filling" : "sending");
    data += local->run;
  }
}

Transfer *find_writer(Transfer *list, const Block *block) {
  while (list && !blocks_overlap(block, &list->to))
    list = list->next;
  return list;
}

void unlink_transfer(Transfer **list, Transfer *transfer) {
  DL_DELETE(*list, transfer);
}

void land_transfer(Transfer **list, Transfer *transfer) {
  const char *data = transfer->data;
  char *at;
  EACH_RUN(at, &transfer->to) {
    memcpy(at, data, transfer->to.run);
    data += transfer->to.run;
  }
  unlink_transfer(list, transfer);
  free(transfer);
}

void move_transfer(Transfer **to, Transfer **from, Transfer *transfer) {
  unlink_transfer(from, transfer);
  DL_APPEND(*to, transfer);
}

void discard_transfers(Transfer **list) {
  Transfer *transfer, *next;
  DL_FOREACH_SAFE(*list, transfer, next) {
    free(transfer);
  }
  *list = NULL;
}
