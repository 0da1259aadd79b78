#include "frontend/c/table.h"

#define uthash_malloc(bytes) arena_allocate(arena, bytes)
#define uthash_free(memory, bytes)
#include <uthash.h>

struct TableEntry {
  void *value;
  UT_hash_handle hh;
};

static struct TableEntry *find_entry(const Table *table, const char *name, size_t length) {
  struct TableEntry *entry;
  HASH_FIND(hh, table->entries, name, length, entry);
  return entry;
}

void *get_name(const Table *table, const char *name, size_t length) {
  struct TableEntry *entry = find_entry(table, name, length);
  return entry ? entry->value : NULL;
}

void put_name(Arena *arena, Table *table, const char *name, size_t length, void *value) {
  struct TableEntry *entry = find_entry(table, name, length);
  if (!entry) {
    const char *key = arena_copy(arena, name, length);
    entry = arena_allocate(arena, sizeof *entry);
    HASH_ADD_KEYPTR(hh, table->entries, key, length, entry);
  }
  entry->value = value;
}

void *get_number(const Table *table, int number) {
  return get_name(table, (const char *)&number, sizeof number);
}

void put_number(Arena *arena, Table *table, int number, void *value) {
  put_name(arena, table, (const char *)&number, sizeof number, value);
}
