/* run: --target=mncore2 */
#include <math.h>

void refused(int n, double *restrict a, double *restrict b, const int *restrict place,
             unsigned long *restrict seeds) {
#pragma acc parallel loop copy(a[:n], b[:n], place[:n])
  for (int i = 0; i < n; i++)
    a[i] = b[place[i]];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = erf(b[i]);
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    seeds[i] *= 6364136223846793005UL;
#pragma acc serial copy(a[:n])
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}
