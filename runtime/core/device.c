/* Opens the target, and keeps it told of what the host does to global memory. */
#include "runtime/core/device.h"

#include "runtime/check/hooks.h"
#include "runtime/core/memory.h"
#include "runtime/core/statistics.h"
#include "runtime/cpu/threads.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Interval addresses;
  Buffer buffer;
  Block block; /* empty if the memory is the host's */
  long users, holds;
  bool is_populated;
  bool has_host_data; /* which may be going back, unchanged, to read-only memory */
} Allocation;

Device device;
static pthread_mutex_t runtime_lock = PTHREAD_MUTEX_INITIALIZER;
static IntervalSet allocations;
static bool may_have_undefined_buffers;

/* A kernel that calls the API does so under the lock of the thread that launched it. */
void lock_runtime(void) {
  if (current_place == PLACE_HOST_CODE)
    pthread_mutex_lock(&runtime_lock);
}

bool try_lock_runtime(void) {
  return current_place == PLACE_HOST_CODE && pthread_mutex_trylock(&runtime_lock) == 0;
}

void unlock_runtime(void) {
  if (current_place == PLACE_HOST_CODE)
    pthread_mutex_unlock(&runtime_lock);
}

void open_device(const acc2mncl_unit *unit, Site site) {
  if (!device.target) {
    device.machine = unit->target->open(unit->machine);
    device.target = device.wrap ? device.wrap(unit) : unit->target;
  } else if (strcmp(unit->machine, device.machine->name) != 0) {
    fail_at(site.file, site.line,
            "this file was built for %s, but another part of the program for %s", unit->machine,
            device.machine->name);
  }
}

void drain_device(void) {
  if (device.target && device.target->drain)
    device.target->drain();
}

static Allocation *allocation_of(Buffer *buffer) {
  return (Allocation *)((char *)buffer - offsetof(Allocation, buffer));
}

static Allocation *new_allocation(const char *name, char *start, size_t bytes) {
  Allocation *allocation = allocate(sizeof *allocation);
  allocation->addresses = bytes_at(start, bytes ? bytes : 1);
  allocation->buffer = (Buffer){.start = start, .bytes = bytes, .name = name};
  allocation->users = allocation->holds = 1;
  return allocation;
}

Buffer *create_buffer(const char *name, size_t bytes, size_t skew) {
  Block block = allocate_block(bytes + skew);
  if (!block.start)
    return NULL;
  Allocation *allocation = new_allocation(name, block.start + skew, bytes);
  allocation->block = block;
  allocation->buffer.is_undefined = may_have_undefined_buffers = true;
  add_interval(&allocations, &allocation->addresses);
  device.used_bytes += bytes;
  return &allocation->buffer;
}

Buffer *borrow_buffer(const char *name, Interval host) {
  Buffer *buffer = &new_allocation(name, (char *)host.first, interval_bytes(host))->buffer;
  buffer->is_borrowed = true;
  return buffer;
}

void prepare_buffer(Buffer *buffer, size_t bytes) {
  Allocation *allocation = allocation_of(buffer);
  if (allocation->is_populated || bytes < buffer->bytes / 2)
    return;
  allocation->is_populated = true;
  populate_block(allocation->block, buffer->bytes);
}

void hold_buffer(Buffer *buffer) {
  allocation_of(buffer)->holds++;
}

void drop_buffer(Buffer *buffer) {
  Allocation *allocation = allocation_of(buffer);
  if (--allocation->holds == 0) {
    free_block(allocation->block);
    free(allocation);
  }
}

void add_buffer_user(Buffer *buffer) {
  allocation_of(buffer)->users++;
}

void remove_buffer_user(Buffer *buffer) {
  Allocation *allocation = allocation_of(buffer);
  if (--allocation->users > 0)
    return;
  if (device.target)
    device.target->release(buffer);
  if (is_checking)
    check_release(buffer);
  if (!buffer->is_borrowed) {
    remove_interval(&allocations, &allocation->addresses);
    device.used_bytes -= buffer->bytes;
  }
  drop_buffer(buffer);
}

Buffer *find_buffer(Interval addresses) {
  Allocation *allocation = find_overlap(&allocations, addresses);
  return allocation ? &allocation->buffer : NULL;
}

typedef struct {
  void (*visit)(Buffer *buffer, void *context);
  void *context;
} BufferVisit;

static void visit_allocation(void *member, void *context) {
  const BufferVisit *visit = context;
  visit->visit(&((Allocation *)member)->buffer, visit->context);
}

void visit_buffers(Interval addresses, void (*visit)(Buffer *buffer, void *context),
                   void *context) {
  visit_overlaps(&allocations, addresses, visit_allocation, &(BufferVisit){visit, context});
}

void claim_bytes(Buffer *buffer, const char *first, size_t bytes, Intent intent) {
  if (device.target && bytes)
    device.target->yield(buffer, first - buffer->start, bytes, intent);
  if (is_checking)
    check_claim(buffer, first, bytes, intent);
  if (intent != INTENT_READ)
    buffer->is_undefined = false;
}

static void claim_buffer(Buffer *buffer, void *context) {
  (void)context;
  claim_bytes(buffer, buffer->start, buffer->bytes, INTENT_UPDATE);
}

void show_buffer(Buffer *buffer) {
  claim_buffer(buffer, NULL);
  device.has_shown_addresses = true;
}

void claim_all_buffers(void) {
  drain_device();
  visit_buffers((Interval){0, UINTPTR_MAX}, claim_buffer, NULL);
}

static void define_buffer(Buffer *buffer, void *context) {
  (void)context;
  buffer->is_undefined = false;
}

void define_all_buffers(void) {
  if (may_have_undefined_buffers)
    visit_buffers((Interval){0, UINTPTR_MAX}, define_buffer, NULL);
  may_have_undefined_buffers = false;
}

void write_device(Buffer *buffer, char *address, const void *source, size_t bytes) {
  claim_bytes(buffer, address, bytes, INTENT_OVERWRITE);
  prepare_buffer(buffer, bytes);
  allocation_of(buffer)->has_host_data = true;
  copy_bytes(address, source, bytes);
  core_counts.to_device_bytes += (long)bytes;
}

void read_device(Buffer *buffer, const char *address, void *destination, size_t bytes) {
  claim_bytes(buffer, address, bytes, INTENT_READ);
  (allocation_of(buffer)->has_host_data ? copy_changes : copy_bytes)(destination, address, bytes);
  core_counts.from_device_bytes += (long)bytes;
}
