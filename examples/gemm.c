/* Matrix product through variable-length array parameters. */
#include <stdio.h>
#include <stdlib.h>

static void multiply(int m, int n, int depth, float c[restrict m][n], float a[restrict m][depth],
                     float b[restrict depth][n]) {
#pragma acc parallel loop collapse(2) copyin(a[:m][:depth], b[:depth][:n]) copyout(c[:m][:n])
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float dot = 0;
#pragma acc loop reduction(+ : dot)
      for (int k = 0; k < depth; k++)
        dot += a[i][k] * b[k][j];
      c[i][j] = dot;
    }
}

int main(int argc, char **argv) {
  int m = argc > 1 ? atoi(argv[1]) : 128, n = m, depth = m;
  float(*a)[depth] = malloc(m * sizeof *a), (*b)[n] = malloc(depth * sizeof *b),
  (*c)[n] = malloc(m * sizeof *c);
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      a[i][j] = (i + 2 * j) % 5 - 1;
      b[i][j] = (3 * i + j) % 7 - 2;
    }
  multiply(m, n, depth, c, a, b);
  double check = 0;
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      check += c[i][j] * (1 + (i * 3 + j) % 11);
  printf("%.12e\n", check);
  free(a);
  free(b);
  free(c);
}
