/* A launch whose values outgrow a double is taken back, and the host runs it from the start.
   targets: mncore2
   may run on the host: mncore2
   stats: device_launches == 2 and host_launches == 3 */
#include <stdio.h>

enum { N = 5000 };
static long values[N];

static void scale(long factor) {
  long total = 0;
#pragma acc parallel loop present(values) reduction(^ : total)
  for (int i = 0; i < N; i++) {
    values[i] = values[i] * factor + i % 2;
    total ^= values[i];
  }
  printf("%ld\n", total);
}

static void reset(void) {
#pragma acc parallel loop present(values)
  for (int i = 0; i < N; i++)
    values[i] = i % 3;
}

int main(void) {
  for (int i = 0; i < N; i++)
    values[i] = i;
#pragma acc data copy(values)
  {
    scale(1000003);
    scale(100000007); /* a product is too large */
    scale(3);         /* an element is */
    reset();
    scale((1L << 60) + 1); /* a scalar is */
  }
  printf("%ld %ld\n", values[1], values[N - 1]);
}
