/* Gravity between all pairs of bodies, which are an array of structs. */
#include "benchmark.h"

#include <math.h>

typedef struct {
  float x, y, z, mass;
} Body;

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 300), steps = argument(argc, argv, 2, 2);
  Body *restrict body = zeroed(n, sizeof *body);
  float *restrict velocity = zeroed(3L * n, sizeof *velocity);
  for (int i = 0; i < n; i++)
    body[i] = (Body){noise(3L * i), noise(3L * i + 1), noise(3L * i + 2), 1 / (float)n};

#pragma acc data copyin(body [0:n]) copy(velocity [0:3 * n])
  for (int step = 0; step < steps; step++) {
    OMP(parallel for)
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      float ax = 0, ay = 0, az = 0;
      OMP(simd reduction(+ : ax, ay, az))
#pragma acc loop reduction(+ : ax, ay, az)
      for (int j = 0; j < n; j++) {
        float dx = body[j].x - body[i].x, dy = body[j].y - body[i].y, dz = body[j].z - body[i].z;
        float square = dx * dx + dy * dy + dz * dz + 0.01F;
        float pull = body[j].mass / (square * sqrtf(square));
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
      }
      velocity[i] += 0.001F * ax;
      velocity[n + i] += 0.001F * ay;
      velocity[2 * n + i] += 0.001F * az;
    }
    OMP(parallel for simd)
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      body[i].x += 0.001F * velocity[i];
      body[i].y += 0.001F * velocity[n + i];
      body[i].z += 0.001F * velocity[2 * n + i];
    }
  }
  PRINT_CHECK(velocity, 3L * n, 0.0);
  free(body);
  free(velocity);
}
