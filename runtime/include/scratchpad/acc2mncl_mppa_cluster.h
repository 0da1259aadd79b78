/* The dispatcher's needs, met with mppa_async between clusters and threads inside one. The program
   defines CHIP_COOLIDGE or CHIP_BOSTAN.

   The PEs' caches are not coherent with each other or with DMA: a writer writes back before it
   hands data over, and a reader invalidates after it has been handed data. */
#ifndef ACC2MNCL_MPPA_CLUSTER_H
#define ACC2MNCL_MPPA_CLUSTER_H

#include <mppa_async.h>
#include <mppa_rpc.h>
#include <pthread.h>

enum { CHIP_PES = 16, CHIP_EVENTS = 64, CHIP_MOST_BOUNDS = 8, CHIP_WINDOW_SEGMENT = 1 };

static mppa_async_segment_t chip_ddr;
static char *chip_ddr_address;

static inline char *chip_window(void) {
  return chip_ddr_address;
}

#ifdef CHIP_BOSTAN
#include <vbsp.h>
#define chip_unit __k1_get_cluster_id
#define chip_invalidate __builtin_k1_dinval

static void chip_write_back(void) {
  __builtin_k1_wpurge();
  __builtin_k1_fence();
}

/* PEs cannot address DDR, so the host gives atomic updates to one of them. */
static inline void chip_lock(void) {
}

static inline void chip_unlock(void) {
}
#else
#include <mppa_cos.h>
#define chip_unit mppa_cos_get_cluster_id
#define chip_invalidate MPPA_COS_DINVAL
#define chip_write_back __builtin_kvx_fence
#define CHIP_LOCK ((int32_t *)(chip_window() + MAILBOX_FIELD(0, token)))

static inline void chip_lock(void) {
  while (__atomic_exchange_n(CHIP_LOCK, 1, __ATOMIC_ACQUIRE))
    continue;
  chip_invalidate();
}

static inline void chip_unlock(void) {
  chip_write_back();
  __atomic_store_n(CHIP_LOCK, 0, __ATOMIC_RELEASE);
}
#endif

static inline void chip_settle(void) {
  chip_write_back();
}

static mppa_async_event_t chip_events[CHIP_EVENTS];
static int chip_event_count;
static uint32_t chip_pushed_to; /* one bit a cluster */
static int chip_has_put;
static long long chip_doorbell;
static off64_t chip_arena_offset;

static void chip_read(void *local, size_t offset, size_t bytes) {
  mppa_async_get(local, &chip_ddr, offset, bytes, NULL);
  chip_invalidate();
}

static void chip_write(size_t offset, const void *local, size_t bytes) {
  chip_write_back();
  mppa_async_put(local, &chip_ddr, offset, bytes, NULL);
  chip_has_put = 1;
}

static void chip_wait(void) {
  for (int index = 0; index < chip_event_count; index++)
    mppa_async_event_wait(&chip_events[index]);
  chip_event_count = 0;
  chip_invalidate();
}

static mppa_async_event_t *chip_new_event(void) {
  if (chip_event_count == CHIP_EVENTS)
    chip_wait();
  return &chip_events[chip_event_count++];
}

/* Blocks are given in elements of one byte, so that a stride is a row's length. */
static void chip_get(const Copy *copy) {
  char *local = chip_arena + copy->local;
  if (copy->planes > 1) {
    mppa_async_point3d_t near = {
        .xdim = copy->local_row, .ydim = copy->local_plane / copy->local_row, .zdim = copy->planes};
    mppa_async_point3d_t far = {.xdim = copy->remote_row,
                                .ydim = copy->remote_plane / copy->remote_row,
                                .zdim = copy->planes};
    mppa_async_sget_block3d(local, &chip_ddr, copy->remote, 1, copy->bytes, copy->rows,
                            copy->planes, &near, &far, chip_new_event());
  } else if (copy->rows > 1) {
    mppa_async_point2d_t near = {.xdim = copy->local_row, .ydim = copy->rows};
    mppa_async_point2d_t far = {.xdim = copy->remote_row, .ydim = copy->rows};
    mppa_async_sget_block2d(local, &chip_ddr, copy->remote, 1, copy->bytes, copy->rows, &near, &far,
                            chip_new_event());
  } else {
    mppa_async_get(local, &chip_ddr, copy->remote, copy->bytes, chip_new_event());
  }
}

