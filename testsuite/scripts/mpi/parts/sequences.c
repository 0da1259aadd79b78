/* Runs kernels of many shapes in pseudo-random sequences, on grids from one cell upwards, so that
   each meets the blocks, halos and replicas that the others leave behind. One line a sequence. */
#include <stdio.h>
#include <stdlib.h>

enum { SEQUENCES = 300, STEPS = 12, GRIDS = 3, KINDS = 4 };

static unsigned long state;
static unsigned checksum;
static int n, m;
static unsigned *v;

static int pick(int count) {
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return (int)((state >> 33) % count);
}

#define KERNEL(name) static void name(unsigned a[n][m], __attribute__((unused)) unsigned b[n][m])

KERNEL(stencil) {
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      a[i][j] = b[i - 1][j] + 3 * b[i + 1][j] + 5 * b[i][j - 1] + 7 * b[i + 1][j + 1];
}

KERNEL(periodic) {
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i][j] = b[(i + n - 1) % n][j] + 3 * b[(i + 1) % n][(j + 1) % m] + 1;
}

KERNEL(some_rows) {
  int first = pick(n), end = first + pick(n - first) + 1;
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = first; i < end; i++)
    for (int j = 0; j < m; j++)
      a[i][j] = b[i][j] + i;
}

KERNEL(copy_row) {
#pragma acc parallel loop present(a [0:n])
  for (int j = 0; j < m; j++)
    a[0][j] = a[n - 1][j] + 1;
}

KERNEL(copy_column) {
  int column = pick(m);
#pragma acc parallel loop present(a [0:n])
  for (int i = 0; i < n; i++)
    a[i][column] = a[i][0] * 3 + 1;
}

KERNEL(edit_rows_on_host) {
  int first = pick(n), end = first + pick(n - first) + 1;
  int column = pick(m);
#pragma acc update self(a [first:end - first])
  for (int i = first; i < end; i++)
    a[i][column] += 9;
#pragma acc update device(a [first:end - first])
}

KERNEL(send_one_cell) {
  int row = pick(n);
  int column = pick(m);
  a[row][column] = row + 77;
#pragma acc update device(a [row:1] [column:1])
}

KERNEL(add_and_reduce) {
  unsigned total = 0;
#pragma acc parallel loop collapse(2) reduction(+ : total) present(a [0:n], b [0:n])
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++) {
      a[i][j] += b[i - 1][j];
      total += a[i][j];
    }
  checksum += total;
}

KERNEL(red_black) {
  int row = pick(n);
#pragma acc parallel loop collapse(2) present(a [0:n])
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      if ((i + j + row) % 2)
        a[i][j] += a[i - 1][j] + a[i + 1][j] + 3 * a[i][j - 1] + a[i][j + 1];
}

KERNEL(swap_pairs) {
  int row = pick(n);
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = row % 2; i < n - 1; i += 2)
    for (int j = 0; j < m; j++) {
      a[i][j] = b[i + 1][j];
      a[i + 1][j] = b[i][j] + 1;
    }
}

KERNEL(sum_rows) {
#pragma acc parallel loop present(a [0:n], v [0:n])
  for (int i = 0; i < n; i++) {
    unsigned sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i][j];
    v[i] = sum;
  }
}

KERNEL(add_vector) {
  int row = pick(n);
#pragma acc parallel loop collapse(2) present(a [0:n], v [0:n])
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i][j] += v[i - 1] + v[row];
}

KERNEL(flat) {
  unsigned *to = a[0], *from = b[0];
#pragma acc parallel loop present(to [0:n * m], from [0:n * m])
  for (int k = 1; k < n * m; k++)
    to[k] += from[k - 1];
}

KERNEL(move_down) {
  int row = pick(n);
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = 0; i < n - row; i++)
    for (int j = 0; j < m; j++)
      a[i + row][j] = b[i][j] + 2;
}

KERNEL(two_outputs) {
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = 2; i < n; i++)
    for (int j = 0; j < m - 1; j++) {
      a[i][j] += 1;
      if (a[i][j] & 4)
        b[i - 1][j + 1] = a[i][j];
    }
}

