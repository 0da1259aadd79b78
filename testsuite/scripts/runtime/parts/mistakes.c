/* Makes the mistake that its argument names. */
#include <stdio.h>

static int cells[100], order[100];

static void scatter(int *to) {
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    to[order[i] + i] = i;
}

int main(int argc, char **argv) {
  __attribute__((unused)) int mistake = argc > 1 ? argv[1][0] : 0;
#pragma acc data present(cells [0:10]) if (mistake == 'a')
#pragma acc data copy(cells [0:10]) if (mistake == 'p')
#pragma acc data copy(cells [5:20]) if (mistake == 'p')
  {
    scatter(cells);
    scatter(cells);
  }
  printf("%d\n", cells[99]);
}
