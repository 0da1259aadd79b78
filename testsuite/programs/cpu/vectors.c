/* Vector loops at every row length around the width of a vector, with each kind of body.
   targets: cpu
   flags: -O2 -march=native
   tolerance: 1e-6 */
#include <math.h>
#include <stdio.h>

enum { ROWS = 5, MOST = 300, CELLS = ROWS * MOST };
static double a[CELLS], b[CELLS];
static float single[CELLS];
static unsigned char alive[CELLS], born[CELLS];

static void add(int n, double *to, const double *from) {
#pragma acc parallel loop present(to [0:n], from [0:n])
  for (int i = 0; i < n; i++)
    to[i] = from[i] / 2 + 1;
}

static void reduce_while_storing(int n) {
  double sum = 3, greatest = -1, product = 1;
  int odd = 0, any = 0, mixed = 5;
#pragma acc parallel loop collapse(2) reduction(+ : sum, odd) reduction(max : greatest) reduction(* : product) reduction(|| : any) reduction(^ : mixed)
  for (int i = 1; i < ROWS - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      double mean = (a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j + 1]) / 3;
      b[i * n + j] = mean;
      sum += mean;
      greatest = fmax(greatest, fabs(mean - a[i * n + j]));
      product *= 1 + mean / 4096;
      mixed ^= i * j;
      if (j % 2 == 0)
        continue;
      odd++;
      any = any || j == 17;
    }
  printf("%.9g %.9g %.9g %d %d %d\n", sum, greatest, product, odd, any, mixed);
}

static void update_in_place(size_t n) {
#pragma acc parallel loop
  for (size_t i = 0; i < ROWS; i++)
    for (size_t j = n; j-- > 0;) {
      float near[3] = {single[i * n + j], 2};
      for (int k = 1; k < 3; k++)
        near[k] += near[k - 1] * (float)a[i * n + j] / 64;
      if (near[2] > 0.25F)
        single[i * n + j] = near[2] + near[1] / 4;
    }
}

static void live_on_a_torus(int n) {
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < n; x++)
      born[y * n + x] = alive[(y + 1) % ROWS * n + (x + n - 1) % n] +
                        3 * alive[(y + ROWS - 1) % ROWS * n + (x + 1) % n];
}

static void treat_edges_apart(int n, unsigned m) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < n; j++) {
      int left = j > 1 ? j - 2 : 0, right = j + 1 < n ? j + 1 : n - 1;
      if (i == 0 || 2 >= j || j == n - 3)
        b[i * n + j] += 1;
      else
        b[i * n + j] += a[(i - 1) * n + j];
      b[i * n + j] += a[i * n + left] - a[i * n + right] / 2;
    }
#pragma acc parallel loop
  for (unsigned j = 0; j < m; j++)
    b[j] += (j < m - 2) + 2 * (j != 0) + 4 * (j - 1 < m);
}

int main(void) {
  for (int n = 1; n < MOST; n += n < 70 ? 1 : 23) {
    for (int i = 0; i < CELLS; i++) {
      a[i] = i * i % 31;
      alive[i] = i * i % 7;
    }
#pragma acc data copy(a, b, single, alive, born)
    {
      reduce_while_storing(n);
      update_in_place(n);
      live_on_a_torus(n);
      treat_edges_apart(n, n);
      add(n, a + 3, a + 3);
      add(n, b + 5, a + 1);
    }
    double check = 0;
    for (int i = 0; i < CELLS; i++)
      check += (a[i] + 2 * b[i] + single[i] + born[i]) * (1 + i % 13);
    printf("%.9g\n", check);
  }
}
