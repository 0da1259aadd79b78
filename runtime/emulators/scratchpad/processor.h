/* Cores and PEs as fibres that take turns, in a fixed order, on the host's thread. They run only
   while the host waits for them, and each runs until a vendor call makes it wait. */
#ifndef RUNTIME_EMULATORS_SCRATCHPAD_PROCESSOR_H
#define RUNTIME_EMULATORS_SCRATCHPAD_PROCESSOR_H

#include "runtime/emulators/common/fibre.h"
#include "runtime/emulators/scratchpad/image.h"

typedef struct Processor Processor;
typedef bool Condition(const void *subject);

typedef struct {
  Processor *processors; /* those that have started and not been stopped */
  /* Lands some of the data that is in flight, or returns false if there is none. May be NULL. */
  bool (*deliver)(void);
  double link_cycles; /* modelled, on the link to global memory that all share */
} Chip;

struct Processor {
  /* Its emulator sets these before it starts. */
  Chip *chip;
  char name[32];
  const Image *image;
  long stack_limit;
  long other_local_bytes; /* what else its local memory holds */
  void (*body)(Processor *self);

  double cycles; /* modelled, since the host last waited */
  bool did_work; /* since the host last signalled */

  Processor *prev, *next;
  Fibre *fibre;
  char *stack_top, *stack_at_pause;
  const char *call; /* the vendor call that it is in */
  Condition *awaited;
  const void *awaited_subject;
};

/* NULL while the host runs. */
extern Processor *current_processor;
extern long vendor_calls;

/* Stops the program with a message that names the current processor. */
__attribute__((format(printf, 1, 2))) _Noreturn void fault(const char *pattern, ...);

/* One that has ended may be started again. */
void start_processor(Processor *processor);
void stop_processor(Processor *processor);
bool is_running(const Processor *processor);
Condition has_ended;
bool stack_holds(const Processor *processor, const void *address);
/* Faults unless the block lies in the processor's stack or in one variable of its image. */
void check_local_block(const Processor *processor, const Block *block);
/* Covers its variables, and its stack from `frame` up. */
uint64_t hash_processor(const Processor *processor, const char *frame, uint64_t seed);

/* Every vendor call on the device begins with this. It checks the stack's depth. */
Processor *enter_call(const Chip *chip, const char *call);
/* Says that something has changed that another processor may be waiting for. */
void note_progress(void);
/* These let the others run: until the condition holds, or for one turn of a polling loop. */
void await(Condition *condition, const void *subject);
void give_way(void);
/* Waits until `parties` processors have come to the same meeting. */
void meet(unsigned *arrived, long long *passes, unsigned parties);

/* For the host. Returns false if the condition does not hold and nothing more can happen. */
bool run_until(Chip *chip, Condition *condition, const void *subject);
_Noreturn void report_deadlock(const Chip *chip, const char *host_call);
/* The host has signalled, so the work that follows belongs to another launch. */
void begin_launch(Chip *chip);

#endif
