/* Kernels that cannot be distributed run in order on one PE, and inner loops whose trips differ
   between PEs are masked.
   targets: mncore */
#include "../passes/parts/checksum.h"

enum { N = 60 };
static double values[N], scattered[N], square[N][N];
static int places[N], bins[8];

static void in_order(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    scattered[places[i]] = values[i];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
#pragma acc atomic update
    bins[(int)values[i] % 8] += i;
  }
#pragma acc serial
  for (int i = 1; i < N; i++)
    values[i] += values[i - 1];
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    for (int j = i; j < N; j++) {
      square[i][j] += i;
      square[j][i] = -square[i][j];
    }
}

static void masked(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    double sum = 0;
    for (int j = N - 1 - i % 5; j > i; j -= 3)
      sum += square[i][j];
    int first;
    for (first = i; first < N; first++) {
      if (square[i][first] < 3)
        continue;
      if (square[i][first] > 12 + i)
        break;
      sum++;
    }
    scattered[i] += sum * first;
  }
}

int main(void) {
  fill(values, N);
  fill(*square, N * N);
  for (int i = 0; i < N; i++)
    places[i] = i * 7 % N;
#pragma acc data copy(values, scattered, square, bins) copyin(places)
  {
    in_order();
    masked();
  }
  show(values, N);
  show(scattered, N);
  show(*square, N * N);
  for (int bin = 0; bin < 8; bin++)
    printf("%d\n", bins[bin]);
}
