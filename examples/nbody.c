/* All-pairs forces: an array of structs, a routine, and every PE reading every body. */
#include <math.h>
#include <stdio.h>
#define N 1500
typedef struct {
  double x, y, z, mass;
} Body;
static Body body[N];
static double pull[N];

#pragma acc routine seq
static double inverse_cube(double square) {
  return 1 / (square * sqrt(square));
}

int main(void) {
  for (int i = 0; i < N; i++)
    body[i] = (Body){i % 11, i % 17 * 0.5, i * 0.01, 1 + i % 3};
#pragma acc parallel loop copyin(body) copyout(pull)
  for (int i = 0; i < N; i++) {
    double fx = 0;
    for (int j = 0; j < N; j++) {
      double dx = body[j].x - body[i].x, dy = body[j].y - body[i].y, dz = body[j].z - body[i].z;
      if (j != i)
        fx += body[j].mass * dx * inverse_cube(dx * dx + dy * dy + dz * dz + 1e-3);
    }
    pull[i] = fx;
  }
  double check = 0;
  for (int i = 0; i < N; i++)
    check += fabs(pull[i]) * (1 + i % 5);
  printf("%.12e\n", check);
}