KERNEL(mirror) {
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = n - 1; i >= 0; i -= 3)
    for (int j = 0; j < m; j++)
      a[i][j] ^= b[n - 1 - i][j];
}

KERNEL(one_cell) {
  int row = pick(n);
  int column = pick(m);
#pragma acc serial present(a [0:n])
  a[row][column] += a[0][0];
}

KERNEL(clamped) {
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i][j] = b[i > 0 ? i - 1 : 0][j] + b[i][j < m - 1 ? j + 1 : j];
}

KERNEL(guarded) {
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      unsigned sum = b[i][j];
      if (i > 0)
        sum += b[i - 1][j];
      if (j < m - 1)
        sum += b[i][j + 1];
      a[i][j] = sum;
    }
}

KERNEL(transpose) {
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = 0; i < (n < m ? n : m); i++)
    for (int j = 0; j < (n < m ? n : m); j++)
      a[i][j] += b[j][i];
}

KERNEL(eliminate) {
  int row = pick(n);
#pragma acc parallel loop collapse(2) present(a [0:n])
  for (int i = row + 1; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i][j] -= a[row][j];
}

KERNEL(sweep) {
#pragma acc parallel loop present(a [0:n], b [0:n])
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++)
      a[i][j] += a[i - 1][j] + b[i][j];
}

KERNEL(refine) {
#pragma acc parallel loop collapse(2) present(a [0:n], b [0:n])
  for (int i = 0; i < n / 2; i++)
    for (int j = 0; j < m / 2; j++)
      a[2 * i][2 * j + 1] += b[i][j];
}

KERNEL(diagonal) {
#pragma acc parallel loop present(a [0:n], b [0:n])
  for (int i = 0; i < (n < m ? n : m); i++)
    a[i][i] += b[i][i];
}

static __typeof__(stencil) *const kernels[] = {
    stencil,       periodic,       some_rows,   copy_row,   copy_column, edit_rows_on_host,
    send_one_cell, add_and_reduce, red_black,   swap_pairs, sum_rows,    add_vector,
    flat,          move_down,      two_outputs, mirror,     one_cell,    clamped,
    guarded,       transpose,      eliminate,   sweep,      refine,      diagonal};

static unsigned *new_grid(int cells) {
  unsigned *grid = malloc(cells * sizeof *grid);
  for (int i = 0; i < cells; i++)
    grid[i] = pick(1000000);
#pragma acc enter data copyin(grid [0:cells])
  return grid;
}

static void finish_grid(unsigned *grid, int cells) {
#pragma acc exit data copyout(grid [0:cells])
  for (int i = 0; i < cells; i++)
    checksum = checksum * 31 + grid[i];
  free(grid);
}

/* A sequence keeps to a few kinds of kernel, one of which reads a halo, so that chains form. */
static void run_steps(unsigned *const *grids) {
  int kinds[KINDS] = {pick(2)};
  for (int k = 1; k < KINDS; k++)
    kinds[k] = pick(sizeof kernels / sizeof *kernels);
  for (int step = 0; step < STEPS; step++) {
    int to = pick(GRIDS), from = (to + 1 + pick(GRIDS - 1)) % GRIDS;
    kernels[kinds[pick(KINDS)]]((void *)grids[to], (void *)grids[from]);
  }
}

int main(void) {
  for (int seed = 0; seed < SEQUENCES; seed++) {
    state = seed;
    checksum = 0;
    n = seed % 3 > 0 ? 60 + pick(140) : 1 + pick(7);
    m = seed % 3 > 1 ? 60 + pick(100) : 1 + pick(9);
    unsigned *grids[GRIDS];
    for (int g = 0; g < GRIDS; g++)
      grids[g] = new_grid(n * m);
    v = new_grid(n);
    run_steps(grids);
    for (int g = 0; g < GRIDS; g++)
      finish_grid(grids[g], n * m);
    finish_grid(v, n);
    printf("%d: %d x %d, %u\n", seed, n, m, checksum);
  }
  return 0;
}
