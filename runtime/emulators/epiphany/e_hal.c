/* The host library and the loader. The cores run only while the host polls, and stop as soon as
   the polled bytes change, so the host meets the earliest state that the hardware could show. */
#include "epiphany/e-loader.h"
#include "runtime/core/services.h"
#include "runtime/emulators/epiphany/core.h"
#include "runtime/emulators/scratchpad/poison.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define WINDOW_ADDRESS ((void *)0x8E000000)

enum { REMEMBERED_READS = 2 * MAX_CORES, POLLS_BEFORE_DEADLOCK = 2000 };

/* Bytes a cycle, from published measurements of a Parallella board. */
static const double window_read_rate = 0.236, window_write_rate = 0.177;
static const double sram_read_rate = 0.031, sram_write_rate = 0.026;

static struct {
  const char *reads[REMEMBERED_READS]; /* since a poll last had an answer */
  long read_count;
  long polls_while_stuck;
} host;

void acc2mncl_emulate_epiphany(unsigned side) {
  if (side != 4 && side != MAX_SIDE)
    fault("there is no Epiphany with %u cores a side", side);
  if (mesh.window && side != mesh.side)
    fault("the Epiphany chip cannot be changed after e_init");
  mesh.side = side;
}

static void require_init(const char *call) {
  if (!mesh.window)
    fault("%s was called before e_init", call);
}

/* Cores know the window by a 32-bit address, which is the board's own if that is free. */
static char *map_window(void) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  for (char *at = WINDOW_ADDRESS; (uintptr_t)at >= WINDOW_BYTES; at -= WINDOW_BYTES)
    if (mmap(at, WINDOW_BYTES, PROT_READ | PROT_WRITE, flags | MAP_FIXED_NOREPLACE, -1, 0) == at)
      return at;
  fault("cannot map the Epiphany's shared window: %s", strerror(errno));
}

int e_init(char *hdf) {
  (void)hdf;
  if (mesh.window)
    fault("e_init was called twice");
  mesh.window = map_window();
  poison_lazily(mesh.window, WINDOW_BYTES);
  return E_OK;
}

int e_reset_system(void) {
  require_init(__func__);
  for (Core *core = mesh.cores; core < mesh.cores + mesh.side * mesh.side; core++)
    reset_core(core);
  clear_node(&mesh.window_node);
  return E_OK;
}

int e_finalize(void) {
  e_reset_system();
  munmap(mesh.window, WINDOW_BYTES);
  mesh.window = NULL;
  return E_OK;
}

int e_get_platform_info(e_platform_t *platform) {
  require_init(__func__);
  *platform = (e_platform_t){E_EPI_PLATFORM, 1, FIRST_ROW, FIRST_COLUMN, mesh.side, mesh.side, 1};
  return E_OK;
}

int e_open(e_epiphany_t *dev, unsigned row, unsigned col, unsigned rows, unsigned cols) {
  require_init(__func__);
  if (row >= mesh.side || col >= mesh.side || rows - 1 >= mesh.side - row ||
      cols - 1 >= mesh.side - col)
    fault("e_open: %u x %u cores at (%u,%u) do not fit on a chip of %u x %u", rows, cols, row, col,
          mesh.side, mesh.side);
  *dev = (e_epiphany_t){E_EPI_GROUP,     chip_type(),        rows * cols, core_id(row, col),
                        FIRST_ROW + row, FIRST_COLUMN + col, rows,        cols};
  return E_OK;
}

static Group open_group(const e_epiphany_t *dev, const char *call) {
  require_init(call);
  if (dev->objtype != E_EPI_GROUP)
    fault("%s: the handle is not open", call);
  return (Group){dev->row - FIRST_ROW, dev->col - FIRST_COLUMN, dev->rows, dev->cols};
}

int e_close(e_epiphany_t *dev) {
  open_group(dev, __func__);
  dev->objtype = E_NULL;
  return E_OK;
}

static void note_signal(void) {
  host.polls_while_stuck = 0;
  begin_launch(&mesh.chip);
}

static int for_each_core(e_epiphany_t *dev, const char *call, void (*action)(Core *)) {
  Group group = open_group(dev, call);
  for (unsigned row = 0; row < group.rows; row++)
    for (unsigned column = 0; column < group.columns; column++)
      action(core_in_group(&group, row, column));
  note_signal();
  return E_OK;
}

