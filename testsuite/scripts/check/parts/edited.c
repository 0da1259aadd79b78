#include <stdio.h>

int main(void) {
  static int a[64][64];
  int most = 0;
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++)
      a[i][j] = i * j / 777;
#pragma acc parallel loop reduction(max : most)
  for (int i = 0; i < 64; i++)
    most = most > i + 555 ? most : i + 555;
#pragma acc parallel loop
  for (int i = 0; i < 2; i++)
    printf("once\n");
  printf("%d %d\n", a[63][63], most);
  return 0;
}
