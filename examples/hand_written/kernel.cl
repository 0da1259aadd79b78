/* The kernel that kernel.c launches. Each PE takes four cells. */
#include "mncl.h"

__kernel void central_difference(__global double *_arg_slope, __global double *_arg_height) {
  __private double height[6] = {0}, slope[4];
  bm2 double cells_bm2[4 * 512];
  bm1 double cells_bm1[4 * 64];
  distribute(cells_bm1, cells_bm2, _arg_height, 4);
  distribute_pe(&height[1], cells_bm1, 4);

  int height_size[1] = {6};
  int height_shadow[1][2] = {{1, 1}};
  halo_comm(height, sizeof(double), 1, height_size, height_shadow);
  for (int i = 0; i < 4; i++)
    slope[i] = (height[i + 2] - height[i]) / 2;

  collect_pe(cells_bm1, slope, 4);
  collect(_arg_slope, cells_bm2, cells_bm1, 4);
}
