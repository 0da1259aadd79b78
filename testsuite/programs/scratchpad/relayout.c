/* Resident arrays whose kernels disagree on the layout, with the host reading and writing between.
   targets: epiphany epiphany64 mppa mppa-bostan */
#include "parts/check.h"

enum { N = 61 };
static unsigned a[N][N], b[N][N], sums[N];

static void smooth(int reach) {
#pragma acc parallel loop collapse(2) present(a, b)
  for (int i = reach; i < N - reach; i++)
    for (int j = 1; j < N - 1; j++)
      b[i][j] = a[i - reach][j] + 3 * a[i + reach][j] + a[i][j - 1] - a[i][j + 1];
}

static void shuffle(void) {
#pragma acc parallel loop collapse(2) present(a, b)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] += b[j][i];
#pragma acc parallel loop present(a)
  for (int j = 0; j < N; j++)
    a[0][j] = a[1][j] + j;
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i][N - 1] = a[i][N - 2] * 3;
#pragma acc parallel loop present(a)
  for (int j = 0; j < N; j++)
    for (int i = 1; i < N; i++)
      a[i][j] += a[i - 1][j];
#pragma acc parallel loop present(a, sums)
  for (int i = 0; i < N; i++) {
    unsigned sum = 0;
    for (int j = 0; j < N; j++)
      sum += a[i][j];
    sums[i] = sum;
  }
#pragma acc parallel loop collapse(2) present(a, b, sums)
  for (int i = N - 1; i >= 0; i -= 2)
    for (int j = 0; j <= i; j++)
      b[i][j] = a[N - 1 - i][j] + sums[j];
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = i * 7 + j * j;
#pragma acc data copy(a, b, sums)
  for (int reach = 1; reach < N / 2; reach += 9) {
    smooth(reach);
#pragma acc update self(b [20:3][:N])
    print_check(b[20], 3 * sizeof *b);
    for (int j = 0; j < N; j++)
      a[30][j] = j + reach;
#pragma acc update device(a [30:1][:N])
    smooth(1);
    shuffle();
  }
  print_check(a, sizeof a);
  print_check(b, sizeof b);
  print_check(sums, sizeof sums);
}
