/* The runtime's needs on the host, met with e-hal. */
#ifndef ACC2MNCL_EPIPHANY_BOARD_H
#define ACC2MNCL_EPIPHANY_BOARD_H

#include "acc2mncl_program.h"

#include <e-hal.h>
#include <e-loader.h>

static e_epiphany_t board_group;
static e_mem_t board_window;
static unsigned board_side;

static _Bool board_open(int units, long window_bytes) {
  e_platform_t platform;
  while ((int)(board_side * board_side) < units)
    board_side++;
  return e_init(NULL) == E_OK && e_reset_system() == E_OK &&
         e_get_platform_info(&platform) == E_OK && platform.rows >= board_side &&
         platform.cols >= board_side &&
         e_open(&board_group, 0, 0, board_side, board_side) == E_OK &&
         e_alloc(&board_window, 0, window_bytes) == E_OK;
}

static _Bool board_load(const char *path) {
  return e_load_group(path, &board_group, 0, 0, board_side, board_side, E_FALSE) == E_OK &&
         e_start_group(&board_group) == E_OK;
}

/* The next load resets the cores. */
static void board_unload(void) {
}

static void board_close(void) {
  e_close(&board_group);
  e_free(&board_window);
  e_finalize();
}

static void board_read(long offset, void *to, long bytes) {
  e_read(&board_window, 0, 0, offset, to, bytes);
}

static void board_write(long offset, const void *from, long bytes) {
  e_write(&board_window, 0, 0, offset, from, bytes);
}

static void board_post(int unit, int32_t count) {
  __sync_synchronize();
  board_write(MAILBOX_FIELD(unit, posted), &count, sizeof count);
}

static void board_await(int unit, int64_t count) {
  int64_t finished = 0;
  while (finished != count)
    board_read(MAILBOX_FIELD(unit, finished), &finished, sizeof finished);
  __sync_synchronize();
}

static const acc2mncl_board board = {board_open, board_load,  board_unload, board_close,
                                     board_read, board_write, board_post,   board_await};

#endif
