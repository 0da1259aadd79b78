/* As written for a GPU: no extensions, heap arrays, run-time sizes, an index macro, a convergence
 * test. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define AT(i, j) ((i)*cols + (j))

int main(int argc, char **argv) {
  int rows = argc > 1 ? atoi(argv[1]) : 301, cols = argc > 2 ? atoi(argv[2]) : 203;
  double *restrict u = calloc((size_t)rows * cols, sizeof *u);
  double *restrict next = calloc((size_t)rows * cols, sizeof *next);
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      u[AT(i, j)] = (i * 11 + j * 5) % 23;

  double change = 1;
  int sweeps = 0;
#pragma acc data copy(u [0:rows * cols]) create(next [0:rows * cols])
  while (change > 0.05 && sweeps < 200) {
    change = 0;
#pragma acc parallel loop reduction(max : change)
    for (int i = 1; i < rows - 1; i++) {
#pragma acc loop reduction(max : change)
      for (int j = 1; j < cols - 1; j++) {
        next[AT(i, j)] = 0.2 * (u[AT(i, j)] + u[AT(i, j + 1)] + u[AT(i, j - 1)] + u[AT(i - 1, j)] +
                                u[AT(i + 1, j)]);
        change = fmax(change, fabs(next[AT(i, j)] - u[AT(i, j)]));
      }
    }
#pragma acc kernels
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < cols - 1; j++)
        u[AT(i, j)] = next[AT(i, j)];
    sweeps++;
  }

  double check = 0;
  for (int i = 0; i < rows * cols; i++)
    check += u[i] * (1 + i % 7);
  printf("%d %.12e %.12e\n", sweeps, change, check);
  free(u);
  free(next);
}
