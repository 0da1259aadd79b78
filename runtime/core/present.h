/* The present table: which host addresses have a copy on the device, and where. */
#ifndef RUNTIME_CORE_PRESENT_H
#define RUNTIME_CORE_PRESENT_H

#include "runtime/core/device.h"

#include <uthash.h>

typedef struct {
  Interval host;
  uintptr_t distance; /* from a host address to its device address */
  Buffer *buffer;
  const char *name;
  uintptr_t base; /* the pointer that its section counted from, which may lie outside it */
  long structured_count, dynamic_count;
  bool is_new;       /* the directive being applied has made it */
  bool is_permanent; /* only acc_unmap_data ends it */
  UT_hash_handle hh; /* by base */
} Mapping;

/* What to add to a pointer to make it a device address, and the buffer that it then means. */
typedef struct {
  Buffer *buffer; /* NULL if the data is not on the device */
  uintptr_t distance;
} Translation;

static inline char *device_address(const Mapping *mapping, uintptr_t host) {
  return (char *)(host + mapping->distance);
}

/* The mapping becomes one of the buffer's users. */
Mapping *add_mapping(const char *name, uintptr_t base, Interval host, Buffer *buffer,
                     char *address);
void remove_mapping(Mapping *mapping);
/* Ends the mappings that no construct or `declare` holds. */
void remove_dynamic_mappings(void);

/* Any mapping that overlaps these addresses, or NULL. */
Mapping *find_mapping(Interval host);
/* The mapping that a pointer of unknown extent means, or NULL. */
Mapping *mapping_of_pointer(uintptr_t pointer);
Mapping *mapping_of_device_address(const void *address);
/* For a host or device pointer through which `footprint` may be used; that is empty if unknown. */
Translation translate_pointer(uintptr_t pointer, Interval footprint);

/* Attached pointers keep their own value on each side. */
void copy_to_device(const Mapping *mapping, Interval host);
void copy_to_host(const Mapping *mapping, Interval host);

/* Makes the device's copy of the pointer at `holder`, if there is one, point into `target`. */
void attach_pointer(uintptr_t holder, const Mapping *target);
void detach_pointer(uintptr_t holder, bool finalize);
/* The buffer that the pointer was attached to, or NULL. It may have gone since. */
const Buffer *attached_buffer(uintptr_t holder);

#endif
