/* What the core asks of a target. The core owns the device's global memory, which the host can
   address; a target may keep newer copies in local memories, or queue launches, until told. All
   calls are made under the runtime's lock. */
#ifndef RUNTIME_CORE_TARGET_H
#define RUNTIME_CORE_TARGET_H

#include "acc2mncl_kernel.h"
#include "runtime/layout/machine.h"

#include <stdbool.h>
#include <stddef.h>

/* A division clause's parts per dimension. */
typedef struct {
  const char *layer;
  int rank;
  long parts[ACC2MNCL_MAX_RANK];
} DivisionHint;

/* One allocation of global memory. The rows of a `T **` section share one. */
typedef struct {
  char *start;
  size_t bytes;
  const char *name;
  bool is_undefined; /* nothing has stored to it, so nothing need be loaded from it */
  bool is_borrowed;  /* it is the host's own memory, for one launch */
  int division_count;
  DivisionHint divisions[MAX_LAYERS];
  long shadow[ACC2MNCL_MAX_RANK][2];
  void *target_state;
} Buffer;

/* Where an operand lies. Its bounds may reach outside the buffer, for accesses that a condition
   prevents; `first` and `end` do not. */
typedef struct {
  Buffer *buffer;    /* NULL for a null pointer or an empty footprint */
  char *origin;      /* the device address of subscripts 0 */
  char *first, *end; /* the bytes that it may touch */
} Location;

/* A call with a non-empty box and device addresses in its arguments. It lives until `run`
   returns, when the core clears `is_undefined` in the buffers that it writes. */
typedef struct {
  const acc2mncl_call *call;
  const Location *locations; /* one per operand */
  void *const *partials;     /* one per result, at the identity; `run` combines into them */
} Launch;

typedef enum {
  INTENT_READ,
  INTENT_UPDATE,    /* read and write */
  INTENT_OVERWRITE, /* every byte of the range */
} Intent;

struct acc2mncl_target {
  const Machine *(*open)(const char *machine);
  /* Runs the launch, or has no effect and returns the reason why the host must. If
     `call->box.in_order` is set, one PE must run the iterations in their source order. If
     `call->breaks_assumption` is, only the kernel's global body is right. */
  const char *(*run)(const Launch *launch);
  /* The core is about to touch these bytes of global memory itself. */
  void (*yield)(Buffer *buffer, size_t offset, size_t bytes, Intent intent);
  /* The buffer's contents are no longer wanted. */
  void (*release)(Buffer *buffer);
  /* Completes queued launches: before a clock reading, say, or the statistics. May be NULL. */
  void (*drain)(void);
};

#endif
