/* Finds two iterations of a launch that use one element, where one of them stores it. This depends
   only on what the iterations do, not on how a device happens to order them. */
#ifndef RUNTIME_CHECK_RACES_H
#define RUNTIME_CHECK_RACES_H

#include "runtime/check/shadow.h"

/* Returns the number of the launch's first iteration. */
uint64_t begin_iterations(const acc2mncl_call *call);
void end_iterations(void);
/* Such as " (i = 3, j = 4)", for the iteration under way. */
Text iteration_text(void);
/* Returns whether this is the launch's first store to any of the bytes. */
bool mark_access(Shadow *shadow, const Element *element);

#endif
