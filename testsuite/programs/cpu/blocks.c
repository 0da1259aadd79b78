/* Nests with inner loops, at sizes below, at and between multiples of a register block.
   targets: cpu
   flags: -O2 -march=native --info
   compiler says: register blocks over i and j, with 1 packed operand
   compiler says: vector loop over i, around the inner loops
   compiler says: vector reduction over k */
#include <math.h>
#include <stdio.h>

enum { MOST = 101, CELLS = MOST * MOST };
typedef struct {
  double x, y, mass;
} Body;

static double a[CELLS], b[CELLS], c[CELLS], force[MOST];
static Body bodies[MOST];

static void show(const double *cells, int count) {
#pragma acc update self(cells [0:count])
  double check = 0;
  for (int i = 0; i < count; i++)
    check += cells[i] * (1 + i % 11);
  printf("%.10e\n", check);
}

static void products(int m, int n, int depth) {
  double total = 1;
#pragma acc parallel loop collapse(2) reduction(+ : total)
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double dot = 0;
      for (int k = 0; k < depth; k++)
        dot += a[i * depth + k] * b[j * depth + k];
      c[i * n + j] = dot - c[i * n + j] / 2;
      total += dot;
    }
  printf("%.10e\n", total);
#pragma acc kernels
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      c[i * n + j] *= 0.5;
      for (int k = 1; k < depth; k++)
        c[i * n + j] += 2 * a[i * depth + k] * b[k * n + j];
    }
#pragma acc parallel loop
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++)
      c[i * n + j] /= 4;
    for (int k = 0; k < depth; k++) {
      double factor = a[i * depth + k];
      for (int j = 0; j < n; j++)
        c[i * n + j] += factor * b[k * n + j];
    }
  }
  show(c, CELLS);
}

/* With `to` and `from` the same, each trip of the inner loop sees the one before. */
static void accumulate(int n, int trips, double *to, const double *from) {
#pragma acc parallel loop present(to [0:n], from [0:n])
  for (int i = 0; i < n; i++)
    for (int k = 0; k < trips; k++)
      to[i] += from[i] / (8 + k);
}

static void all_pairs(int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    double pull = 0, nearest = 1e9;
    for (int j = 0; j < n + 3; j++) {
      if (j == i || j >= n)
        continue;
      double dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y;
      pull += bodies[j].mass * dx / sqrt(dx * dx + dy * dy);
      nearest = fmin(nearest, fabs(dx));
    }
    force[i] = pull + nearest;
  }
  show(force, MOST);
}

static void filters(int m, int n, int radius) {
#pragma acc parallel loop collapse(2)
  for (int i = radius; i < m - radius; i++)
    for (int j = radius; j < n - radius; j++) {
      double sum = 0;
      for (int p = -radius; p <= radius; p++) {
        double row = 0;
        for (int q = -radius; q <= radius; q++)
          row += a[(i + p) * n + j + q] * b[q + radius];
        sum += row * (p + 3);
      }
      c[i * n + j] = sum;
    }
#pragma acc parallel loop
  for (int i = 0; i < m; i++) {
    force[i] = 1;
    for (int k = 0; k < n; k++)
      force[i] += a[i * n + k] * b[k];
  }
  show(c, CELLS);
  show(force, MOST);
}

/* With `to` one past `from`, a row's cells depend on each other. */
static void rows_with_ends(int m, int n, double *to, const double *from) {
#pragma acc parallel loop present(to [0:m * n], from [0:m * n])
  for (int i = 0; i < m; i++) {
    double sum = 0;
    for (int j = 1; j < n - 1; j++) {
      to[i * n + j] = from[i * n + j] / 2 + j;
      sum += from[i * n + j];
    }
    force[i] = sum;
  }
  show(c, CELLS);
  show(force, MOST);
}

int main(void) {
  static const int sizes[][3] = {{5, 70, 9}, {6, 32, 1}, {13, 31, 40}, {64, 64, 0}, {97, 101, 67}};
  for (int i = 0; i < CELLS; i++) {
    a[i] = i * i % 13;
    b[i] = i * i % 7;
    bodies[i % MOST] = (Body){i % MOST * 0.5, i % 17, 1 + i % 3};
  }
#pragma acc data copyin(a, b, c, bodies, force)
  for (int s = 0; s < 5; s++) {
    products(sizes[s][0], sizes[s][1], sizes[s][2]);
    accumulate(sizes[s][1], s + 1, c, a);
    accumulate(sizes[s][1], s + 1, c, c);
    show(c, CELLS);
    all_pairs(sizes[s][1]);
    rows_with_ends(sizes[s][0] - 1, sizes[s][1], c, a);
    rows_with_ends(sizes[s][0] - 1, sizes[s][1], c + 1, c);
    filters(sizes[s][0], sizes[s][1], s % 3);
  }
}
