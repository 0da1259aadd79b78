/* Conjugate gradients on a sparse matrix in compressed rows: the Laplacian of a square. */
#include "benchmark.h"

static double dot(int n, const double *a, const double *b) {
  double sum = 0;
  OMP(parallel for simd reduction(+ : sum))
#pragma acc parallel loop reduction(+ : sum) present(a [0:n], b [0:n])
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

static void combine(int n, double *restrict y, double keep, const double *restrict x, double add) {
  OMP(parallel for simd)
#pragma acc parallel loop present(y [0:n], x [0:n])
  for (int i = 0; i < n; i++)
    y[i] = keep * y[i] + add * x[i];
}

static void multiply(int n, double *restrict y, const int *start, const int *column,
                     const double *value, const double *restrict x) {
  OMP(parallel for)
#pragma acc parallel loop present(y [0:n], start [0:n + 1], column, value, x [0:n])
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int entry = start[i]; entry < start[i + 1]; entry++)
      sum += value[entry] * x[column[entry]];
    y[i] = sum;
  }
}

static void build_matrix(int side, int *start, int *column, double *value) {
  int n = side * side, used = 0;
  for (int i = 0; i < n; i++) {
    int neighbours[] = {i - side, i % side > 0 ? i - 1 : -1, i, (i + 1) % side > 0 ? i + 1 : -1,
                        i + side};
    for (int e = 0; e < 5; e++)
      if (neighbours[e] >= 0 && neighbours[e] < n) {
        column[used] = neighbours[e];
        value[used++] = neighbours[e] == i ? 4.001 : -1;
      }
    start[i + 1] = used;
  }
}

int main(int argc, char **argv) {
  int side = argument(argc, argv, 1, 50), steps = argument(argc, argv, 2, 10), n = side * side;
  int *start = zeroed(n + 1, sizeof *start), *column = zeroed(5L * n, sizeof *column);
  double *value = zeroed(5L * n, sizeof *value), *vectors = zeroed(4L * n, sizeof *vectors);
  double *x = vectors, *r = x + n, *p = r + n, *q = p + n;
  build_matrix(side, start, column, value);

#pragma acc data copyin(start [0:n + 1], column [0:5 * n], value [0:5 * n]) copy(x [0:n])          \
    create(r [0:n], p [0:n], q [0:n])
  {
    double square = 0;
    for (int step = 0; step < steps; step++) {
      /* A fresh right-hand side now and then keeps the residual above rounding error. */
      if (step % 100 == 0) {
        for (int i = 0; i < n; i++)
          r[i] = p[i] = noise(i + step);
#pragma acc update device(r [0:n], p [0:n])
        square = dot(n, r, r);
      }
      multiply(n, q, start, column, value, p);
      double length = square / dot(n, p, q), before = square;
      combine(n, x, 1, p, length);
      combine(n, r, 1, q, -length);
      square = dot(n, r, r);
      combine(n, p, square / before, r, 1);
    }
  }
  PRINT_CHECK(x, n, 0);
  free(start);
  free(column);
  free(value);
  free(vectors);
}
