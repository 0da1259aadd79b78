/* Three matrices that are ten times the cut-down machine's 65536 words. The traffic is within twice
   the bound of 2 n^3 / sqrt(M) words.
   targets: mncore-small
   stats: bytes.load + bytes.store <= 2 * 2 * 468**3 / 256 * 8 and peak_local_bytes <= 8192 */
#include "../passes/parts/checksum.h"

static void multiply(int n) {
  double *a = filled(n * n), *b = filled(n * n), *c = filled(n * n);
#pragma acc parallel loop collapse(2) copyin(a[:n * n], b[:n * n]) copyout(c[:n * n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double dot = 0;
      for (int k = 0; k < n; k++)
        dot += a[i * n + k] * b[k * n + j];
      c[i * n + j] = dot;
    }
  show(c, n * n);
  free(a);
  free(b);
  free(c);
}

int main(void) {
  multiply(468);
}
