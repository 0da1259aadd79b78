/* Launches that alternate between device programs: those of two files, and two of this file, whose
   library functions do not fit in one Epiphany core together.
   targets: epiphany mppa mppa-bostan
   sources: parts/shift.c
   flags: --info
   compiler says on epiphany: programs_device2.c starts here
   tolerance: 1e-5 */
#include <math.h>
#include <stdio.h>

enum { N = 2000 };
static float a[N], b[N];

void shift(int count, float *restrict to, const float *restrict from);

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = (float)(i % 17);
#pragma acc data copy(a) create(b)
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] = sinf(a[i]) + 2;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] = powf(b[i], 1.5F);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] = tanhf(b[i]) + b[i];
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] = atan2f(b[i], 3) + b[i];
    shift(N, a, b);
  }
  double check = 0;
  for (int i = 0; i < N; i++)
    check += a[i] * (float)(1 + i % 7);
  printf("%.8e\n", check);
}
