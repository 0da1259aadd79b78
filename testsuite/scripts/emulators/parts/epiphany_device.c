#include "ring.h"

#include <epiphany/e-lib.h>
#include <stdint.h>

#ifndef SPARE_BYTES
#define SPARE_BYTES 8
#endif

enum { WORDS = E_DMA_ENABLE | E_DMA_MASTER | E_DMA_WORD, PITCH = MAX_WORKERS * SIDE * 4 };

volatile int go SECTION(".data_bank1");
char spare[SPARE_BYTES];
static float tile[SIDE][SIDE] SECTION(".noinit"), edge[SIDE] SECTION(".noinit");
static char mistake[sizeof((Job *)0)->mistake];
static volatile int edge_has_come;
static int one = 1, visits;
static e_mutex_t visits_lock;
static volatile e_barrier_t flags[MAX_WORKERS], *targets[MAX_WORKERS];
static e_dma_desc_t descriptors[2];

static Job *job;
static unsigned self, cores;

static int errs(const char *name) {
  return strcmp(mistake, name) == 0;
}

static void *in_core(unsigned core, const volatile void *local) {
  unsigned columns = e_group_config.group_cols;
  return e_get_global_address(core / columns, core % columns, (const void *)local);
}

static void fetch_tile(void) {
  char *corner = (char *)&job->matrix[0][self * SIDE] + errs("misaligned");
  if (errs("window overflow"))
    corner += (32 << 20) - PITCH;
  unsigned jump = errs("unmasked stride") ? -4U : PITCH - (SIDE - 1) * 4;
  unsigned rows = errs("wide count") ? 1 << 16 : SIDE + errs("buffer overflow");
  e_dma_set_desc(E_DMA_0, WORDS | (errs("no message mode") ? 0 : E_DMA_MSGMODE), NULL, 4, 4, SIDE,
                 rows, jump, 4, corner, tile, descriptors);
  e_dma_start(descriptors, E_DMA_0);
  if (errs("send before wait"))
    e_dma_copy(in_core((self + 1) % cores, edge), tile, sizeof edge);
  float early = tile[0][0];
  if (errs("store before wait"))
    tile[0][0] = 0;
  while (e_dma_busy(E_DMA_0))
    ;
  if (errs("load before wait"))
    tile[0][0] = early;
}

/* The flag follows the data down one chain. */
static void pass_edge(void) {
  unsigned next = (self + 1) % cores;
  if (errs("barrier for a fence")) {
    e_dma_copy(in_core(next, edge), tile, sizeof edge);
    e_barrier(flags, targets);
    return;
  }
  e_dma_set_desc(E_DMA_0, WORDS | E_DMA_CHAIN, &descriptors[1], 4, 4, SIDE, 1, 4, 4, tile,
                 in_core(next, edge), &descriptors[0]);
  e_dma_set_desc(E_DMA_0, WORDS, NULL, 4, 4, 1, 1, 4, 4, &one, in_core(next, &edge_has_come),
                 &descriptors[1]);
  e_dma_start(descriptors, E_DMA_0);
  e_dma_wait(E_DMA_0);
  int spins = errs("bare spin");
  while (!edge_has_come)
    if (!spins)
      e_wait(E_CTIMER_0, 10);
}

static void count_visit(void) {
  int count;
  e_mutex_lock(0, 0, &visits_lock);
  e_read(&e_group_config, &count, 0, 0, &visits, sizeof count);
  count++;
  e_write(&e_group_config, &count, 0, 0, &visits, sizeof count);
  if (!errs("no unlock"))
    e_mutex_unlock(0, 0, &visits_lock);
  if (!errs("barrier left out") || self != 5)
    e_barrier(flags, targets);
  if (self == 0 && visits != (int)cores)
    tile[0][0] = 0;
}

static void store_tile(void) {
  e_dma_set_desc(E_DMA_0, WORDS, NULL, 4, 4, SIDE, SIDE, 4, PITCH - (SIDE - 1) * 4, tile,
                 &job->matrix[0][self * SIDE], descriptors);
  e_dma_start(descriptors, E_DMA_0);
  if (errs("reuse before wait"))
    tile[1][1] = 0;
  if (errs("exit before wait"))
    return;
  e_dma_wait(E_DMA_0);
  if (errs("flag by other means"))
    e_write(&e_emem_config, &one, 0, 0, (void *)(offsetof(Job, done) + self * 4), sizeof one);
  else
    e_dma_copy(&job->done[self], &one, sizeof one);
}

static __attribute__((noinline)) void use_deep_stack(void) {
  volatile char frame[64 << 10];
  frame[0] = frame[sizeof frame - 1] = 0;
}

int main(void) {
  job = (Job *)(uintptr_t)e_emem_config.base;
  self = e_group_config.core_row * e_group_config.group_cols + e_group_config.core_col;
  cores = e_group_config.group_rows * e_group_config.group_cols;
  e_barrier_init(flags, targets);
  e_read(&e_emem_config, mistake, 0, 0, (void *)offsetof(Job, mistake), sizeof mistake);
  while (go != 1 + errs("wrong signal"))
    e_wait(E_CTIMER_0, 10);
  if (errs("deep stack"))
    use_deep_stack();
  fetch_tile();
  pass_edge();
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++)
      tile[row][column] += edge[column];
  count_visit();
  store_tile();
  return 0;
}
