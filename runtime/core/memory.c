/* Large blocks lie on huge pages, which make first touches and address translation cheap. Each
   starts at another offset, so that the same cell of several arrays falls in different cache sets.
 */
#include "runtime/core/memory.h"

#include "runtime/core/openmp.h"
#include "runtime/core/services.h"
#include "runtime/layout/box.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
  HUGE_PAGE_BYTES = 2 << 20,
  PAGE_BYTES = 4096,
  LARGE_BLOCK_BYTES = 4 << 20,
  STAGGER_BYTES = 8192 + 9 * CACHE_LINE_BYTES,
  STAGGER_COUNT = 32,
};

void *allocate(size_t bytes) {
  void *memory = calloc(1, bytes ? bytes : 1);
  if (!memory)
    fail_at(NULL, 0, "out of memory: %zu more bytes are needed", bytes);
  return memory;
}

static char *align_up(void *address, size_t alignment) {
  return (char *)address + (-(uintptr_t)address & (alignment - 1));
}

static Block allocate_large_block(size_t bytes, size_t stagger) {
  size_t mapped = bytes + stagger + 2L * HUGE_PAGE_BYTES;
  void *pages = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return (Block){0};
  madvise(pages, mapped, MADV_HUGEPAGE);
  return (Block){align_up(pages, HUGE_PAGE_BYTES) + stagger, pages, mapped};
}

Block allocate_block(size_t bytes) {
  static unsigned count;
  if (bytes > PTRDIFF_MAX)
    return (Block){0};
  size_t stagger = bytes >= 8L * PAGE_BYTES ? count++ % STAGGER_COUNT * STAGGER_BYTES : 0;
  if (bytes >= LARGE_BLOCK_BYTES)
    return allocate_large_block(bytes, stagger);
  size_t alignment = bytes >= 8L * PAGE_BYTES ? PAGE_BYTES : CACHE_LINE_BYTES;
  void *memory = calloc(1, bytes + alignment + stagger % PAGE_BYTES);
  return (Block){memory ? align_up(memory, alignment) + stagger % PAGE_BYTES : NULL, memory, 0};
}

/* What it last took to get a huge page's worth of memory, as one page and as small ones. The
   second starts at a typical figure. */
static double huge_page_seconds, small_pages_seconds = 1e-3;

static double thread_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void populate_chunks(char *first, long count) {
  bool is_huge = huge_page_seconds <= small_pages_seconds;
  if (!is_huge)
    madvise(first, count * HUGE_PAGE_BYTES, MADV_NOHUGEPAGE);
  double seconds = 0;
#pragma omp parallel for schedule(static) reduction(+ : seconds)
  for (long chunk = 0; chunk < count; chunk++) {
    double start = thread_seconds();
    madvise(first + chunk * HUGE_PAGE_BYTES, HUGE_PAGE_BYTES, MADV_POPULATE_WRITE);
    seconds += thread_seconds() - start;
  }
  *(is_huge ? &huge_page_seconds : &small_pages_seconds) = seconds / (double)count;
}

/* A huge page usually costs a tenth of its small ones. But a virtual machine may have handed its
   free huge pages back to the host, and they then cost several times more. So both are timed. */
void populate_block(Block block, size_t bytes) {
  if (!block.mapped_bytes)
    return;
  char *end = align_up(block.start + bytes, HUGE_PAGE_BYTES);
  long round = 2L * omp_get_max_threads();
  for (char *next = align_up(block.allocation, HUGE_PAGE_BYTES); next < end;) {
    long count = lesser(round, (end - next) / HUGE_PAGE_BYTES);
    populate_chunks(next, count);
    next += count * HUGE_PAGE_BYTES;
  }
}

void free_block(Block block) {
  if (!block.mapped_bytes) {
    free(block.allocation);
    return;
  }
  munmap(block.allocation, block.mapped_bytes);
  huge_page_seconds = 0;
}

static void copy_chunk(char *to, const char *from, size_t bytes, bool spares_equal) {
  if (!spares_equal || memcmp(to, from, bytes) != 0)
    memmove(to, from, bytes);
}

static void copy_in_chunks(char *to, const char *from, size_t bytes, bool spares_equal) {
  size_t distance = labs((long)((uintptr_t)to - (uintptr_t)from));
  if (bytes < 2L * HUGE_PAGE_BYTES || distance < bytes) {
    copy_chunk(to, from, bytes, spares_equal);
    return;
  }
#pragma omp parallel for schedule(static)
  for (size_t done = 0; done < bytes; done += HUGE_PAGE_BYTES)
    copy_chunk(to + done, from + done, lesser((long)(bytes - done), HUGE_PAGE_BYTES), spares_equal);
}

void copy_bytes(void *to, const void *from, size_t bytes) {
  copy_in_chunks(to, from, bytes, false);
}

void copy_changes(void *to, const void *from, size_t bytes) {
  copy_in_chunks(to, from, bytes, true);
}

bool memory_exists(Interval addresses) {
  uintptr_t page = addresses.first & -(uintptr_t)sysconf(_SC_PAGESIZE);
  return msync((void *)page, addresses.end - page, MS_ASYNC) == 0;
}
