/* Four flops a point, for counting the instructions of the inner loop. */
#include <stdio.h>

enum { N = 130 };

static float a[N][N], b[N][N];

int main(void) {
  for (int j = 0; j < N; j++)
    a[0][j] = 1;
#pragma acc parallel loop copyin(a) copy(b)
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      b[i][j] = 0.25F * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
  printf("%g\n", b[1][1]);
  return 0;
}
