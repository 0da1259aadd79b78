/* A hash table in an arena, from a name or a number to a pointer. A zeroed table is empty. */
#ifndef FRONTEND_C_TABLE_H
#define FRONTEND_C_TABLE_H

#include "ir/arena.h"

typedef struct {
  struct TableEntry *entries;
} Table;

/* NULL if absent. */
void *get_name(const Table *table, const char *name, size_t length);
void *get_number(const Table *table, int number);
/* These replace an earlier value. */
void put_name(Arena *arena, Table *table, const char *name, size_t length, void *value);
void put_number(Arena *arena, Table *table, int number, void *value);

#endif
