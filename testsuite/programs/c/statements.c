/* C's statements inside regions, and the functions that regions call.
   targets: cpu
   flags: -Wall -Wextra -Werror */
#include <stdio.h>
#include <tgmath.h>

enum { N = 16, CASES = 8 };

static int scale = 2;
#pragma acc declare create(scale)

#pragma acc routine seq
static int collatz_steps(int value) {
  int steps = 0;
  while (value != 1) {
    value = value % 2 ? 3 * value + 1 : value / 2;
    steps++;
  }
  return steps;
}

static int factorial(int n) {
  return n < 2 ? 1 : n * factorial(n - 1);
}

static int scaled(int value) {
  static const int table[] = {3, 1, 4, 1};
  return scale * value + table[value % 4];
}
#pragma acc routine(scaled) seq

static double trace(int n, double matrix[n][n + 1]) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += matrix[i][i];
  return sum;
}

static int classify(int value) {
  int points = 0;
  switch (value % 5) {
  case 0:
    points++;
    __attribute__((fallthrough));
  case 1:
  case 2:
    points += 10;
    break;
  default:
    points = -1;
  }
  return points;
}

int main(void) {
  double out[CASES][N], matrix[3][4] = {{1, 2}, {3, 4}, {5, 6, 7}};
  scale = 7;
#pragma acc update device(scale)

#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    out[0][i] = collatz_steps(i + 1) + factorial(i % 6);
    out[1][i] = scaled(i) + classify(i);
    out[2][i] = trace(3, matrix) * i;
    out[3][i] = sqrt((float)i) + pow(i, 2) + fabs(-0.5 * i);

    int count = 0, k = i;
    do
      count++;
    while ((k /= 2) > 0);
    for (;;)
      if (++count % 4 == 0)
        break;
    for (; k < 5;)
      k += 2;
    for (int low = 0, high = i; low < high; low++, high--) {
      if (low == 2)
        continue;
      count += high - low;
    }
    out[4][i] = count + k;

    for (k = 0;; k++)
      if (k * k > i)
        goto found;
  found:
    out[5][i] = k;

    if (i % 2)
      ;
    else
      k = -k;
    out[6][i] = k;
  }

  if (out[0][0] < 0)
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      out[7][i] = -1;
  else
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      if (i % 2)
        out[7][i] = 1;
      else
        out[7][i] = 2;

  for (int row = 0; row < CASES; row++)
    for (int i = 0; i < N; i++)
      printf("%.7g%c", out[row][i], i + 1 < N ? ' ' : '\n');
}
