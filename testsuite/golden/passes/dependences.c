/* run: --target=cpu --info */
void sweeps(int n, double a[n][n], double *x, const int *order) {
#pragma acc parallel loop copy(a [0:n] [0:n])
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] += a[i - 1][j];

  double running = 0;
#pragma acc parallel loop copy(x [0:n])
  for (int i = 0; i < n; i++) {
    x[i] += running;
    running = x[i];
  }

#pragma acc kernels copy(x [0:2 * n]) copyin(order [0:n])
  {
    for (int i = 0; i < n; i++)
      x[order[i]] += i;
    for (int i = 0; i < n; i++)
      x[i] = x[i + n];
  }
}
