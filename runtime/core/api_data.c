/* The part of the OpenACC API that is about data. Most calls are a directive with one clause. */
#include "runtime/core/memory.h"
#include "runtime/core/scope.h"

#include "openacc.h"

#include <stdlib.h>
#include <string.h>

/* Its address marks the buffers that acc_free may be given. */
static const char user_buffer_name[] = "memory from acc_malloc";

static void run_clause(int lifetime, int action, const char *name, void *host, void *holder,
                       size_t bytes) {
  if (!bytes && !holder)
    return;
  acc2mncl_scope *scope = acc2mncl_begin(NULL, NULL, 0, lifetime, true);
  acc2mncl_data(scope, action, name, host, holder, (long)bytes, 0, NULL);
  acc2mncl_apply(scope);
  acc2mncl_end(&scope);
}

static void *find_device_address(void *host, bool will_be_used) {
  if (uses_host_device())
    return host;
  lock_runtime();
  const Mapping *mapping = find_mapping(bytes_at(host, 1));
  void *address = mapping ? device_address(mapping, (uintptr_t)host) : NULL;
  if (mapping && will_be_used)
    show_buffer(mapping->buffer);
  unlock_runtime();
  return address;
}

void *acc_deviceptr(void *host) {
  return find_device_address(host, true);
}

void *acc_hostptr(void *address) {
  if (uses_host_device())
    return address;
  lock_runtime();
  const Mapping *mapping = mapping_of_device_address(address);
  void *host = mapping ? (void *)((uintptr_t)address - mapping->distance) : NULL;
  unlock_runtime();
  return host;
}

int acc_is_present(void *host, size_t bytes) {
  Interval wanted = bytes_at(host, bytes ? bytes : 1);
  lock_runtime();
  const Mapping *mapping = find_mapping(wanted);
  bool is_present = mapping && encloses(mapping->host, wanted);
  unlock_runtime();
  return is_present || uses_host_device();
}

void *acc_malloc(size_t bytes) {
  lock_runtime();
  const Buffer *buffer = bytes ? create_buffer(user_buffer_name, bytes, 0) : NULL;
  device.has_shown_addresses = true;
  unlock_runtime();
  return buffer ? buffer->start : NULL;
}

void acc_free(void *address) {
  if (!address)
    return;
  lock_runtime();
  Buffer *buffer = find_buffer(bytes_at(address, 1));
  if (!buffer || buffer->start != address || buffer->name != user_buffer_name)
    fail_at(NULL, 0, "acc_free: %p did not come from acc_malloc, or was freed before", address);
  buffer->name = "freed memory";
  remove_buffer_user(buffer);
  unlock_runtime();
}

static Buffer *require_buffer(const char *function, const void *address, size_t bytes) {
  Buffer *buffer = find_buffer(bytes_at(address, bytes));
  if (!buffer || !encloses(bytes_at(buffer->start, buffer->bytes), bytes_at(address, bytes)))
    fail_at(NULL, 0, "%s: the %zu bytes at %p are not device memory", function, bytes, address);
  return buffer;
}

void acc_map_data(void *host, void *address, size_t bytes) {
  if (uses_host_device() || !bytes)
    return;
  lock_runtime();
  Buffer *buffer = require_buffer(__func__, address, bytes);
  if (!host || find_mapping(bytes_at(host, bytes)))
    fail_at(NULL, 0, "acc_map_data: the %zu bytes at %p are already present, or null", bytes, host);
  add_mapping("data from acc_map_data", (uintptr_t)host, bytes_at(host, bytes), buffer, address)
      ->is_permanent = true;
  unlock_runtime();
}

void acc_unmap_data(void *host) {
  if (uses_host_device())
    return;
  lock_runtime();
  Mapping *mapping = find_mapping(bytes_at(host, 1));
  if (!mapping || !mapping->is_permanent || mapping->host.first != (uintptr_t)host)
    fail_at(NULL, 0, "acc_unmap_data: %p was not mapped by acc_map_data", host);
  if (mapping->structured_count)
    fail_at(NULL, 0, "acc_unmap_data: a data construct still uses %p", host);
  remove_mapping(mapping);
  unlock_runtime();
}

void acc_memcpy_to_device(void *address, void *host, size_t bytes) {
  lock_runtime();
  if (uses_host_device())
    copy_bytes(address, host, bytes);
  else if (bytes)
    write_device(require_buffer(__func__, address, bytes), address, host, bytes);
  unlock_runtime();
}

void acc_memcpy_from_device(void *host, void *address, size_t bytes) {
  lock_runtime();
  if (uses_host_device())
    copy_bytes(host, address, bytes);
  else if (bytes)
    read_device(require_buffer(__func__, address, bytes), address, host, bytes);
  unlock_runtime();
}