static void chip_put(const Copy *copy, const mppa_async_segment_t *segment, off64_t base) {
  for (int plane = 0; plane < copy->planes; plane++) {
    const char *local = chip_arena + copy->local + plane * copy->local_plane;
    off64_t remote = base + copy->remote + plane * copy->remote_plane;
    mppa_async_event_t *event = chip_new_event();
    chip_write_back();
    if (copy->rows > 1)
      mppa_async_sput_spaced(local, segment, remote, copy->bytes, copy->rows, copy->local_row,
                             copy->remote_row, event);
    else
      mppa_async_put(local, segment, remote, copy->bytes, event);
  }
}

static void chip_copy(Opcode command, const Copy *copy, int unit) {
  if (command == COMMAND_GET) {
    chip_get(copy);
  } else if (command == COMMAND_PUT) {
    chip_put(copy, &chip_ddr, 0);
    chip_has_put = 1;
  } else {
    chip_put(copy, mppa_async_default_segment(unit), chip_arena_offset);
    chip_pushed_to |= 1U << unit;
  }
}

/* A put's event only frees its source; the data arrives at a fence. */
static void chip_fence(void) {
  if (chip_has_put)
    mppa_async_fence(&chip_ddr, NULL);
  chip_has_put = 0;
  for (int unit = 0; chip_pushed_to; chip_pushed_to >>= 1, unit++)
    if (chip_pushed_to & 1)
      mppa_async_fence(mppa_async_default_segment(unit), NULL);
}

static void chip_barrier(void) {
  chip_wait();
  chip_write_back();
  chip_fence();
  mppa_rpc_barrier_all();
  chip_invalidate();
}

static KernelFunction *chip_kernel;
static const Task *chip_task;

static void *chip_run_share(void *number) {
  chip_invalidate();
  const Task *task = chip_task;
  int64_t worker = (intptr_t)number;
  Bounds box[CHIP_MOST_BOUNDS] = {{0, 0}};
  __builtin_memcpy(box, task + 1, task->bounds_count * sizeof(Bounds));
  Bounds *shared = &box[task->shared_axis];
  int64_t width = shared->greatest - shared->least + 1;
  shared->greatest = shared->least + width * (worker + 1) / task->workers - 1;
  shared->least += width * worker / task->workers;
  chip_kernel(task, box, chip_arena + task->partials + worker * task->partial_bytes);
  chip_write_back();
  return NULL;
}

static void chip_run(KernelFunction *kernel, const Task *task) {
  pthread_t threads[CHIP_PES];
  chip_kernel = kernel;
  chip_task = task;
  chip_write_back();
  for (intptr_t worker = 1; worker < task->workers; worker++)
    pthread_create(&threads[worker], NULL, chip_run_share, (void *)worker);
  chip_run_share(NULL);
  for (int worker = 1; worker < task->workers; worker++)
    pthread_join(threads[worker], NULL);
  chip_invalidate();
}

static void chip_start(void) {
  static off64_t doorbell;
  static int64_t address;
  mppa_rpc_client_init();
  mppa_async_init();
  mppa_async_segment_clone(&chip_ddr, CHIP_WINDOW_SEGMENT, NULL, 0, NULL);
  const mppa_async_segment_t *own = mppa_async_default_segment(chip_unit());
  mppa_async_offset(own, chip_arena, &chip_arena_offset);
  mppa_async_offset(own, &chip_doorbell, &doorbell);
  chip_write(MAILBOX_FIELD(chip_unit(), doorbell), &doorbell, sizeof doorbell);
  chip_read(&address, MAILBOX_FIELD(chip_unit(), window_address), sizeof address);
  chip_ddr_address = (char *)(uintptr_t)address;
}

static void chip_await(int32_t number) {
  mppa_async_evalcond(&chip_doorbell, number, MPPA_ASYNC_COND_GE, NULL);
}

static void chip_finish(int32_t count) {
  (void)count;
  chip_write_back();
  chip_fence();
  mppa_async_postadd(&chip_ddr, MAILBOX_FIELD(chip_unit(), finished), 1);
}

static void chip_stop(void) {
  mppa_async_final();
  mppa_rpc_client_free();
}

#endif
