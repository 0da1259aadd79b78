/* Kernels whose arrays do not fit in the PEs together go to several .cl files, which take turns.
   Users' names give way to the dialect's.
   targets: mncore2 */
#include "../passes/parts/checksum.h"

enum { N = 4096 * 260 };
static double kept[N], distribute[N], within[N], persistent[N], neighbor[N], inside[N];
static double local[N], tile[N], half[N], done[N], n[N], part[N], word[N], rsqrt[N];

#define COMBINE(to, from)                                                                          \
  _Pragma("acc parallel loop") for (int i = 0; i < N; i++)(to)[i] = 2 * (from)[i] + 1

int main(void) {
  fill(kept, N);
#pragma acc data copy(kept) create(distribute, within, persistent, neighbor, inside, local, tile,  \
                                   half, done, n, part, word, rsqrt)
  {
    COMBINE(distribute, kept);
    COMBINE(within, distribute);
    COMBINE(persistent, within);
    COMBINE(neighbor, persistent);
    COMBINE(inside, neighbor);
    COMBINE(local, inside);
    COMBINE(tile, local);
    COMBINE(half, tile);
    COMBINE(done, half);
    COMBINE(n, done);
    COMBINE(part, n);
    COMBINE(word, part);
    COMBINE(rsqrt, word);
    COMBINE(kept, rsqrt);
  }
  show(kept, N);
}
