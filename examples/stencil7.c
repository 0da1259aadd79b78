/* 7-point stencil: default division, shadow and reflect, time loop inside the region. */
#include <stdio.h>
#ifndef STEPS
#define STEPS 10
#endif
static double a[128][128][128], temp[128][128][128];

int main(void) {
  const double c1 = 0.1, c2 = 0.4;
  int count;
  for (int i = 0; i < 128; i++)
    for (int j = 0; j < 128; j++)
      for (int k = 0; k < 128; k++)
        a[i][j][k] = (i * 7 + j * 13 + k * 29) % 31;

#pragma acc parallel create(temp[:128][:128][:128]) copy(a[:128][:128][:128]) shadow(a[1][1][1])
  for (count = 0; count < STEPS; count++) {
#pragma acc loop gang vector collapse(3)
    for (int i = 1; i < 128 - 1; i++)
      for (int j = 1; j < 128 - 1; j++)
        for (int k = 1; k < 128 - 1; k++)
          temp[i][j][k] = c1 * (a[i - 1][j][k] + a[i + 1][j][k] + a[i][j - 1][k] + a[i][j + 1][k] +
                                a[i][j][k - 1] + a[i][j][k + 1]) +
                          c2 * a[i][j][k];
#pragma acc loop gang vector collapse(3)
    for (int i = 1; i < 128 - 1; i++)
      for (int j = 1; j < 128 - 1; j++)
        for (int k = 1; k < 128 - 1; k++)
          a[i][j][k] = temp[i][j][k];
#pragma acc reflect(a)
  }

  double square = 0;
  for (int i = 0; i < 128; i++)
    for (int j = 0; j < 128; j++)
      for (int k = 0; k < 128; k++)
        square += (a[i][j][k] - 15) * (a[i][j][k] - 15) * (1 + (i + 2 * j + 3 * k) % 5);
  printf("%.12e %.12e %.12e %.12e\n", square, a[8][8][4], a[31][32][63], a[126][1][64]);
}
