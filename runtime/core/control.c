/* What a region's control code, which the host runs between launches, asks of device memory. */
#include "runtime/check/hooks.h"
#include "runtime/core/scope.h"
#include "runtime/cpu/threads.h"

#include "openacc.h"

#include <string.h>

/* Where all of these host or device bytes lie on the device. */
static Translation translate_bytes(const acc2mncl_scope *scope, Interval bytes) {
  if (scope->is_on_host)
    return (Translation){0};
  const Mapping *mapping = find_mapping(bytes);
  if (mapping && encloses(mapping->host, bytes))
    return (Translation){mapping->buffer, mapping->distance};
  Buffer *buffer = find_buffer(bytes);
  bool is_inside = buffer && encloses(bytes_at(buffer->start, buffer->bytes), bytes);
  return (Translation){is_inside ? buffer : NULL, 0};
}

void *acc2mncl_fetch(acc2mncl_scope *scope, void *value, const void *address, long bytes) {
  enum { NULL_PAGE_BYTES = 4096 };
  if ((uintptr_t)address < NULL_PAGE_BYTES)
    return memset(value, 0, bytes);
  lock_runtime();
  Translation found = translate_bytes(scope, bytes_at(address, bytes));
  char *copy = (char *)((uintptr_t)address + found.distance);
  if (found.buffer)
    read_device(found.buffer, copy, value, bytes);
  else
    memmove(value, address, bytes);
  if (found.buffer && is_checking)
    check_fetch(scope->site, found.buffer, copy, bytes);
  unlock_runtime();
  return value;
}

void acc2mncl_store(acc2mncl_scope *scope, void *address, const void *value, long bytes) {
  lock_runtime();
  Translation found = translate_bytes(scope, bytes_at(address, bytes));
  if (found.buffer)
    write_device(found.buffer, (char *)((uintptr_t)address + found.distance), value, bytes);
  else
    memmove(address, value, bytes);
  unlock_runtime();
}

void *acc2mncl_temporary(acc2mncl_scope *scope, long bytes, const void *initial) {
  lock_runtime();
  Buffer *buffer = create_buffer("a private array", bytes > 0 ? bytes : 0, 0);
  if (!buffer)
    fail_at(scope->site.file, scope->site.line,
            "out of device memory: a private array needs %ld bytes", bytes);
  utarray_push_back(&scope->temporaries, &buffer);
  if (initial)
    write_device(buffer, buffer->start, initial, buffer->bytes);
  unlock_runtime();
  return buffer->start;
}

typedef struct {
  long pitch;
  uintptr_t first;
} Rows;

/* Rows make one array only if they are evenly spaced and within one buffer. */
static Rows measure_rows(const Mapping *table, uintptr_t base) {
  long count = (long)(interval_bytes(table->host) / sizeof(uintptr_t));
  if (count == 0)
    return (Rows){0};
  const Buffer *buffer = attached_buffer(table->host.first);
  if (!buffer || buffer != attached_buffer(table->host.first + (count - 1) * sizeof(uintptr_t)))
    return (Rows){0};
  const char *entries = device_address(table, table->host.first);
  claim_bytes(table->buffer, entries, interval_bytes(table->host), INTENT_READ);
  const uintptr_t *rows = (const uintptr_t *)entries;
  long pitch = count > 1 ? (long)(rows[1] - rows[0]) : (long)sizeof(max_align_t);
  for (long i = 2; i < count; i++)
    if ((long)(rows[i] - rows[i - 1]) != pitch)
      return (Rows){0};
  long skipped = (long)(table->host.first - base) / (long)sizeof(uintptr_t);
  return pitch > 0 ? (Rows){pitch, rows[0] - skipped * pitch} : (Rows){0};
}

static Rows rows_of(const acc2mncl_scope *scope, const void *table) {
  if (scope->is_on_host)
    return (Rows){0};
  lock_runtime();
  uintptr_t base = (uintptr_t)table;
  const Mapping *mapping = mapping_of_pointer(base);
  if (!mapping && (mapping = mapping_of_device_address(table)))
    base -= mapping->distance;
  Rows rows = mapping ? measure_rows(mapping, base) : (Rows){0};
  unlock_runtime();
  return rows;
}

long acc2mncl_row_pitch(acc2mncl_scope *scope, const void *table) {
  return rows_of(scope, table).pitch;
}

void *acc2mncl_first_row(acc2mncl_scope *scope, const void *table) {
  return (void *)rows_of(scope, table).first;
}

static int is_of_type(bool is_host, int type) {
  return type != acc_device_none && is_host == (type == acc_device_host);
}

int acc2mncl_on_device(acc2mncl_scope *scope, int device_type) {
  return is_of_type(scope->is_on_host, device_type);
}

int acc_on_device(acc_device_t type) {
  return is_of_type(current_place != PLACE_DEVICE, type);
}

/* The thread that launched the kernel has the lock, so the table stands still. */
void *acc2mncl_global(const void *host_address) {
  const Mapping *mapping =
      current_place == PLACE_HOST_DEVICE ? NULL : mapping_of_pointer((uintptr_t)host_address);
  return mapping ? device_address(mapping, (uintptr_t)host_address) : (void *)host_address;
}
