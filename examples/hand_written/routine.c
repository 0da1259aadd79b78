/* A region calls a routine whose device version is written in MNCL. Build it with
   `acc2mncl-cc routine.c routine.cl`.
   sources: routine.cl
   targets: mncore
   stats: pes_used == 4096
   prints: 0 0.15625 0.5 1 */
#include <stdio.h>

enum { N = 4096 };

#pragma acc routine seq bind(smooth_step_on_pe)
double smooth_step(double x);

int main(void) {
  static double curve[N];
#pragma acc parallel loop copyout(curve)
  for (int i = 0; i < N; i++)
    curve[i] = smooth_step(2.0 * i / N);
  printf("%g %g %g %g\n", curve[0], curve[N / 8], curve[N / 4], curve[N - 1]);
}
