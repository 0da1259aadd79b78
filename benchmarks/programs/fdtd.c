/* Maxwell's equations on a staggered grid: three fields updated in place, and a driven edge. */
#include "benchmark.h"

static void simulate(int steps, int n, double ex[restrict n][n + 1], double ey[restrict n + 1][n],
                     double hz[restrict n][n]) {
#pragma acc data copyin(ex [0:n] [0:n + 1], ey [0:n + 1] [0:n]) copy(hz [0:n] [0:n])
  for (int step = 0; step < steps; step++) {
    OMP(simd)
#pragma acc parallel loop
    for (int j = 0; j < n; j++)
      ey[0][j] = 0.1 * (step % 20);
    OMP(parallel for)
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < n; i++) {
      OMP(simd)
      for (int j = 0; j < n; j++)
        ey[i][j] -= 0.5 * (hz[i][j] - hz[i - 1][j]);
    }
    OMP(parallel for)
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++) {
      OMP(simd)
      for (int j = 1; j < n; j++)
        ex[i][j] -= 0.5 * (hz[i][j] - hz[i][j - 1]);
    }
    OMP(parallel for)
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++) {
      OMP(simd)
      for (int j = 0; j < n; j++)
        hz[i][j] -= 0.7 * (ex[i][j + 1] - ex[i][j] + ey[i + 1][j] - ey[i][j]);
    }
  }
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 100), steps = argument(argc, argv, 2, 10);
  long cells = (long)n * n;
  double *ex = zeroed(cells + n, sizeof *ex), *ey = zeroed(cells + n, sizeof *ey);
  double *hz = zeroed(cells, sizeof *hz);
  for (long at = 0; at < cells; at++)
    ex[at] = ey[at] = hz[at] = noise(at);

  simulate(steps, n, (double(*)[n + 1]) ex, (double(*)[n])ey, (double(*)[n])hz);
  PRINT_CHECK(hz, cells, 0.5);
  free(ex);
  free(ey);
  free(hz);
}
