/* The runtime's needs on the host, which plays the I/O program: it serves mppa_async, spawns the
   clusters, and owns the window, a segment in DDR. */
#ifndef ACC2MNCL_MPPA_BOARD_H
#define ACC2MNCL_MPPA_BOARD_H

#include "acc2mncl_program.h"

#include <mppa_async.h>
#include <mppa_power.h>
#include <mppa_rpc.h>
#include <stdlib.h>
#include <string.h>
#include <utask.h>

enum { BOARD_WINDOW_SEGMENT = 1 };

static mppa_async_segment_t board_segment;
static Mailbox *board_window;
static int board_clusters;

static void *board_serve(void *unused) {
  mppa_rpc_server_start();
  return unused;
}

static _Bool board_open(int units, long window_bytes) {
  utask_t server;
  board_clusters = units;
  board_window = malloc(window_bytes);
  return board_window && mppa_rpc_server_init(1, 0, units) == 0 && mppa_async_server_init() == 0 &&
         utask_create(&server, NULL, board_serve, NULL) == 0 &&
         mppa_async_segment_create(&board_segment, BOARD_WINDOW_SEGMENT, board_window, window_bytes,
                                   0, 0, NULL) == 0;
}

static _Bool board_load(const char *path) {
  for (int cluster = 0; cluster < board_clusters; cluster++) {
    board_window[cluster].window_address = (intptr_t)board_window;
    __sync_synchronize();
    if (mppa_power_base_spawn(cluster, path, NULL, NULL, MPPA_POWER_SHUFFLING_ENABLED) < 0)
      return 0;
  }
  return 1;
}

static void board_unload(void) {
  int status;
  for (int cluster = 0; cluster < board_clusters; cluster++)
    mppa_power_base_waitpid(cluster, &status, 0);
}

static void board_close(void) {
  mppa_async_segment_destroy(&board_segment);
  mppa_async_server_final();
  mppa_rpc_server_free();
  free(board_window);
}

static void board_read(long offset, void *to, long bytes) {
  memcpy(to, (char *)board_window + offset, bytes);
}

static void board_write(long offset, const void *from, long bytes) {
  memcpy((char *)board_window + offset, from, bytes);
}

static void board_post(int cluster, int32_t count) {
  board_window[cluster].posted = count;
  __sync_synchronize();
  mppa_async_postadd(mppa_async_default_segment(cluster), board_window[cluster].doorbell, 1);
}

static void board_await(int cluster, int64_t count) {
  mppa_async_evalcond((long long *)&board_window[cluster].finished, count, MPPA_ASYNC_COND_GE,
                      NULL);
  __sync_synchronize();
}

static const acc2mncl_board board = {board_open, board_load,  board_unload, board_close,
                                     board_read, board_write, board_post,   board_await};

#endif
