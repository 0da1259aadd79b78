/* A 7-point stencil on flat arrays whose pointers are swapped after each step. */
#include "benchmark.h"

static void diffuse(int n, float *restrict out, const float *restrict in) {
  long plane = (long)n * n;
  OMP(parallel for)
#pragma acc parallel loop collapse(2) present(out [0:n * plane], in [0:n * plane])
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      OMP(simd)
#pragma acc loop vector
      for (int k = 1; k < n - 1; k++) {
        long at = i * plane + (long)j * n + k;
        out[at] = 0.25F * in[at] + 0.125F * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] +
                                             in[at - plane] + in[at + plane]);
      }
    }
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 40), steps = argument(argc, argv, 2, 10);
  long cells = (long)n * n * n;
  float *now = zeroed(cells, sizeof *now), *next = zeroed(cells, sizeof *next);
  for (long at = 0; at < cells; at++)
    now[at] = next[at] = noise(at);

#pragma acc enter data copyin(now [0:cells], next [0:cells])
  for (int step = 0; step < steps; step++) {
    diffuse(n, next, now);
    float *old = now;
    now = next;
    next = old;
  }
#pragma acc exit data copyout(now [0:cells]) delete (next [0:cells])
  PRINT_CHECK(now, cells, 0.5);
  free(now);
  free(next);
}
