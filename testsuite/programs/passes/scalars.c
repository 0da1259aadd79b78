/* Scalars that loops accumulate, overwrite, carry or leave behind. */
#include "parts/checksum.h"

#include <math.h>

enum { N = 300, M = 40 };
static double a[N], b[N], grid[M][M];

static void undeclared_reductions(void) {
  double sum = 1, largest = -1, least = 99, product = 1;
  int count = 0, found = 0, missed = 0;
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    sum = a[i] + sum - 1;
    largest = fmax(largest, a[i] * i);
    if (a[i] - i < least)
      least = a[i] - i;
    product *= a[i] > 13 ? 1.5 : 1;
    if (a[i] > 7)
      count++;
    if (a[i] == 3)
      found = 7;
    if (a[i] < 0)
      missed = 7;
  }
  printf("%g %g %g %g %d %d %d\n", sum, largest, least, product, count, found, missed);
}

static void last_values(void) {
  int i, j;
  double last = -1, carried = 0;
#pragma acc kernels
  {
    for (i = 0; i < M; i += 3)
      for (j = 0; j < M - 1; j++) {
        last = grid[i][j] + j;
        grid[i][j] = last * 2;
      }
    for (int k = 0; k < N; k++) {
      b[k] = carried;
      carried = a[k] - carried;
    }
  }
  printf("%d %g %g\n", i, last, carried);
  show(b, N);
  show(*grid, M * M);
}

static void control_code(void) {
  double residual = 1e9, scale;
  int sweeps = 0;
#pragma acc parallel copy(a, sweeps, residual)
  while (residual > 100) {
    scale = a[3] > 1 ? 0.5 : 0.75;
    residual = 0;
#pragma acc loop reduction(+ : residual)
    for (int i = 0; i < N; i++) {
      a[i] *= scale;
      residual += a[i];
    }
    a[0] = a[N - 1] + 1;
    if (++sweeps == 6)
      break;
  }
  printf("%d %g\n", sweeps, residual);
  show(a, N);
}

static void private_variables(void) {
  double row[M], kept = 0;
#pragma acc parallel loop private(row) copy(grid)
  for (int i = 0; i < M; i++) {
    if (i % 2)
      kept = grid[i][0];
    for (int j = 0; j < M; j++)
      row[j] = grid[i][M - 1 - j];
    for (int j = 0; j < M; j++)
      grid[i][j] = row[j] + (i % 2 ? kept : 0);
  }
  show(*grid, M * M);
}

static void array_reduction(void) {
  double columns[M] = {1, 2};
  int events = 5;
#pragma acc parallel loop reduction(+ : columns) copy(events)
  for (int i = 0; i < M; i++)
    for (int j = 0; j < M; j++) {
      columns[j] += grid[i][j];
#pragma acc atomic
      events += grid[i][j] > 4;
    }
  show(columns, M);
  printf("%d\n", events);
}

static void early_exits(void) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < M; i++)
    for (int j = 0; j < M; j++) {
      double value = 1;
      int trips = 0, k;
      while (value < 500 && trips < 9) {
        value += value * (i + j) / 32;
        trips++;
      }
      for (k = 0; k < 20 && a[k] < i / 32.0; k++)
        value += k;
      grid[i][j] = value + trips * 1000 + k * 10000;
    }
  show(*grid, M * M);
}

static void loop_idioms(int n) {
  double *cells = *grid, total = 3;
#pragma acc parallel loop copy(cells [0:n * n])
  for (int i = 0; i < n; i++) {
    for (int j = i * n; j < (i + 1) * n; j++)
      do {
        cells[j] += j % 3;
      } while (0);
    for (int stride = 1; stride < n; stride *= 2)
      cells[i * n + 1] += stride;
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    total += a[i];
  show(cells, n * n);
  printf("%g\n", total);
}

static void unreached_divisions(int zero) {
#pragma acc kernels
  for (int i = 0; i < zero; i++)
    for (int j = 0; j < M / zero; j++)
      grid[i][j] = 1;
#pragma acc parallel loop
  for (int i = 0; i < zero; i++)
    b[i] = a[(i + 1) % zero + M / zero];
#pragma acc parallel loop
  for (int i = 0; i < M; i++)
    b[i] = zero ? a[i + 3 / zero] : i;
  show(b, N);
}

int main(int argc, char **argv) {
  (void)argv;
  fill(a, N);
  fill(*grid, M * M);
  undeclared_reductions();
  last_values();
  control_code();
  private_variables();
  array_reduction();
  early_exits();
  loop_idioms(M);
  unreached_divisions(argc - 1);
}
