/* The contents of memory that a program has no right to read. Every bit is set, which makes a NaN
   of any floating type and -1 of any integer. */
#ifndef RUNTIME_EMULATORS_SCRATCHPAD_POISON_H
#define RUNTIME_EMULATORS_SCRATCHPAD_POISON_H

#include <stdbool.h>
#include <stddef.h>

void poison(void *start, size_t bytes);
bool is_poison(const void *start, size_t bytes);
/* As poison, for a large range: its pages cost nothing until they are touched. */
void poison_lazily(void *start, size_t bytes);

#endif
