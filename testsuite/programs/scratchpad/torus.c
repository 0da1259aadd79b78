/* A periodic stencil is tiled in time too: it moves under a quarter of four arrays a step.
   targets: epiphany
   stats: bytes.load + bytes.store < 16 * 4 * 401 * 333 * 4 / 4 */
#include "parts/check.h"

enum { ROWS = 401, COLUMNS = 333, STEPS = 16 };
static unsigned now[ROWS][COLUMNS], next[ROWS][COLUMNS];

int main(void) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      now[i][j] = i * 131 + j * j;
#pragma acc data copy(now) create(next)
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        next[i][j] = now[(i + 1) % ROWS][(j + COLUMNS - 1) % COLUMNS] +
                     3 * now[(i + ROWS - 1) % ROWS][j] + now[i][(j + 1) % COLUMNS] + i * j;
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        now[i][j] = next[i][j] + step;
  }
  print_check(now, sizeof now);
}
