/* Chains of streamed launches: rotating buffers, boundary kernels, components, a closing reduction,
   and a host that interrupts. The largest size exceeds Epiphany's window.
   targets: epiphany epiphany64 mppa mppa-bostan */
#include "parts/check.h"

#include <stdlib.h>

static void step(int rows, int columns, unsigned *restrict out, const unsigned *restrict now,
                 const unsigned *restrict before) {
#pragma acc parallel loop collapse(2) present(out, now, before)
  for (int i = 2; i < rows - 1; i++)
    for (int j = 1; j < columns - 1; j++)
      out[i * columns + j] = now[(i - 2) * columns + j + 1] + 3 * now[(i + 1) * columns + j] +
                             now[i * columns + j - 1] - before[i * columns + j];
#pragma acc parallel loop present(out)
  for (int j = 0; j < columns; j++)
    out[(rows - 1) * columns + j] = out[(rows - 2) * columns + j] + 1;
#pragma acc parallel loop present(out)
  for (int i = 0; i < rows; i++)
    out[i * columns] = out[i * columns + 1] * 5;
}

static void rotate(int rows, int columns, int steps) {
  long size = (long)rows * columns;
  unsigned *before = calloc(size, sizeof *before), *now = calloc(size, sizeof *now);
  unsigned *out = calloc(size, sizeof *out), sum = 0;
  for (long i = 0; i < size; i++)
    now[i] = i * i;
#pragma acc enter data copyin(before[:size], now[:size], out[:size])
  for (int t = 0; t < steps; t++) {
    step(rows, columns, out, now, before);
    unsigned *oldest = before;
    before = now, now = out, out = oldest;
    if (t == steps / 2) {
      now[size / 2] = 77;
#pragma acc update device(now [size / 2:1])
    }
  }
#pragma acc parallel loop collapse(2) reduction(+ : sum) present(now[:size])
  for (int i = 1; i < rows; i++)
    for (int j = 0; j < columns; j++)
      sum += now[i * columns + j] ^ now[(i - 1) * columns + j];
#pragma acc exit data copyout(before[:size], now[:size], out[:size])
  printf("%u\n", sum);
  print_check(before, size * sizeof *before);
  print_check(now, size * sizeof *now);
  print_check(out, size * sizeof *out);
  free(before);
  free(now);
  free(out);
}

enum { SIDE = 301 };
static unsigned fields[2][SIDE][SIDE];

static void stagger(void) {
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++)
      fields[0][i][j] = i * 5 + j * j;
#pragma acc data copy(fields)
  for (int t = 0; t < 9; t++) {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < SIDE - 1; i++)
      for (int j = 0; j < SIDE - 1; j++)
        fields[1][i][j] += fields[0][i + 1][j] - 3 * fields[0][i][j + 1];
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < SIDE; i++)
      for (int j = 1; j < SIDE; j++)
        if ((i + j + t) % 3)
          fields[0][i][j] += fields[1][i - 1][j] + fields[1][i][j - 1];
  }
  print_check(fields, sizeof fields);
}

int main(void) {
  rotate(333, 257, 40);
  rotate(40, 9001, 5);
  rotate(1800, 1777, 4);
  stagger();
}
