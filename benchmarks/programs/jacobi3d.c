/* A 7-point stencil with a copy-back loop, through pointers to arrays. */
#include "benchmark.h"

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 40), steps = argument(argc, argv, 2, 10);
  long cells = (long)n * n * n;
  double *flat = zeroed(cells, sizeof *flat);
  for (long at = 0; at < cells; at++)
    flat[at] = noise(at);
  double(*a)[n][n] = (double(*)[n][n])flat, (*next)[n][n] = zeroed(n, sizeof *next);

#pragma acc data copy(a [0:n] [0:n] [0:n]) create(next [0:n] [0:n] [0:n])
  for (int step = 0; step < steps; step++) {
    OMP(parallel for)
#pragma acc parallel loop collapse(3)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        OMP(simd)
        for (int k = 1; k < n - 1; k++)
          next[i][j][k] =
              0.4 * a[i][j][k] + 0.1 * (a[i - 1][j][k] + a[i + 1][j][k] + a[i][j - 1][k] +
                                        a[i][j + 1][k] + a[i][j][k - 1] + a[i][j][k + 1]);
      }
    OMP(parallel for)
#pragma acc parallel loop collapse(3)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        OMP(simd)
        for (int k = 1; k < n - 1; k++)
          a[i][j][k] = next[i][j][k];
      }
  }
  PRINT_CHECK(flat, cells, 0.5);
  free(flat);
  free(next);
}
