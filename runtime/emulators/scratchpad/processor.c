/* The scheduler. Data in flight is delivered only when no processor can go on without it. A chip
   is stuck when there is none left and the state of its polling processors has begun to repeat. */
#include "runtime/emulators/scratchpad/processor.h"

#include "runtime/core/services.h"
#include "runtime/emulators/scratchpad/poison.h"
#include "runtime/emulators/scratchpad/watchdog.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utlist.h>
#include <xxhash.h>

enum {
  STACK_BYTES = 1 << 20,
  /* The emulator and the host's libraries run on a processor's stack too. */
  FOREIGN_STACK_BYTES = 16 << 10,
  ROUNDS_BETWEEN_HASHES = 64,
  NAMES_IN_A_REPORT = 4
};

Processor *current_processor;
long vendor_calls;
static bool made_progress;
/* Exit handlers need the host's stack, so a processor leaves its fault for the host to report. */
static char fault_message[512];

void fault(const char *pattern, ...) {
  const Processor *self = current_processor;
  int length = 0;
  if (self)
    length = snprintf(fault_message, sizeof fault_message, "%s, in %s: ", self->name, self->call);
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(fault_message + length, sizeof fault_message - length, pattern, arguments);
  va_end(arguments);
  if (self)
    fibre_yield(self->fibre);
  fail_at(NULL, 0, "%s", fault_message);
}

/* Sees frames that make no vendor call, by the pages that they have touched. */
static void check_deepest_stack(const Processor *processor) {
  static unsigned char is_touched[STACK_BYTES / 4096];
  long page = getpagesize();
  long pages = (STACK_BYTES - processor->stack_limit - FOREIGN_STACK_BYTES) / page;
  if (mincore(fibre_stack_bottom(processor->fibre), pages * page, is_touched))
    return;
  for (long i = 0; i < pages; i++)
    if (is_touched[i] & 1)
      fault("%s: overflow: the stack has outgrown the %ld bytes left for it", processor->name,
            processor->stack_limit);
}

static void run_body(void *argument) {
  Processor *self = argument;
  self->body(self);
  self->call = NULL;
  note_progress();
}

void start_processor(Processor *processor) {
  if (!processor->fibre) {
    processor->fibre = fibre_create(STACK_BYTES, run_body, processor);
    processor->stack_top = fibre_stack_top(processor->fibre);
    poison(processor->stack_top - processor->stack_limit, processor->stack_limit);
    DL_APPEND(processor->chip->processors, processor);
  }
  fibre_restart(processor->fibre);
  processor->call = "its start";
}

void stop_processor(Processor *processor) {
  if (!processor->fibre)
    return;
  if (!*fault_message)
    check_deepest_stack(processor);
  fibre_destroy(processor->fibre);
  processor->fibre = NULL;
  processor->stack_top = NULL;
  DL_DELETE(processor->chip->processors, processor);
}

bool is_running(const Processor *processor) {
  return processor->fibre && processor->call;
}

bool has_ended(const void *processor) {
  return !is_running(processor);
}

bool stack_holds(const Processor *processor, const void *address) {
  return (uintptr_t)processor->stack_top - (uintptr_t)address - 1 <
         (uintptr_t)processor->stack_limit;
}

void check_local_block(const Processor *processor, const Block *block) {
  if (!stack_holds(processor, block->start))
    check_inside_variable(processor->image, block);
  else if (!stack_holds(processor, block->first) || block->end > processor->stack_top)
    fault("overflow: a transfer of %ld bytes runs off the stack", block_bytes(block));
}

Processor *enter_call(const Chip *chip, const char *call) {
  Processor *self = current_processor;
  if (!self || self->chip != chip)
    fault("%s is only for device programs", call);
  self->call = call;
  vendor_calls++;
  long depth = self->stack_top - (char *)__builtin_frame_address(0);
  if (depth > self->stack_limit)
    fault("overflow: the stack takes %ld bytes, and %ld are left for it", depth, self->stack_limit);
  if (self->other_local_bytes + depth > device_counts.peak_local_bytes)
    device_counts.peak_local_bytes = self->other_local_bytes + depth;
  return self;
}

void note_progress(void) {
  made_progress = true;
}

static __attribute__((noinline)) void pause_processor(Processor *self) {
  self->stack_at_pause = __builtin_frame_address(0);
  fibre_yield(self->fibre);
}

