/* A 5-point stencil with a copy-back loop, on flat arrays. */
#include "benchmark.h"

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 100), steps = argument(argc, argv, 2, 10);
  long cells = (long)n * n;
  double *restrict u = zeroed(cells, sizeof *u), *restrict next = zeroed(cells, sizeof *next);
  for (long at = 0; at < cells; at++)
    u[at] = noise(at);

#pragma acc data copy(u [0:cells]) create(next [0:cells])
  for (int step = 0; step < steps; step++) {
    OMP(parallel for)
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++) {
      OMP(simd)
#pragma acc loop
      for (int j = 1; j < n - 1; j++)
        next[i * n + j] = 0.2 * (u[i * n + j] + u[i * n + j - 1] + u[i * n + j + 1] +
                                 u[(i - 1) * n + j] + u[(i + 1) * n + j]);
    }
    OMP(parallel for)
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++) {
      OMP(simd)
#pragma acc loop
      for (int j = 1; j < n - 1; j++)
        u[i * n + j] = next[i * n + j];
    }
  }
  PRINT_CHECK(u, cells, 0.5);
  free(u);
  free(next);
}
