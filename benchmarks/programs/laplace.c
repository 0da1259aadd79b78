/* Jacobi iteration with a copy-back loop, whose host code tests a reduction after every step. */
#include "benchmark.h"

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 100), steps = argument(argc, argv, 2, 10);
  long cells = (long)n * n;
  double *flat = zeroed(cells, sizeof *flat);
  for (long at = 0; at < cells; at++)
    flat[at] = noise(at);
  double(*u)[n] = (double(*)[n])flat, (*next)[n] = zeroed(n, sizeof *next);

  double residual = 1;
#pragma acc data copy(u [0:n] [0:n]) create(next [0:n] [0:n])
  for (int step = 0; step < steps && residual > 1e-30; step++) {
    residual = 0;
    OMP(parallel for reduction(+ : residual))
#pragma acc parallel loop reduction(+ : residual)
    for (int i = 1; i < n - 1; i++) {
      OMP(simd reduction(+ : residual))
#pragma acc loop reduction(+ : residual)
      for (int j = 1; j < n - 1; j++) {
        next[i][j] = 0.25 * (u[i][j + 1] + u[i][j - 1] + u[i - 1][j] + u[i + 1][j]);
        residual += (next[i][j] - u[i][j]) * (next[i][j] - u[i][j]);
      }
    }
    OMP(parallel for)
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++) {
      OMP(simd)
#pragma acc loop
      for (int j = 1; j < n - 1; j++)
        u[i][j] = next[i][j];
    }
  }
  printf("%.9e\n", residual);
  PRINT_CHECK(flat, cells, 0.5);
  free(flat);
  free(next);
}
