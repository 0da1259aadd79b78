/* What a compute construct cannot contain. */
#define FENCE(x)                                                                                   \
  (x) = 0;                                                                                         \
  __asm__("")

static int refreshed(int n) {
#pragma acc update self(n)
  return n;
}

int f(int *a, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    FENCE(a[i]);
  }
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = refreshed(i);
#pragma acc parallel loop
  while (a[0] > 0)
    a[0]--;
#pragma acc kernels
  {
#pragma acc update self(n)
  }
#pragma acc serial
  if (a[0] < 0)
    return 1;
#pragma acc serial
  goto done;
done:
  return 0;
}
