/* Four strips of columns, which are not the division of least halo cost. */
enum { N = 64 };
static double a[N][N], b[N][N];

int main(void) {
  double total = 0;
#pragma acc data create(a, b) node(a, b[1][4])
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        a[i][j] = j;
#pragma acc update self(a [0:1])
#pragma acc parallel loop collapse(2) reduction(+ : total)
    for (int i = 0; i < N; i++)
      for (int j = 1; j < N; j++)
        total += b[i][j] = a[i][j] - a[i][j - 1];
  }
  return total != N * (N - 1);
}
