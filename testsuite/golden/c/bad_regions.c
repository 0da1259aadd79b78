/* What a compute construct cannot contain. */
#define CALL(function, x) (function)((x), (x))

static int next(void) {
  static int count;
  return count++;
}

int f(int *a, int n, int (*combine)(int, int)) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = CALL(combine, a[i]);
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = next();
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
