#include <stdio.h>
#include <stdlib.h>

#define N 100

static int square(int x) {
  return x * x;
}

int main(void) {
  int i, temporary, last, sum = 0; /* COMMENT */
  int *squares = malloc(N * sizeof *squares);
  // clang-format off
#pragma acc parallel loop create(squares[0:N]) \
    reduction(+:sum)
  // clang-format on
  for (i = 0; i < N; i++) {
    temporary = square(i);
    sum += squares[i] = temporary;
  }
#pragma acc serial copyout(last)
  last = N;
#pragma acc wait
  free(squares);
  printf("%d %d\n", sum, last);
  return 0;
}
