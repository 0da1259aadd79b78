/* What the core tells the checker, under its lock, if any unit was built with `--check`. */
#ifndef RUNTIME_CHECK_HOOKS_H
#define RUNTIME_CHECK_HOOKS_H

#include "runtime/core/present.h"

extern bool is_checking;

/* Runs the launch serially, watching every access, and then undoes it. `buffers` has an entry for
   each parameter. Returns true if the launch could not be undone, and so must not be run again. */
bool rehearse_launch(const Launch *launch, Buffer *const *buffers);
/* After the real run. */
void compare_with_rehearsal(const Launch *launch);

void check_new_mapping(const Mapping *mapping);
void check_end_of_mapping(const Mapping *mapping);
/* After the copy. */
void check_copy(const Mapping *mapping, Interval host, bool is_to_host);
/* Before the host touches device memory. */
void check_claim(Buffer *buffer, const char *first, size_t bytes, Intent intent);
/* After a region's control code has read a value for its kernels. */
void check_fetch(Site site, Buffer *buffer, const char *first, size_t bytes);
void check_release(const Buffer *buffer);

#endif
