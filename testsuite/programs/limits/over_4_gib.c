/* Offsets past 4 GiB. Only the last rows are ever touched, so little memory is needed.
   prints: 2 1027 39936 */
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 600000, COLUMNS = 1024, FIRST = ROWS - 40 };

static void fill_flat(double *a, long rows, long columns) {
#pragma acc parallel loop collapse(2) present(a [0:rows * columns])
  for (long i = FIRST; i < rows; i++)
    for (long j = 0; j < columns; j++)
      a[i * columns + j] = i - FIRST + j;
}

int main(void) {
  double(*a)[COLUMNS] = malloc(sizeof(double[ROWS][COLUMNS]));
  double sum = 0;
#pragma acc data create(a[:ROWS])
  {
    fill_flat(a[0], ROWS, COLUMNS);
#pragma acc parallel loop collapse(2) reduction(+ : sum)
    for (int i = FIRST + 1; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        sum += a[i][j] - a[i - 1][j];
#pragma acc update self(a [FIRST:40])
  }
  printf("%g %g %g\n", a[FIRST + 1][1], a[FIRST + 4][COLUMNS - 1], sum);
  free(a);
}
