/* The main program of every unit. It is loaded once and then runs the host's lists of commands.
   It comes last in a device program, after the kernels and the chip's own header. */
#ifndef ACC2MNCL_DISPATCHER_H
#define ACC2MNCL_DISPATCHER_H

enum { COMMAND_BUFFER_WORDS = 64 };

static struct {
  _Alignas(8) uint32_t words[COMMAND_BUFFER_WORDS];
  int next, count;
  int32_t unread, unread_words; /* the rest of the list, in the window */
} chip_list;

static __attribute__((noinline)) uint32_t chip_next_word(void) {
  if (chip_list.next == chip_list.count) {
    int count = chip_list.unread_words;
    if (count > COMMAND_BUFFER_WORDS)
      count = COMMAND_BUFFER_WORDS;
    chip_read(chip_list.words, chip_list.unread, count * sizeof(uint32_t));
    chip_list.unread += count * sizeof(uint32_t);
    chip_list.unread_words -= count;
    chip_list.next = 0;
    chip_list.count = count;
  }
  return chip_list.words[chip_list.next++];
}

/* Updates a command's record, and returns it. */
static void *chip_read_record(uint32_t word) {
  typedef uint32_t __attribute__((may_alias)) Word;
  Word *record = (Word *)chip_arena + (word >> COMMAND_BITS) % (1 << COMMAND_INDEX_BITS);
  uint32_t changed = word >> (COMMAND_BITS + COMMAND_INDEX_BITS);
  for (Word *field = record; changed; changed >>= 1, field++)
    if (changed & 1)
      *field = chip_next_word();
  return record;
}

static void chip_push(const Copy *copy) {
  int unit = 0;
  for (uint64_t receivers = copy->receivers; receivers; receivers >>= 1, unit++)
    if (receivers & 1)
      chip_copy(COMMAND_PUSH, copy, unit);
}

/* Returns 0 once told to exit. */
static int chip_run_list(void) {
  while (chip_list.next < chip_list.count || chip_list.unread_words > 0) {
    uint32_t word = chip_next_word();
    const void *record = chip_read_record(word);
    Opcode command = word % (1 << COMMAND_BITS);
    if (command == COMMAND_GET || command == COMMAND_PUT)
      chip_copy(command, record, 0);
    else if (command == COMMAND_PUSH)
      chip_push(record);
    else if (command == COMMAND_RUN)
      chip_run(chip_kernels[((const Task *)record)->kernel], record);
    else if (command == COMMAND_WAIT)
      chip_wait();
    else if (command == COMMAND_BARRIER)
      chip_barrier();
    else if (command == COMMAND_EXIT)
      return 0;
  }
  return 1;
}

int main(void) {
  static const int64_t arena_bytes = ARENA_BYTES;
  chip_start();
  chip_write(MAILBOX_FIELD(chip_unit(), arena_bytes), &arena_bytes, sizeof arena_bytes);
  chip_finish(1);
  for (int32_t number = 1, goes_on = 1; goes_on; number++) {
    chip_await(number);
    chip_read(&chip_list.unread, MAILBOX_FIELD(chip_unit(), list), 2 * sizeof(int32_t));
    goes_on = chip_run_list();
    chip_wait();
    chip_finish(number + 1);
  }
  chip_stop();
  return 0;
}

#endif
