/* What the checker remembers of each byte of device memory. */
#ifndef RUNTIME_CHECK_SHADOW_H
#define RUNTIME_CHECK_SHADOW_H

#include "runtime/check/element.h"
#include "runtime/check/hooks.h"

enum {
  BYTE_DEFINED = 1 << 0,
  BYTE_NEWER = 1 << 1,  /* the device has stored it since it was last copied */
  BYTE_UNUSED = 1 << 2, /* a kernel stored it, and nothing has read it since */
};

/* Iterations are numbered from 1, on through all launches. */
typedef struct {
  uint64_t writer, first_reader;
  const acc2mncl_site *store, *load; /* of those two */
} Marks;

typedef struct {
  Buffer *buffer;
  unsigned char *states;
  char *host_bytes; /* the host's copy, as it was when the device's was last copied or stored */
  Marks *marks;     /* one for each granule, which is the smallest access so far */
  int granule_log;
  Element sample;       /* the latest kernel's first store; its site is NULL if there was none */
  uint64_t last_launch; /* that used it, by its first iteration */
  bool has_definitions, has_host_data, has_used_results, has_returned_results;
  UT_hash_handle hh;
} Shadow;

/* Makes one if there is none. */
Shadow *shadow_of(Buffer *buffer);
/* For code that we cannot watch: all of the buffer may have been written, and read. */
void trust_buffer(Buffer *buffer, void *unused);

static inline size_t offset_in(const Shadow *shadow, const char *address) {
  return address - shadow->buffer->start;
}

void change_states(Shadow *shadow, const char *first, size_t bytes, unsigned set, unsigned cleared);
/* The first of the bytes whose state, under the mask, is `wanted`; or NULL. */
const char *find_state(const Shadow *shadow, const char *first, size_t bytes, unsigned mask,
                       unsigned wanted);
void note_use(Shadow *shadow, const char *first, size_t bytes);
/* The marks of the first granule of these bytes; the others follow. */
Marks *marks_for(Shadow *shadow, const char *first, size_t bytes);
/* The kernel's store that last wrote the byte, or NULL. */
const acc2mncl_site *last_store(const Shadow *shadow, const char *address);

#endif
