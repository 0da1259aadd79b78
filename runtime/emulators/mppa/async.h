/* The one form that all of mppa_async's gets and puts are brought to. */
#ifndef RUNTIME_EMULATORS_MPPA_ASYNC_H
#define RUNTIME_EMULATORS_MPPA_ASYNC_H

#include "mppa/mppa_async.h"

#include <stdbool.h>

/* Where the block lies in one memory, in bytes. */
typedef struct {
  long offset, row_stride, plane_stride;
} Side;

typedef struct {
  const char *call;
  bool is_get;
  const void *local;
  const mppa_async_segment_t *segment;
  off64_t offset;
  mppa_async_event_t *event;
  long run, rows, planes;
  Side near, far;
} Request;

int request_transfer(const Request *request);

#endif
