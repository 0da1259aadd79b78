/* Writes the statistics when the program ends, after its own exit handlers. */
#include "runtime/core/statistics.h"

#include "runtime/core/device.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

CoreCounts core_counts;
DeviceCounts device_counts;
NodeCounts node_counts;

static void set_count(json_t *object, const char *key, long count) {
  json_object_set_new(object, key, json_integer(count));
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
  if (device.machine && device.machine->local_bytes) {
    set_count(bytes, "load", device_counts.load_bytes);
    set_count(bytes, "store", device_counts.store_bytes);
    set_count(bytes, "halo", device_counts.halo_bytes);
    set_count(run, "peak_local_bytes", device_counts.peak_local_bytes);
    set_count(run, "modelled_cycles", (long)device_counts.modelled_cycles);
  }
  if (node_counts.count) {
    set_count(run, "nodes", node_counts.count);
    set_count(run, "messages_between_nodes", node_counts.messages);
    set_count(bytes, "between_nodes", node_counts.bytes);
    set_count(bytes, "halo_between_nodes", node_counts.halo_bytes);
  }
  json_object_set_new(run, "bytes", bytes);
  return run;
}

__attribute__((destructor(101))) static void write_statistics(void) {
  const char *path = getenv("ACC2MNCL_STATS");
  if (!path || !*path)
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
