/* A copy-back kernel becomes a trade of blocks. Both arrays must still hold the right values,
   edges included, whatever looks at them or changes them between steps.
   targets: mncore mncore-small */
#include "../passes/parts/checksum.h"

enum { N = 70 };
static double old[N][N], new[N][N];

static void steps(int count, int margin) {
  for (int step = 0; step < count; step++) {
#pragma acc parallel loop collapse(2) present(old, new)
    for (int i = margin; i < N - margin; i++)
      for (int j = margin; j < N - margin; j++)
        new[i][j] = (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]) / 4 + 1;
#pragma acc parallel loop collapse(2) present(old, new)
    for (int i = margin; i < N - margin; i++)
      for (int j = margin; j < N - margin; j++)
        old[i][j] = new[i][j];
  }
}

static void disturb(int how) {
  if (how == 0) {
#pragma acc parallel loop present(old)
    for (int j = 0; j < N; j++)
      old[0][j] += j;
  } else if (how == 1) {
#pragma acc parallel loop present(old)
    for (int j = 1; j < N - 1; j++)
      old[5][j] = 0;
  } else if (how == 2) {
    fill(old[N - 2], 2 * N);
#pragma acc update device(old [N - 2:2][:N])
  } else if (how == 3) {
    fill(new[0], 3 * N);
#pragma acc update device(new [0:3][:N])
  } else if (how == 4) {
#pragma acc parallel loop collapse(2) present(old, new)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        old[i][j] += new[i][j];
  } else {
    steps(3, 4);
  }
}

int main(void) {
  for (int how = 0; how < 6; how++)
    for (int later_steps = 0; later_steps < 4; later_steps += 3) {
      fill(*old, N * N);
      fill(*new, N * N);
#pragma acc data copy(old, new)
      {
        steps(3, 1);
        disturb(how);
        steps(later_steps, 1);
      }
      show(*old, N * N);
      show(*new, N * N);
    }
}
