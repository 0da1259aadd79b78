/* The I/O program's tasks. Their one use is to run the server, which the emulator does not need
   to leave running, so a task runs to its end when it is created. */
#ifndef ACC2MNCL_UTASK_H
#define ACC2MNCL_UTASK_H

typedef int utask_t;

static inline int utask_create(utask_t *task, const void *attributes, void *(*body)(void *),
                               void *argument) {
  (void)attributes;
  *task = 0;
  body(argument);
  return 0;
}

#endif
