/* The device library but for DMA: identifiers, remote reads and writes, the barrier and mutexes. */
#include "epiphany/e-lib.h"
#include "runtime/emulators/epiphany/core.h"

#include <stdint.h>
#include <string.h>

/* A barrier of 16 cores is reported to take about 2 microseconds, at 600 MHz. */
enum { BARRIER_CYCLES_PER_CORE = 75 };

static Core *named_core(Core *self, unsigned row, unsigned column) {
  return row == E_SELF || column == E_SELF ? self : core_in_group(&self->group, row, column);
}

static e_coreid_t id_in_group(const Core *self, unsigned row, unsigned column) {
  return core_id(self->group.row + row, self->group.column + column);
}

static e_mutex_t own_id(const Core *self) {
  return id_in_group(self, self->row, self->column);
}

e_coreid_t e_get_coreid(void) {
  return own_id(enter_core_call(__func__));
}

e_coreid_t e_coreid_from_coords(unsigned row, unsigned col) {
  return id_in_group(enter_core_call(__func__), row, col);
}

void e_coords_from_coreid(e_coreid_t coreid, unsigned *row, unsigned *col) {
  e_coreid_t relative = coreid - id_in_group(enter_core_call(__func__), 0, 0);
  *row = relative >> COLUMN_BITS;
  *col = relative & ((1 << COLUMN_BITS) - 1);
}

void *e_get_global_address(unsigned row, unsigned col, const void *ptr) {
  Core *self = enter_core_call(__func__);
  return address_in(named_core(self, row, col), self, ptr);
}

e_bool_t e_is_on_core(const void *ptr) {
  return core_holds(enter_core_call(__func__), ptr) ? E_TRUE : E_FALSE;
}

static Block far_block(Core *self, const void *remote, unsigned row, unsigned column,
                       const void *address, size_t bytes) {
  switch (*(const e_objtype_t *)remote) {
  case E_EPI_GROUP:
    return contiguous_block(address_in(named_core(self, row, column), self, address), bytes);
  case E_EXT_MEM:
    if ((uintptr_t)address >= WINDOW_BYTES)
      fault("overflow: %p is not an offset into the window", address);
    return contiguous_block(mesh.window + (uintptr_t)address, bytes);
  default:
    fault("the first argument must be &e_group_config or &e_emem_config");
  }
}

static Block near_block(Core *self, const void *address, size_t bytes, bool is_inbound) {
  Block block = contiguous_block(address, bytes);
  if (locate(self, &block) != &self->node)
    fault("the buffer is not in this core's memory");
  for (int channel = 0; channel < DMA_CHANNELS; channel++)
    check_buffers_are_free(self->channels[channel], &block, is_inbound);
  return block;
}

void *e_read(const void *remote, void *dst, unsigned row, unsigned col, const void *src, size_t n) {
  Core *self = enter_core_call("e_read");
  Block from = far_block(self, remote, row, col, src, n);
  if (n) {
    near_block(self, dst, n, true);
    prepare_read(self, locate(self, &from), &from, BY_CORE);
    memmove(dst, from.start, n);
  }
  return from.start;
}

void *e_write(const void *remote, const void *src, unsigned row, unsigned col, void *dst,
              size_t n) {
  Core *self = enter_core_call("e_write");
  Block to = far_block(self, remote, row, col, dst, n);
  if (n) {
    Node *node = locate(self, &to);
    count_store(self, node, n, BY_CORE);
    send_store(self, node, issue_transfer(to, near_block(self, src, n, false), false), BY_CORE);
  }
  return to.start;
}

void e_wait(e_ctimer_id_t timer, unsigned clicks) {
  (void)timer, (void)clicks;
  enter_core_call(__func__);
  give_way();
}

static unsigned group_size(const Core *self) {
  return self->group.rows * self->group.columns;
}

void e_barrier_init(volatile e_barrier_t bar_array[], volatile e_barrier_t *tgt_bar_array[]) {
  Core *self = enter_core_call(__func__);
  Block flags = contiguous_block((const void *)bar_array, group_size(self));
  Block targets = contiguous_block(tgt_bar_array, group_size(self) * sizeof *tgt_bar_array);
  check_inside_variable(self->image, &flags);
  check_local_block(&self->processor, &targets);
  for (unsigned i = 0; i < group_size(self); i++)
    if (bar_array[i])
      fault("the barrier's array must start as zeros");
  tgt_bar_array[0] = bar_array;
}

/* The real barrier stores a byte to the first core, which then stores one to each of the others.
   Those stores push earlier ones in their lanes ahead of them, and no others. */
void e_barrier(volatile e_barrier_t *bar_array, volatile e_barrier_t *tgt_bar_array[]) {
  Core *self = enter_core_call(__func__), *first = core_in_group(&self->group, 0, 0);
  if (tgt_bar_array[0] != bar_array)
    fault("e_barrier_init has not been called for these arrays");
  const void *flags = address_in(first, self, (const void *)bar_array);
  if (first->barrier_arrivals && first->barrier_flags != flags)
    fault("deadlock: other cores are waiting at a different barrier");
  first->barrier_flags = flags;
  flush_lane(self, &first->node, BY_CORE);
  if (first->barrier_arrivals + 1 == group_size(self))
    for (unsigned row = 0; row < self->group.rows; row++)
      for (unsigned column = 0; column < self->group.columns; column++)
        flush_lane(first, &core_in_group(&self->group, row, column)->node, BY_CORE);
  meet(&first->barrier_arrivals, &first->barrier_passes, group_size(self));
  self->processor.cycles += BARRIER_CYCLES_PER_CORE * group_size(self);
}

typedef struct {
  Node *node;
  e_mutex_t *word;
} Mutex;

static Mutex find_mutex(Core *self, unsigned row, unsigned column, e_mutex_t *mutex) {
  e_mutex_t *word = address_in(named_core(self, row, column), self, mutex);
  Block block = contiguous_block(word, sizeof *word);
  Node *node = locate(self, &block);
  if (node == &mesh.window_node)
    fault("a mutex must be in a core's memory, not in the window");
  if ((uintptr_t)word % sizeof *word)
    fault("the mutex is not aligned");
  return (Mutex){node, word};
}

static bool is_unlocked(const void *word) {
  return *(const e_mutex_t *)word == 0;
}

void e_mutex_lock(unsigned row, unsigned col, e_mutex_t *mutex) {
  Core *self = enter_core_call(__func__);
  e_mutex_t *word = find_mutex(self, row, col, mutex).word;
  await(is_unlocked, word);
  *word = own_id(self);
}

unsigned e_mutex_trylock(unsigned row, unsigned col, e_mutex_t *mutex) {
  Core *self = enter_core_call(__func__);
  e_mutex_t *word = find_mutex(self, row, col, mutex).word, holder = *word;
  if (holder)
    give_way();
  else
    *word = own_id(self);
  return holder;
}

/* An ordinary store, which may overtake those that the lock was meant to protect. */
void e_mutex_unlock(unsigned row, unsigned col, e_mutex_t *mutex) {
  static const e_mutex_t unlocked = 0;
  Core *self = enter_core_call(__func__);
  Mutex found = find_mutex(self, row, col, mutex);
  if (*found.word != own_id(self))
    fault("this core does not hold the mutex");
  Transfer *store = issue_transfer(contiguous_block(found.word, sizeof unlocked),
                                   contiguous_block(&unlocked, sizeof unlocked), false);
  send_store(self, found.node, store, BY_CORE);
}
