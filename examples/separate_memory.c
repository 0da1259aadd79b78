/* Device memory is not host memory, so this differs from a serial build.
   prints: 1 1 12 1 12 12 */
#include <stdio.h>
#define N 20000
static float a[N];

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = 1;
#pragma acc enter data copyin(a)
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] += 11;
  printf("%g %g\n", a[100], a[N - 1]);
#pragma acc update self(a [50:100])
  printf("%g %g\n", a[100], a[N - 1]);
  a[100] = -5;
#pragma acc exit data copyout(a)
  printf("%g %g\n", a[100], a[N - 1]);
}
