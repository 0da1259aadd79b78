/* Inner loops that go in strips of paired cells, with every parity of start, width and offset, and
   loops that only look as if they could.
   targets: epiphany
   flags: --info
   compiler says: 8-byte loads and stores */
#include <stdio.h>

enum { ROWS = 8, COLUMNS = 191 };

static float a[ROWS][COLUMNS], b[ROWS][COLUMNS];
static int marks[ROWS][COLUMNS], weights[ROWS];

static void sweep(int first, int end) {
  int total = 0;
#pragma acc parallel loop present(a, b)
  for (int i = 1; i < ROWS - 1; i++)
    for (int j = first; j < end; j++)
      b[i][j] += a[i - 1][j + 1] + a[i + 1][j - 2] + a[i][j - 3] - a[i][j + 4];
#pragma acc parallel loop present(marks, weights) reduction(+ : total)
  for (int i = 0; i < ROWS; i++)
    for (int j = first; j < end; j++) {
      marks[i][j] ^= weights[i] + j;
      total += marks[i][j];
    }
#pragma acc parallel loop present(a, marks)
  for (int i = 0; i < ROWS; i++)
    for (int j = first; j < end; j++)
      (void)(a[i][j] > 9 && (marks[i][j] = j));
  printf("%d\n", total);
}

int main(void) {
  for (int i = 0; i < ROWS; i++) {
    weights[i] = 7 * i;
    for (int j = 0; j < COLUMNS; j++)
      a[i][j] = (float)((i * 5 + j * j) % 17);
  }
#pragma acc data copyin(a, weights) copy(b, marks)
  for (int first = 3; first <= 4; first++)
    for (int end = COLUMNS - 6; end <= COLUMNS - 4; end++)
      sweep(first, end);
  long sum = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      sum = (sum * 31 + (long)b[i][j] + marks[i][j]) % 1000003;
  printf("%ld\n", sum);
  return 0;
}
