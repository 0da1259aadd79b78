/* Flat loops and boundary rows between stencil steps leave the arrays where they are.
   stats on mncore: bytes.load < 4 * 128 * 192 * 8 and bytes.store < 4 * 128 * 192 * 8 */
#include "parts/checksum.h"

static void step(int rows, int columns, double *now, double *next) {
#pragma acc parallel loop present(now, next)
  for (int i = 1; i < rows - 1; i++)
    for (int j = 1; j < columns - 1; j++)
      next[i * columns + j] = (now[(i - 1) * columns + j] + now[i * columns + j + 1]) / 2;
#pragma acc parallel loop present(next)
  for (int j = 0; j < columns; j++) {
    next[j] = next[columns + j];
    next[(rows - 1) * columns + j] = 1;
  }
#pragma acc parallel loop present(now, next)
  for (int cell = 0; cell < rows * columns; cell++)
    now[cell] = next[cell] + cell % 3;
}

int main(int argc, char **argv) {
  int rows = argc > 1 ? atoi(argv[1]) : 128, columns = rows + 64;
  double *now = filled(rows * columns), *next = filled(rows * columns);
#pragma acc data copy(now [0:rows * columns]) copyin(next [0:rows * columns])
  for (int time = 0; time < 12; time++)
    step(rows, columns, now, next);
  show(now, rows * columns);
  free(now);
  free(next);
}
