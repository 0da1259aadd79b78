/* Arrays that fit on the chip are loaded once, and only halos move between launches.
   targets: epiphany epiphany64 mppa mppa-bostan
   stats: bytes.load < 4 * 96 * 80 * 4 + 20 * 64 * 400 and bytes.store < 3 * 96 * 80 * 4 + 40000
   stats: bytes.halo > 20 * 96 * 4 and pes_used >= 16 */
#include <stdio.h>

enum { ROWS = 96, COLUMNS = 80, STEPS = 20 };
static unsigned now[ROWS][COLUMNS], next[ROWS][COLUMNS];

int main(void) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      now[i][j] = i * 131 + j * j;
#pragma acc data copy(now) create(next)
  for (int step = 0; step < STEPS; step++) {
    unsigned sum = 0;
#pragma acc parallel loop collapse(2) reduction(+ : sum)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++) {
        next[i][j] = now[(i + 1) % ROWS][(j + COLUMNS - 2) % COLUMNS] +
                     3 * now[(i + ROWS - 1) % ROWS][j] + now[i][(j + 1) % COLUMNS];
        sum += next[i][j];
      }
#pragma acc parallel loop collapse(2)
    for (int j = 0; j < COLUMNS; j++)
      for (int i = 0; i < ROWS; i++)
        now[i][j] = next[i][j] + step;
    printf("%u\n", sum);
  }
  unsigned check = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      check = check * 31 + now[i][j];
  printf("%u\n", check);
}
