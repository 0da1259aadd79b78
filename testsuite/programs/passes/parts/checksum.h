/* Fills arrays with small, irregular values and prints sums that notice a misplaced element. */
#ifndef CHECKSUM_H
#define CHECKSUM_H

#include <stdio.h>
#include <stdlib.h>

static inline void fill(double *values, long count) {
  static unsigned state = 1;
  for (long index = 0; index < count; index++) {
    state = state * 1103515245U + 12345;
    values[index] = state >> 28;
  }
}

static inline double *filled(long count) {
  double *values = calloc(count, sizeof *values);
  if (!values)
    abort();
  fill(values, count);
  return values;
}

static inline void show(const double *values, long count) {
  double sum = 0;
  for (long index = 0; index < count; index++)
    sum += values[index] * (double)(1 + index % 11);
  printf("%.12e\n", sum);
}

#endif
