#pragma once

#define SIZE 24

static inline void add_index(int *values) {
#pragma acc parallel loop copy(values [0:SIZE])
  for (int i = 0; i < SIZE; i++)
    values[i] += i;
}
