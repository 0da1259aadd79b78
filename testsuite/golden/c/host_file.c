/* The host file keeps the user's comments, macros and other pragmas.
   run: --target=cpu -DROWS=8
   show: *_host.c */
#include <stdio.h>

#ifndef ROWS
#define ROWS 4
#endif
#define COLUMNS (2 * ROWS)

int main(void) {
  static double grid[ROWS][COLUMNS]; // zero at first
  double sum = 0;
#pragma acc data create(grid[:ROWS][:COLUMNS]) pe(grid[2][2])
  {
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < ROWS; i++)
      sum += grid[i][0] = i;
#pragma acc update self(grid [1:2]) if (sum > 0)
  }
#pragma GCC unroll 2
  for (int i = 1; i < 3; i++)
    printf("%g %g\n", grid[i][0], sum);
}
