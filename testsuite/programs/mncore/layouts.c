/* Kernels that see the same arrays in different ways, with the host looking in between. On the
   cut-down machine most of them are also streamed.
   targets: mncore mncore-small */
#include "../passes/parts/checksum.h"

enum { ROWS = 211, COLUMNS = 173, CELLS = ROWS * COLUMNS, COMPONENTS = 3 };
static double a[ROWS][COLUMNS], b[ROWS][COLUMNS], turned[COLUMNS][ROWS];
static double fields[COMPONENTS][ROWS][COLUMNS], sums[COLUMNS], weights[COLUMNS];

static void transposes_and_sweeps(void) {
#pragma acc parallel loop collapse(2)
  for (int j = 1; j < COLUMNS - 1; j++)
    for (int i = 1; i < ROWS - 1; i++)
      turned[j][i] = a[i - 1][j + 1] - a[i + 1][j] * (weights[j - 1] + weights[j + 1]);
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      a[i][j] = turned[j][i] + b[ROWS - 1 - i][COLUMNS - 1 - j];
#pragma acc parallel loop
  for (int j = 0; j < COLUMNS; j++)
    for (int i = 1; i < ROWS; i++)
      a[i][j] += a[i - 1][j] / 2;
#pragma acc parallel loop
  for (int j = 0; j < COLUMNS; j++) {
    double sum = j;
    for (int i = 0; i < ROWS; i++)
      sum += a[i][j];
    sums[j] = sum / 4;
  }
}

static void edges(void) {
#pragma acc parallel loop
  for (int i = 0; i < ROWS; i++) {
    a[i][0] = a[i][COLUMNS - 2];
    a[i][COLUMNS - 1] = a[i][1];
  }
#pragma acc parallel loop
  for (int j = 0; j < COLUMNS; j++)
    a[0][j] = a[1][j] + weights[j];
#pragma acc serial
  a[100][100] = a[3][170] + 1;
}

static void wrapping_and_components(void) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      for (int c = 0; c < COMPONENTS; c++)
        fields[c][i][j] = a[(i + ROWS - 3) % ROWS][(j + 4) % COLUMNS] * c + a[(i + 1) % ROWS][j];
#pragma acc parallel loop collapse(2)
  for (int i = 1; i < ROWS - 1; i += 2)
    for (int j = COLUMNS - 2; j > i / 2; j--)
      b[i][j] = fields[1][i + 1][j] - fields[2][i][j - 1];
}

/* The first kernel reads across the ends of rows; the second only seems to. */
static void flat_rows(double *in, double *out, int rows, int columns) {
#pragma acc parallel loop collapse(2) present(in[:rows * columns], out[:rows * columns])
  for (int i = 1; i < rows - 1; i++)
    for (int j = 0; j < columns; j++)
      out[i * columns + j] =
          in[i * columns + j - 1] - in[(i + 1) * columns + j - 2] / 2 + in[i * columns + j + 1];
#pragma acc parallel loop collapse(2) present(in[:rows * columns], out[:rows * columns])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      in[i * columns + j] =
          (j > 0 ? out[i * columns + j - 1] : 1) - (i < rows - 1 ? out[(i + 1) * columns + j] : 2);
#pragma acc parallel loop present(in[:rows * columns], out[:rows * columns])
  for (int cell = 5; cell < rows * columns - 9; cell++)
    out[cell] = in[cell] + cell % 3;
#pragma acc parallel loop present(in[:rows * columns], out[:rows * columns])
  for (int pair = 0; pair < rows * columns / 2; pair++) {
    in[2 * pair] += out[2 * pair + 1];
    in[2 * pair + 1] -= 1;
  }
}

int main(void) {
  fill(*a, CELLS);
  fill(*b, CELLS);
  fill(weights, COLUMNS);
#pragma acc data copy(a, b, turned, fields, sums) copyin(weights)
  for (int round = 0; round < 2; round++) {
    transposes_and_sweeps();
    edges();
#pragma acc update self(a [7:3][:COLUMNS])
    show(a[7], 3 * COLUMNS);
    a[8][5] = -round;
#pragma acc update device(a [8:1][:COLUMNS])
    wrapping_and_components();
    flat_rows(*a, *b, ROWS, COLUMNS);
    flat_rows(b[10] + 7, a[3], 50, 61);
  }
  show(*a, CELLS);
  show(*b, CELLS);
  show(*turned, CELLS);
  show(**fields, COMPONENTS * CELLS);
  show(sums, COLUMNS);
}
