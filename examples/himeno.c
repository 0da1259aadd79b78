/* The Himeno pressure solver with scalar coefficients: diagonal halos, a reduction, extents that
   do not divide evenly. tolerance: 2e-3 */
#include <stdio.h>
#ifndef IMAX
#define IMAX 32
#define JMAX 32
#define KMAX 64
#endif
#define MIMAX (IMAX + 1)
#define MJMAX (JMAX + 1)
#define MKMAX (KMAX + 1)
static float p[MIMAX][MJMAX][MKMAX], wrk1[MIMAX][MJMAX][MKMAX], wrk2[MIMAX][MJMAX][MKMAX],
    bnd[MIMAX][MJMAX][MKMAX];
static float a012 = 1, a3 = 1.0f / 6, b = 0.125f, c = 1, omega = 0.8f;

static float jacobi(int nn) {
  float gosa = 0, s0, ss;
#pragma acc enter data copyin(p[:MIMAX][:MJMAX][:MKMAX], wrk1, wrk2, bnd) shadow(p[1][1][1])
#pragma acc parallel present(p[:MIMAX][:MJMAX][:MKMAX], wrk1, wrk2, bnd) shadow(p[1][1][1])
  {
    int i, j, k, n;
    for (n = 0; n < nn; ++n) {
      gosa = 0.0;
#pragma acc loop gang collapse(3) reduction(+ : gosa)
      for (i = 1; i < IMAX - 1; ++i)
        for (j = 1; j < JMAX - 1; ++j)
          for (k = 1; k < KMAX - 1; ++k) {
            s0 = a012 * (p[i + 1][j][k] + p[i][j + 1][k] + p[i][j][k + 1]) +
                 b * (p[i + 1][j + 1][k] - p[i + 1][j - 1][k] - p[i - 1][j + 1][k] +
                      p[i - 1][j - 1][k]) +
                 b * (p[i][j + 1][k + 1] - p[i][j - 1][k + 1] - p[i][j + 1][k - 1] +
                      p[i][j - 1][k - 1]) +
                 b * (p[i + 1][j][k + 1] - p[i - 1][j][k + 1] - p[i + 1][j][k - 1] +
                      p[i - 1][j][k - 1]) +
                 c * (p[i - 1][j][k] + p[i][j - 1][k] + p[i][j][k - 1]) + wrk1[i][j][k];
            ss = (s0 * a3 - p[i][j][k]) * bnd[i][j][k];
            gosa += ss * ss;
            wrk2[i][j][k] = p[i][j][k] + omega * ss;
          }
#pragma acc loop gang collapse(3)
      for (i = 1; i < IMAX - 1; ++i)
        for (j = 1; j < JMAX - 1; ++j)
          for (k = 1; k < KMAX - 1; ++k)
            p[i][j][k] = wrk2[i][j][k];
#pragma acc reflect(p)
    }
  }
#pragma acc exit data copyout(p[:MIMAX][:MJMAX][:MKMAX]) delete (wrk1, wrk2, bnd)
  return gosa;
}

int main(void) {
  for (int i = 0; i < IMAX; i++)
    for (int j = 0; j < JMAX; j++)
      for (int k = 0; k < KMAX; k++) {
        p[i][j][k] =
            (float)(i * i) / ((IMAX - 1) * (IMAX - 1)) + (i * 5 + j * 3 + k * k) % 11 * 0.25f;
        bnd[i][j][k] = 1;
      }
  printf("%.6e\n", jacobi(4));
  for (int i = 2; i < IMAX; i += 6)
    printf("%.6e\n", p[i][IMAX - i][2 * i]);
}
