/* Run-time sizes of several tiles, wide and periodic halos, swapped pointers and updates.
   targets: mncore2 */
#include "../passes/parts/checksum.h"

static void smooth_line(int n, double *restrict to, const double *restrict from) {
#pragma acc parallel loop present(to[:n], from[:n])
  for (int i = 20; i < n - 3; i++)
    to[i] = 0.25 * from[i - 20] + 0.5 * from[i] + 0.125 * from[i + 3];
}

static void line(int n) {
  double *first = filled(n), *second = filled(n);
#pragma acc data copy(first[:n], second[:n])
  {
    smooth_line(n, second, first);
#pragma acc update self(second [100:50])
    second[120] = 1000;
#pragma acc update device(second [110:20])
    smooth_line(n, first, second);
    smooth_line(n, second, first);
  }
  show(first, n);
  show(second, n);
  free(first);
  free(second);
}

static void torus(int n, int m, double (*restrict to)[m], double (*restrict from)[m]) {
#pragma acc data copy(to[:n], from[:n])
  for (int step = 0; step < 2; step++) {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        to[i][j] = from[(i + n - 1) % n][(j + 1) % m] - 0.5 * from[(i + 2) % n][j];
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        from[i][j] += to[i][j];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      from[i][0] = from[i][m - 1];
  }
  show(from[0], (long)n * m);
}

static void red_and_black(int n, int m, double *grid) {
#pragma acc data copy(grid[:n * m])
  for (int colour = 0; colour < 4; colour++)
#pragma acc parallel loop collapse(2) independent
    for (int i = 1; i < n - 1; i++)
      for (int j = 0; j < m; j++)
        if ((i + j + colour) % 2 && j > 0)
          grid[i * m + j] =
              0.3 * (grid[i * m + j - 1] + grid[(i - 1) * m + j] + grid[(i + 1) * m + j]);
  show(grid, (long)n * m);
}

static void planes(int n, int m) {
  double *first = filled((long)n * m), *second = filled((long)n * m);
  torus(n, m, (void *)first, (void *)second);
  red_and_black(n, m, first);
  free(first);
  free(second);
}

int main(int count, char **words) {
  (void)words;
  line(1000 * count);
  line(140000 * count);
  planes(9 * count, 7);
  planes(530 * count, 515);
}
