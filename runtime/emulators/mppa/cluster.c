/* Starting and ending cluster programs, and the servers that they talk to. */
#include "runtime/emulators/mppa/cluster.h"

#include "mppa/mppa_async.h"
#include "mppa/mppa_power.h"
#include "mppa/mppa_rpc.h"
#include "runtime/core/services.h"
#include "runtime/emulators/mppa/segment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Model coolidge = {"Coolidge", 5, 4 << 20, 32 << 10, 16, 42.7};
const Model bostan = {"Bostan", 16, 2 << 20, 8 << 10, 4, 16};

Mppa mppa = {.model = &coolidge};

void acc2mncl_emulate_mppa(acc2mncl_mppa_chip chip) {
  const Model *model = chip == ACC2MNCL_BOSTAN ? &bostan : &coolidge;
  if (mppa.io.has_rpc && model != mppa.model)
    fault("the MPPA chip cannot be changed after mppa_rpc_server_init");
  mppa.model = model;
}

Pe *enter_pe_call(const char *call) {
  return (Pe *)enter_call(&mppa.chip, call);
}

static Cluster *enter_io_call(const char *call) {
  if (current_processor)
    fault("%s is only for the I/O program", call);
  return &mppa.io;
}

static void require(bool was_called, const char *earlier, const char *call) {
  if (!was_called)
    fault("%s must come before %s", earlier, call);
}

Cluster *enter_async_call(const char *call) {
  Cluster *self = current_processor ? enter_pe_call(call)->cluster : &mppa.io;
  require(self->has_async, current_processor ? "mppa_async_init" : "mppa_async_server_init", call);
  return self;
}

static Cluster *find_cluster(int index) {
  if (index < 0 || index >= mppa.model->clusters)
    fault("%s has no cluster %d", mppa.model->name, index);
  return &mppa.clusters[index];
}

Cluster *running_cluster(int index) {
  Cluster *cluster = find_cluster(index);
  if (!cluster->image)
    fault("cluster %d has not been spawned", index);
  return cluster;
}

void wait_for(Condition *condition, const void *subject, const char *call) {
  if (current_processor)
    await(condition, subject);
  else if (run_until(&mppa.chip, condition, subject))
    begin_launch(&mppa.chip);
  else
    report_deadlock(&mppa.chip, call);
}

static long reserved_bytes(const Cluster *cluster) {
  return cluster->image->static_bytes + PES_PER_CLUSTER * mppa.model->stack_bytes;
}

static void set_up_pes(Cluster *cluster) {
  for (int i = 0; i < PES_PER_CLUSTER; i++) {
    Pe *pe = &cluster->pes[i];
    pe->cluster = cluster;
    pe->processor =
        (Processor){.chip = &mppa.chip,
                    .image = cluster->image,
                    .stack_limit = mppa.model->stack_bytes,
                    .other_local_bytes = reserved_bytes(cluster) - mppa.model->stack_bytes};
    snprintf(pe->processor.name, sizeof pe->processor.name, "MPPA cluster %hhu, PE %d",
             (unsigned char)(cluster - mppa.clusters), i);
  }
}

void start_pe(Pe *pe, void (*body)(Processor *)) {
  pe->is_taken = pe->may_hold_stores = true;
  pe->has_purged = pe->may_be_stale = false;
  pe->processor.body = body;
  start_processor(&pe->processor);
}

void check_in_cluster(const Cluster *cluster, const Block *block) {
  if (cluster == &mppa.io)
    return;
  const Pe *pe = cluster->pes + PES_PER_CLUSTER - 1;
  while (pe > cluster->pes && !stack_holds(&pe->processor, block->start))
    pe--;
  check_local_block(&pe->processor, block);
}

static void run_main(Processor *processor) {
  Cluster *self = ((Pe *)processor)->cluster;
  int count = 0;
  while (self->arguments[count])
    count++;
  self->status = self->image->main(count, (const char **)self->arguments);
  enter_pe_call("the return from main");
  check_all_settled(self);
}

