/* Ends as its argument says: by an exit status, a missing mapping, or a crash on the last rank. */
#include <stdio.h>
#include <string.h>

enum { N = 4000 };
static int a[N], unmapped[N];

int main(int argc, char **argv) {
  int last_divisor = argc < 2 || strcmp(argv[1], "crash") != 0;
  puts("started");
  fflush(stdout);
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++)
    a[i] = (i + 7) / (i == N - 1 ? last_divisor + a[i] : 2);
  if (argc > 1 && strcmp(argv[1], "absent") == 0) {
#pragma acc update self(unmapped)
  }
  return a[0];
}
