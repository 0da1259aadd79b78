/* Himeno's pressure solver: 19 points, twelve coefficient arrays, a reduction and a copy-back. */
#include "benchmark.h"

enum { A0, A1, A2, A3, B0, B1, B2, C0, C1, C2, SOURCE, BOUNDARY, COEFFICIENTS };

static double jacobi(int steps, int n, int m, float p[restrict n][n][m],
                     float next[restrict n][n][m], float c[restrict COEFFICIENTS][n][n][m]) {
  double gosa = 0;
#pragma acc data copy(p [0:n] [0:n] [0:m]) create(next [0:n] [0:n] [0:m])                          \
    copyin(c [0:COEFFICIENTS] [0:n] [0:n] [0:m])
  for (int step = 0; step < steps; step++) {
    gosa = 0;
    OMP(parallel for reduction(+ : gosa))
#pragma acc parallel loop collapse(3) reduction(+ : gosa)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        OMP(simd reduction(+ : gosa))
        for (int k = 1; k < m - 1; k++) {
          float s = c[A0][i][j][k] * p[i + 1][j][k] + c[A1][i][j][k] * p[i][j + 1][k] +
                    c[A2][i][j][k] * p[i][j][k + 1] +
                    c[B0][i][j][k] * (p[i + 1][j + 1][k] - p[i + 1][j - 1][k] - p[i - 1][j + 1][k] +
                                      p[i - 1][j - 1][k]) +
                    c[B1][i][j][k] * (p[i][j + 1][k + 1] - p[i][j - 1][k + 1] - p[i][j + 1][k - 1] +
                                      p[i][j - 1][k - 1]) +
                    c[B2][i][j][k] * (p[i + 1][j][k + 1] - p[i - 1][j][k + 1] - p[i + 1][j][k - 1] +
                                      p[i - 1][j][k - 1]) +
                    c[C0][i][j][k] * p[i - 1][j][k] + c[C1][i][j][k] * p[i][j - 1][k] +
                    c[C2][i][j][k] * p[i][j][k - 1] + c[SOURCE][i][j][k];
          float change = (s * c[A3][i][j][k] - p[i][j][k]) * c[BOUNDARY][i][j][k];
          gosa += change * change;
          next[i][j][k] = p[i][j][k] + 0.8F * change;
        }
      }
    OMP(parallel for)
#pragma acc parallel loop collapse(3)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        OMP(simd)
        for (int k = 1; k < m - 1; k++)
          p[i][j][k] = next[i][j][k];
      }
  }
  return gosa;
}

int main(int argc, char **argv) {
  static const float values[COEFFICIENTS] = {1, 1, 1, 1.0F / 6, 0.01F, 0.01F, 0.01F, 1, 1, 1, 0, 1};
  int n = argument(argc, argv, 1, 33), m = 2 * n - 1, steps = argument(argc, argv, 2, 4);
  long cells = (long)n * n * m;
  float *p = zeroed(cells, sizeof *p), *next = zeroed(cells, sizeof *next);
  float *c = zeroed(COEFFICIENTS * cells, sizeof *c);
  for (long at = 0; at < cells; at++)
    p[at] = noise(at);
  for (int which = 0; which < COEFFICIENTS; which++)
    for (long at = 0; at < cells; at++)
      c[which * cells + at] = values[which];

  printf("%.9e\n",
         jacobi(steps, n, m, (float(*)[n][m])p, (float(*)[n][m])next, (float(*)[n][n][m])c));
  PRINT_CHECK(p, cells, 0.5);
  free(p);
  free(next);
  free(c);
}
