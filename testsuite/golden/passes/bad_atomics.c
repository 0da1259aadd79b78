/* run: --target=cpu */
void count(int n, int *bins) {
#pragma acc parallel loop copy(bins [0:2])
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    if (i)
      bins[0]++;
#pragma acc atomic capture
    bins[1]++;
  }
}
