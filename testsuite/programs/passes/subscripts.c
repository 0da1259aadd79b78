/* Subscripts whose shape the passes must recover. */
#include "parts/checksum.h"

static const int step_x[5] = {0, 1, -1, 0, 0}, step_y[5] = {0, 0, 0, 1, -1};

static inline int at(int row, int column, int columns) {
  return row * columns + column;
}

static void flat_spellings(int n, int m, double *out, const double *in) {
#pragma acc parallel loop
  for (int i = 1; i < n - 1; i++) {
    const double *row = in + i * m;
    double *result = &out[m * i];
    for (int j = 1; j < m - 1; j++)
      result[j] = row[j - 1] + *(row + j + 1) + 2 * in[at(i - 1, j, m)] + 3 * in[j + m + i * m];
  }
}

static void padded(int n, int m, double *out, const double *in) {
#pragma acc kernels
  for (size_t i = 0; i < (size_t)n - 2; i++)
    for (unsigned j = 0; j < (unsigned)m - 2; j++)
      out[(i + 1) * m + j + 1] += in[i * m + j] - in[(i + 2) * m + (j + 2)];
}

static void guarded(int n, int m, double *out, const double *in) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int cell = i * m + j;
      if (i == 0 || j == m - 1)
        continue;
      out[cell] += in[cell - m] + in[cell + 1] + (j > 0 ? in[cell - 1] : 5);
    }
}

static void periodic(int n, int m, double *out, const double *in) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int up = i == 0 ? n - 1 : i - 1, right = j + 1;
      if (right == m)
        right = 0;
      out[i * m + j] +=
          in[up * m + j] + 2 * in[i * m + right] + 3 * in[(i + 1) % n * m + ((j - 2) % m + m) % m];
    }
}

static void clamped(int n, int m, double *out, const double *in) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      out[i * m + j] -= in[(i > 0 ? i - 1 : 0) * m + (j + 1 < m ? j + 1 : m - 1)];
}

static void flat_choices(int n, int m, double *out, const double *in) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int cell = m * i + j, above = i == 0 ? cell : cell - m;
      int right = j == m - 1 ? cell + 1 - m : cell + 1;
      out[cell] += in[above] - 2 * in[right];
    }
}

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

static void clamped_window(int n, int m, double *out, const double *in) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int d = -2; d <= 2; d++) {
        int column = j + d;
        if (column < 0)
          column = 0;
        if (column >= m)
          column = m - 1;
        out[i * m + j] += d * in[LESSER(GREATER(i + d, 0), n - 1) * m + column];
      }
}

static void repeating(int n, int m, double *out, const double *in) {
#pragma acc parallel loop
  for (double *cell = out + 3; cell < out + n * m; cell++)
    *cell += 1;
#pragma acc parallel loop
  for (int i = 0; i < n * m; i++)
    out[i] += in[i % 10] + in[i % m];
#pragma acc parallel loop
  for (int i = 1; i < n * m; i++)
    out[i] += in[i * 2654435761U >> 22];
}

static void periodic_from_one(int n, int m, double *out, const double *in) {
#pragma acc parallel loop collapse(2)
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      out[(i - 1) * m + j - 1] += in[i % n * m + j - 1] - i * in[(i - 1) * m + (j - 2 + m) % m];
}

static void periodic_interior(int n, int m, double *out, const double *in) {
  int rows = n - 2, columns = m - 2;
#pragma acc parallel loop collapse(2)
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j <= columns; j++)
      out[i * m + j] += in[(i % rows + 1) * m + j] - in[i * m + (j == 1 ? columns : j - 1)];
}

static void periodic_by_mask(int n, int m, double *out, const double *in) {
  int side = (n < m ? n : m) & 32;
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++)
      out[i * m + j] += in[((i + 1) & (side - 1)) * m + ((j - 1) & (side - 1))];
}

static void symmetric(int n, int m, double *out, const double *in) {
#pragma acc parallel loop
  for (int i = 0; i < (n < m ? n : m); i++)
#pragma acc loop
    for (int j = i; j < m; j++) {
      out[i * m + j] = in[i * m + j] + j;
      out[j * m + i] = out[i * m + j];
    }
}

static void tables(int n, int m, double *out, const double *in) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int q = 0; q < 5; q++)
        out[i * m + j] += q * in[(i + step_x[q] + n) % n * m + (j + step_y[q] + m) % m];
}

static void window(int n, int m, int radius, double *out, const double *in) {
#pragma acc parallel loop collapse(2)
  for (int i = radius; i < n - radius; i++)
    for (int j = radius; j < m - radius; j++)
      for (int y = i - radius; y <= i + radius; y++)
        for (int x = -radius; x <= radius; x++)
          out[i * m + j] += in[y * m + j + x];
}

static void boundaries(int n, int m, double *out) {
#pragma acc parallel loop
  for (int j = 0; j < m; j++) {
    out[j] = out[m + j];
    out[(n - 1) * m + j] = -out[(n - 2) * m + j];
  }
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    out[i * m] = out[i * m + m - 2];
    out[i * m + m - 1] = out[i * m + 1];
  }
}

static void directions(int n, int m, double *out, const double *in) {
#pragma acc parallel loop
  for (int i = n - 1; i >= 0; i -= 3)
    for (size_t j = m; j-- > 0;)
      out[i * m + j] += in[(n - 1 - i) * m + m - 1 - j];
#pragma acc parallel loop
  for (int i = 0; i < m; i++)
    for (int j = i % 2; j < i; j += 2)
      out[i * m + j] += in[j * m + i];
#pragma acc parallel loop
  for (int i = 5; i < 5; i++)
    out[i] = 0;
}

static void coarsen(int n, int m, double *out, const double *in) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n / 2; i++)
    for (int j = 0; j < m / 2; j++)
      out[i * m + j] +=
          in[2 * i * m + 2 * j] + in[(2 * i + 1) * m + 2 * j + 1] + in[i / 2 * m + j / 2];
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 45, m = n - 8;
  double *in = filled(n * m), *out = filled(n * m);
  void (*const cases[])(int, int, double *, const double *) = {
      flat_spellings,    padded,           guarded,    periodic,
      clamped,           tables,           directions, coarsen,
      flat_choices,      clamped_window,   repeating,  periodic_from_one,
      periodic_interior, periodic_by_mask, symmetric};
#pragma acc data copyin(in [0:n * m]) copy(out [0:n * m])
  {
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
      cases[index](n, m, out, in);
#pragma acc update self(out [0:n * m])
      show(out, n * m);
    }
    window(n, m, n / 20, out, in);
    boundaries(n, m, out);
  }
  show(out, n * m);
  free(in);
  free(out);
}
