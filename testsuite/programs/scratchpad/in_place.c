/* Streamed kernels that read, in one tile, cells that lie in another tile's stores, and subscripts
   that only a condition keeps inside the array.
   targets: epiphany */
#include "parts/check.h"

enum { N = 340 };
static unsigned a[N][N], b[N][N], triples[N][N][3];

static void relax(int colour) {
#pragma acc parallel loop present(a)
  for (int i = 1; i < N - 1; i++)
#pragma acc loop
    for (int j = 1 + (i + colour) % 2; j < N - 1; j += 2)
      a[i][j] += a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1];
}

static void add_pivot(int k) {
#pragma acc parallel loop collapse(2) present(a)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      if (i != k && j != k)
        a[i][j] += a[i][k] * a[k][j];
}

static void clamp_edges(void) {
#pragma acc parallel loop collapse(2) present(a, b)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      b[i][j] = (i > 0 ? a[i - 1][j] : 1) + (j > 0 ? a[i][j - 1] : 2) +
                (i < N - 1 ? a[i + 1][j] : 3) + (j < N - 1 ? a[i][j + 1] : 4);
#pragma acc parallel loop collapse(2) present(a, b)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = b[i > 0 ? i - 1 : 0][j < N - 1 ? j + 1 : j];
}

static void mix_components(void) {
#pragma acc parallel loop collapse(2) present(a, triples)
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N; j++)
      triples[i][j][0] = triples[i - 1][j][1] + a[i][j];
#pragma acc parallel loop collapse(2) present(triples)
  for (int i = 0; i < N; i++)
    for (int j = 1; j < N; j++)
      triples[i][j][1] += triples[i][j - 1][0];
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = i * 7 + j * j;
#pragma acc data copy(a, triples) create(b)
  for (int step = 0; step < 3; step++) {
    relax(0);
#pragma acc update self(a[:1][:N])
    relax(1);
    add_pivot(100 * step + 5);
    clamp_edges();
    mix_components();
  }
  print_check(a, sizeof a);
  print_check(triples, sizeof triples);
}