int e_reset_group(e_epiphany_t *dev) {
  return for_each_core(dev, __func__, reset_core);
}

int e_start_group(e_epiphany_t *dev) {
  return for_each_core(dev, __func__, start_core);
}

int e_start(e_epiphany_t *dev, unsigned row, unsigned col) {
  Group group = open_group(dev, __func__);
  start_core(core_in_group(&group, row, col));
  note_signal();
  return E_OK;
}

int e_load(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col, e_bool_t start) {
  Group group = open_group(dev, __func__);
  load_core(executable, &group, row, col);
  return start ? e_start(dev, row, col) : E_OK;
}

int e_load_group(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col,
                 unsigned rows, unsigned cols, e_bool_t start) {
  for (unsigned i = 0; i < rows; i++)
    for (unsigned j = 0; j < cols; j++)
      e_load(executable, dev, row + i, col + j, start);
  return E_OK;
}

static void check_range(const char *call, off_t offset, size_t bytes, size_t capacity) {
  if (offset < 0 || (size_t)offset > capacity || bytes > capacity - offset)
    fault("%s: overflow: %zu bytes at offset %ld do not fit in %zu", call, bytes, offset, capacity);
}

int e_alloc(e_mem_t *mbuf, off_t base, size_t size) {
  require_init(__func__);
  check_range(__func__, base, size, WINDOW_BYTES);
  *mbuf = (e_mem_t){E_EXT_MEM, (off_t)mesh.window + base, size};
  return E_OK;
}

int e_free(e_mem_t *mbuf) {
  mbuf->objtype = E_NULL;
  return E_OK;
}

static Node *resolve(const char *call, void *handle, unsigned row, unsigned column, off_t address,
                     size_t bytes, Block *block) {
  if (*(const e_objtype_t *)handle == E_EXT_MEM) {
    const e_mem_t *memory = handle;
    require_init(call);
    check_range(call, address, bytes, memory->emap_size);
    *block = contiguous_block((char *)memory->ephy_base + address, bytes);
    return &mesh.window_node;
  }
  Group group = open_group(handle, call);
  Core *core = core_in_group(&group, row, column);
  check_range(call, address, bytes, SRAM_BYTES);
  *block = sram_block(core, address, bytes);
  return &core->node;
}

static bool was_read_lately(const char *address) {
  for (long i = 0; i < host.read_count && i < REMEMBERED_READS; i++)
    if (host.reads[i] == address)
      return true;
  host.reads[host.read_count++ % REMEMBERED_READS] = address;
  return false;
}

typedef struct {
  const Block *block;
  const void *before;
} Watch;

static bool has_changed(const void *subject) {
  const Watch *watch = subject;
  return memcmp(watch->block->start, watch->before, watch->block->run) != 0;
}

/* A host that only reads something twice must not be taken for one that waits for ever. */
static void poll(const Block *block, void *copy) {
  Watch watch = {block, memcpy(copy, block->start, block->run)};
  if (!host.polls_while_stuck && run_until(&mesh.chip, has_changed, &watch))
    host.read_count = 0;
  else if (++host.polls_while_stuck == POLLS_BEFORE_DEADLOCK)
    report_deadlock(&mesh.chip, "e_read");
}

ssize_t e_read(void *dev, unsigned row, unsigned col, off_t from_addr, void *buf, size_t size) {
  Block block;
  const Node *node = resolve(__func__, dev, row, col, from_addr, size, &block);
  if (was_read_lately(block.start))
    poll(&block, buf);
  else
    device_counts.modelled_cycles +=
        size / (node == &mesh.window_node ? window_read_rate : sram_read_rate);
  check_nothing_arriving(node, &block);
  memcpy(buf, block.start, size);
  return size;
}

ssize_t e_write(void *dev, unsigned row, unsigned col, off_t to_addr, const void *buf,
                size_t size) {
  Block block;
  const Node *node = resolve(__func__, dev, row, col, to_addr, size, &block);
  if (find_writer(node->arriving, &block))
    fault("e_write: missing fence: a core's store to these bytes is still on its way");
  memcpy(block.start, buf, size);
  device_counts.modelled_cycles +=
      size / (node == &mesh.window_node ? window_write_rate : sram_write_rate);
  note_signal();
  return size;
}
