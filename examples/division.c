/* Explicit division at every layer, for 2-D and 1-D arrays in one directive. */
#include <stdio.h>
#define N 512
#define M (16 * 1024)
static double a[N][N], b[N][N], c[M];

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      a[i][j] = (i * 3 + j * j) % 17;
      b[i][j] = 0;
    }
  for (int i = 0; i < M; i++)
    c[i] = i % 9;

#pragma acc enter data copyin(a[:N][:N], b[:N][:N], c[:M]) shadow(a[2][1]) L2(a, b[4][4]; c[16])   \
    L1(a, b[4][2]; c[8]) mab(a, b[2][8]; c[16]) pe(a, b[4][1]; c[4])
#pragma acc parallel loop gang collapse(2) present(a, b)
  for (int i = 2; i < N - 2; i++)
    for (int j = 1; j < N - 1; j++)
      b[i][j] = a[i - 2][j] - 2 * a[i + 2][j + 1] + 4 * a[i][j - 1];
#pragma acc parallel loop gang worker present(c)
  for (int i = 0; i < M; i++)
    c[i] = c[i] * c[i] + 1;
#pragma acc exit data copyout(b[:N][:N], c[:M]) delete (a)

  double sb = 0, sc = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      sb += b[i][j] * (1 + (i + 3 * j) % 7);
  for (int i = 0; i < M; i++)
    sc += c[i] * (1 + i % 5);
  printf("%.12e %.12e\n", sb, sc);
}
