/* Values that regions leave for the host, and variables that only look constant.
   targets: cpu
   flags: -Wall -Wextra -Werror */
#include <stdio.h>

enum { N = 10 };

static int factor = 2, table[2] = {1, 2}, passed[2] = {1, 2};

static void change(int *value) {
  *value += 5;
}

static void not_constant(void) {
  int out[N], local = 1, counted = 1;
  struct {
    int parts[2];
  } record = {{1, 2}};
  change(&factor);
  change(passed);
  change(&(local));
  change(record.parts + 1);
  table[1]++;
  (counted) += 2;
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    out[i] = factor + table[i % 2] * 10 + passed[i % 2] * 100 + local * 1000 + counted * 10000 +
             record.parts[i % 2] * 100000;
  printf("%d %d\n", out[0], out[1]);
}

static void last_values(int repeats) {
  int out[N], after = 0, around = 0, maybe = 0, jumped = 0;
  for (int step = 0; step < repeats; step++) {
    printf("%d\n", around);
#pragma acc kernels
    for (int i = 0; i < N; i++) {
      after = i + step;
      around = 2 * i;
      maybe = 3 * i;
      jumped = 4 * i;
      out[i] = after + around + maybe + jumped;
    }
  }
  if (repeats > N)
    maybe = 0;
  switch (repeats) {
  case 0:
    jumped = 0;
    __attribute__((fallthrough));
  default:
    printf("%d %d %d %d\n", after, maybe, jumped, out[N - 1]);
  }
}

int main(void) {
  not_constant();
  last_values(2);
}
