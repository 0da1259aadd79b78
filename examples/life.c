/* Game of Life on a torus: periodic halos written with %, byte cells, a branch. */
#include <stdio.h>
#define H 256
#define W 192
static unsigned char grid[H][W], next[H][W];

int main(void) {
  unsigned seed = 1;
  for (int y = 0; y < H; y++)
    for (int x = 0; x < W; x++)
      grid[y][x] = (seed = seed * 1103515245u + 12345) >> 30 == 0;
#pragma acc data copy(grid) create(next)
  for (int generation = 0; generation < 12; generation++) {
    int alive = 0;
#pragma acc parallel loop collapse(2) reduction(+ : alive)
    for (int y = 0; y < H; y++)
      for (int x = 0; x < W; x++) {
        int up = (y + H - 1) % H, down = (y + 1) % H, left = (x + W - 1) % W, right = (x + 1) % W;
        int near = grid[up][left] + grid[up][x] + grid[up][right] + grid[y][left] + grid[y][right] +
                   grid[down][left] + grid[down][x] + grid[down][right];
        if (near == 3 || (near == 2 && grid[y][x])) {
          next[y][x] = 1;
          alive++;
        } else
          next[y][x] = 0;
      }
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < H; y++)
      for (int x = 0; x < W; x++)
        grid[y][x] = next[y][x];
    printf("%d\n", alive);
  }
}
