/* An acoustic wave to eighth order in space: 25 points, and three buffers that rotate. */
#include "benchmark.h"

static const float weight[5] = {-8.541667F, 1.6F, -0.2F, 0.025397F, -0.001786F};

static void advance(int n, float *restrict out, const float *restrict now,
                    const float *restrict before, const float *restrict speed) {
  long row = n, plane = row * n;
  OMP(parallel for)
#pragma acc parallel loop collapse(3)                                                              \
    present(out [0:n * plane], now [0:n * plane], before [0:n * plane], speed [0:n * plane])
  for (int x = 4; x < n - 4; x++)
    for (int y = 4; y < n - 4; y++) {
      OMP(simd)
      for (int z = 4; z < n - 4; z++) {
        long at = x * plane + y * row + z;
        float curve = weight[0] * now[at];
        for (int r = 1; r <= 4; r++)
          curve += weight[r] * (now[at + r] + now[at - r] + now[at + r * row] + now[at - r * row] +
                                now[at + r * plane] + now[at - r * plane]);
        out[at] = 2 * now[at] - before[at] + speed[at] * curve;
      }
    }
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 40), steps = argument(argc, argv, 2, 10);
  long cells = (long)n * n * n;
  float *before = zeroed(cells, sizeof(float)), *now = zeroed(cells, sizeof(float));
  float *out = zeroed(cells, sizeof(float)), *speed = zeroed(cells, sizeof(float));
  for (long at = 0; at < cells; at++) {
    before[at] = now[at] = out[at] = noise(at);
    speed[at] = 0.05F + 0.01F * (float)(at & 3);
  }

#pragma acc enter data copyin(before [0:cells], now [0:cells], out [0:cells], speed [0:cells])
  for (int step = 0; step < steps; step++) {
    advance(n, out, now, before, speed);
    float *oldest = before;
    before = now;
    now = out;
    out = oldest;
  }
#pragma acc exit data copyout(now [0:cells]) delete (before [0:cells], out [0:cells],              \
                                                     speed [0:cells])
  PRINT_CHECK(now, cells, 0.5);
  free(before);
  free(now);
  free(out);
  free(speed);
}
