/* Shared by the benchmark programs. Each takes a size and a number of steps, and prints figures
   that depend on every cell. One source serves OpenACC and, through OMP(), the OpenMP peers. */
#ifndef BENCHMARK_H
#define BENCHMARK_H

#include <stdio.h>
#include <stdlib.h>

#ifdef _OPENMP
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define OMP(...) PRAGMA(omp __VA_ARGS__)
#else
#define OMP(...)
#endif

static inline int argument(int argc, char **argv, int position, int usual) {
  return argc > position ? (int)strtol(argv[position], NULL, 10) : usual;
}

static inline void *zeroed(size_t count, size_t bytes) {
  void *memory = calloc(count, bytes);
  if (!memory)
    abort();
  return memory;
}

/* In 0..1, rough from cell to cell and with no period that a stencil would smooth away. */
static inline float noise(long cell) {
  return (float)((unsigned)(cell * cell) * 2654435761U >> 20) / 4096;
}

/* Weighs the squared distances from `centre`, so that a misplaced value shows. */
#define PRINT_CHECK(cells, count, centre)                                                          \
  do {                                                                                             \
    double check = 0;                                                                              \
    for (long at = 0; at < (count); at++)                                                          \
      check += ((cells)[at] - (centre)) * ((cells)[at] - (centre)) * (double)(1 + (at & 7));       \
    printf("%.9e\n", check);                                                                       \
  } while (0)

#endif
