/* Makes the mistake that its argument names. */
#include <stdio.h>
#include <string.h>

enum { N = 100 };

typedef struct {
  int count;
  double *values;
} Series;

static double a[N], b[N], grid[N][N];
static int where[N];
static const char *mistake;

static int errs(const char *name) {
  return strcmp(mistake, name) == 0;
}

static void scatter(void) {
  where[70] = errs("scatter") ? 20 : 70;
#pragma acc parallel loop copy(a) copyin(where)
  for (int i = 0; i < N; i++)
    a[where[i]] += 1;
#pragma acc parallel loop copy(b) copyin(where)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    b[where[i] / 2] += 1;
  }
}

static void shift(int distance) {
#pragma acc parallel loop copy(a)
  for (int i = N / 2; i < N; i++)
    a[i] = a[i - distance] + 1;
}

static void raise_flag(int step) {
#pragma acc parallel loop copy(b) copyin(where)
  for (int i = 0; i < N; i++)
    b[where[i] / N] = 1 + step * i;
}

static void gather(const double *from, int length) {
#pragma acc parallel loop copyin(from [0:length], where) copyout(b)
  for (int i = 0; i < N; i++)
    b[i] = from[where[i]];
}

static void smooth(int first) {
#pragma acc parallel loop collapse(2) copyin(grid [1:N - 1]) copy(a)
  for (int i = first; i < N; i++)
    for (int j = 0; j < 1; j++)
      a[i] = grid[i - 1][j + 3];
}

static void scale(Series series, int end) {
#pragma acc parallel loop copyin(series) copy(series.values [0:series.count])
  for (int i = 0; i < end; i++)
    series.values[i] *= 2;
}

static void accumulate(int written) {
#pragma acc data create(b) copy(a)
  {
#pragma acc parallel loop
    for (int i = 0; i < written; i++)
      b[i] = i;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      b[i] = b[i] + 1;
      a[i] = b[i];
    }
  }
}

static void take_turns(void) {
#pragma acc data copy(a)
  {
    a[7] = -1;
#pragma acc update device(a [7:1]) if (!errs("no update device"))
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] += 1;
#pragma acc update self(a) if (!errs("no update self"))
    printf("%g\n", a[42]);
  }
}

static void fill(int end) {
#pragma acc data copyin(a)
  {
#pragma acc parallel loop copyout(b)
    for (int i = 0; i < end; i++)
      b[i] = a[i] *= 2;
#pragma acc update self(a) if (!errs("thrown away"))
  }
}

static void difference(int end) {
  static double slope[N][N];
#pragma acc parallel loop collapse(2) copyin(grid) copy(slope)
  for (int i = 0; i < N - 1; i++)
    for (int j = 0; j < end; j++)
      slope[i][j] = grid[i][j + 1] - grid[i][j];
}

static void keep_a_copy(volatile size_t bytes) {
#pragma acc data copy(a)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] = -i - 0.5;
#pragma acc update self(a) if (!errs("old copy"))
    memcpy(b, a, bytes);
  }
}

static void sum_up(int end) {
#pragma acc parallel loop copy(b)
  for (int i = 1; i < end; i++)
    b[i] += b[i - 1];
}

static void damp(void) {
  double factor = 1;
#pragma acc data copyin(factor) copy(b)
  {
    factor = 0.5;
#pragma acc update device(factor) if (!errs("old scalar"))
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] *= factor;
  }
}

int main(int argc, char **argv) {
  mistake = argv[argc - 1];
  for (int i = 0; i < N; i++)
    where[i] = i;
  scatter();
  shift(N / 2 - errs("shift"));
  raise_flag(errs("two writers"));
  gather(a, N - errs("gather"));
  smooth(2 - errs("row"));
  scale((Series){N / 2, a}, N / 2 + errs("member"));
  accumulate(N - errs("never written"));
  take_turns();
  fill(N - errs("short copyout"));
  difference(N - 1 + errs("next row"));
  keep_a_copy(sizeof a);
  sum_up(errs("recurrence") ? N : 2);
  damp();
  return 0;
}
