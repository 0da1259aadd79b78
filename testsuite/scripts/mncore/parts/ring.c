#include <stdio.h>

enum { N = 16384 };
static double a[N], b[N];

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = i;
#pragma acc parallel loop copyin(a) copy(b)
  for (int i = 1; i < N; i++)
    b[i] = a[i - 1];
  printf("%g %g\n", b[2], b[3]);
}
