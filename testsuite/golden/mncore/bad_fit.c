/* run: --target=mncore */
static double a[2048][2048];

void scale(void) {
#pragma acc parallel loop collapse(2) copy(a) L2(a[2][1]) L1(a[1][1]) mab(a[4][4]) pe(a[2][2])
  for (int i = 0; i < 2048; i++)
    for (int j = 0; j < 2048; j++)
      a[i][j] *= 2;
}
