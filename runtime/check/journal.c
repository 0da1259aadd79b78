#include "runtime/check/journal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const acc2mncl_site *site;
  Shadow *shadow;
  char *address;
  size_t value; /* an offset into `values` */
} Entry;

static struct {
  Entry *entries;
  char *values;
  size_t count, entry_capacity, value_bytes, value_capacity;
} journal;

static void *with_room(void *items, size_t *capacity, size_t needed, size_t item_bytes) {
  if (needed <= *capacity)
    return items;
  *capacity = 2 * needed;
  void *larger = realloc(items, *capacity * item_bytes);
  if (!larger)
    fail_at(NULL, 0, "out of memory: --check needs %zu more bytes", *capacity * item_bytes);
  return larger;
}

void record_store(const acc2mncl_site *site, Shadow *shadow, char *address) {
  journal.entries =
      with_room(journal.entries, &journal.entry_capacity, journal.count + 1, sizeof(Entry));
  journal.values =
      with_room(journal.values, &journal.value_capacity, journal.value_bytes + site->bytes, 1);
  journal.entries[journal.count++] = (Entry){site, shadow, address, journal.value_bytes};
  memcpy(journal.values + journal.value_bytes, address, site->bytes);
  journal.value_bytes += site->bytes;
}

void undo_stores(void) {
  char *stored = allocate(journal.value_capacity);
  for (const Entry *entry = journal.entries; entry < journal.entries + journal.count; entry++)
    memcpy(stored + entry->value, entry->address, entry->site->bytes);
  for (size_t i = journal.count; i-- > 0;) {
    const Entry *entry = &journal.entries[i];
    memcpy(entry->address, journal.values + entry->value, entry->site->bytes);
  }
  free(journal.values);
  journal.values = stored;
}

void clear_journal(void) {
  journal.count = journal.value_bytes = 0;
}

#define NUMBER(Type, address) (*(__typeof__(Type) *)memcpy(&(Type){0}, address, sizeof(Type)))

static bool is_floating(acc2mncl_type type) {
  return type >= ACC2MNCL_FLOAT;
}

/* Complex numbers are judged by their real parts. */
static long double number_at(acc2mncl_type type, const void *address) {
  switch (type) {
  case ACC2MNCL_BYTES:
    return 0;
  case ACC2MNCL_BOOL:
  case ACC2MNCL_UINT8:
    return NUMBER(uint8_t, address);
  case ACC2MNCL_INT8:
    return NUMBER(int8_t, address);
  case ACC2MNCL_INT16:
    return NUMBER(int16_t, address);
  case ACC2MNCL_UINT16:
    return NUMBER(uint16_t, address);
  case ACC2MNCL_INT32:
    return NUMBER(int32_t, address);
  case ACC2MNCL_UINT32:
    return NUMBER(uint32_t, address);
  case ACC2MNCL_INT64:
    return NUMBER(int64_t, address);
  case ACC2MNCL_UINT64:
    return NUMBER(uint64_t, address);
  case ACC2MNCL_FLOAT:
  case ACC2MNCL_FLOAT_COMPLEX:
    return NUMBER(float, address);
  case ACC2MNCL_DOUBLE:
  case ACC2MNCL_DOUBLE_COMPLEX:
    return NUMBER(double, address);
  default:
    return NUMBER(long double, address);
  }
}

/* Terms may cancel, so rounding is judged against `scale`, the size of the launch's numbers. */
static bool agree(acc2mncl_type type, long double serial, long double device, long double scale) {
  if (serial == device || (isnan(serial) && isnan(device)))
    return true;
  bool is_single = type == ACC2MNCL_FLOAT || type == ACC2MNCL_FLOAT_COMPLEX;
  return is_floating(type) &&
         fabsl(serial - device) <= (is_single ? 1e-4 : 1e-9) * fmaxl(scale, fabsl(serial));
}

static long double largest_number(void) {
  long double largest = 0;
  for (const Entry *entry = journal.entries; entry < journal.entries + journal.count; entry++) {
    long double size = fabsl(number_at(entry->site->type, journal.values + entry->value));
    if (is_floating(entry->site->type) && isfinite(size))
      largest = fmaxl(largest, size);
  }
  return largest;
}

void compare_stores(void) {
  long double scale = NAN;
  for (const Entry *entry = journal.entries; entry < journal.entries + journal.count; entry++) {
    const acc2mncl_site *site = entry->site;
    const char *value = journal.values + entry->value;
    /* Atomic stores may come in any order. */
    if (!entry->shadow || site->action & ACC2MNCL_ATOMICALLY)
      continue;
    if (memcmp(value, entry->address, site->bytes) == 0)
      continue;
    if (isnan(scale))
      scale = largest_number();
    long double serial = number_at(site->type, value),
                found = number_at(site->type, entry->address);
    if (!agree(site->type, serial, found, scale))
      fail_at(site->file, site->line, "%s is %.17Lg on %s, but %.17Lg when the loop runs serially",
              neighbour_text(&entry->shadow->sample, entry->address).text, found,
              device.machine->name, serial);
  }
}

void compare_results(const Launch *launch, void *const *serial_partials) {
  const acc2mncl_call *call = launch->call;
  for (int r = 0; r < call->result_count; r++) {
    const acc2mncl_result *result = &call->results[r];
    /* The order of a long sum or product can change it by any amount. */
    if (is_floating(result->type) && (result->op == ACC2MNCL_SUM || result->op == ACC2MNCL_PRODUCT))
      continue;
    for (long at = 0; at < result->count * result->element_bytes; at += result->element_bytes) {
      long double serial = number_at(result->type, (char *)serial_partials[r] + at);
      long double found = number_at(result->type, (char *)launch->partials[r] + at);
      if (!agree(result->type, serial, found, 0) &&
          !agree(result->type, serial, found, largest_number()))
        fail_at(call->kernel->file, call->kernel->line,
                "a reduction gives %.17Lg on %s, but %.17Lg when the loop runs serially", found,
                device.machine->name, serial);
    }
  }
}
