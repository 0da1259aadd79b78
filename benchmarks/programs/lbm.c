/* Lattice Boltzmann, D2Q9: each cell pulls nine populations from its neighbours and relaxes them.
 */
#include "benchmark.h"

enum { Q = 9 };
static const int step_x[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int step_y[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const float weight[Q] = {4.0F / 9,  1.0F / 9,  1.0F / 9,  1.0F / 9, 1.0F / 9,
                                1.0F / 36, 1.0F / 36, 1.0F / 36, 1.0F / 36};

static void stream_and_collide(int n, float out[restrict Q][n][n], float in[restrict Q][n][n]) {
  OMP(parallel for)
#pragma acc parallel loop collapse(2) present(out [0:Q] [0:n] [0:n], in [0:Q] [0:n] [0:n])
  for (int y = 1; y < n - 1; y++) {
    OMP(simd)
    for (int x = 1; x < n - 1; x++) {
      float density = 0, u = 0, v = 0;
      for (int q = 0; q < Q; q++) {
        float f = in[q][y - step_y[q]][x - step_x[q]];
        density += f;
        u += (float)step_x[q] * f;
        v += (float)step_y[q] * f;
      }
      u /= density;
      v /= density;
      for (int q = 0; q < Q; q++) {
        float f = in[q][y - step_y[q]][x - step_x[q]];
        float along = 3 * ((float)step_x[q] * u + (float)step_y[q] * v);
        float balance =
            weight[q] * density * (1 + along + 0.5F * along * along - 1.5F * (u * u + v * v));
        out[q][y][x] = f + 1.2F * (balance - f);
      }
    }
  }
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 100), steps = argument(argc, argv, 2, 10);
  long cells = (long)n * n;
  float *a = zeroed(Q * cells, sizeof *a), *b = zeroed(Q * cells, sizeof *b);
  for (int q = 0; q < Q; q++)
    for (long at = q * cells; at < (q + 1) * cells; at++)
      a[at] = b[at] = weight[q] * (0.9F + 0.2F * noise(at));

#pragma acc data copy(a [0:Q * cells]) copyin(b [0:Q * cells])
  for (int step = 0; step < steps; step += 2) {
    stream_and_collide(n, (float(*)[n][n])b, (float(*)[n][n])a);
    stream_and_collide(n, (float(*)[n][n])a, (float(*)[n][n])b);
  }
  PRINT_CHECK(a + cells, 4 * cells, 0.11);
  free(a);
  free(b);
}
