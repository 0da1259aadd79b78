/* run: --target=epiphany --info
   run: --target=mppa --info
   show: *_device.c *_board.c */
enum { N = 200 };
static float a[N][N], b[N][N], c[N][N];
static int bins[8];

double kernels(double scale) {
  double sum = 0;
#pragma acc data copy(a, b, c, bins)
  {
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < N - 1; i++)
      for (int j = 0; j < N; j++)
        b[i][j] = a[i - 1][j] + a[i + 1][(j + 1) % N];
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++) {
        float dot = 0;
        for (int k = 0; k < N; k++)
          dot += a[i][k] * b[k][j];
        c[i][j] = dot;
      }
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < N; i++) {
      sum += c[i][i] / scale;
#pragma acc atomic
      bins[(int)c[i][i] & 7]++;
    }
  }
  return sum;
}
