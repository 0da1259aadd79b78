/* Time steps as programs write them, in a cache so small that every chain is cut into many tiles.
   Cells are hashes, so the results are exact.
   targets: cpu
   environment: ACC2MNCL_CACHE_BYTES=32768 OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive */
#include <stdio.h>

enum { STEPS = 21, N = 150, M = 131, DEPTH = 60 };
static unsigned old[N][M], now[N][M], next[N][M];
static unsigned cube[DEPTH][40][19], other[DEPTH][40][19];

static void fill(unsigned *cells, int count, unsigned seed) {
  for (int i = 0; i < count; i++)
    cells[i] = seed = seed * 1103515245 + 12345;
}

static void show(const unsigned *cells, int count) {
  unsigned hash = 0;
  for (int i = 0; i < count; i++)
    hash = hash * 33 + cells[i];
  printf("%u\n", hash);
}

static void leapfrog_with_a_source(void) {
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(2)
    for (int i = 2; i < N - 2; i++)
      for (int j = 1; j < M - 1; j++)
        next[i][j] = 3 * now[i - 2][j] + 5 * now[i + 2][j - 1] + now[i][j + 1] - old[i][j];
#pragma acc serial
    next[N / 2][M / 3] += step;
#pragma acc parallel loop collapse(2)
    for (int i = 2; i < N - 2; i++)
      for (int j = 1; j < M - 1; j++) {
        old[i][j] = now[i][j];
        now[i][j] = next[i][j];
      }
    if (step == 13) {
#pragma acc update self(old [7:1] [0:M])
      printf("%u\n", old[7][9]);
    }
  }
}

static void ghost_cells_and_a_flat_copy(int n, int m, unsigned *u, unsigned *v) {
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop present(u [0:n * m])
    for (int j = 0; j < m; j++) {
      u[j] = u[(n - 2) * m + j];
      u[(n - 1) * m + j] = u[m + j];
    }
#pragma acc parallel loop present(u [0:n * m])
    for (int i = 0; i < n; i++) {
      u[i * m + 0] = u[i * m + m - 2];
      u[i * m + m - 1] = u[i * m + 1];
    }
#pragma acc parallel loop present(u [0:n * m], v [0:n * m])
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        v[i * m + j] = 7 * u[(i - 1) * m + j + 1] + 3 * u[(i + 1) * m + j - 1];
#pragma acc parallel loop present(u [0:n * m], v [0:n * m])
    for (int k = 0; k < n * m; k++)
      u[k] = v[k];
  }
}

static void red_and_black_with_a_sum(void) {
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
#pragma acc loop
      for (int j = 1 + (i + step) % 2; j < M - 1; j += 2)
        now[i][j] += 3 * now[i - 1][j] + now[i + 1][j] + 5 * now[i][j - 1] + now[i][j + 1];
    if (step % 8 < 7)
      continue;
    unsigned sum = 0;
#pragma acc parallel loop collapse(2) reduction(+ : sum)
    for (int j = 0; j < M; j++)
      for (int i = 0; i < N; i++)
        sum += now[i][j] * (i + j);
    printf("%u\n", sum);
  }
}

static void periodic_cube(void) {
#pragma acc parallel copy(cube) create(other)
  for (int step = 0; step < STEPS; step++) {
#pragma acc loop collapse(3)
    for (int k = 0; k < 19; k++)
      for (int j = 0; j < 40; j++)
        for (int i = 0; i < DEPTH; i++)
          other[i][j][k] = 3 * cube[(i + 1) % DEPTH][(j + 39) % 40][k] +
                           cube[(i + DEPTH - 1) % DEPTH][(j + 1) % 40][(k + 1) % 19];
#pragma acc loop collapse(3)
    for (int i = 0; i < DEPTH; i++)
      for (int j = 0; j < 40; j++)
        for (int k = 0; k < 19; k++)
          cube[i][j][k] = other[i][j][k];
  }
}

static void only_the_last_sum_is_used(int steps) {
  unsigned sum = 7, total = 0;
#pragma acc parallel copy(sum, total)
  for (int step = steps; step > 0; step -= 2) {
    unsigned used = 0;
    sum = step;
#pragma acc loop collapse(2) reduction(+ : sum)
    for (int i = 1; i < N; i++)
      for (int j = 0; j < M; j++) {
        next[i][j] = 3 * now[i - 1][j] + now[i][j];
        sum += next[i][j];
      }
#pragma acc loop collapse(2) reduction(+ : used)
    for (int i = 1; i < N; i++)
      for (int j = 0; j < M; j++) {
        now[i][j] = next[i][j];
        used += now[i][j];
      }
    total += used;
  }
  printf("%u %u\n", sum, total);
}

static void scattered_rows(void) {
  unsigned *u[N], *v[N];
  for (int i = 0; i < N; i++) {
    u[i] = old[i * 7 % N];
    v[i] = next[i * 11 % N];
  }
#pragma acc data copy(u [0:N] [0:M], v [0:N] [0:M])
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < M - 1; j++)
        v[i][j] = 3 * u[i - 1][j] + u[i + 1][j + 1];
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < M - 1; j++)
        u[i][j] = v[i][j];
  }
}

int main(void) {
  fill((unsigned *)old, N * M, 1);
  fill((unsigned *)now, N * M, 2);
  fill((unsigned *)next, N * M, 3);
  fill((unsigned *)cube, DEPTH * 40 * 19, 4);
#pragma acc data copy(old, now, next)
  {
    leapfrog_with_a_source();
    ghost_cells_and_a_flat_copy(N, M, (unsigned *)now, (unsigned *)old);
    red_and_black_with_a_sum();
    only_the_last_sum_is_used(0);
    only_the_last_sum_is_used(STEPS + 1);
  }
  scattered_rows();
  periodic_cube();
  show((unsigned *)old, N * M);
  show((unsigned *)now, N * M);
  show((unsigned *)next, N * M);
  show((unsigned *)cube, DEPTH * 40 * 19);
}
