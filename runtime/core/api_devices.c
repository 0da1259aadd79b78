/* The part of the OpenACC API that is about devices and queues. Work on every queue is done in the
   order in which it was asked for, and is complete whenever the host can see it. */
#include "runtime/core/scope.h"

#include "openacc.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static acc_device_t default_type = acc_device_not_host;
static _Thread_local acc_device_t chosen_type = acc_device_default;
static _Thread_local int default_queue;

static void check_device_number(long number) {
  static _Atomic bool has_warned;
  if (number > 0 && !has_warned) {
    has_warned = true;
    warn_at(NULL, 0, "there is no device %ld, so device 0 is used", number);
  }
}

__attribute__((constructor)) static void read_environment(void) {
  const char *type = getenv("ACC_DEVICE_TYPE"), *number = getenv("ACC_DEVICE_NUM");
  if (type && (strcasecmp(type, "host") == 0 || strcasecmp(type, "acc_device_host") == 0))
    default_type = acc_device_host;
  if (!number || !*number)
    return;
  char *end;
  long value = strtol(number, &end, 10);
  if (*end || value < 0)
    fail_at(NULL, 0, "ACC_DEVICE_NUM is '%s', which is not a device number", number);
  check_device_number(value);
}

acc_device_t acc_get_device_type(void) {
  return chosen_type == acc_device_default ? default_type : chosen_type;
}

bool uses_host_device(void) {
  return acc_get_device_type() == acc_device_host;
}

static bool is_accelerator(acc_device_t type) {
  if (type == acc_device_current || type == acc_device_default)
    type = type == acc_device_current ? acc_get_device_type() : default_type;
  return type != acc_device_none && type != acc_device_host;
}

int acc_get_num_devices(acc_device_t type) {
  return type != acc_device_none;
}

void acc_set_device_type(acc_device_t type) {
  if (type != acc_device_none && type != acc_device_current)
    chosen_type = type;
}

void acc_set_device_num(int number, acc_device_t type) {
  check_device_number(number);
  acc_set_device_type(type);
}

int acc_get_device_num(acc_device_t type) {
  return type == acc_device_none ? -1 : 0;
}

size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property) {
  if (number != 0 || type == acc_device_none)
    return 0;
  if (!is_accelerator(type))
    return property == acc_property_shared_memory_support;
  lock_runtime();
  size_t used = device.used_bytes;
  size_t total = device.machine && device.machine->global_bytes
                     ? device.machine->global_bytes
                     : sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  unlock_runtime();
  if (property == acc_property_free_memory)
    return total > used ? total - used : 0;
  return property == acc_property_memory ? total : 0;
}

const char *acc_get_property_string(int number, acc_device_t type, acc_device_property_t property) {
  if (number != 0 || type == acc_device_none)
    return NULL;
  if (property == acc_property_vendor || property == acc_property_driver)
    return "acc2mncl";
  if (property != acc_property_name)
    return NULL;
  lock_runtime();
  const char *name = device.machine ? device.machine->name : "accelerator";
  unlock_runtime();
  return is_accelerator(type) ? name : "host";
}

void acc_init(acc_device_t type) {
  acc_set_device_type(type);
}

void acc_init_device(int number, acc_device_t type) {
  acc_set_device_num(number, type);
}

void acc_shutdown(acc_device_t type) {
  if (!is_accelerator(type))
    return;
  lock_runtime();
  drain_device();
  remove_dynamic_mappings();
  unlock_runtime();
}

void acc_shutdown_device(int number, acc_device_t type) {
  check_device_number(number);
  acc_shutdown(type);
}

/* Queued launches can stay queued unless the host has a way to look at device memory itself. */
void acc_wait_all(void) {
  lock_runtime();
  if (device.has_shown_addresses)
    drain_device();
  unlock_runtime();
}

int acc_async_test_all(void) {
  acc_wait_all();
  return 1;
}

int acc_wait_any(int count, int *queues) {
  acc_wait_all();
  for (int i = 0; i < count; i++)
    if (queues[i] != acc_async_sync)
      return i;
  return -1;
}

int acc_get_default_async(void) {
  return default_queue;
}

void acc_set_default_async(int queue) {
  if (queue != acc_async_noval)
    default_queue = queue == acc_async_default ? 0 : queue;
}

/* With one device and one order of work, these have no use for their queues and device numbers. */
#define UNUSED __attribute__((unused))
#define WAITS(name, ...)                                                                           \
  void name(__VA_ARGS__) {                                                                         \
    acc_wait_all();                                                                                \
  }
#define TESTS(name, ...)                                                                           \
  int name(__VA_ARGS__) {                                                                          \
    return acc_async_test_all();                                                                   \
  }

WAITS(acc_wait, UNUSED int queue)
WAITS(acc_wait_device, UNUSED int queue, UNUSED int number)
WAITS(acc_wait_async, UNUSED int queue, UNUSED int waiting_queue)
WAITS(acc_wait_device_async, UNUSED int queue, UNUSED int waiting_queue, UNUSED int number)
WAITS(acc_wait_all_device, UNUSED int number)
WAITS(acc_wait_all_async, UNUSED int waiting_queue)
WAITS(acc_wait_all_device_async, UNUSED int waiting_queue, UNUSED int number)
WAITS(acc_async_wait, UNUSED int queue)
WAITS(acc_async_wait_all, void)
TESTS(acc_async_test, UNUSED int queue)
TESTS(acc_async_test_device, UNUSED int queue, UNUSED int number)
TESTS(acc_async_test_all_device, UNUSED int number)

int acc_wait_any_device(int count, int *queues, UNUSED int number) {
  return acc_wait_any(count, queues);
}
