/* run: --info
   run: --info --size n=1000
   show: *.cl */
void multiply(int n, double c[n][n], const double a[n][n], const double b[n][n]) {
#pragma acc parallel loop collapse(2) copyin(a[:n][:n], b[:n][:n]) copy(c[:n][:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double dot = 0;
      for (int k = i; k < n; k++)
        dot += a[i][k] * b[k][j];
      c[i][j] += dot;
    }
}
