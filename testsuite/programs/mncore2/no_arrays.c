/* A unit whose kernels use no array, one of which does nothing.
   targets: mncore2 */
#include <stdio.h>

int main(void) {
  double area = 0;
#pragma acc parallel loop
  for (int i = 0; i < 10; i++)
    continue;
#pragma acc parallel loop reduction(+ : area)
  for (int i = 0; i < 100000; i++)
    area += 4e-5 / (1 + i * 1e-5 * i * 1e-5);
  printf("%.12e\n", area);
}
