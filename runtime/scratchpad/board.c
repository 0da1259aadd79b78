/* The window holds the mailboxes, a command list for each unit, the staging area, and buffers.

   The host keeps a copy of each unit's records. A command takes the slot that last served the same
   tile or kernel, or else the next in turn, and carries only the words that differ. */
#include "runtime/scratchpad/board.h"

#include "runtime/core/services.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utarray.h>

enum {
  WORD = sizeof(uint32_t),
  RECORD_WORDS = 1 << COMMAND_INDEX_BITS,
  LIST_WORDS = 2 * RECORD_WORDS,
  FULL_LIST_WORDS = RECORD_WORDS /* any one command still fits */
};

typedef struct {
  int first, words, count, next;
  long keys[COPY_SLOTS];
} Slots;

typedef struct {
  uint32_t list[LIST_WORDS];
  int list_words;
  int32_t posted;
  uint32_t records[RECORD_WORDS];
  bool is_known[RECORD_WORDS];
  Slots copies, tasks;
  bool has_copies; /* since the last wait */
  double modelled_cycles;
} UnitState;

/* A staged put. */
typedef struct {
  Copy copy;
  long staged;
  char *host;
} Delivery;

Board board;
static UnitState *units;
static Stretch staging;
static long staging_used;
static char *staging_image;
static UT_array deliveries = {.icd.sz = sizeof(Delivery)};

static long list_offset(int unit) {
  return (long)(board.chip->units * sizeof(Mailbox)) + (long)unit * LIST_WORDS * WORD;
}

static long dense_bytes(const Copy *copy) {
  return (long)copy->bytes * copy->rows * copy->planes;
}

static void move_rows(const Copy *copy, char *dense, char *host, bool to_host) {
  for (long plane = 0; plane < copy->planes; plane++)
    for (long row = 0; row < copy->rows; row++, dense += copy->bytes) {
      char *place = host + plane * copy->remote_plane + row * copy->remote_row;
      memcpy(to_host ? place : dense, to_host ? dense : place, copy->bytes);
    }
}

static void deliver(void) {
  for (Delivery *next = NULL; (next = utarray_next(&deliveries, next));) {
    board.calls->read(next->staged, staging_image, dense_bytes(&next->copy));
    move_rows(&next->copy, staging_image, next->host, true);
  }
  utarray_clear(&deliveries);
  staging_used = 0;
}

static void post_list(int unit) {
  UnitState *state = &units[unit];
  Mailbox mailbox = {.list = list_offset(unit), .list_words = state->list_words};
  board.calls->write(mailbox.list, state->list, (long)state->list_words * WORD);
  board.calls->write(MAILBOX_FIELD(unit, list), &mailbox, offsetof(Mailbox, posted));
  board.calls->post(unit, ++state->posted);
}

void run_commands_now(void) {
  if (!units)
    return;
  double slowest = 0;
  board.is_busy = true;
  for (int unit = 0; unit < board.chip->units; unit++)
    if (units[unit].list_words)
      post_list(unit);
  for (int unit = 0; unit < board.chip->units; unit++) {
    UnitState *state = &units[unit];
    if (state->list_words)
      board.calls->await(unit, state->posted + 1);
    slowest = state->modelled_cycles > slowest ? state->modelled_cycles : slowest;
    state->list_words = 0;
    state->has_copies = false;
    state->modelled_cycles = 0;
  }
  device_counts.modelled_cycles += slowest;
  deliver();
  board.is_busy = false;
}

static void make_room(int unit) {
  if (units[unit].list_words > FULL_LIST_WORDS - RECORD_WORDS / COMMAND_MASK_BITS)
    run_commands_now();
}

static void append(int unit, Opcode command) {
  units[unit].list[units[unit].list_words++] = command;
}

/* The command goes with the record's first words, so they are sent last. */
static void append_record(UnitState *state, Opcode command, int index, const uint32_t *words,
                          int count) {
  for (int start = (count - 1) / COMMAND_MASK_BITS * COMMAND_MASK_BITS; start >= 0;
       start -= COMMAND_MASK_BITS) {
    int head = state->list_words++;
    uint32_t changed = 0;
    for (int word = start; word < count && word < start + COMMAND_MASK_BITS; word++)
      if (!state->is_known[index + word] || state->records[index + word] != words[word]) {
        changed |= 1U << (word - start);
        state->is_known[index + word] = true;
        state->list[state->list_words++] = state->records[index + word] = words[word];
      }
    state->list[head] = (start ? COMMAND_SET : command) | (index + start) << COMMAND_BITS |
                        changed << (COMMAND_BITS + COMMAND_INDEX_BITS);
    if (start && !changed)
      state->list_words--;
  }
}

static int choose_slot(Slots *slots, long key) {
  int slot = 0;
  while (slot < slots->count && slots->keys[slot] != key)
    slot++;
  if (slot == slots->count)
    slot = slots->next = slots->next + 1 < slots->count ? slots->next + 1 : 0;
  slots->keys[slot] = key;
  return slots->first + slot * slots->words;
}

