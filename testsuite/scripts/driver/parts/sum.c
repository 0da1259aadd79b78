#include <stdio.h>

#ifndef N
#define N 100
#endif

int main(void) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 1; i <= N; i++)
    sum += i;
  printf("%d\n", sum);
}