void acc_memcpy_device(void *to, void *from, size_t bytes) {
  if (!bytes)
    return;
  lock_runtime();
  if (!uses_host_device()) {
    claim_bytes(require_buffer(__func__, from, bytes), from, bytes, INTENT_READ);
    claim_bytes(require_buffer(__func__, to, bytes), to, bytes, INTENT_UPDATE);
  }
  copy_bytes(to, from, bytes);
  unlock_runtime();
}

void acc_memcpy_d2d(void *to_host, void *from_host, size_t bytes, int to_number, int from_number) {
  (void)to_number, (void)from_number;
  acc_memcpy_device(acc_deviceptr(to_host), acc_deviceptr(from_host), bytes);
}

typedef void *Address;

/* A function's `_async` twin takes a queue as well, and does the same at once. */
#define UNPACK(...) __VA_ARGS__
#define ASYNC_TWIN(name, parameters, arguments)                                                    \
  void name##_async(UNPACK parameters, int queue) {                                                \
    (void)queue;                                                                                   \
    name arguments;                                                                                \
  }
#define ENTERS(name, action)                                                                       \
  Address name(void *host, size_t bytes) {                                                         \
    run_clause(ACC2MNCL_ENTER, action, "the data of " #name, host, NULL, bytes);                   \
    return find_device_address(host, false);                                                       \
  }
#define RANGE_CLAUSE(name, lifetime, action)                                                       \
  void name(void *host, size_t bytes) {                                                            \
    run_clause(lifetime, action, "the data of " #name, host, NULL, bytes);                         \
  }                                                                                                \
  ASYNC_TWIN(name, (void *host, size_t bytes), (host, bytes))
#define POINTER_CLAUSE(name, lifetime, action)                                                     \
  void name(void **pointer) {                                                                      \
    if (pointer)                                                                                   \
      run_clause(lifetime, action, "the data of " #name, *pointer, pointer, 0);                    \
  }                                                                                                \
  ASYNC_TWIN(name, (void **pointer), (pointer))

ENTERS(acc_copyin, ACC2MNCL_COPYIN)
ENTERS(acc_pcopyin, ACC2MNCL_COPYIN)
ENTERS(acc_present_or_copyin, ACC2MNCL_COPYIN)
ENTERS(acc_create, ACC2MNCL_CREATE)
ENTERS(acc_pcreate, ACC2MNCL_CREATE)
ENTERS(acc_present_or_create, ACC2MNCL_CREATE)
RANGE_CLAUSE(acc_copyout, ACC2MNCL_EXIT, ACC2MNCL_COPYOUT)
RANGE_CLAUSE(acc_copyout_finalize, ACC2MNCL_EXIT, ACC2MNCL_COPYOUT | ACC2MNCL_FINALIZE)
RANGE_CLAUSE(acc_delete, ACC2MNCL_EXIT, ACC2MNCL_DELETE)
RANGE_CLAUSE(acc_delete_finalize, ACC2MNCL_EXIT, ACC2MNCL_DELETE | ACC2MNCL_FINALIZE)
RANGE_CLAUSE(acc_update_device, ACC2MNCL_IMMEDIATE, ACC2MNCL_UPDATE_DEVICE)
RANGE_CLAUSE(acc_update_self, ACC2MNCL_IMMEDIATE, ACC2MNCL_UPDATE_SELF)
POINTER_CLAUSE(acc_attach, ACC2MNCL_ENTER, ACC2MNCL_ATTACH)
POINTER_CLAUSE(acc_detach, ACC2MNCL_EXIT, ACC2MNCL_DETACH)
POINTER_CLAUSE(acc_detach_finalize, ACC2MNCL_EXIT, ACC2MNCL_DETACH | ACC2MNCL_FINALIZE)
ASYNC_TWIN(acc_copyin, (void *host, size_t bytes), (host, bytes))
ASYNC_TWIN(acc_create, (void *host, size_t bytes), (host, bytes))
ASYNC_TWIN(acc_memcpy_to_device, (void *address, void *host, size_t bytes), (address, host, bytes))
ASYNC_TWIN(acc_memcpy_from_device, (void *host, void *address, size_t bytes),
           (host, address, bytes))
ASYNC_TWIN(acc_memcpy_device, (void *to, void *from, size_t bytes), (to, from, bytes))
ASYNC_TWIN(acc_memcpy_d2d, (void *to, void *from, size_t bytes, int to_number, int from_number),
           (to, from, bytes, to_number, from_number))
