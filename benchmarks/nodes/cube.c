/* A 7-point stencil on arrays that exist only on the device, so that they can outgrow one node. */
#include "../programs/benchmark.h"

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 40), steps = argument(argc, argv, 2, 10);
  float(*now)[n][n] = zeroed(n, sizeof *now), (*next)[n][n] = zeroed(n, sizeof *next);
  double check = 0;
#pragma acc data create(now [0:n], next [0:n])
  {
#pragma acc parallel loop collapse(3)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++)
          now[i][j][k] = next[i][j][k] = noise(((long)i * n + j) * n + k);
    for (int step = 0; step < steps; step++) {
#pragma acc parallel loop collapse(3)
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          for (int k = 1; k < n - 1; k++)
            next[i][j][k] = 0.25F * now[i][j][k] +
                            0.125F * (now[i][j][k - 1] + now[i][j][k + 1] + now[i][j - 1][k] +
                                      now[i][j + 1][k] + now[i - 1][j][k] + now[i + 1][j][k]);
      float(*old)[n][n] = now;
      now = next;
      next = old;
    }
#pragma acc parallel loop collapse(3) reduction(+ : check)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++)
          check += (now[i][j][k] - 0.5) * (now[i][j][k] - 0.5) * (1 + (k & 7));
  }
  printf("%.9e\n", check);
  free(now);
  free(next);
}
