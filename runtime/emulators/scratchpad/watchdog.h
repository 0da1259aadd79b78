/* A processor that spins on a plain variable makes no vendor call, so it never lets the others run
   to change it. The watchdog turns that hang into a fault. */
#ifndef RUNTIME_EMULATORS_SCRATCHPAD_WATCHDOG_H
#define RUNTIME_EMULATORS_SCRATCHPAD_WATCHDOG_H

/* These bracket the time in which the calling thread runs processors. */
void start_watchdog(void);
void stop_watchdog(void);

#endif
