/* The chip, the program on it, and the commands that wait to be sent. Any call that adds a command
   may first run those before it. */
#ifndef RUNTIME_SCRATCHPAD_BOARD_H
#define RUNTIME_SCRATCHPAD_BOARD_H

#include "runtime/layout/chips.h"
#include "runtime/scratchpad/pool.h"
#include "scratchpad/acc2mncl_program.h"

typedef struct {
  const Chip *chip;
  const acc2mncl_board *calls; /* NULL until a program is loaded */
  const acc2mncl_program *program;
  Stretch arena;  /* what each unit has for tiles */
  Stretch window; /* what the window has for buffers */
  bool is_busy;   /* inside the vendor's library, which may end the process */
} Board;

extern Board board;

/* The arenas' contents are lost. */
void load_program(const acc2mncl_program *program);
void close_board(void);

void add_copy(int unit, Opcode command, const Copy *copy);
/* A get or a put whose remote side is at `host`, passed through the window's staging area. The
   host's bytes are read at once, and written when the commands have run. */
void add_staged_copy(int unit, Opcode command, const Copy *copy, char *host);
void add_task(int unit, const Task *task, long bytes, double modelled_cycles);
void add_wait(int unit);
void add_barrier(void);
/* Returns when every unit has finished and its puts have arrived. */
void run_commands_now(void);

#endif
