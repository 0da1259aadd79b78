/* Acoustic wave, radius 4: the kernel is in another function, buffers rotate, and the halo is
   wider than a PE's block. tolerance: 1e-4 */
#include <stdio.h>
#include <stdlib.h>
static const float weight[5] = {-8.541667f, 1.6f, -0.2f, 0.025397f, -0.001786f};

static void step(int nx, int ny, int nz, float *restrict out, const float *restrict now,
                 const float *restrict before, const float *restrict speed) {
  /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the directive reads it. */
  long plane = (long)ny * nz, size = nx * plane;
#pragma acc parallel loop collapse(3) present(out[:size], now[:size], before[:size], speed[:size]) \
    copyin(weight)
  for (int x = 4; x < nx - 4; x++)
    for (int y = 4; y < ny - 4; y++)
      for (int z = 4; z < nz - 4; z++) {
        long at = x * plane + y * nz + z;
        float curve = weight[0] * now[at];
#pragma acc loop seq
        for (int r = 1; r <= 4; r++)
          curve += weight[r] * (now[at + r] + now[at - r] + now[at + r * nz] + now[at - r * nz] +
                                now[at + r * plane] + now[at - r * plane]);
        out[at] = 2 * now[at] - before[at] + speed[at] * curve;
      }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 48, nx = n, ny = n + 3, nz = n + 10;
  long size = (long)nx * ny * nz;
  float *before = calloc(size, sizeof(float)), *now = calloc(size, sizeof(float));
  float *out = calloc(size, sizeof(float)), *speed = malloc(size * sizeof(float));
  for (long i = 0; i < size; i++)
    speed[i] = 0.05f + i % 4 * 0.01f;
  now[((long)nx / 2 * ny + ny / 2) * nz + nz / 2] = 100;

#pragma acc enter data copyin(before[:size], now[:size], out[:size], speed[:size])
  for (int t = 0; t < 20; t++) {
    step(nx, ny, nz, out, now, before, speed);
    float *oldest = before;
    before = now, now = out, out = oldest;
  }
#pragma acc update self(now[:size])
#pragma acc exit data delete (before[:size], now[:size], out[:size], speed[:size])

  double energy = 0;
  for (long i = 0; i < size; i++)
    energy += (double)now[i] * now[i] * (1 + i % 3);
  printf("%.8e\n", energy);
}
