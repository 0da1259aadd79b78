/* run: --info
   show: *.cl */
static float p[33][33][65], next[33][33][65];

float relax(int steps) {
  float residual = 0;
#pragma acc parallel copy(p) create(next) shadow(p[1][1] [0:1])
  for (int step = 0; step < steps; step++) {
    residual = 0;
#pragma acc loop gang collapse(3) reduction(+ : residual)
    for (int i = 1; i < 32; i++)
      for (int j = 1; j < 32; j++)
        for (int k = 1; k < 64; k++) {
          float change = p[i + 1][j - 1][k] + p[i - 1][j + 1][k] + p[i][j][k - 1] - 3 * p[i][j][k];
          residual += change * change;
          next[i][j][k] = p[i][j][k] + change / 4;
        }
#pragma acc loop gang collapse(3)
    for (int i = 1; i < 32; i++)
      for (int j = 1; j < 32; j++)
        for (int k = 1; k < 64; k++)
          p[i][j][k] = next[i][j][k];
#pragma acc reflect(p, next)
  }
  return residual;
}
