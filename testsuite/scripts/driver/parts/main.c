#include "scale.h"

#include <stdio.h>

int main(void) {
  double a[100];
  for (int i = 0; i < 100; i++)
    a[i] = i;
  scale(100, a, 3);
  printf("%g\n", a[14]);
}
