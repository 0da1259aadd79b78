/* What tiles cannot serve: irregular subscripts, atomics, recurrences and overlapping pointers.
   targets: epiphany epiphany64 mppa mppa-bostan */
#include <stdio.h>

enum { N = 30000, BINS = 13 };
static unsigned values[N], gathered[N], scattered[N], bins[BINS];
static int order[N];

static void print_check(const unsigned *cells, int count) {
  unsigned check = 0;
  for (int i = 0; i < count; i++)
    check = check * 31 + cells[i];
  printf("%u\n", check);
}

static void add(int count, unsigned *to, const unsigned *from) {
#pragma acc kernels present(to[:count], from[:count])
  for (int i = 0; i < count; i++)
    to[i] += from[i] + 1;
}

int main(void) {
  for (int i = 0; i < N; i++) {
    values[i] = i * i;
    order[i] = i * 7919 % N;
  }
#pragma acc data copy(values, gathered, scattered, bins) copyin(order)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      gathered[i] = values[order[i]] + values[N - 1 - i];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      scattered[order[i]] = gathered[i];
      scattered[order[i]] *= 3;
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
#pragma acc atomic update
      bins[scattered[i] % BINS] += i;
    }
#pragma acc serial
    for (int i = 1; i < N; i++)
      gathered[i] += 3 * gathered[i - 1];
#pragma acc parallel loop
    for (int i = 0; i < N / 2; i++) {
      unsigned even = values[2 * i];
      values[2 * i] = values[2 * i + 1] + gathered[i];
      values[2 * i + 1] = even;
    }
    add(N - 1, values + 1, values);
    add(N, scattered, scattered);
    add(N / 2, gathered, gathered + N / 2);
  }
  print_check(values, N);
  print_check(gathered, N);
  print_check(scattered, N);
  print_check(bins, BINS);
}
