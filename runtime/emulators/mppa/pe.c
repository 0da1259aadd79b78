/* Threads and cache maintenance inside a cluster. The host's caches are coherent and would hide an
   omission, so the emulator holds a PE to a protocol instead. A PE is taken to store from its start
   and after each invalidation, and must write back before it hands anything on. After a barrier it
   must invalidate. Data that comes from outside appears only at an invalidation. */
#include "runtime/emulators/mppa/cluster.h"

#include "mppa/cluster/pthread.h"
#include "mppa/mppa_cos.h"
#include "mppa/vbsp.h"

static Pe *enter_chip_call(const Model *model, const char *call) {
  Pe *self = enter_pe_call(call);
  if (mppa.model != model)
    fault("%s does not have this call", mppa.model->name);
  return self;
}

static int cluster_id(const Pe *self) {
  return self->cluster - mppa.clusters;
}

static int pe_id(const Pe *self) {
  return self - self->cluster->pes;
}

int __k1_get_cluster_id(void) {
  return cluster_id(enter_chip_call(&bostan, __func__));
}

int __k1_get_cpu_id(void) {
  return pe_id(enter_chip_call(&bostan, __func__));
}

int mppa_cos_get_cluster_id(void) {
  return cluster_id(enter_chip_call(&coolidge, __func__));
}

int mppa_cos_get_pe_id(void) {
  return pe_id(enter_chip_call(&coolidge, __func__));
}

void __builtin_k1_wpurge(void) {
  enter_chip_call(&bostan, __func__)->has_purged = true;
}

void __builtin_k1_fence(void) {
  Pe *self = enter_chip_call(&bostan, __func__);
  if (self->has_purged)
    self->may_hold_stores = false;
  self->has_purged = false;
}

void __builtin_kvx_fence(void) {
  enter_chip_call(&coolidge, __func__)->may_hold_stores = false;
}

static void invalidate(Pe *self) {
  self->may_be_stale = self->has_purged = false;
  self->may_hold_stores = self->processor.did_work = true;
  while (self->cluster->unseen)
    land_transfer(&self->cluster->unseen, self->cluster->unseen);
}

void __builtin_k1_dinval(void) {
  invalidate(enter_chip_call(&bostan, __func__));
}

void acc2mncl_cos_dinval(void) {
  invalidate(enter_chip_call(&coolidge, "MPPA_COS_DINVAL"));
}

long long __builtin_k1_afdau(long long *counter, long long addend) {
  enter_chip_call(&bostan, __func__);
  note_progress();
  return __atomic_fetch_add(counter, addend, __ATOMIC_RELAXED);
}

void require_written_back(void) {
  const Pe *self = (const Pe *)current_processor;
  if (self && self->may_hold_stores)
    fault("missing fence: this PE's stores may still be in its cache; call %s first",
          mppa.model == &bostan ? "__builtin_k1_wpurge and __builtin_k1_fence"
                                : "__builtin_kvx_fence");
}

static void run_thread(Processor *processor) {
  Pe *self = (Pe *)processor;
  processor->did_work = true;
  self->result = self->thread(self->argument);
  enter_pe_call("the end of its thread");
  require_written_back();
}

int pthread_create(pthread_t *thread, const void *attributes, void *(*body)(void *),
                   void *argument) {
  (void)attributes;
  Cluster *cluster = enter_pe_call("pthread_create")->cluster;
  require_written_back();
  int index = 1;
  while (index < PES_PER_CLUSTER && cluster->pes[index].is_taken)
    index++;
  if (index == PES_PER_CLUSTER)
    fault("overflow: all %d PEs of the cluster have a thread", PES_PER_CLUSTER);
  start_pe(&cluster->pes[index], run_thread);
  cluster->pes[index].thread = body;
  cluster->pes[index].argument = argument;
  *thread = index;
  note_progress();
  return 0;
}

int pthread_join(pthread_t thread, void **result) {
  Cluster *cluster = enter_pe_call("pthread_join")->cluster;
  if (thread < 1 || thread >= PES_PER_CLUSTER || !cluster->pes[thread].is_taken)
    fault("there is no such thread");
  Pe *joined = &cluster->pes[thread];
  await(has_ended, &joined->processor);
  joined->is_taken = false;
  if (result)
    *result = joined->result;
  return 0;
}

int pthread_barrier_init(pthread_barrier_t *barrier, const void *attributes, unsigned count) {
  (void)attributes;
  enter_pe_call("pthread_barrier_init");
  *barrier = (pthread_barrier_t){.count = count};
  return 0;
}

int pthread_barrier_wait(pthread_barrier_t *barrier) {
  Pe *self = enter_pe_call("pthread_barrier_wait");
  if (barrier->count < 1 || barrier->count > PES_PER_CLUSTER)
    fault("the barrier has not been set up for 1 to %d threads", PES_PER_CLUSTER);
  if (self->may_be_stale)
    fault("missing invalidation: this PE has not invalidated its cache since the last barrier");
  require_written_back();
  meet(&barrier->arrived, &barrier->passes, barrier->count);
  self->may_be_stale = true;
  return 0;
}
