/* Where the units find a buffer: in a mirror in the window if there is room, else staged piece by
   piece from the host's memory. */
#ifndef RUNTIME_SCRATCHPAD_WINDOW_H
#define RUNTIME_SCRATCHPAD_WINDOW_H

#include "runtime/scratchpad/job.h"

/* Where a buffer's first byte is: at `host` if it is staged, else at `offset` in the window. */
typedef struct {
  char *host;
  long offset;
} Home;

/* Starts a piece of work. A buffer that it has used stays where it is until the next. */
void begin_window_use(void);
Home home_for_reading(Buffer *buffer);
Home home_for_writing(Buffer *buffer, Stretch bytes);

/* For direct access. The first says whether the second can work; the second comes before the
   work's other uses of the window. */
bool fit_in_window(Buffer *const *buffers, int count);
void put_in_window(Buffer *const *buffers, int count);

/* Between these two, reading gives the buffer as it was at the start, whatever has been written.
   `written` is exactly the cells that will be, or NULL if no one box says that. */
void fork_buffer(const Grid *grid, const Box *written);
void join_buffer(Buffer *buffer);

/* As a target's `yield` and `release`. No command may be waiting. */
void yield_mirror(Buffer *buffer, Stretch bytes, Intent intent);
void forget_mirror(Buffer *buffer);

#endif
