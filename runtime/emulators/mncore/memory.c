#include "runtime/emulators/mncore/memory.h"

#include "runtime/core/services.h"
#include "runtime/layout/local_memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
  POISON = 0xff, /* not a number in either precision */
  CACHE_LINE = 64,
  HUGE_PAGE = 2 << 20,
  SPARE_COUNT = 4,
};

const Machine *board_machine;
static long allocated_bytes;
/* Streaming frees and allocates the same sizes over and over, and fresh pages are slow. */
static PeBlock spares[SPARE_COUNT];
static int oldest_spare;

void acc2mncl_board_open(const Machine *machine) {
  board_machine = machine;
}

long acc2mncl_board_free_bytes(void) {
  return board_machine->local_bytes - allocated_bytes;
}

void require_local_bytes(long bytes) {
  long needed = allocated_bytes + bytes;
  if (needed > board_machine->local_bytes)
    fail_at(NULL, 0, "a PE's memory overflows: %ld bytes are needed and it has %ld", needed,
            board_machine->local_bytes);
  if (needed > device_counts.peak_local_bytes)
    device_counts.peak_local_bytes = needed;
}

static char *host_memory(long bytes, long alignment) {
  for (PeBlock *spare = spares; spare < spares + SPARE_COUNT; spare++)
    if (spare->start && spare->host_bytes == bytes) {
      char *start = spare->start;
      spare->start = NULL;
      return start;
    }
  char *start = aligned_alloc(alignment, bytes);
  if (!start)
    fail_at(NULL, 0, "out of memory for the emulated PEs");
  if (alignment == HUGE_PAGE)
    madvise(start, bytes, MADV_HUGEPAGE);
  return start;
}

PeBlock *acc2mncl_board_allocate(long bytes, long pes) {
  PeBlock *block = allocate(sizeof *block);
  block->bytes = aligned_bytes(bytes);
  block->pes = pes;
  require_local_bytes(block->bytes);
  allocated_bytes += block->bytes;

  long total = block->bytes * pes, unit = total >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
  long units = ceiling_divide(total + !total, unit);
  block->host_bytes = units * unit;
  block->start = host_memory(block->host_bytes, unit);
  if (unit == CACHE_LINE) {
    memset(block->start, POISON, total);
    return block;
  }
#pragma omp parallel for
  for (long page = 0; page < units; page++)
    memset(block->start + page * HUGE_PAGE, POISON, HUGE_PAGE);
  return block;
}

void acc2mncl_board_free(PeBlock *block) {
  allocated_bytes -= block->bytes;
  free(spares[oldest_spare].start);
  spares[oldest_spare] = *block;
  oldest_spare = (oldest_spare + 1) % SPARE_COUNT;
  free(block);
}