void give_way(void) {
  /* Puts the device program's registers on the stack, where hash_state sees them. */
  __builtin_unwind_init();
  pause_processor(current_processor);
  current_processor->stack_at_pause = NULL;
}

void await(Condition *condition, const void *subject) {
  if (condition(subject))
    return;
  Processor *self = current_processor;
  self->awaited = condition;
  self->awaited_subject = subject;
  fibre_yield(self->fibre);
  self->awaited = NULL;
  note_progress();
}

typedef struct {
  const long long *passes, passes_on_arrival;
} Meeting;

static bool is_over(const void *subject) {
  const Meeting *meeting = subject;
  return *meeting->passes != meeting->passes_on_arrival;
}

void meet(unsigned *arrived, long long *passes, unsigned parties) {
  Meeting meeting = {passes, *passes};
  if (++*arrived == parties) {
    *arrived = 0;
    ++*passes;
  }
  note_progress();
  await(is_over, &meeting);
}

static bool run_round(Chip *chip) {
  made_progress = false;
  for (Processor *p = chip->processors; p; p = p->next) {
    if (!is_running(p) || (p->awaited && !p->awaited(p->awaited_subject)))
      continue;
    current_processor = p;
    fibre_resume(p->fibre);
    current_processor = NULL;
    if (*fault_message)
      fail_at(NULL, 0, "%s", fault_message);
  }
  return made_progress;
}

uint64_t hash_processor(const Processor *processor, const char *frame, uint64_t seed) {
  seed = XXH3_64bits_withSeed(frame, processor->stack_top - frame, seed);
  return hash_variables(processor->image, seed);
}

static uint64_t hash_state(const Chip *chip) {
  uint64_t hash = 0;
  for (const Processor *p = chip->processors; p; p = p->next)
    if (is_running(p) && p->stack_at_pause)
      hash = hash_processor(p, p->stack_at_pause, hash);
  return hash;
}

static bool is_power_of_two(long value) {
  return (value & (value - 1)) == 0;
}

static bool run_rounds(Chip *chip, Condition *condition, const void *subject) {
  long idle_rounds = 0;
  uint64_t earlier_state = 0;
  while (!condition(subject)) {
    if (run_round(chip) || condition(subject) || (chip->deliver && chip->deliver())) {
      idle_rounds = 0;
    } else if (++idle_rounds % ROUNDS_BETWEEN_HASHES == 0) {
      /* Brent's method finds a cycle of any length. */
      uint64_t state = hash_state(chip);
      if (idle_rounds > ROUNDS_BETWEEN_HASHES && state == earlier_state)
        return false;
      if (is_power_of_two(idle_rounds))
        earlier_state = state;
    }
  }
  return true;
}

/* Processors and the shared link work at the same time, so the slowest of them sets the pace. */
static void count_work(Chip *chip) {
  double cycles = chip->link_cycles;
  long workers = 0;
  for (Processor *p = chip->processors; p; p = p->next) {
    cycles = fmax(cycles, p->cycles);
    p->cycles = 0;
    workers += p->did_work;
  }
  chip->link_cycles = 0;
  device_counts.modelled_cycles += cycles;
  if (workers > device_counts.pes_used)
    device_counts.pes_used = workers;
}

bool run_until(Chip *chip, Condition *condition, const void *subject) {
  static long runs;
  if (*fault_message) {
    /* An exit handler is waiting for a device that has already failed. */
    fflush(NULL);
    _exit(1);
  }
  start_watchdog();
  bool holds = run_rounds(chip, condition, subject);
  stop_watchdog();
  count_work(chip);
  if (is_power_of_two(++runs))
    for (const Processor *p = chip->processors; p; p = p->next)
      check_deepest_stack(p);
  return holds;
}

void report_deadlock(const Chip *chip, const char *host_call) {
  char places[sizeof fault_message] = "";
  int count = 0, length = 0;
  const char *previous_call = "";
  for (const Processor *p = chip->processors; p && count < NAMES_IN_A_REPORT; p = p->next) {
    const char *call = p->call ? p->call : "";
    if (count && strcmp(call, previous_call) == 0)
      continue;
    length += snprintf(places + length, sizeof places - length, "; %s %s%s", p->name,
                       *call ? "waits in " : "has ended", call);
    previous_call = call;
    count++;
  }
  fault("deadlock: the host waits in %s%s", host_call, places);
}

void begin_launch(Chip *chip) {
  for (Processor *p = chip->processors; p; p = p->next)
    p->did_work = false;
}
