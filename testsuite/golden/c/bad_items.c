/* Clauses are checked against their variables' types. */
float f(float *p, float x, int n) {
  static float a[10][20];
#pragma acc enter data copyin(p [2:])
#pragma acc enter data copyin(a [5:6])
#pragma acc enter data copyin(a [0:2] [0:2] [0:2])
#pragma acc enter data copyin(p [0:x])
#pragma acc enter data copyin(n + 1)
#pragma acc enter data copyin(a) L2(a[2][2][2])
#pragma acc enter data copyin(a) pe(a[0][4])
#pragma acc enter data copyin(a) shadow(a[1][-1])
#pragma acc enter data attach(n)
#pragma acc parallel loop reduction(| : x)
  for (int i = 0; i < n; i++)
    x += a[0][i];
#pragma acc parallel loop collapse(n)
  for (int i = 0; i < n; i++)
    p[i] = 0;
#pragma acc reflect(x)
  return x;
}