void add_copy(int unit, Opcode command, const Copy *copy) {
  UnitState *state = &units[unit];
  uint32_t words[sizeof *copy / WORD];
  memcpy(words, copy, sizeof words);
  make_room(unit);
  append_record(state, command,
                choose_slot(&state->copies, (long)copy->local << COMMAND_BITS | command), words,
                sizeof words / WORD);
  state->has_copies = true;
}

void add_staged_copy(int unit, Opcode command, const Copy *copy, char *host) {
  long bytes = dense_bytes(copy);
  make_room(unit);
  if (staging.first + staging_used + bytes > staging.end)
    run_commands_now();
  Copy staged = *copy;
  staged.remote = staging.first + staging_used;
  staged.remote_row = copy->bytes;
  staged.remote_plane = copy->bytes * copy->rows;
  staging_used += round_to_8(bytes);
  if (command == COMMAND_GET) {
    move_rows(copy, staging_image, host, false);
    board.calls->write(staged.remote, staging_image, bytes);
  } else {
    Delivery delivery = {*copy, staged.remote, host};
    utarray_push_back(&deliveries, &delivery);
  }
  add_copy(unit, command, &staged);
}

void add_task(int unit, const Task *task, long bytes, double modelled_cycles) {
  UnitState *state = &units[unit];
  uint32_t words[bytes / WORD];
  memcpy(words, task, bytes);
  make_room(unit);
  append_record(state, COMMAND_RUN, choose_slot(&state->tasks, task->kernel), words, bytes / WORD);
  state->modelled_cycles += modelled_cycles;
}

void add_wait(int unit) {
  make_room(unit);
  if (units[unit].has_copies)
    append(unit, COMMAND_WAIT);
  units[unit].has_copies = false;
}

void add_barrier(void) {
  for (int unit = 0; unit < board.chip->units; unit++)
    make_room(unit);
  for (int unit = 0; unit < board.chip->units; unit++) {
    append(unit, COMMAND_BARRIER);
    units[unit].has_copies = false;
  }
}

static void open_board(const acc2mncl_board *calls) {
  const Chip *chip = board.chip;
  if (!calls->open(chip->units, chip->window_bytes))
    fail_at(NULL, 0, "cannot open the %s device", chip->machine.name);
  board.calls = calls;
  units = allocate(chip->units * sizeof *units);
  staging = (Stretch){list_offset(chip->units), list_offset(chip->units) + chip->staging_bytes};
  staging_image = allocate(chip->machine.local_bytes);
  board.window = (Stretch){staging.end, chip->window_bytes};
}

static void end_program(void) {
  run_commands_now();
  for (int unit = 0; unit < board.chip->units; unit++)
    append(unit, COMMAND_EXIT);
  run_commands_now();
  board.calls->unload();
  board.program = NULL;
}

/* The vendors' loaders take the name of a file. */
static void start_program(const acc2mncl_program *program) {
  char path[64];
  long bytes = program->image_end - program->image;
  int file = memfd_create("acc2mncl-device", MFD_CLOEXEC);
  if (file < 0 || write(file, program->image, bytes) != bytes)
    fail_at(NULL, 0, "cannot unpack the device's program: %s", strerror(errno));
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  for (int unit = 0; unit < board.chip->units; unit++)
    board.calls->write(MAILBOX_FIELD(unit, list), &(Mailbox){0}, sizeof(Mailbox));
  if (!board.calls->load(path))
    fail_at(NULL, 0, "cannot load the program for %s", board.chip->machine.name);
  for (int unit = 0; unit < board.chip->units; unit++)
    board.calls->await(unit, 1);
  close(file);
}

void load_program(const acc2mncl_program *program) {
  if (board.program)
    end_program();
  board.is_busy = true;
  if (!board.calls)
    open_board(program->board);
  start_program(program);
  board.is_busy = false;
  board.program = program;

  Slots copies = {.words = sizeof(Copy) / WORD, .count = COPY_SLOTS};
  Slots tasks = {.first = COPY_SLOTS * copies.words, program->task_bytes / WORD, TASK_SLOTS};
  memset(units, 0, board.chip->units * sizeof *units);
  for (int unit = 0; unit < board.chip->units; unit++) {
    units[unit].copies = copies;
    units[unit].tasks = tasks;
  }
  int64_t arena_bytes;
  board.calls->read(MAILBOX_FIELD(0, arena_bytes), &arena_bytes, sizeof arena_bytes);
  board.arena = (Stretch){RECORD_BYTES(program->task_bytes), arena_bytes & -8L};
}

void close_board(void) {
  if (!board.program)
    return;
  end_program();
  board.calls->close();
  board.calls = NULL;
  free(units);
  units = NULL;
  free(staging_image);
  utarray_done(&deliveries);
}
