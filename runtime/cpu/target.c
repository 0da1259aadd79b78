/* The cpu target: kernels' host functions run on the device's own copy of the data. */
#include "runtime/core/services.h"
#include "runtime/cpu/threads.h"
#include "runtime/layout/cpu_machine.h"

static const Machine *open_cpu(const char *name) {
  (void)name;
  return &cpu_machine;
}

static const char *run(const Launch *launch) {
  int threads = run_on_threads(launch->call, launch->partials, PLACE_DEVICE);
  if (threads > device_counts.pes_used)
    device_counts.pes_used = threads;
  return NULL;
}

static void yield(Buffer *buffer, size_t offset, size_t bytes, Intent intent) {
  (void)buffer, (void)offset, (void)bytes, (void)intent;
}

static void release(Buffer *buffer) {
  (void)buffer;
}

__attribute__((visibility("default"))) const acc2mncl_target acc2mncl_cpu_target = {
    .open = open_cpu, .run = run, .yield = yield, .release = release};
