/* Large blocks lie on huge pages, which make first touches and address translation cheap. Each
   starts at another offset, so that the same cell of several arrays falls in different cache sets.
 */
#include "runtime/core/memory.h"

#include "runtime/core/services.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
  HUGE_PAGE_BYTES = 2 << 20,
  LARGE_BLOCK_BYTES = 1 << 20,
  LARGEST_PANEL_BYTES = 64 << 20,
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

static Block allocate_large_block(size_t bytes) {
  static unsigned count;
  size_t stagger = count++ % STAGGER_COUNT * STAGGER_BYTES;
  size_t mapped = bytes + stagger + 2 * HUGE_PAGE_BYTES;
  void *pages = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return (Block){0};
  madvise(pages, mapped, MADV_HUGEPAGE);
  return (Block){align_up(pages, HUGE_PAGE_BYTES) + stagger, pages, mapped};
}

Block allocate_block(size_t bytes) {
  if (bytes > PTRDIFF_MAX)
    return (Block){0};
  if (bytes >= LARGE_BLOCK_BYTES)
    return allocate_large_block(bytes);
  void *memory = calloc(1, bytes + CACHE_LINE_BYTES);
  return (Block){memory ? align_up(memory, CACHE_LINE_BYTES) : NULL, memory, 0};
}

void free_block(Block block) {
  if (block.mapped_bytes)
    munmap(block.allocation, block.mapped_bytes);
  else
    free(block.allocation);
}

void *acc2mncl_panel(long trips, long row_bytes) {
  void *panel;
  bool is_reasonable = trips > 0 && trips <= LARGEST_PANEL_BYTES / row_bytes;
  return is_reasonable && posix_memalign(&panel, CACHE_LINE_BYTES, trips * row_bytes) == 0 ? panel
                                                                                           : NULL;
}

void copy_bytes(void *to, const void *from, size_t bytes) {
  size_t distance = labs((long)((uintptr_t)to - (uintptr_t)from));
  if (bytes < 2 * HUGE_PAGE_BYTES || distance < bytes) {
    memmove(to, from, bytes);
    return;
  }
#pragma omp parallel for schedule(static)
  for (size_t done = 0; done < bytes; done += HUGE_PAGE_BYTES) {
    size_t rest = bytes - done;
    memcpy((char *)to + done, (const char *)from + done,
           rest < HUGE_PAGE_BYTES ? rest : HUGE_PAGE_BYTES);
  }
}
