/* The stores of a rehearsal: first so that they can be undone, and then to be compared with what
   the device stored. */
#ifndef RUNTIME_CHECK_JOURNAL_H
#define RUNTIME_CHECK_JOURNAL_H

#include "runtime/check/shadow.h"

/* Before the store. `shadow` is NULL for memory that is not the device's. */
void record_store(const acc2mncl_site *site, Shadow *shadow, char *address);
/* Puts the old values back, and keeps the new ones. */
void undo_stores(void);
/* Stops the program at the first element that the device has left different. */
void compare_stores(void);
void compare_results(const Launch *launch, void *const *serial_partials);
void clear_journal(void);

#endif
