/* Writes the statistics when the program ends, after its own exit handlers. */
#include "runtime/core/statistics.h"

#include "runtime/core/device.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

/* It copies the kernel's names, as their library may be closed before the program ends. */
typedef struct {
  const acc2mncl_kernel *kernel;
  json_t *description;
  long launches, host_launches;
  DeviceCounts counts;
  UT_hash_handle hh;
} KernelCounts;

CoreCounts core_counts;
DeviceCounts device_counts;
NodeCounts node_counts;
static KernelCounts *kernel_counts;
static bool counts_kernels;

static void set_count(json_t *object, const char *key, long count) {
  json_object_set_new(object, key, json_integer(count));
}

static const char *statistics_path(void) {
  const char *path = getenv("ACC2MNCL_STATS");
  return path && *path ? path : NULL;
}

__attribute__((constructor)) static void read_setting(void) {
  counts_kernels = statistics_path() != NULL;
}

void count_launch(const acc2mncl_kernel *kernel, bool is_offloaded, DeviceCounts before) {
  if (!counts_kernels)
    return;
  KernelCounts *entry;
  HASH_FIND_PTR(kernel_counts, &kernel, entry);
  if (!entry) {
    entry = allocate(sizeof *entry);
    entry->kernel = kernel;
    entry->description = json_object();
    json_object_set_new(entry->description, "name", json_string(kernel->name));
    json_object_set_new(entry->description, "file", json_string(kernel->file));
    set_count(entry->description, "line", kernel->line);
    HASH_ADD_PTR(kernel_counts, kernel, entry);
  }
  entry->launches++;
  entry->host_launches += !is_offloaded;
  entry->counts.load_bytes += device_counts.load_bytes - before.load_bytes;
  entry->counts.store_bytes += device_counts.store_bytes - before.store_bytes;
  entry->counts.halo_bytes += device_counts.halo_bytes - before.halo_bytes;
  entry->counts.modelled_cycles += device_counts.modelled_cycles - before.modelled_cycles;
}

static bool has_local_memory(void) {
  return device.machine && device.machine->local_bytes;
}

static void describe_traffic(json_t *object, json_t *bytes, const DeviceCounts *counts) {
  set_count(bytes, "load", counts->load_bytes);
  set_count(bytes, "store", counts->store_bytes);
  set_count(bytes, "halo", counts->halo_bytes);
  set_count(object, "modelled_cycles", (long)counts->modelled_cycles);
}

static json_t *describe_kernels(void) {
  json_t *kernels = json_array();
  for (KernelCounts *entry = kernel_counts; entry; entry = entry->hh.next) {
    set_count(entry->description, "launches", entry->launches);
    set_count(entry->description, "host_launches", entry->host_launches);
    if (has_local_memory()) {
      json_t *bytes = json_object();
      describe_traffic(entry->description, bytes, &entry->counts);
      json_object_set_new(entry->description, "bytes", bytes);
    }
    json_array_append(kernels, entry->description);
  }
  return kernels;
}

static json_t *describe_run(void) {
  json_t *run = json_object(), *bytes = json_object();
  json_object_set_new(run, "target",
                      device.machine ? json_string(device.machine->name) : json_null());
  set_count(run, "device_launches", core_counts.device_regions);
  set_count(run, "host_launches", core_counts.host_regions);
  set_count(run, "pes_used", device_counts.pes_used);
  set_count(bytes, "to_device", core_counts.to_device_bytes);
  set_count(bytes, "from_device", core_counts.from_device_bytes);
  if (has_local_memory()) {
    describe_traffic(run, bytes, &device_counts);
    set_count(run, "peak_local_bytes", device_counts.peak_local_bytes);
  }
  if (node_counts.count) {
    set_count(run, "nodes", node_counts.count);
    set_count(run, "messages_between_nodes", node_counts.messages);
    set_count(bytes, "between_nodes", node_counts.bytes);
    set_count(bytes, "halo_between_nodes", node_counts.halo_bytes);
  }
  json_object_set_new(run, "bytes", bytes);
  json_object_set_new(run, "kernels", describe_kernels());
  return run;
}

__attribute__((destructor(101))) static void write_statistics(void) {
  const char *path = statistics_path();
  if (!path)
    return;
  /* After an error the lock is still held. */
  if (try_lock_runtime()) {
    drain_device();
    unlock_runtime();
  }
  json_t *run = describe_run();
  if (json_dump_file(run, path, JSON_INDENT(2)) != 0)
    warn_at(NULL, 0, "cannot write the statistics to %s: %s", path, strerror(errno));
  json_decref(run);
}
