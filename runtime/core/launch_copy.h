/* Launches that outlive the call that made them, for targets that queue. */
#ifndef RUNTIME_CORE_LAUNCH_COPY_H
#define RUNTIME_CORE_LAUNCH_COPY_H

#include "runtime/core/target.h"

typedef struct {
  Launch launch; /* points at the two below; its results and partials are still the original's */
  acc2mncl_call call;
  Location locations[];
} LaunchCopy;

/* Copies arguments, operands and locations, and holds the buffers. */
LaunchCopy *copy_launch(const Launch *launch);
void free_launch_copy(LaunchCopy *copy);

#endif
