#include "ring.h"

#include <mppa/cluster/pthread.h>
#include <mppa/mppa_async.h>
#include <mppa/mppa_cos.h>
#include <mppa/mppa_rpc.h>
#include <mppa/vbsp.h>

#ifdef BOSTAN
#define CLUSTER_ID __k1_get_cluster_id
#define PE_ID __k1_get_cpu_id
#define WRITE_BACK() (errs("no purge") ? (void)0 : __builtin_k1_wpurge(), __builtin_k1_fence())
#define INVALIDATE __builtin_k1_dinval
#else
#define CLUSTER_ID mppa_cos_get_cluster_id
#define PE_ID mppa_cos_get_pe_id
#define WRITE_BACK __builtin_kvx_fence
#define INVALIDATE MPPA_COS_DINVAL
#endif

#ifndef SPARE_BYTES
#define SPARE_BYTES 8
#endif

char spare[SPARE_BYTES];
static float tile[SIDE][SIDE] __attribute__((section(".noinit")));
static float edge[SIDE] __attribute__((section(".noinit")));
static long long edges_come, clusters;
static const char *mistake;
static mppa_async_segment_t ddr;
static pthread_barrier_t barrier;
static mppa_async_point2d_t in_tile = {0, 0, SIDE, SIDE};
static mppa_async_point2d_t in_matrix = {0, 0, (MAX_WORKERS * SIDE), SIDE};

static int errs(const char *name) {
  return strcmp(mistake, name) == 0;
}

static void fetch_tile(void) {
  mppa_async_event_t event;
  in_matrix.xpos = CLUSTER_ID() * SIDE;
  in_tile.xpos = errs("block overflow");
  off64_t matrix = errs("segment overflow") ? sizeof(Job) - 8 : offsetof(Job, matrix);
  mppa_async_sget_block2d(tile[errs("buffer overflow")], &ddr, matrix, sizeof(float), SIDE, SIDE,
                          &in_tile, &in_matrix, &event);
  if (!errs("no wait"))
    mppa_async_event_wait(&event);
}

static void pass_edge(void) {
  const mppa_async_segment_t *next = mppa_async_default_segment((CLUSTER_ID() + 1) % clusters);
  off64_t data, counter;
  mppa_async_offset(next, edge, &data);
  mppa_async_offset(next, &edges_come, &counter);
  if (!errs("no write-back"))
    WRITE_BACK();
  mppa_async_put(tile, next, data, sizeof edge, NULL);
  if (!errs("no fence before signal"))
    mppa_async_fence(next, NULL);
  mppa_async_postadd(next, counter, !errs("no signal"));
  mppa_async_evalcond(&edges_come, 1, MPPA_ASYNC_COND_GE, NULL);
  if (!errs("no invalidation"))
    INVALIDATE();
}

static void *add_edge(void *unused) {
  for (int column = 0; column < SIDE; column++) {
    tile[PE_ID()][column] += edge[column];
    if (!errs("no write-back at barrier"))
      WRITE_BACK();
    pthread_barrier_wait(&barrier);
    if (!errs("no invalidation at barrier"))
      INVALIDATE();
  }
  WRITE_BACK();
  return unused;
}

static void add_edge_on_all_pes(void) {
  pthread_t threads[SIDE];
  int count = SIDE - 1 + errs("too many threads");
  pthread_barrier_init(&barrier, NULL, SIDE);
  WRITE_BACK();
  for (int i = 0; i < count; i++)
    pthread_create(&threads[i], NULL, add_edge, NULL);
  add_edge(NULL);
  for (int i = 0; i < count; i++)
    pthread_join(threads[i], NULL);
}

static void store_tile(void) {
  mppa_async_event_t put, fence;
  mppa_async_sput_block2d(tile, &ddr, offsetof(Job, matrix), sizeof(float), SIDE, SIDE, &in_tile,
                          &in_matrix, &put);
  if (errs("reuse before wait"))
    tile[1][1] = 0;
  mppa_async_event_wait(&put);
  if (errs("get before fence"))
    mppa_async_get(edge, &ddr, offsetof(Job, matrix) + in_matrix.xpos * sizeof(float), 4, NULL);
  mppa_async_fence(&ddr, &fence);
  if (!errs("no wait for fence"))
    mppa_async_event_wait(&fence);
  mppa_rpc_barrier_all();
  mppa_async_postadd(&ddr, offsetof(Job, finished), 1);
}

int main(int argc, const char **argv) {
  mistake = argv[argc - 1];
  mppa_rpc_client_init();
  mppa_async_init();
  mppa_async_segment_clone(&ddr, 1, NULL, 0, NULL);
  mppa_async_peek(&ddr, offsetof(Job, workers), &clusters, NULL);
  fetch_tile();
  pass_edge();
  add_edge_on_all_pes();
  store_tile();
  mppa_async_final();
  mppa_rpc_client_free();
  return CLUSTER_ID();
}
