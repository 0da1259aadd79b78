/* Divisions and shadows change no result, and a periodic reflect wraps the halo round.
   self-checking
   stats on mncore: bytes.halo > 0 */
#include <stdio.h>

enum { N = 96, STEPS = 3 };

static int a[N][N], b[N][N], expected[N][N], next[N][N];

static void step_on_host(void) {
  for (int i = 0; i < N; i++)
    for (int j = 1; j < N - 1; j++)
      next[i][j] = expected[(i + N - 1) % N][j] + 2 * expected[(i + 1) % N][j] - expected[i][j + 1];
  for (int i = 0; i < N; i++)
    for (int j = 1; j < N - 1; j++)
      expected[i][j] = next[i][j];
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = expected[i][j] = (i * 7 + j * j) % 13;

      // clang-format off
#pragma acc data copy(a) create(b) l2(a,b[4][4]) MAB(a,b[][2]) shadow(a[1][0:1])
  for (int step = 0; step < STEPS; step++) {
#pragma acc reflect(a) width(/periodic/1, 0:1) orthogonal async(1)
#pragma acc wait(1)
    // clang-format on
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
      for (int j = 1; j < N - 1; j++)
        b[i][j] = a[i - 1][j] + 2 * a[i + 1][j] - a[i][j + 1];
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
      for (int j = 1; j < N - 1; j++)
        a[i][j] = b[i][j];
    step_on_host();
  }

  int wrong = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      wrong += a[i][j] != expected[i][j];
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
