#include "ir/arena.h"

#include "ir/diagnostics.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 * 1024, FIRST_CAPACITY = 4 };

typedef struct Chunk {
  struct Chunk *previous;
  size_t used, capacity;
  alignas(max_align_t) char bytes[];
} Chunk;

struct Arena {
  Chunk *newest;
};

static void *zeroed_memory(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (!memory)
    internal_fault("out of memory");
  return memory;
}

Arena *arena_create(void) {
  return zeroed_memory(sizeof(Arena));
}

void arena_destroy(Arena *arena) {
  while (arena->newest) {
    Chunk *chunk = arena->newest;
    arena->newest = chunk->previous;
    free(chunk);
  }
  free(arena);
}

void *arena_allocate(Arena *arena, size_t bytes) {
  bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  Chunk *chunk = arena->newest;
  if (!chunk || chunk->capacity - chunk->used < bytes) {
    size_t capacity = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    chunk = zeroed_memory(sizeof(Chunk) + capacity);
    chunk->previous = arena->newest;
    chunk->capacity = capacity;
    arena->newest = chunk;
  }
  chunk->used += bytes;
  return chunk->bytes + chunk->used - bytes;
}

void *arena_copy(Arena *arena, const void *source, size_t bytes) {
  void *copy = arena_allocate(arena, bytes);
  return bytes ? memcpy(copy, source, bytes) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
  char *copy = arena_allocate(arena, length + 1);
  return length ? memcpy(copy, text, length) : copy;
}

char *format_list(Arena *arena, const char *pattern, va_list arguments) {
  char *text;
  int length = vasprintf(&text, pattern, arguments);
  if (length < 0)
    internal_fault("out of memory");
  char *copy = arena_string(arena, text, length);
  free(text);
  return copy;
}

char *format(Arena *arena, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char *text = format_list(arena, pattern, arguments);
  va_end(arguments);
  return text;
}

/* A list is full whenever its count is a power of two, so it need not store a capacity. */
void *list_reserve(Arena *arena, void *items, int count, size_t item_bytes) {
  if (count == 0)
    return arena_allocate(arena, FIRST_CAPACITY * item_bytes);
  if (count < FIRST_CAPACITY || (count & (count - 1)))
    return items;
  return memcpy(arena_allocate(arena, 2 * item_bytes * count), items, item_bytes * count);
}

char *join(Arena *arena, Strings parts, const char *separator) {
  size_t length = 0;
  EACH (part, parts)
    length += strlen(*part) + strlen(separator);
  char *text = arena_allocate(arena, length + 1), *end = text;
  EACH (part, parts)
    end = stpcpy(stpcpy(end, part == parts.items ? "" : separator), *part);
  return text;
}
