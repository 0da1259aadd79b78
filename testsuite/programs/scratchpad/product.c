/* A matrix product ten times the size of Epiphany's memory moves at most twice 2 n^3 / sqrt(M)
   words, for the M words on the chip.
   targets: epiphany
   stats: bytes.load + bytes.store <= 4 * 2 * 2 * 662**3 / (16 * 8192)**0.5
   stats: peak_local_bytes <= 32768 */
#include <stdio.h>

#ifndef N
#define N 662
#endif
static float a[N][N], b[N][N], c[N][N];

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      a[i][j] = (float)((i + 2 * j) % 5 - 1);
      b[i][j] = (float)((3 * i + j * j) % 7 - 2);
    }
#pragma acc parallel loop collapse(2) copyin(a, b) copyout(c)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      float dot = 0;
      for (int k = 0; k < N; k++)
        dot += a[i][k] * b[k][j];
      c[i][j] = dot;
    }
  long check = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      check += (long)c[i][j] * (1 + (i * 3 + j) % 11);
  printf("%ld\n", check);
}
