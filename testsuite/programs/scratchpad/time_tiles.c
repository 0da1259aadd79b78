/* A stencil with copy-back that is too large for the chip moves under a quarter of the bytes that
   one pass for each kernel would: two arrays for each of two kernels in each step.
   targets: epiphany mppa
   flags on epiphany: -DN=640
   stats on epiphany: bytes.load + bytes.store + bytes.halo < 20 * 4 * 640 * 640 * 8 / 4
   stats on mppa: bytes.load + bytes.store + bytes.halo < 20 * 4 * 1500 * 1500 * 8 / 4 */
#include <stdio.h>

#ifndef N
#define N 1500
#endif
enum { STEPS = 20 };
static double now[N][N], next[N][N];

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      now[i][j] = (i * 7 + j * j) % 23;
#pragma acc data copy(now) create(next)
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        now[i][j] = next[i][j];
  }
  double check = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      check += now[i][j] * now[i][j] * (1 + (i + 3 * j) % 7);
  printf("%.12e\n", check);
}
