/* A routine of another file runs on the PEs, from kernels with literal and run-time sizes alike,
   unless it uses a global variable.
   targets: mncore
   sources: parts/routines.c
   may run on the host: mncore
   stats: device_launches == 3 and host_launches == 1 */
#include "../passes/parts/checksum.h"

#pragma acc routine seq
double local(double x);
#pragma acc routine seq
double scaled(double x);
extern double scale[1];

int main(void) {
  static double fixed[100];
  volatile int length = 100;
  int n = length;
  double *open = filled(n);
#pragma acc parallel loop copyout(fixed)
  for (int i = 0; i < 100; i++)
    fixed[i] = local(i);
#pragma acc parallel loop copy(open[:n])
  for (int i = 0; i < n; i++)
    open[i] = local(open[i]);
#pragma acc parallel loop present(scale)
  for (int i = 0; i < 1; i++)
    scale[i] = 3;
#pragma acc parallel loop copy(open[:n])
  for (int i = 0; i < n; i++)
    open[i] = scaled(open[i]);
  show(fixed, 100);
  show(open, n);
  free(open);
}