static char **copy_words(const char **words) {
  size_t count = 0;
  while (words && words[count])
    count++;
  char **copy = allocate((count + 1) * sizeof *copy);
  for (size_t i = 0; i < count; i++)
    copy[i] = memcpy(allocate(strlen(words[i]) + 1), words[i], strlen(words[i]));
  return copy;
}

int mppa_power_base_spawn(int cluster, const char *executable, const char **argv, const char **envp,
                          int shuffling) {
  (void)envp, (void)shuffling;
  enter_io_call(__func__);
  Cluster *spawned = find_cluster(cluster);
  if (spawned->image)
    fault("cluster %d was spawned again without mppa_power_base_waitpid", cluster);
  spawned->image = load_image(executable);
  if (reserved_bytes(spawned) > mppa.model->memory_bytes)
    fault("overflow: the MPPA program's variables and stacks take %ld bytes, and a cluster has %ld",
          reserved_bytes(spawned), mppa.model->memory_bytes);
  spawned->arguments = copy_words(argv);
  set_up_pes(spawned);
  start_pe(spawned->pes, run_main);
  return cluster;
}

int mppa_power_base_waitpid(int cluster, int *status, int options) {
  (void)options;
  enter_io_call(__func__);
  Cluster *ended = running_cluster(cluster);
  wait_for(has_ended, &ended->pes[0].processor, __func__);
  if (status)
    *status = ended->status;
  for (Pe *pe = ended->pes; pe < ended->pes + PES_PER_CLUSTER; pe++)
    stop_processor(&pe->processor);
  forget_memory(ended);
  unload_image(ended->image);
  for (char **word = ended->arguments; *word; word++)
    free(*word);
  free(ended->arguments);
  *ended = (Cluster){0};
  return cluster;
}

int mppa_rpc_server_init(int serving_core, int ddr_offset, int cluster_count) {
  (void)serving_core, (void)ddr_offset;
  enter_io_call(__func__)->has_rpc = true;
  find_cluster(cluster_count - 1);
  mppa.served_clusters = cluster_count;
  return 0;
}

void mppa_rpc_server_start(void) {
  require(enter_io_call(__func__)->has_rpc, "mppa_rpc_server_init", __func__);
  mppa.is_serving = true;
}

int mppa_rpc_server_free(void) {
  enter_io_call(__func__)->has_rpc = mppa.is_serving = false;
  return 0;
}

int mppa_async_server_init(void) {
  require(enter_io_call(__func__)->has_rpc, "mppa_rpc_server_init", __func__);
  mppa.io.has_async = true;
  return 0;
}

int mppa_async_server_final(void) {
  forget_memory(enter_io_call(__func__));
  mppa.io.has_async = false;
  return 0;
}

static bool is_true(const void *flag) {
  return *(const bool *)flag;
}

int mppa_rpc_client_init(void) {
  enter_pe_call(__func__)->cluster->has_rpc = true;
  await(is_true, &mppa.is_serving);
  return 0;
}

int mppa_rpc_client_free(void) {
  enter_pe_call(__func__)->cluster->has_rpc = false;
  return 0;
}

int mppa_async_init(void) {
  Cluster *self = enter_pe_call(__func__)->cluster;
  require(self->has_rpc, "mppa_rpc_client_init", __func__);
  self->has_async = true;
  return 0;
}

int mppa_async_final(void) {
  Cluster *self = enter_pe_call(__func__)->cluster;
  check_all_settled(self);
  self->has_async = false;
  return 0;
}

int mppa_rpc_barrier_all(void) {
  Pe *self = enter_pe_call(__func__);
  require(self->cluster->has_rpc, "mppa_rpc_client_init", __func__);
  check_fenced(self->cluster, NULL);
  meet(&mppa.barrier_arrivals, &mppa.barrier_passes, mppa.served_clusters);
  self->processor.cycles += ROUND_TRIP_CYCLES;
  return 0;
}
