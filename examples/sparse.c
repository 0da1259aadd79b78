/* CSR product and an atomic histogram: indirect subscripts, data-dependent trip counts.
   may run on the host: mncore mncore2 */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int n = 5000, used = 0, bins[16] = {0};
  int *start = malloc((n + 1) * sizeof *start), *column = malloc(8 * n * sizeof *column);
  double *value = malloc(8 * n * sizeof *value), *x = malloc(n * sizeof *x),
         *y = malloc(n * sizeof *y);
  for (int i = 0; i < n; i++) {
    start[i] = used;
    x[i] = i % 10;
    for (int e = 0; e < i % 8; e++) {
      column[used] = (i * 37 + e * 911) % n;
      value[used++] = e + 0.5;
    }
  }
  start[n] = used;

#pragma acc data copyin(start[:n + 1], column[:used], value[:used], x[:n]) copyout(y[:n]) copy(bins)
  {
#pragma acc parallel loop num_gangs(n / 32) vector_length(32) async(1)
    for (int i = 0; i < n; i++) {
      double dot = 0;
      for (int e = start[i]; e < start[i + 1]; e++)
        dot += value[e] * x[column[e]];
      y[i] = dot;
    }
#pragma acc parallel loop async(1)
    for (int i = 0; i < n; i++) {
#pragma acc atomic update
      bins[(int)y[i] % 16]++;
    }
#pragma acc wait(1)
  }
  double check = 0;
  for (int i = 0; i < n; i++)
    check += y[i] * (1 + i % 7);
  printf("%.12e\n", check);
  for (int i = 0; i < 16; i++)
    printf("%d\n", bins[i]);
}
