/* Branches, jumps, loops, calls and subscripts, on PEs that have none of them.
   targets: mncore2 */
#include "../passes/parts/checksum.h"

enum { N = 200, M = 40 };
typedef struct {
  double place[2];
  int kind;
} Particle;

static double a[N][M], b[N][M], row[N];
static Particle particles[N];
static const double weights[4] = {0.5, 2, -1, 7};

#pragma acc routine seq
static int steps_to_one(int number) {
  for (int steps = 0;; steps++) {
    if (number <= 1)
      return steps;
    number = number % 2 ? 3 * number + 1 : number / 2;
  }
}

static void jumps(int zero) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    double value = 0;
    if (i % 7 == 0)
      continue;
    switch (i % 5) {
    case 0:
      value += 1; /* falls through */
    case 3:
      value += 10;
      break;
    default:
      if (i > 100)
        goto done;
      value -= 3;
    }
    if (zero)
      value += N % zero;
    value += steps_to_one(i % 24);
  done:
    row[i] = value + weights[i % 4];
  }
  show(row, N);
}

static void inner_loops(int m) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    int k, trips = 0;
    double previous = 1, current = 1;
    for (k = 0; k < m; k++) {
      if (a[i][k] == 15)
        break;
      if (a[i][k] < 3)
        continue;
      double next = previous + current * 0.25;
      previous = current;
      current = next;
    }
    for (int j = i % m; j >= 0; j -= 3)
      current += a[i][j];
    do
      trips++;
    while (trips * trips < i);
    row[i] = current + 100 * k + trips;
  }
  show(row, N);
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    for (int k = 1; k < m; k++)
      a[i][k] = 0.5 * a[i][k - 1] + a[i][k] - 0.25 * a[i][m / 2];
  show(a[0], N * M);
}

/* Batches of trips with some left over, an empty unsigned range, and an early end for all. */
static void long_loops(int m, unsigned none) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    double sum = 0;
    for (int outer = 0; outer < 20; outer++)
      for (int k = 0; k < m; k++)
        sum = 0.5 * sum + a[i][outer] * a[k][outer];
    for (unsigned k = 0; k < none; k++)
      sum += a[i][k];
    for (unsigned k = m; k > none; k--)
      sum += k;
    for (int k = 0; k < 2000000000; k++) {
      if (k > i % 9)
        break;
      sum *= 1.5;
    }
    row[i] = sum;
  }
  show(row, N);
}

static void shapes_of_loops(void) {
#pragma acc parallel loop collapse(2)
  for (int i = N - 1; i >= 0; i -= 3)
    for (int j = 1; j < M; j += 2)
      b[i][j] = a[i][j - 1] + i;
#pragma acc parallel loop
  for (int i = 0; i < M; i++)
#pragma acc loop
    for (int j = 0; j < i; j++) {
      double held = b[i][j];
      b[i][j] = b[j][i];
      b[j][i] = held;
    }
#pragma acc serial
  {
    b[3][4] += a[5][6];
    b[4][4] = b[3][4] * 2;
  }
  show(b[0], N * M);
}

static void structs(void) {
  Particle start = {{1, 2}, 3};
  int counts[4] = {0};
#pragma acc parallel loop reduction(+ : counts)
  for (int i = 0; i < N; i++) {
    Particle own = start;
    own.place[i % 2] += row[i];
    own.kind += i;
    particles[i] = own;
    counts[particles[i].kind % 3]++;
  }
  for (int i = 0; i < N; i++)
    row[i] = particles[i].place[0] - 2 * particles[i].place[1] + particles[i].kind + counts[i % 4];
  show(row, N);
}

int main(int count, char **words) {
  (void)words;
  fill(a[0], N * M);
  fill(b[0], N * M);
  jumps(count - 1);
  inner_loops(M - count);
  long_loops(M - count, count - 1);
  shapes_of_loops();
  structs();
}
