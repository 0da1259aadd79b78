/* Arrays stay in the PEs through a time loop: one is loaded once and both are stored once, with
   eight bytes to spare for each cell's share of the PE numbers, scalars and completions.
   targets: mncore2
   stats: 2 * 256 * 256 * 8 <= bytes.store < 3 * 256 * 256 * 8
   stats: 256 * 256 * 8 <= bytes.load < 2 * 256 * 256 * 8
   stats: bytes.halo > 0 and pes_used == 4096 and peak_local_bytes <= 32768 */
#include "../passes/parts/checksum.h"

enum { N = 256 };
static double a[N][N], b[N][N];

int main(void) {
  fill(a[0], N * N);
#pragma acc data copy(a, b)
  for (int step = 0; step < 6; step++) {
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        b[i][j] = 0.25 * (a[i - 1][j - 1] + a[i + 1][j] + a[i][j - 1] + a[i - 1][j + 1]);
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        a[i][j] = b[i][j];
  }
  show(a[0], N * N);
  show(b[0], N * N);
}
