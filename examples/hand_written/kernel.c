/* Between two regions, the host passes device data to a kernel that is written in MNCL. Build it
   with `acc2mncl-cc kernel.c kernel.cl`.
   sources: kernel.cl
   targets: mncore
   stats: device_launches == 3 and bytes.halo == 2 * 8191 * 8
   prints: 4 40 131040 */
#include <acc2mncl_mncl.h>
#include <stdio.h>

enum { PES = 8192, N = 4 * PES };

void central_difference(double *slope, double *height);

static void call_central_difference(void *const *arguments) {
  central_difference(arguments[0], arguments[1]);
}

int main(void) {
  static double height[N], slope[N];
#pragma acc data create(height) copyout(slope)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      height[i] = (double)i * i;
#pragma acc host_data use_device(slope, height)
    acc2mncl_launch_mncl(call_central_difference, (void *[]){slope, height}, 1, (long[]){PES});
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      slope[i] *= 2;
  }
  printf("%g %g %g\n", slope[1], slope[10], slope[N - 8]);
}
