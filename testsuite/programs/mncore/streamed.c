/* A stencil on ten times the cut-down machine's memory, and sweeps that carry several variables.
   targets: mncore-small
   stats: peak_local_bytes <= 8192 and pes_used == 64 */
#include "../passes/parts/checksum.h"

enum { N = 70, CELLS = N * N * N, BODIES = 2500 };
static double field[N][N][N], next[N][N][N], position[BODIES], pull[BODIES];

static void stencil(void) {
#pragma acc data copy(field) create(next)
  for (int step = 0; step < 2; step++) {
    double largest = 0;
#pragma acc parallel loop collapse(3) reduction(max : largest)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        for (int k = 2; k < N - 1; k++) {
          next[i][j][k] = field[i - 1][j + 1][k] + field[i + 1][j][k - 2] - field[i][j - 1][k + 1];
          largest = next[i][j][k] > largest ? next[i][j][k] : largest;
        }
#pragma acc parallel loop collapse(3)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        for (int k = 2; k < N - 1; k++)
          field[i][j][k] = next[i][j][k];
    printf("%g\n", largest);
  }
}

static void all_pairs(void) {
#pragma acc parallel loop copyin(position) copy(pull)
  for (int i = 0; i < BODIES; i++) {
    double own = position[i], force = pull[i];
    int near = 0;
    for (int j = 0; j <= i; j++) {
      force += position[j] - own;
      near += position[j] == own;
    }
    pull[i] = force / near;
  }
}

static void filter(void) {
#pragma acc parallel loop copyin(position) copy(pull)
  for (int i = 0; i < BODIES; i += 100)
    for (int j = 2; j < BODIES - 1; j++)
      pull[i] += position[j - 2] * i - position[j + 1];
}

/* One PE takes the loop a part at a time. */
static void histogram(const double *values) {
  int bins[16] = {0};
#pragma acc parallel loop copyin(values[:CELLS]) copy(bins)
  for (int cell = 1; cell < CELLS; cell++) {
#pragma acc atomic update
    bins[(int)(values[cell] - values[cell - 1]) & 15]++;
  }
  for (int bin = 0; bin < 16; bin++)
    printf("%d\n", bins[bin]);
}

int main(void) {
  fill(**field, CELLS);
  fill(position, BODIES);
  fill(pull, BODIES);
  stencil();
  all_pairs();
  filter();
  histogram(**field);
  show(**field, CELLS);
  show(pull, BODIES);
}
