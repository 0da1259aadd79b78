/* A matrix product as three loops, with the dot product innermost. */
#include "benchmark.h"

static void multiply(int n, double c[restrict n][n], double a[restrict n][n],
                     double b[restrict n][n]) {
  OMP(parallel for)
#pragma acc parallel loop collapse(2) present(a [0:n] [0:n], b [0:n] [0:n], c [0:n] [0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double dot = 0;
      OMP(simd reduction(+ : dot))
#pragma acc loop reduction(+ : dot)
      for (int k = 0; k < n; k++)
        dot += a[i][k] * b[k][j];
      c[i][j] = 0.5 * c[i][j] + dot;
    }
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 100), steps = argument(argc, argv, 2, 2);
  long cells = (long)n * n;
  double *a = zeroed(cells, sizeof *a), *b = zeroed(cells, sizeof *b),
         *c = zeroed(cells, sizeof *c);
  for (long at = 0; at < cells; at++) {
    a[at] = noise(at) - 0.5;
    b[at] = noise(at + cells) - 0.5;
  }

#pragma acc data copyin(a [0:cells], b [0:cells]) copy(c [0:cells])
  for (int step = 0; step < steps; step++)
    multiply(n, (double(*)[n])c, (double(*)[n])a, (double(*)[n])b);
  PRINT_CHECK(c, cells, 0);
  free(a);
  free(b);
  free(c);
}
