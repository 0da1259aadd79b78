/* The dispatcher's needs, met with e-lib. CORES_A_SIDE is 4 or 8.

   The chip has no fence. Stores to one destination by one means arrive in order, so a store is
   known to have arrived once a token sent after it can be read back. */
#ifndef ACC2MNCL_EPIPHANY_CORE_H
#define ACC2MNCL_EPIPHANY_CORE_H

#include <e-lib.h>

/* What the dispatcher's code does not take, the tiles get. */
#pragma GCC optimize("Os")

/* The math library sets errno, and the C library's own comes with a kilobyte of other state. */
int *__errno(void) {
  static int ignored;
  return &ignored;
}

enum {
  CHIP_CORES = CORES_A_SIDE * CORES_A_SIDE,
  CHIP_DESCRIPTORS = 16,
  CHIP_POLL_CYCLES = 2000 /* idle cores must leave the one link to the window to the others */
};

/* Copies gather in a chain for channel 0; e_dma_copy has channel 1. */
static e_dma_desc_t chip_chain[CHIP_DESCRIPTORS];
static int chip_chain_length;

static uint32_t chip_token, chip_tokens[CHIP_CORES];
static char chip_has_pushed[CHIP_CORES];
static volatile e_barrier_t chip_arrivals[CHIP_CORES];
static volatile e_barrier_t *chip_releases[CHIP_CORES];
static e_mutex_t chip_mutex;

static inline unsigned chip_unit(void) {
  return e_group_config.core_row * CORES_A_SIDE + e_group_config.core_col;
}

static inline char *chip_window(void) {
  return (char *)(uintptr_t)e_emem_config.base;
}

static void *chip_in_core(unsigned unit, const void *address) {
  return e_get_global_address(unit / CORES_A_SIDE, unit % CORES_A_SIDE, address);
}

static void chip_read(void *local, size_t offset, size_t bytes) {
  e_dma_copy(local, chip_window() + offset, bytes);
}

static void chip_write(size_t offset, const void *local, size_t bytes) {
  e_dma_copy(chip_window() + offset, (void *)local, bytes);
}

static __attribute__((noinline)) uint32_t chip_peek(const void *space, unsigned unit,
                                                    const void *address) {
  uint32_t value;
  e_read(space, &value, unit / CORES_A_SIDE, unit % CORES_A_SIDE, address, sizeof value);
  return value;
}

/* Waits for the core's own stores to the window. The compiler must move no access across it. */
static inline void chip_settle(void) {
  volatile uint32_t *token = (uint32_t *)(chip_window() + MAILBOX_FIELD(chip_unit(), token));
  __asm__ volatile("" ::: "memory");
  *token = ++chip_token;
  while (*token != chip_token)
    continue;
  __asm__ volatile("" ::: "memory");
}

static inline void chip_lock(void) {
  e_mutex_lock(0, 0, &chip_mutex);
}

static inline void chip_unlock(void) {
  chip_settle();
  e_mutex_unlock(0, 0, &chip_mutex);
}

static void chip_start_chain(void) {
  if (chip_chain_length == 0)
    return;
  chip_chain[chip_chain_length - 1].config &= ~E_DMA_CHAIN;
  chip_chain_length = 0;
  e_dma_start(chip_chain, E_DMA_0);
}

static void chip_wait(void) {
  chip_start_chain();
  e_dma_wait(E_DMA_0);
}

typedef struct {
  char *address;
  int32_t row, plane; /* strides */
} ChipSide;

static void chip_add_rows(unsigned config, const ChipSide *from, const ChipSide *to, int32_t bytes,
                          int32_t rows) {
  unsigned bits = (uintptr_t)from->address | (uintptr_t)to->address | from->row | to->row | bytes;
  unsigned shift = bits & 1 ? 0 : bits & 2 ? 1 : bits & 4 ? 2 : 3, element = 1 << shift;
  /* The outer stride takes the place of a row's last inner stride. */
  unsigned back = bytes - element;
  if (chip_chain_length == CHIP_DESCRIPTORS)
    chip_start_chain();
  e_dma_desc_t *descriptor = &chip_chain[chip_chain_length++];
  e_dma_set_desc(E_DMA_0, config | shift * E_DMA_HWORD,
                 chip_chain_length < CHIP_DESCRIPTORS ? descriptor + 1 : chip_chain, element,
                 element, bytes >> shift, rows, (from->row - back) & 0xFFFF,
                 (to->row - back) & 0xFFFF, from->address, to->address, descriptor);
}

static void chip_copy(Opcode command, const Copy *copy, unsigned unit) {
  ChipSide local = {chip_arena + copy->local, copy->local_row, copy->local_plane};
  ChipSide remote = {chip_window() + copy->remote, copy->remote_row, copy->remote_plane};
  if (command == COMMAND_PUSH) {
    remote.address = chip_in_core(unit, chip_arena + copy->remote);
    chip_has_pushed[unit] = 1;
  }
  int is_inbound = command == COMMAND_GET;
  unsigned config = E_DMA_ENABLE | E_DMA_MASTER | E_DMA_CHAIN | (is_inbound ? E_DMA_MSGMODE : 0);
  /* A stride has 16 bits, so rows that are further apart get a descriptor each. */
  int32_t rows_at_once = remote.row > INT16_MAX ? 1 : copy->rows;
  for (int32_t plane = 0; plane < copy->planes; plane++) {
    ChipSide near = local, far = remote;
    for (int32_t row = 0; row < copy->rows; row += rows_at_once) {
      chip_add_rows(config, is_inbound ? &far : &near, is_inbound ? &near : &far, copy->bytes,
                    rows_at_once);
      near.address += near.row;
      far.address += far.row;
    }
    local.address += local.plane;
    remote.address += remote.plane;
  }
}

static void chip_barrier(void) {
  chip_wait();
  chip_token++;
  uint32_t *token = &chip_tokens[chip_unit()];
  for (unsigned unit = 0; unit < CHIP_CORES; unit++)
    if (chip_has_pushed[unit]) {
      chip_has_pushed[unit] = 0;
      e_dma_copy(chip_in_core(unit, token), &chip_token, sizeof chip_token);
      while (chip_peek(&e_group_config, unit, token) != chip_token)
        continue;
    }
  e_barrier(chip_arrivals, chip_releases);
}

static void chip_run(KernelFunction *kernel, const Task *task) {
  chip_start_chain();
  kernel(task, (const Bounds *)(task + 1), chip_arena + task->partials);
}

static void chip_start(void) {
  e_barrier_init(chip_arrivals, chip_releases);
}

static void chip_await(uint32_t number) {
  while (chip_peek(&e_emem_config, 0, (void *)MAILBOX_FIELD(chip_unit(), posted)) != number)
    e_wait(E_CTIMER_0, CHIP_POLL_CYCLES);
}

/* The count goes by DMA, behind the puts. */
static void chip_finish(int32_t count) {
  static int64_t finished;
  finished = count;
  chip_settle();
  chip_write(MAILBOX_FIELD(chip_unit(), finished), &finished, sizeof finished);
}

static void chip_stop(void) {
}

#endif
