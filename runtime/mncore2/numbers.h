/* The PEs hold every number as a double. Addresses need not be aligned. */
#ifndef RUNTIME_MNCORE2_NUMBERS_H
#define RUNTIME_MNCORE2_NUMBERS_H

#include "acc2mncl_kernel.h"

long number_bytes(acc2mncl_type type);
double load_number(acc2mncl_type type, const void *address);
/* Narrow integers wrap around; 64-bit ones stop at their limits. */
void store_number(acc2mncl_type type, void *address, double value);

#endif
