#include "runtime/check/shadow.h"

#include <stdlib.h>

enum { LARGEST_GRANULE = 8 };

bool is_checking;
static Shadow *shadows;

void acc2mncl_start_checking(void) {
  is_checking = true;
}

static Shadow *find_shadow(const Buffer *buffer) {
  Shadow *shadow;
  HASH_FIND_PTR(shadows, &buffer, shadow);
  return shadow;
}

Shadow *shadow_of(Buffer *buffer) {
  Shadow *shadow = find_shadow(buffer);
  if (!shadow) {
    shadow = allocate(sizeof *shadow);
    *shadow =
        (Shadow){buffer, .states = allocate(buffer->bytes), .host_bytes = allocate(buffer->bytes)};
    HASH_ADD_PTR(shadows, buffer, shadow);
  }
  /* The host's own memory, or a `zero` modifier, gives it a value without a store. */
  if (!buffer->is_undefined && !shadow->has_definitions)
    change_states(shadow, buffer->start, buffer->bytes, BYTE_DEFINED, 0);
  return shadow;
}

void check_release(const Buffer *buffer) {
  Shadow *shadow = find_shadow(buffer);
  if (!shadow)
    return;
  HASH_DEL(shadows, shadow);
  free(shadow->states);
  free(shadow->host_bytes);
  free(shadow->marks);
  free(shadow);
}

void trust_buffer(Buffer *buffer, void *unused) {
  (void)unused;
  change_states(shadow_of(buffer), buffer->start, buffer->bytes, BYTE_DEFINED, BYTE_UNUSED);
}

void change_states(Shadow *shadow, const char *first, size_t bytes, unsigned set,
                   unsigned cleared) {
  unsigned char *states = shadow->states + offset_in(shadow, first);
  for (size_t i = 0; i < bytes; i++)
    states[i] = (states[i] & ~cleared) | set;
  shadow->has_definitions |= set & BYTE_DEFINED;
}

const char *find_state(const Shadow *shadow, const char *first, size_t bytes, unsigned mask,
                       unsigned wanted) {
  const unsigned char *states = shadow->states + offset_in(shadow, first);
  for (size_t i = 0; i < bytes; i++)
    if ((states[i] & mask) == wanted)
      return first + i;
  return NULL;
}

void note_use(Shadow *shadow, const char *first, size_t bytes) {
  if (!find_state(shadow, first, bytes, BYTE_UNUSED, BYTE_UNUSED))
    return;
  shadow->has_used_results = true;
  change_states(shadow, first, bytes, 0, BYTE_UNUSED);
}

static void refine_marks(Shadow *shadow, int granule_log) {
  size_t count = (shadow->buffer->bytes >> granule_log) + 1;
  Marks *finer = allocate(count * sizeof *finer);
  for (size_t i = 0; shadow->marks && i < count; i++)
    finer[i] = shadow->marks[i >> (shadow->granule_log - granule_log)];
  free(shadow->marks);
  shadow->marks = finer;
  shadow->granule_log = granule_log;
}

Marks *marks_for(Shadow *shadow, const char *first, size_t bytes) {
  size_t offset = offset_in(shadow, first);
  int granule_log = __builtin_ctzl(offset | bytes | LARGEST_GRANULE);
  if (!shadow->marks || granule_log < shadow->granule_log)
    refine_marks(shadow, granule_log);
  return &shadow->marks[offset >> shadow->granule_log];
}

const acc2mncl_site *last_store(const Shadow *shadow, const char *address) {
  return shadow->marks ? shadow->marks[offset_in(shadow, address) >> shadow->granule_log].store
                       : NULL;
}
