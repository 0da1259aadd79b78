/* Host memory that serves as the device's global memory. */
#ifndef RUNTIME_CORE_MEMORY_H
#define RUNTIME_CORE_MEMORY_H

#include "runtime/core/intervals.h"

#include <stddef.h>

enum { CACHE_LINE_BYTES = 64 };

typedef struct {
  char *start; /* on a cache line; NULL if memory has run out */
  void *allocation;
  size_t mapped_bytes; /* 0 if it came from the heap */
} Block;

/* Zeroed. */
Block allocate_block(size_t bytes);
/* Gets the pages of its first bytes now, on all threads, in the cheapest way. */
void populate_block(Block block, size_t bytes);
void free_block(Block block);
/* A memmove that puts all threads to work on a long copy. */
void copy_bytes(void *to, const void *from, size_t bytes);
/* The same, but it stores nothing if nothing differs, so `to` may be a constant. */
void copy_changes(void *to, const void *from, size_t bytes);
/* Whether all of these addresses belong to the process. */
bool memory_exists(Interval addresses);

#endif
