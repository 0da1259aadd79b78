/* Untiled arrays. Those of one buffer share a span of its bytes, which is copied to the arena whole
   if that is safe and it is small, and otherwise accessed directly in the window. */
#ifndef RUNTIME_SCRATCHPAD_SPANS_H
#define RUNTIME_SCRATCHPAD_SPANS_H

#include "runtime/scratchpad/arrays.h"
#include "runtime/scratchpad/task.h"

typedef struct {
  Buffer *buffer;
  Stretch bytes;
  bool is_written, is_loaded, is_direct;
  long origin; /* of the buffer's first byte, in the arena or the window */
} ByteSpan;

typedef struct {
  int count;
  ByteSpan *items;     /* to be freed */
  bool needs_one_unit; /* a copy is written */
  bool must_settle;    /* stores to the window may be read back */
} ByteSpans;

/* Takes arena from the start of `room`. Returns why the chip cannot reach them, or NULL. */
const char *plan_spans(ByteSpans *spans, const JobArrays *arrays, bool is_one_unit, Stretch *room);
/* Gives the direct ones their places. */
void open_spans(ByteSpans *spans);
/* Gets all the copies, or puts those that are written. */
void transfer_spans(int unit, Opcode command, const ByteSpans *spans);
Whereabouts place_in_span(const ByteSpans *spans, const Use *use);

#endif
