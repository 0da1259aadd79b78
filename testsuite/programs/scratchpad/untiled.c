/* What tiles cannot serve: irregular subscripts, atomics, recurrences, overlapping pointers
   and private arrays.
   targets: epiphany epiphany64 mppa mppa-bostan */
#include "parts/check.h"

enum { N = 30000, BINS = 13 };
static unsigned values[N], gathered[N], scattered[N], bins[BINS];
static int order[N];

static void add(int count, unsigned *to, const unsigned *from) {
#pragma acc kernels present(to[:count], from[:count])
  for (int i = 0; i < count; i++)
    to[i] += from[i] + 1;
}

static void push_round(void) {
#pragma acc parallel loop present(values, gathered)
  for (int i = 0; i < N; i++)
    gathered[(i + 1) % N] = values[(i + N - 2) % N] + gathered[(i + 1) % N];
}

static void use_private_arrays(int width, int depth) {
  unsigned total = 0;
#pragma acc parallel loop reduction(+ : total) present(values)
  for (int i = 0; i < N; i += 100) {
    unsigned work[depth][width], large[2000];
    for (int k = 0; k < depth * width; k++)
      work[k / width][k % width] = values[i] + k * k;
    large[i / 15] = 3 * values[i];
    values[i] = work[values[i] % depth][i % width] + large[i / 15];
    total += values[i];
  }
  printf("%u\n", total);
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
    push_round();
    use_private_arrays(7, 9);
    add(N - 1, values + 1, values);
    add(N, scattered, scattered);
    add(N / 2, gathered, gathered + N / 2);
  }
  print_check(values, sizeof values);
  print_check(gathered, sizeof gathered);
  print_check(scattered, sizeof scattered);
  print_check(bins, sizeof bins);
}
