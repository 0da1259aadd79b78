/* A timer interrupts the running processor. If it has made no vendor call and is in exactly the
   state of an earlier interruption, it will loop for ever; a long computation never is. */
#include "runtime/emulators/scratchpad/watchdog.h"

#include "runtime/emulators/scratchpad/processor.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

enum { TICK_NANOSECONDS = 20 * 1000 * 1000, REMEMBERED_STATES = 16 };

static timer_t timer;
static bool has_timer;

static void on_tick(int signal) {
  static uint64_t states[REMEMBERED_STATES];
  static long ticks, calls_at_last_tick;
  (void)signal;
  Processor *self = current_processor;
  const char *frame = __builtin_frame_address(0);
  if (!self || frame < fibre_stack_bottom(self->fibre) || frame >= self->stack_top)
    return;
  if (calls_at_last_tick != vendor_calls) {
    calls_at_last_tick = vendor_calls;
    ticks = 0;
    return;
  }
  /* The kernel has put all of its registers on the stack, above this frame. */
  uint64_t state = hash_processor(self, frame, 0);
  for (long i = 0; i < ticks && i < REMEMBERED_STATES; i++)
    if (states[i] == state) {
      self->call = "its own code";
      fault("deadlock: a loop waits without a vendor call, so no other processor can run");
    }
  states[ticks++ % REMEMBERED_STATES] = state;
}

/* A program that uses the signal itself keeps it, and goes without the watchdog. */
static bool claim_signal(void) {
  struct sigaction action;
  sigaction(SIGVTALRM, NULL, &action);
  if (action.sa_handler != SIG_DFL)
    return action.sa_handler == on_tick;
  action = (struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART};
  return sigaction(SIGVTALRM, &action, NULL) == 0;
}

void start_watchdog(void) {
  struct sigevent event = {
      .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM, ._sigev_un._tid = gettid()};
  struct timespec tick = {.tv_nsec = TICK_NANOSECONDS};
  has_timer = claim_signal() && timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
  if (has_timer)
    timer_settime(timer, 0, &(struct itimerspec){tick, tick}, NULL);
}

void stop_watchdog(void) {
  if (has_timer)
    timer_delete(timer);
}
