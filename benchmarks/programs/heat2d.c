/* A 9-point stencil in its own function, on two buffers that alternate. */
#include "benchmark.h"

static void diffuse(int n, float out[restrict n][n], float in[restrict n][n]) {
  OMP(parallel for)
#pragma acc parallel loop present(out [0:n] [0:n], in [0:n] [0:n])
  for (int i = 1; i < n - 1; i++) {
    OMP(simd)
#pragma acc loop
    for (int j = 1; j < n - 1; j++)
      out[i][j] =
          0.625F * in[i][j] +
          0.0625F * (in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1]) +
          0.03125F * (in[i - 1][j - 1] + in[i - 1][j + 1] + in[i + 1][j - 1] + in[i + 1][j + 1]);
  }
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 100), steps = argument(argc, argv, 2, 10);
  long cells = (long)n * n;
  float *a = zeroed(cells, sizeof *a), *b = zeroed(cells, sizeof *b);
  for (long at = 0; at < cells; at++)
    a[at] = b[at] = noise(at);

#pragma acc data copy(a [0:cells]) copyin(b [0:cells])
  for (int step = 0; step < steps; step += 2) {
    diffuse(n, (float(*)[n])b, (float(*)[n])a);
    diffuse(n, (float(*)[n])a, (float(*)[n])b);
  }
  PRINT_CHECK(a, cells, 0.5);
  free(a);
  free(b);
}
