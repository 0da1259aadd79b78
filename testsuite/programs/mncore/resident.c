/* Rotating buffers, boundary rows, flat loops and a kernel in another file with other halos all
   work on the blocks where they lie: each array is loaded once, and one is stored.
   targets: mncore
   sources: parts/smooth.c
   stats: bytes.load < 3.2 * 300 * 200 * 8 and bytes.store < 1.1 * 300 * 200 * 8 */
#include "../passes/parts/checksum.h"

void smooth(int rows, int columns, double *out, const double *in);

static double step(int rows, int columns, double *next, const double *now, const double *before) {
  double total = 0;
#pragma acc parallel loop collapse(2) present(next[:rows * columns], now, before)
  for (int i = 1; i < rows - 1; i++)
    for (int j = 1; j < columns - 1; j++)
      next[i * columns + j] =
          (now[(i - 1) * columns + j] + now[i * columns + j + 1]) / 2 - before[i * columns + j] / 8;
#pragma acc parallel loop present(next[:rows * columns])
  for (int j = 0; j < columns; j++)
    next[j] = next[columns + j];
#pragma acc parallel loop reduction(+ : total) present(next[:rows * columns], now)
  for (int cell = 0; cell < rows * columns; cell++)
    total += next[cell] * now[cell];
  return total;
}

int main(void) {
  int rows = 300, columns = 200, cells = rows * columns;
  double *before = filled(cells), *now = filled(cells), *next = filled(cells);
#pragma acc enter data copyin(before[:cells], now[:cells], next[:cells])
  for (int time = 0; time < 9; time++) {
    printf("%.12e\n", step(rows, columns, next, now, before));
    smooth(rows, columns, before, next);
    double *oldest = before;
    before = now, now = next, next = oldest;
  }
#pragma acc exit data copyout(now[:cells]) delete (before[:cells], next[:cells])
  show(now, cells);
  free(before);
  free(now);
  free(next);
}
