/* Inner loops that are swept in chunks, in the forms that people write.
   targets: epiphany epiphany64 mppa mppa-bostan */
#include "parts/check.h"

enum { ROWS = 131, COLUMNS = 150, DEPTH = 203, FEW = 37, LONG_ROW = 1100000 };
static unsigned a[ROWS][DEPTH], b[DEPTH][COLUMNS], c[ROWS][COLUMNS], gram[ROWS][ROWS];
static unsigned samples[LONG_ROW], least[FEW], where[FEW];

static void multiply(void) {
#pragma acc parallel loop collapse(2) present(a, b, c)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) {
      c[i][j] *= 3;
      for (int k = 0; k < DEPTH; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
#pragma acc parallel loop collapse(2) present(a, b, c)
  for (size_t j = 0; j < COLUMNS; j += 2)
    for (size_t i = 1; i < ROWS; i++) {
      unsigned dot = a[i][0];
      for (size_t k = 1; k < DEPTH - 1; k++)
        dot += a[i][k - 1] * (b[k + 1][j] + b[k][j]);
      c[i][j] = 5 * dot + 7 * c[i][j];
    }
  unsigned total = 0;
#pragma acc parallel loop reduction(+ : total) present(a, gram)
  for (int i = 0; i < ROWS; i++)
#pragma acc loop reduction(+ : total)
    for (int j = 0; j <= i; j++) {
      unsigned dot = 0;
      for (int k = j; k < DEPTH; k++)
        dot += a[i][k] * a[j][k];
      gram[i][j] = dot;
      total += dot;
    }
  printf("%u\n", total);
}

static void find_nearest(void) {
#pragma acc parallel loop copyin(samples) copyout(least, where)
  for (int i = 0; i < FEW; i++) {
    unsigned best = ~0U, place = 0;
    for (int k = 0; k < LONG_ROW; k++) {
      unsigned distance = samples[k] - samples[i] - 1;
      if (distance >= best)
        continue;
      best = distance;
      place = k;
    }
    least[i] = best;
    where[i] = place;
  }
}

int main(void) {
  for (int k = 0; k < DEPTH; k++) {
    for (int i = 0; i < ROWS; i++)
      a[i][k] = i * 5 + k * k;
    for (int j = 0; j < COLUMNS; j++)
      b[k][j] = c[k % ROWS][j] = j * j + 3 * k;
  }
  for (unsigned k = 0; k < LONG_ROW; k++)
    samples[k] = k * 2654435761U;
#pragma acc data copyin(a, b) copy(c, gram)
  multiply();
  find_nearest();
  print_check(c, sizeof c);
  print_check(gram, sizeof gram);
  print_check(least, sizeof least);
  print_check(where, sizeof where);
}
