/* Measures the machine on all cores: bytes a second through memory, then double flops a second. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CELLS = 1 << 25, ROUNDS = 5, CHAINS = 96, TRIPS = 1 << 23 };

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* A stored line is first loaded, so the triad moves four doubles a cell. */
static double triad(double *restrict a, const double *restrict b, const double *restrict c) {
  double start = seconds();
#pragma omp parallel for simd
  for (long i = 0; i < CELLS; i++)
    a[i] = b[i] + 3 * c[i];
  return 4.0 * sizeof(double) * CELLS / (seconds() - start);
}

static double multiply_adds(double *result) {
  double start = seconds(), total = 0, factor = *result;
  int threads = 0;
#pragma omp parallel reduction(+ : total, threads)
  {
    threads++;
    double chains[CHAINS];
    for (int i = 0; i < CHAINS; i++)
      chains[i] = i;
    for (long trip = 0; trip < TRIPS; trip++)
#pragma GCC unroll 12
      for (int group = 0; group < CHAINS; group += 8)
#pragma omp simd simdlen(8)
        for (int i = 0; i < 8; i++)
          chains[group + i] = chains[group + i] * factor + 1;
    for (int i = 0; i < CHAINS; i++)
      total += chains[i];
  }
  *result = 1 / total;
  return 2.0 * CHAINS * TRIPS * threads / (seconds() - start);
}

int main(void) {
  double *cells = malloc(3L * CELLS * sizeof *cells), bandwidth = 0, flops = 0;
  if (!cells)
    return 1;
#pragma omp parallel for
  for (long i = 0; i < 3L * CELLS; i++)
    cells[i] = 0.125;
  for (int round = 0; round < ROUNDS; round++) {
    double bytes = triad(cells, cells + CELLS, cells + 2L * CELLS),
           operations = multiply_adds(cells);
    bandwidth = bytes > bandwidth ? bytes : bandwidth;
    flops = operations > flops ? operations : flops;
  }
  printf("%.4g %.4g\n", bandwidth, flops);
  free(cells);
}
