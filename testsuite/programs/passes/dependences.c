/* Loops that must keep their order, next to ones that only look so.
   may run on the host: mncore mncore2
   compiler says: is marked parallel but carries a dependence */
#include "parts/checksum.h"

enum { N = 48 };
static double grid[N][N];

static void shift(int n, double *to, const double *from) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

static void overlapping_rows(int rows, int width, int pitch, double *cells) {
#pragma acc kernels
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < width; j++)
      cells[i * pitch + j] = cells[i * pitch + j] / 2 + i;
}

static void sweeps(void) {
#pragma acc parallel loop
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N; j++)
      grid[i][j] += grid[i - 1][j] / 2;
#pragma acc kernels
  for (int i = 0; i < N; i++)
    for (int j = N - 2; j >= 0; j--)
      grid[i][j] -= grid[i][j + 1] / 2;
  for (int colour = 0; colour < 2; colour++) {
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        if ((i + j) % 2 == colour)
          grid[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4;
  }
}

static void eliminate(int n) {
#pragma acc kernels
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < N; i++)
      for (int j = k + 1; j < N; j++)
        grid[i][j] -= grid[i][k] * grid[k][j] / 64;
}

static void transpose_in_place(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    for (int j = 0; j < i; j++) {
      double kept = grid[i][j];
      grid[i][j] = grid[j][i];
      grid[j][i] = kept;
    }
}

int main(void) {
  double *cells = filled(400);
#pragma acc data copy(cells [0:400])
  {
    shift(200, cells + 200, cells);
    shift(300, cells + 1, cells);
    shift(400, cells, cells);
    overlapping_rows(10, 40, 40, cells);
    overlapping_rows(10, 40, 33, cells);
  }
  show(cells, 400);
  free(cells);

  fill(*grid, N * N);
#pragma acc data copy(grid)
  {
    sweeps();
    eliminate(3);
    transpose_in_place();
  }
  show(*grid, N * N);
}
