/* A .param file: where in the PDM each kernel argument and each table lies. */
#ifndef TOOLS_MNCL2_CHECK_PLACEMENT_H
#define TOOLS_MNCL2_CHECK_PLACEMENT_H

#include "ir/diagnostics.h"

typedef enum { ENTRY_SLOT, ENTRY_IDENTIFY, ENTRY_BOUNDARY_FLAGS, ENTRY_BUFFER } EntryKind;

/* Addresses and sizes are in words. A missing tag is 0. */
typedef struct {
  EntryKind kind;
  Position at;
  long number, address, size, send_tag, receive_tag;
} Entry;

typedef LIST(Entry) Placement;

/* Errors go to `diagnostics`. */
Placement read_placement(Arena *arena, Diagnostics *diagnostics, const char *path);
/* NULL if there is none. Only slots and ID tables have numbers other than 0. */
const Entry *find_entry(Placement placement, EntryKind kind, long number);
const char *entry_keyword(EntryKind kind);

#endif
